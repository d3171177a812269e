"""Graphs of words that occur together, counted in memory, on disk or on a Dask cluster."""
