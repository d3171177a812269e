"""Comparing groups of texts: their key terms, and the words whose company differs."""
