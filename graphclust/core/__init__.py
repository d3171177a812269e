"""Graphs over arrays, partitions, errors, progress and the kernel wrapper."""
