"""The forms in which a corpus is read: a bounded sample, running words, and each line's set of words."""
