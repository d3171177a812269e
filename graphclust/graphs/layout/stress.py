"""Points whose distances follow those in a graph. A point of the plane is a complex number."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from graphclust.core.types import Array

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def stress_layout(lengths: Array, *, min_distance: Array | float) -> Array:
    """Points whose distances follow the shortest paths along `lengths`, where 0 is no edge.

    Classical scaling gives the start, and stress majorisation then fits the short distances best. No pair
    is asked to be nearer than `min_distance`. The points are centred, with their longer axis level.
    """
    n = len(lengths)
    if n < 2:
        return np.zeros(n, complex)
    distances = csgraph.shortest_path(sparse.csr_array(lengths), directed=False)
    distances = np.maximum(np.minimum(distances, distances[np.isfinite(distances)].max()), min_distance)
    weights = 1 / distances**2
    np.fill_diagonal(weights, 0)
    np.fill_diagonal(distances, 0)
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) @ np.array([1j, 1])
    points = points + 0.01 * np.min(min_distance) * sunflower(n)  # separates coinciding points
    for _ in range(60 if n < 400 else 15):  # A round takes n² steps, and in a crowd the detail is lost.
        targets = points + distances * np.sign(points[:, None] - points)
        points = (points + 3 * (weights * targets).sum(axis=1) / weights.sum(axis=1)) / 4  # damped
    points -= points.mean()
    return points * np.exp(-0.5j * np.angle(np.sum(points**2)))


def sunflower(n: int) -> Array:
    """`n` points spread evenly over the unit disc, with no rows along which edges would coincide."""
    steps = np.arange(n)
    return np.sqrt((steps + 0.3) / n) * np.exp(1j * GOLDEN_ANGLE * steps)
