"""The one way from a user's seed to random numbers."""

import random
from numbers import Integral
from typing import Any

import numpy as np

from graphclust.core.errors import InputError


def is_seed(seed: Any) -> bool:
    """Whether `generator` takes this value. No random number is drawn."""
    if isinstance(seed, Integral):
        return not isinstance(seed, bool) and int(seed) >= 0
    return seed is None or isinstance(seed, np.random.Generator) or _is_random_state(seed)


def generator(seed: Any) -> np.random.Generator:
    """A generator from a whole number, None, or any random state that networkx or scikit-learn takes."""
    if not is_seed(seed):
        raise InputError(f"the seed must be a whole number of at least 0, not {seed!r}")
    return np.random.default_rng(seed.randint(0, 2**31 - 1) if _is_random_state(seed) else seed)


def whole_seed(seed: Any) -> int:
    """A number that stands for `seed`, for steps that each start afresh from it."""
    return int(generator(seed).integers(2**31 - 1))


def _is_random_state(seed: Any) -> bool:
    return seed is random or seed is np.random or isinstance(seed, np.random.RandomState | random.Random)
