import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, pairwise_distances

from graphclust import InputError, kmeans, similarity_graph
from graphclust.clustering.centroids.cluster_count import _best_count, silhouette
from graphclust.clustering.centroids.kmeans import INITS
from graphclust.clustering.centroids.lloyd import centroids, lloyd, nearest_centers
from graphclust.clustering.centroids.relocation import relocate

X, TRUTH = make_blobs([90, 70, 50, 40, 30], n_features=8, random_state=0)
METRICS = ["cosine", "euclidean"]


def costs(rows, centers, metric):
    return pairwise_distances(rows, centers, metric="sqeuclidean" if metric == "euclidean" else metric)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("init", ["communities", "sample", "bisecting", "k-means++"])
def test_finds_separate_groups_largest_first(init, form, metric):
    found = kmeans(form(X), 5, init=init, metric=metric)
    assert found.labels.tolist() == TRUTH.tolist()
    assert found.inertia == pytest.approx(costs(X, found.centers, metric).min(axis=1).sum(), rel=1e-4)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("k", [2, 7, 23])
def test_chooses_the_count(k, metric):
    rows, truth = make_blobs(40 * k, n_features=12, centers=k, random_state=k)
    assert adjusted_rand_score(truth, kmeans(rows, metric=metric).labels) == 1


@given(st.integers(2, 200), st.integers(0, 150))
def test_the_search_for_a_count_finds_any_single_peak(peak, further):
    assert _best_count(lambda k: 1 / (1 + abs(k - peak)), peak + further) == peak


def test_given_centres_end_where_scikit_learn_does():
    rows = np.random.default_rng(0).normal(1e6, 1, (300, 3))  # far from the origin, where squares cancel
    theirs = KMeans(6, init=rows[:6], n_init=1, tol=0).fit(rows)
    ours = kmeans(rows, init=rows[:6], metric="euclidean")
    assert adjusted_rand_score(theirs.labels_, ours.labels) == 1
    np.testing.assert_allclose(ours.centers[ours.labels], theirs.cluster_centers_[theirs.labels_], 0, 1e-6)


def test_an_emptied_cluster_is_reseeded():
    start = np.vstack([X[:2], np.full((3, 8), 1e3)])
    assert len(kmeans(X, init=start, metric="euclidean")) == 5


def test_relocation_frees_a_centre_that_lloyd_leaves_stuck():
    rows = np.array([[x + step] for x in (0, 100, 120) for step in np.linspace(-1, 1, 10)])
    stuck = np.array([[-0.5], [0.5], [110]])
    assert lloyd(rows, stuck, "euclidean", 100).centers.max() == pytest.approx(110)
    freed = relocate(rows, stuck, "euclidean", np.random.default_rng(0))
    np.testing.assert_allclose(np.sort(freed.ravel()), [0, 100, 120], atol=1e-9)


def test_too_few_communities_get_split():
    assert adjusted_rand_score(TRUTH, kmeans(X, 5, graph=nx.star_graph(len(X) - 1)).labels) == 1


def test_the_result_holds_the_nodes_of_the_graph():
    names = [f"n{i}" for i in range(len(X))]
    assert kmeans(X, graph=similarity_graph(X, nodes=names))[4] == {
        names[i] for i in np.flatnonzero(TRUTH == 4)
    }


def test_bisecting_gives_a_tree_of_the_clusters():
    rows = np.repeat([[0.0], [100], [1], [103]], [4, 3, 2, 1], axis=0)
    tree = kmeans(rows, 4, init="bisecting", metric="euclidean").dendrogram
    assert is_valid_linkage(tree.linkage) and is_monotonic(tree.linkage)
    assert set(tree.cut(2)) == {frozenset({0, 2}), frozenset({1, 3})}
    assert kmeans(X, 5).dendrogram is None


@given(
    st.lists(st.lists(st.integers(-1, 2), min_size=2, max_size=2), min_size=1, max_size=20),
    st.sampled_from(INITS),
    st.booleans(),
    st.data(),
)
def test_every_row_is_nearest_its_centre_and_only_equal_rows_lower_the_count(values, init, is_sparse, data):
    rows, k = np.array(values, float), data.draw(st.integers(1, len(values)))
    found = kmeans(sparse.csr_array(rows) if is_sparse else rows, k, init=init, metric="euclidean")
    assert len(found) == len(found.centers) == min(k, len(np.unique(rows, axis=0)))
    distances = costs(rows, found.centers, "euclidean")
    np.testing.assert_allclose(
        distances[np.arange(len(rows)), found.labels], distances.min(axis=1), atol=1e-9
    )
    if init == "bisecting":
        assert len(found.dendrogram.nodes) == len(found)


def test_a_row_of_zeros_has_no_direction():
    assert kmeans([[1, 0], [0, 0], [2, 0], [0, 1]], 2).labels.tolist() == [0, -1, 0, 1]


@pytest.mark.parametrize("init", INITS)
def test_one_seed_gives_one_result_and_the_input_stays(init):
    rows = np.random.default_rng(0).random((200, 5))
    kept = rows.copy()
    one, two = (kmeans(rows, 6, init=init, seed=3, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert np.array_equal(one.centers, two.centers) and np.array_equal(rows, kept)


def test_silhouette_equals_the_mean_over_all_pairs():
    labels = np.random.default_rng(0).integers(3, size=len(X))
    distances = costs(X, X, "euclidean")
    means = np.column_stack([distances[:, labels == c].mean(axis=1) for c in range(3)])
    pairs = [(row[own], np.delete(row, own).min()) for row, own in zip(means, labels, strict=True)]
    assert silhouette(X, labels) == pytest.approx(np.mean([(b - a) / max(a, b) for a, b in pairs]))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (X, {"n_clusters": 281}, "281 clusters of 280 rows"),
        (np.zeros((3, 2)), {}, "0 rows that are not all zeros"),
        (np.empty((0, 2)), {"metric": "euclidean"}, "of 0 rows"),
        (X, {"n_clusters": 0}, "n_clusters"),
        (X, {"init": "best"}, "init must be one of"),
        (X, {"init": X[:3], "n_clusters": 4}, r"shape \(4, 8\)"),
        (X, {"graph": nx.path_graph(3)}, "3 nodes for 280 rows"),
        (X, {"graph": nx.path_graph(280), "n_clusters": 2, "init": "random"}, "leave it out"),
        ([[1, np.nan]], {}, "NaN"),
    ],
)
def test_bad_input_is_explained(rows, options, message):
    with pytest.raises(InputError, match=message):
        kmeans(rows, **options)


@given(st.integers(0, 10_000), st.sampled_from([np.float32, np.float64]), st.sampled_from("CF"))
def test_centroids_and_nearest_centers_match_numpy(seed, dtype, order):
    rng = np.random.default_rng(seed)
    points = rng.integers(3, size=(30, 4)).astype(dtype, order=order)  # Whole numbers make exact ties.
    labels = np.append(np.arange(3), rng.integers(-1, 3, 27))
    means = [points[labels == cluster].mean(axis=0) for cluster in range(3)]
    assert centroids(points, labels, "euclidean") == pytest.approx(np.array(means))
    squares = ((points[:, None] - points[:5]) ** 2).sum(axis=2)
    nearest, costs = nearest_centers(points, points[:5], "euclidean")
    assert (nearest.tolist(), costs.tolist()) == (squares.argmin(1).tolist(), squares.min(1).tolist())
