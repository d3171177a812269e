"""How strongly two words go together, from the counts of their contingency table."""

import numpy as np
from numpy.typing import ArrayLike

from graphclust.core.errors import check_choice
from graphclust.core.types import Array

MEASURES = ("log-likelihood", "poisson", "pmi", "npmi", "dice", "jaccard", "association-strength", "count")

#: The G² that chance exceeds once in a hundred times (chi-squared, one degree of freedom).
SIGNIFICANT = 6.63


def association(measure: str, both: ArrayLike, left: ArrayLike, right: ArrayLike, total: float) -> Array:
    """Score pairs that occur `both` times in `total` events, and whose words occur `left` and `right` times.

    A pair that is no more common than chance scores 0, unless the measure is its count. With k for `both` and
    λ for the expected count ``left * right / total``:

    ====================  ========================================================================
    log-likelihood        G²: twice the sum of observed * ln(observed / expected) over four cells
    poisson               (λ - k ln λ + ln k!) / ln(total), from the Poisson probability of k
    pmi                   log2(k / λ)
    npmi                  ln(k / λ) / -ln(k / total), which is at most 1
    dice                  2k / (left + right)
    jaccard               k / (left + right - k)
    association-strength  k / λ
    count                 k
    ====================  ========================================================================
    """
    check_choice("measure", measure, MEASURES)
    k, a, b = np.broadcast_arrays(*(np.asarray(counts, np.float64) for counts in (both, left, right)))
    if measure == "count":
        return k.copy()
    scores = np.zeros(k.shape)
    positive = k * total > a * b
    if positive.any():
        scores[positive] = np.maximum(_score(measure, k[positive], a[positive], b[positive], float(total)), 0)
    return scores


def _score(measure: str, k: Array, a: Array, b: Array, n: float) -> Array:
    expected = a * b / n
    match measure:
        case "log-likelihood":
            excess = k - expected  # Every cell departs from its expectation by this much, up or down.
            agree = _cell(k, excess) + _cell(n - a - b + k, excess)
            return 2 * (agree + (_cell(a - k, -excess) + _cell(b - k, -excess)))
        case "poisson":
            from scipy.special import gammaln

            return (expected - k * np.log(expected) + gammaln(k + 1)) / np.log(n)
        case "pmi":
            return np.log2(k / expected)
        case "npmi":
            return np.log(k / expected) / np.log(n / k)
        case "jaccard":
            return k / (a + b - k)
        case "association-strength":
            return k / expected
        case _:
            return 2 * k / (a + b)


def _cell(observed: Array, excess: Array) -> Array:
    """One cell's observed * ln(observed / expected), in a form that keeps its digits on a huge corpus."""
    return -observed * np.log1p(-excess / np.where(observed > 0, observed, np.inf))
