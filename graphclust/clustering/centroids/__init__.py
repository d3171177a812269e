"""Clusters around centres: K-means, its seeding, its number of clusters, and a graph's embedding."""
