import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphclust.clustering.resampling import halves, support
from graphclust.core.convert import as_arrays


@given(st.integers(0, 1000))
def test_support_equals_a_slow_comparison_of_sets(seed):
    rng, G = np.random.default_rng(seed), nx.gnm_random_graph(24, 40, seed=seed)
    labels, other, samples = np.arange(24) % 3, rng.integers(4, size=24), halves(24, rng)
    stability, agreement = np.zeros(3), np.zeros(24)
    for sample in samples:
        votes = {node: [other[n] for n in G[node] if n in sample] for node in G}
        found = {node: np.bincount(seen).argmax() for node, seen in votes.items() if seen}
        found |= {node: other[node] for node in sample}
        ours, theirs = ([{n for n in found if side[n] == c} for c in range(4)] for side in (labels, found))
        jaccard = np.array([[len(a & b) / max(len(a | b), 1) for b in theirs] for a in ours[:3]])
        stability += jaccard.max(axis=1) / 4
        agreement += [jaccard[labels[node], found[node]] / 4 if node in found else 0 for node in G]
    fast = support(as_arrays(G), labels, samples, other.__getitem__, 1)
    assert np.allclose(fast.stability, stability) and np.allclose(fast.agreement, agreement)
    assert np.bincount(np.concatenate(samples)).tolist() == [2] * 24
