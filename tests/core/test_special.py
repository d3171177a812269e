import numpy as np
import pytest
from scipy import special

from graphclust.core.special import entropy_terms, log_factorial, log_odds, logistic, softmax

CHANCES = np.array([1e-9, 0.01, 0.5, 0.9, 1 - 1e-9])


@pytest.mark.parametrize(
    ("ours", "reference", "values"),
    [
        (log_factorial, lambda n: special.gammaln(n + 1), np.append(np.arange(600), [10**6, 10**10])),
        (entropy_terms, special.entr, np.append(CHANCES, [0, 1])),
        (logistic, special.expit, np.array([-np.inf, -1000, -3, 0, 40, np.inf])),
        (log_odds, special.logit, CHANCES),
        (softmax, lambda x: special.softmax(x, axis=1), np.array([[0, 1, -np.inf], [-2000, -2001, -5000]])),
    ],
)
def test_each_function_agrees_with_scipy(ours, reference, values):
    assert ours(values) == pytest.approx(reference(values), rel=1e-14, abs=0)


def test_a_certainty_has_finite_odds():
    assert log_odds(np.array([0, 1], np.float32)) == pytest.approx([-20.723, 20.723], abs=1e-3)
