"""Label propagation: Chinese Whispers, its round of votes, and overlapping communities."""
