"""Picking the best few of many scores."""

import numpy as np

from graphclust.core.jit import inline, kernel
from graphclust.core.types import Array

LANES_PER_NEIGHBOR = 8  # so many that two of a row's best scores seldom share a lane
LEAST_LANES = 256  # enough to keep the vector units busy


def shortlist(scores: Array, k: int, floors: Array, slack: Array) -> tuple[Array, Array]:
    """Find, in each row, all scores that reach its floor and come within its slack of its `k` best.

    The row is dealt out into lanes, and one vectorised pass takes each lane's maximum. The k-th greatest of
    those is a close lower bound on the k-th greatest score, so only about k lanes need a second look.

    Returns how many each row has, and their columns. A few that fall just short may be among them.
    """
    n_rows, width = scores.shape
    tops = np.empty(
        (n_rows, min(width, max(LEAST_LANES, 64 * -(-LANES_PER_NEIGHBOR * k // 64)))), scores.dtype
    )
    _lane_maxima(scores, tops)
    if k < tops.shape[1]:
        floors = np.maximum(floors, np.partition(tops, -k, axis=1)[:, -k] - slack)
    counts, columns = np.zeros(n_rows, np.int64), np.empty(scores.size, np.int32)
    total = _collect(scores, tops, floors, counts, columns)
    return counts, columns[:total].copy()


@kernel
def _lane_maxima(scores: Array, tops: Array) -> None:
    lanes = tops.shape[1]
    for i in range(len(scores)):
        top = tops[i]
        for lane in range(lanes):
            top[lane] = -np.inf
        for first in range(0, scores.shape[1], lanes):
            part = scores[i, first : first + lanes]
            for lane in range(len(part)):
                top[lane] = part[lane] if part[lane] > top[lane] else top[lane]


@kernel
def _collect(scores: Array, tops: Array, floors: Array, counts: Array, columns: Array) -> int:
    lanes, total = tops.shape[1], 0
    for i in range(len(scores)):
        before, floor = total, floors[i]
        for lane in range(lanes):
            if tops[i, lane] >= floor:
                for column in range(lane, scores.shape[1], lanes):
                    if scores[i, column] >= floor:
                        columns[total] = column
                        total += 1
        counts[i] = total - before
    return total


@kernel
def keep_best(start: int, offsets: Array, others: Array, values: Array, k: int, least: float) -> int:
    """Cut each row's candidates down to its `k` best of at least `least`, itself excluded, in place.

    They come best first, and the lower number wins a tie. Returns the total that is left.
    """
    total = first = 0
    for i in range(len(offsets) - 1):
        last, size = offsets[i + 1], 0
        # A heap with the worst on top grows from the end of the finished rows. It never overtakes `slot`.
        heap, weights = others[total:], values[total:]
        for slot in range(first, last):
            other, value = others[slot], values[slot]
            if other == start + i or value < least:
                continue
            if size < k:
                _sift_up(heap, weights, size, other, value)
                size += 1
            elif _worse(heap[0], weights[0], other, value):
                _sift_down(heap, weights, size, other, value)
        for end in range(size - 1, 0, -1):
            other, value = heap[end], weights[end]
            heap[end], weights[end] = heap[0], weights[0]
            _sift_down(heap, weights, end, other, value)
        total += size
        first, offsets[i + 1] = last, total
    return total


@inline
def _worse(one: int, one_value: float, other: int, other_value: float) -> bool:
    return one_value < other_value or (one_value == other_value and one > other)


@inline
def _sift_up(heap: Array, weights: Array, hole: int, other: int, value: float) -> None:
    while hole > 0 and _worse(other, value, heap[(hole - 1) // 2], weights[(hole - 1) // 2]):
        parent = (hole - 1) // 2
        heap[hole], weights[hole] = heap[parent], weights[parent]
        hole = parent
    heap[hole], weights[hole] = other, value


@inline
def _sift_down(heap: Array, weights: Array, size: int, other: int, value: float) -> None:
    """Replace the top of the heap."""
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size and _worse(heap[child + 1], weights[child + 1], heap[child], weights[child]):
            child += 1
        if not _worse(heap[child], weights[child], other, value):
            break
        heap[hole], weights[hole] = heap[child], weights[child]
        hole = child
    heap[hole], weights[hole] = other, value
