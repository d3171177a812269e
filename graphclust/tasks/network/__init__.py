"""The network of the terms that matter in a corpus."""
