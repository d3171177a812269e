"""Algorithms that partition graphs and vectors, and the scores that judge them."""

from typing import Any, NamedTuple


class Method(NamedTuple):
    """A way to cluster any graph. Its function is only named, so that listing the methods loads nothing."""

    function: str
    title: str
    defaults: dict[str, Any] | None = None


#: What `cluster`, `DocumentClusterer` and their commands offer. `methods.run` says what a function must do.
METHODS = {
    "auto": Method("modularity.communities.communities", "communities at the best scale"),
    "leiden": Method("modularity.leiden.leiden", "Leiden"),
    "whispers": Method("propagation.whispers.chinese_whispers", "Chinese Whispers", {"weighting": "auto"}),
    "linkage": Method("hierarchy.linkage.average_linkage", "average linkage"),
    "kmeans": Method("centroids.embedding.graph_kmeans", "K-means on an embedding"),
}
