"""Recipes over text, graphs and clustering: documents, languages, word classes and senses."""
