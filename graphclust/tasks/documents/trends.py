"""How sure a share is, and which shares differ from chance.

Each function takes the `sizes` of some topics in some groups, a row for each group, and the groups' `totals`
of documents. A document may count partly for several topics. Such parts vary less than whole documents do,
and a topic's `dispersion` says by how much: it is their variance over p (1 - p), where p is their mean. The
counts are divided by it, as in a quasi-binomial model. For whole documents it is 1.

scipy's distributions are slow to import, so each function imports its own.
"""

import numpy as np

from graphclust.core.special import log_odds, logistic
from graphclust.core.types import Array
from graphclust.graphs.significance import association

FALSE_DISCOVERIES = 0.05  # A finding has at most this q-value.
Z = 1.96  # standard deviations, on either side, hold 95%
NEWTON_STEPS, LONGEST_STEP = 40, 2.0


def intervals(sizes: Array, totals: Array, dispersion: Array) -> tuple[Array, Array]:
    """Wilson's 95% interval of each share: ``(k + z²/2 ± z √(k (n - k) / n + z²/4)) / (n + z²)``."""
    sizes, n = sizes / dispersion, totals[:, None] / dispersion
    reach = Z * np.sqrt(np.maximum(sizes * (n - sizes), 0) / n + Z**2 / 4)
    low, high = (np.clip((sizes + Z**2 / 2 + side * reach) / (n + Z**2), 0, 1) for side in (-1, 1))
    return low, high


def excesses(sizes: Array, totals: Array, dispersion: Array) -> Array:
    """The q-value of each topic's being more common in each group than in the others.

    The test is one-sided, by G² with Yates's correction, which comes close to Fisher's exact test.
    """
    from scipy.special import ndtr

    both = sizes - dispersion / 2
    ratios = association("log-likelihood", both, totals[:, None], sizes.sum(axis=0), totals.sum())
    return _q_values(np.where(ratios > 0, ndtr(-np.sqrt(ratios / dispersion)), 1))


def slopes(sizes: Array, totals: Array, dispersion: Array) -> tuple[Array, Array]:
    """Each topic's slope over groups that follow each other in time, and the q-value of its not being 0.

    The model is ``logit(share) = a + slope x``, and G² compares it with a constant share. Here x is the part
    of all documents that come earlier, so a stray date far from the others weighs no more than any other.
    G² overstates small topics, and Cochran and Armitage's χ² small groups, so the lesser of the two counts.
    For a handful of documents, no p-value is under twice the chance of exactly these sizes.
    """
    from scipy.special import chdtrc

    n, x = totals[:, None], (np.cumsum(totals) - totals / 2) / totals.sum() - 0.5
    design = np.column_stack([np.ones(len(x)), x / np.sqrt(np.average(x**2, weights=totals))])

    def likelihood(weights: Array) -> Array:
        odds = design @ weights.T
        return np.sum(sizes * odds - n * np.logaddexp(0, odds), axis=0)

    weights = np.outer(log_odds(sizes.sum(axis=0) / totals.sum()), [1, 0])
    constant, reach = likelihood(weights), np.full(len(weights), LONGEST_STEP)
    for _ in range(NEWTON_STEPS):
        shares = logistic(design @ weights.T)
        curvature = np.einsum("gt,gi,gj->tij", n * shares * (1 - shares), design, design) + 1e-9 * np.eye(2)
        step = np.linalg.solve(curvature, ((sizes - n * shares).T @ design)[..., None])[..., 0]
        step *= (reach / np.maximum(np.abs(step).max(axis=1), reach))[:, None]
        is_better = likelihood(weights + step) >= likelihood(weights)
        weights[is_better] += step[is_better]
        reach[~is_better] /= 2
    variances = np.maximum(sizes.sum(axis=0) * (1 - sizes.sum(axis=0) / totals.sum()), 1e-9)
    ratios = np.minimum(2 * (likelihood(weights) - constant), (design[:, 1] @ sizes) ** 2 / variances)
    ratios, k, n = ratios / dispersion, sizes / dispersion, n / dispersion
    chances = np.exp(_log_choices(n, k).sum(axis=0) - _log_choices(n.sum(axis=0), k.sum(axis=0)))
    return weights[:, 1], _q_values(np.minimum(np.maximum(chdtrc(1, ratios), 2 * chances), 1))


def _log_choices(n: Array, k: Array) -> Array:
    from scipy.special import betaln

    return -np.log(n + 1) - betaln(n - k + 1, k + 1)


def _q_values(p_values: Array) -> Array:
    """Benjamini and Hochberg's correction for making all of these tests."""
    from scipy.stats import false_discovery_control

    return np.reshape(false_discovery_control(p_values, axis=None), p_values.shape)
