"""Corpora, tables, graph files and saved models: the only code that opens data files."""
