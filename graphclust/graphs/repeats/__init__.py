"""Repeated text, found on the graph of texts and their shingles: forms, and near-copies."""
