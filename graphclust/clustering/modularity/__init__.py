"""Communities by modularity: Leiden, the block model that picks its scale, and their stability."""
