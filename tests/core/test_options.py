import numpy as np
import pytest

from graphclust.core.options import FLAG, SEED, number, one_of, optional, whole_number


@pytest.mark.parametrize(
    ("constraint", "good", "bad"),
    [
        (whole_number(1, 5), [1, 5, np.int8(3)], [0, 6, 2.0, True, "2", None]),
        (optional(whole_number()), [None, 10**30], [0, ""]),
        (number(0, 1), [0, 1, np.float32(0.5)], [-0.1, 1.1, np.nan, "0.5", None, 10**400]),
        (whole_number(0) | number(0, 1), [7, 0.5], [7.5, -1]),
        (one_of(["l2", None]), ["l2", np.str_("l2"), None], ["L2", ["l2"], np.array(["l2", "l2"])]),
        (FLAG, [True, np.False_, 0], ["no", None, 2, np.ones(2)]),
        (SEED, [0, None, np.random, np.random.default_rng(0)], [-1, 0.5, "0", True]),
    ],
)
def test_a_constraint_takes_only_its_values(constraint, good, bad):
    assert [value for value in good if not constraint.accepts(value)] == []
    assert [value for value in bad if constraint.accepts(value)] == []
