import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from scipy.spatial.distance import pdist

from graphclust.core.colors import PALETTE
from graphclust.core.convert import as_arrays
from graphclust.graphs.layout.stress import stress_layout
from graphclust.viz.layout import MAX_DISCS, map_clusters, place_nodes
from graphclust.viz.results import as_overview


def gaps(discs):
    apart = np.abs(discs.centers[:, None] - discs.centers) - discs.radii[:, None] - discs.radii
    return np.where(np.eye(len(apart)), np.inf, apart)


@settings(max_examples=25)
@given(st.lists(st.integers(1, 200), min_size=1, max_size=25), st.floats(0, 1), st.floats(0.3, 4))
def test_discs_never_overlap(words_in, sizes, density, aspect):
    ties = np.random.default_rng(0).random((len(sizes), len(sizes))) < density
    overview = words_in(sorted(sizes, reverse=True), (ties | ties.T) * 1.0)
    discs = map_clusters(overview, aspect=aspect, gap=0.05)
    assert np.isfinite(discs.centers).all()
    assert gaps(discs).min() > 0


def test_a_small_disc_among_large_ones_does_not_force_them_apart(words_in):
    sizes = [400] * 25 + [5]
    discs = map_clusters(
        words_in(sizes, np.outer(1 / np.array(sizes), 1 / np.array(sizes))), aspect=1.5, gap=0.05
    )
    assert np.median(gaps(discs).min(axis=1)) < 0.15


def test_area_follows_size(words_in):
    radii = map_clusters(words_in([100, 50, 25]), aspect=1, gap=0).radii
    np.testing.assert_allclose(radii**2, [1, 0.5, 0.25])


def test_related_clusters_lie_together(words_in):
    family = np.arange(24) % 4
    discs = map_clusters(words_in([10] * 24, (family[:, None] == family) + 0.01), aspect=1.5, gap=0.05)
    distances = np.abs(discs.centers[:, None] - discs.centers)
    related = (family[:, None] == family) & (distances > 0)
    assert distances[related].mean() < 0.6 * distances[family[:, None] != family].mean()


def test_a_full_map_is_compact_and_neighbors_differ_in_color(words_in):
    discs = map_clusters(words_in([400 // rank + 1 for rank in range(1, 200)]), aspect=1.5, gap=0.05)
    assert len(discs.radii) == MAX_DISCS
    assert np.pi * np.sum(discs.radii**2) > 0.45 * np.ptp(discs.centers.real) * np.ptp(discs.centers.imag)
    first, second = np.nonzero(gaps(discs) < 0.1)
    assert len(first) and (np.array(discs.hues)[first] != np.array(discs.hues)[second]).all()
    assert discs.hues[: len(PALETTE)] == list(range(len(PALETTE)))


def test_a_path_is_embedded_as_a_level_line():
    points = stress_layout(nx.to_numpy_array(nx.path_graph(6)), min_distance=1.0)
    np.testing.assert_allclose(np.abs(points - points[0]), np.arange(6), atol=0.02)
    assert np.abs(points.imag).max() < 0.05


def test_nodes_lie_apart_and_inside_their_own_discs():
    G = nx.disjoint_union_all([nx.complete_graph(12), nx.star_graph(20), nx.path_graph(2), nx.empty_graph(1)])
    overview = as_overview(nx.connected_components(G), G)
    discs = map_clusters(overview, aspect=1.5, gap=0.2)
    places = place_nodes(as_arrays(G), overview.labels, discs)
    assert (np.abs(places - discs.centers[overview.labels]) < discs.radii[overview.labels]).all()
    assert pdist(np.column_stack([places.real, places.imag])).min() > 0.15


def test_colors_stay_apart_without_red_or_green_cones():
    """Without one of those two kinds of cone, a colour is only what it does to the other two."""
    srgb = np.array([to_rgb(color) for color in PALETTE])
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    to_cones = np.array([[0.314, 0.640, 0.046], [0.155, 0.758, 0.087], [0.018, 0.109, 0.873]])
    long, medium, short = np.cbrt(linear @ to_cones.T).T
    for remaining in (long, medium):
        assert pdist(np.column_stack([remaining, short])).min() > 0.06
