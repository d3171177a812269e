"""Clustering the symbols of a sequence: exchange moves, and the hidden Markov model."""
