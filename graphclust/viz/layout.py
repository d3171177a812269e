"""Where clusters and nodes go in a picture. A point of the plane is a complex number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from graphclust.core.colors import PALETTE
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import Overview
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.graphs.layout.stress import stress_layout, sunflower

MAX_DISCS = 80  # Past this, a map's discs get too small to hold a word.
N_NEIGHBORS = 3  # Each cluster is tied only to its nearest, since weak ties pull everything together.
MIN_RADIUS = 0.3  # of the largest radius, so that each disc can be read and clicked


@dataclass(frozen=True)
class ClusterMap:
    """The largest clusters as discs that never overlap, with related clusters near each other.

    Attributes
    ----------
    centers : complex array
    radii : float array
    links : square array
        Each cluster's ties to its nearest clusters, from 0 for none to 1. It is symmetric.
    """

    centers: Array
    radii: Array
    links: Array

    @cached_property
    def hues(self) -> list[int]:
        """Each disc's place in the palette: its usual one, unless a disc close by has that already."""
        gaps = np.abs(self.centers[:, None] - self.centers) - self.radii[:, None] - self.radii
        hues: list[int] = []
        for disc, row in enumerate(gaps):
            # The distance to the nearest disc of each colour, capped at 1.5 radii.
            clear = np.full(len(PALETTE), 1.5 * self.radii[disc])
            np.minimum.at(clear, hues, row[:disc])
            usual = disc % len(PALETTE)
            hues.append(usual if clear[usual] == clear.max() else int(clear.argmax()))
        return hues


def map_clusters(overview: Overview, *, aspect: float, gap: float, floor: float = MIN_RADIUS) -> ClusterMap:
    """Lay out up to `MAX_DISCS` clusters, each with an area in proportion to its size.

    The clusters are first placed by their distances along the strongest ties. They are then pressed
    together until they touch, into a box about `aspect` times as wide as it is high. Neighbours stay
    `gap` times their mean radius apart on each side, and no radius is below `floor`.
    """
    sizes = np.array([len(members) for members in overview.members[:MAX_DISCS]])
    radii = np.maximum(np.sqrt(sizes / sizes.max(initial=1)), floor)
    links = _strongest_links(sparse.csr_array(overview.affinity)[: len(radii), : len(radii)].toarray())
    if len(radii) < 2:
        return ClusterMap(np.zeros(len(radii), complex), radii, links)
    reach = radii + gap * radii.mean()
    touching = reach[:, None] + reach
    start = stress_layout(np.where(links > 0, touching * (2 - links), 0), min_distance=touching)
    return ClusterMap(_pack_circles(start, reach, aspect), radii, links)


def place_nodes(graph: ArrayGraph, labels: Array, discs: ClusterMap) -> Array:
    """Spread each cluster's nodes evenly over its disc, linked nodes together. The rest get NaN."""
    places = np.full(len(graph), np.nan, complex)
    matrix = graph.matrix()
    home = np.append(discs.centers, np.nan)[np.where(labels < len(discs.centers), labels, -1)]
    # The sum of the directions in which a node's edges leave its cluster.
    leaving = np.nan_to_num(np.sign(np.nan_to_num(home[graph.indices] - home[graph.rows])))
    outward = graph.matrix(leaving).sum(axis=1)
    for members, center, radius in zip(groups(labels), discs.centers, discs.radii, strict=False):
        shape = stress_layout((matrix[members][:, members] > 0).toarray().astype(float), min_distance=1.0)
        places[members] = center + radius * fill_disc(_procrustes(shape, outward[members]))
    return places


def fill_disc(shape: Array) -> Array:
    """Move points as little as possible to even places in the unit disc."""
    n = len(shape)
    if n == 1:
        return np.zeros(1, complex)
    few = n <= 7  # They look best on a ring.
    slots = np.exp(2j * np.pi * np.arange(n) / n) * np.sign(shape[0] or 1) if few else sunflower(n)
    shape = shape / (np.abs(shape).max() or 1)  # At the slots' own scale the assignment is found sooner.
    _, slot = linear_sum_assignment(np.abs(shape[:, None] - slots) ** 2)
    return slots[slot] * (1 - 0.7 / np.sqrt(n))


def centered(points: Array, radii: Array | float = 0) -> list[Array]:
    """The x and y of some points or discs, from the middle of their bounding box."""
    return [part - ((part + radii).max() + (part - radii).min()) / 2 for part in (points.real, points.imag)]


def _strongest_links(affinity: Array) -> Array:
    """Each cluster's `N_NEIGHBORS` strongest ties.

    An affinity is first divided by the square roots of both clusters' totals, so that hubs do not dominate.
    """
    ties = affinity * (1 - np.eye(len(affinity)))
    totals = np.sqrt(ties.sum(axis=1))
    ties = np.divide(ties, np.outer(totals, totals), out=np.zeros_like(ties), where=ties > 0)
    np.put_along_axis(ties, np.argsort(-ties, axis=1, kind="stable")[:, N_NEIGHBORS:], 0, axis=1)
    return np.maximum(ties, ties.T) / (ties.max(initial=0) or 1)


def _pack_circles(points: Array, radii: Array, aspect: float, rounds: int = 300) -> Array:
    """Press the outermost discs inwards, ever more gently, while pushing apart those that overlap."""
    touching = radii[:, None] + radii
    np.fill_diagonal(touching, 0)
    mobility = radii / (radii[:, None] + radii)  # The smaller of two discs moves further.
    # At pressure 0, overlapping discs are only pushed apart.
    for pressure in np.r_[np.geomspace(0.1, 0.003, rounds), np.zeros(rounds // 5)]:
        x, y = centered(points, radii)
        reach = np.array([(np.abs(x) + radii) / aspect, np.abs(y) + radii])
        across, up = 1 - pressure * (reach / reach.max()) ** 6  # The high power acts like the walls of a box.
        points = x * across + 1j * y * up
        apart = points[:, None] - points
        overlap = np.maximum(touching - np.abs(apart), 0)
        points = points + 0.8 * (overlap * mobility * np.sign(apart)).sum(axis=1)
    # A slight enlargement removes what overlap is left.
    return points * np.max(touching / (np.abs(points[:, None] - points) + np.eye(len(points))))


def _procrustes(shape: Array, outward: Array) -> Array:
    """Turn or mirror a cluster, so that nodes with edges to other clusters face those clusters."""
    best = max(shape, shape.conj(), key=lambda points: abs(np.vdot(points, outward)))
    return best * np.exp(1j * np.angle(np.vdot(best, outward)))
