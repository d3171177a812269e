import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphclust.core.components import linked_sets


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=30))
def test_sets_are_numbered_as_scipy_numbers_them(pairs):
    first, second = np.array(pairs, int).reshape(-1, 2).T
    links = sparse.coo_array((np.ones(len(first)), (first, second)), (20, 20))
    assert linked_sets(20, first, second).tolist() == connected_components(links, directed=False)[1].tolist()


def test_no_nodes_make_no_sets():
    assert linked_sets(0, *np.empty((2, 0), int)).tolist() == []
