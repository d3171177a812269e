"""Builders that draw the edges between words or documents."""
