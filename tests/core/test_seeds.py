import random

import numpy as np
import pytest

from graphclust.core.seeds import whole_seed


@pytest.mark.parametrize("kind", [int, np.int64, random.Random, np.random.RandomState, np.random.default_rng])
def test_every_kind_of_seed_repeats_itself(kind):
    assert whole_seed(kind(1)) == whole_seed(kind(1)) != whole_seed(kind(2))
