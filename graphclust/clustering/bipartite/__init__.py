"""Algorithms that pass labels between items and their features: a vote, hard EM and soft EM."""
