"""Algorithms that partition graphs and vectors. They know no text and no files."""
