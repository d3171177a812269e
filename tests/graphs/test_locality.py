import networkx as nx
import pytest
from scipy.sparse.csgraph import reverse_cuthill_mckee

from graphclust.core.convert import as_arrays
from graphclust.graphs.locality import local_order


@pytest.mark.parametrize("seed", range(12))
def test_the_order_is_the_reverse_of_cuthill_and_mckees(seed):
    graph = as_arrays(nx.gnm_random_graph(5 + 10 * seed, 3 + 12 * seed, seed))
    assert local_order(graph).tolist() == reverse_cuthill_mckee(graph.matrix(), symmetric_mode=True).tolist()
