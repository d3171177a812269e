"""Graphs from the words on either side of each word: bigrams, second order and the thesaurus."""
