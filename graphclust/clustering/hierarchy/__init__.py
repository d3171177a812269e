"""Hierarchical clustering: linkage on a graph, and the merging of fine clusters into a tree."""
