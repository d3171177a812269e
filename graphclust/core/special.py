"""The few special functions that most commands need. Importing scipy's takes a tenth of a small run."""

import math

import numpy as np

from graphclust.core.types import Array

_LOG_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(256)])


def log_factorial(counts: Array) -> Array:
    """``ln n!`` for whole numbers: from a table, and past it by Stirling's series, which is as exact."""
    n = np.asarray(counts, np.int64)
    found = _LOG_FACTORIALS.take(n, mode="clip")
    x = n[is_large := n >= len(_LOG_FACTORIALS)].astype(float)
    found[is_large] = (x + 0.5) * np.log(x) - x + math.log(2 * math.pi) / 2 + 1 / (12 * x) - 1 / (360 * x**3)
    return found


def entropy_terms(shares: Array) -> Array:
    """``-p ln p`` for each share p, which is 0 at 0."""
    return -shares * np.log(np.where(shares > 0, shares, 1))


def logistic(x: Array) -> Array:
    """``1 / (1 + exp(-x))``: the probability that has these log odds."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-x))


def log_odds(chances: Array) -> Array:
    """The inverse of `logistic`, for chances that are kept a billionth away from 0 and 1."""
    chances = np.clip(chances, 1e-9, 1 - 1e-9, dtype=np.float64)
    return np.log(chances / (1 - chances))


def softmax(scores: Array) -> Array:
    """Each row of log probabilities, which may lack a constant, as probabilities."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
