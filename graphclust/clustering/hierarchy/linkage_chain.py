"""Agglomeration on a sparse graph, by a chain of nearest neighbours.

The chain steps from a cluster to its nearest neighbour until two are nearest to each other, and merges
them. Under all three linkages a merge brings no third cluster nearer, so these are the merges that the
greedy method would make, in another order.

Each cluster keeps a list of links in one shared pool. Lists are lazy: a merge only joins two of them, and a
link may name a cluster that has since been absorbed. The next scan of the list tidies it.

Scanning a hub's list again for each small merge would take quadratic time. A cluster that is scanned too
often therefore becomes a "hub": its list turns into a hash table, which merges keep up to date, and a
max-heap of its neighbours is stored after the table. A key in the heap may be too high, but never too low, so
only the top needs a check.
"""

from typing import Any, TypeAlias

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, lean_kernel, mix, prefetch
from graphclust.core.progress import progress
from graphclust.core.types import Array

Record: TypeAlias = Any  # one of the records below, whose fields a kernel reads as attributes
Records: TypeAlias = Any  # an array of them

AVERAGE, SINGLE, COMPLETE = range(3)

HUB_LINKS = 64  # A shorter list is quicker to scan than to keep in a heap.
HUB_SCANS = 16  # Building a hub costs about as much as this many scans.
WORK_PER_CALL = 20_000_000  # links read before the kernel returns, so that Ctrl-C works

# A link stands for `edges` edges, and `weight` is their sum, maximum or minimum, depending on the linkage. A
# link with no edges is an empty entry, or "hole".
LINK = np.dtype([("target", "u4"), ("edges", "u4"), ("weight", "f8")], align=True)
# What a scan reads about each neighbour. It is kept small, since these reads miss the cache.
NODE = np.dtype([("parent", "u4"), ("size", "u4"), ("place", "u4")], align=True)
CLUSTER = np.dtype(
    [
        ("start", "i8"),  # where its list starts in the pool
        ("length", "i8"),
        ("volume", "i8"),  # its number of nodes plus edges. The smaller cluster merges into the larger.
        ("room", "i8"),  # for further keys in its heap; positive exactly if it is a hub
        ("heap", "i8"),  # the size of its heap
        ("scans", "i4"),  # scans of its list since it last merged with a cluster of similar size
        ("chained", "i4"),
        ("joined", "f8"),  # the similarity at which it was formed
    ],
    align=True,
)
STEP = np.dtype([("cluster", "i8"), ("similarity", "f8")])  # the similarity is to the previous step
MERGE = np.dtype([("kept", "i4"), ("absorbed", "i4"), ("similarity", "f8")])
# The pool's first free place, the chain's length, the merges made, the next start to try, the living hubs.
STATE = np.dtype([(name, "i8") for name in ("free", "depth", "merges", "next", "hubs")])


def agglomerate(graph: ArrayGraph, sizes: Array, method: int) -> Array:
    """All merges of positive similarity, as `MERGE` records in an order that puts children first.

    Node i stands for ``sizes[i]`` items. A cluster is named by one of its nodes.
    """
    n, slots = len(graph), len(graph.indices)
    nodes, clusters = np.zeros(n, NODE), np.zeros(n, CLUSTER)
    nodes["parent"], nodes["size"] = np.arange(n), sizes
    reserve = 6 * n  # the most that one step can need: two tables of three places for each node
    pool = np.empty(slots + slots // 4 + reserve, LINK)
    _load(graph.indptr, graph.indices, graph.weights, pool, clusters)
    chain, merges, state = np.empty(n, STEP), np.empty(n, MERGE), np.zeros(1, STATE)
    state["free"] = slots
    with progress("Merging clusters", n) as advance:
        finished = False
        while not finished:
            before = state["merges"].item()
            if state["free"] + reserve > len(pool):
                pool = _make_room(pool, clusters, state[0], reserve)
            finished = _run(pool, nodes, clusters, chain, merges, state[0], len(pool) - reserve, method)
            advance(state["merges"].item() - before)
    return merges[: state["merges"].item()]


def _make_room(pool: Records, clusters: Records, state: Record, reserve: int) -> Array:
    """Repack the pool, and move to a larger one if hubs have nearly filled it."""
    living = np.flatnonzero(clusters["length"])
    _repack(pool, clusters, living[np.argsort(clusters["start"][living])], state)
    used = int(state["free"])
    if used + used // 4 + reserve <= len(pool):
        return pool
    larger = np.empty(2 * used + reserve, LINK)
    larger[:used] = pool[:used]
    return larger


@lean_kernel
def _load(indptr: Array, indices: Array, weights: Array, pool: Records, clusters: Records) -> None:
    for node in range(len(clusters)):
        cluster = clusters[node]
        cluster.start, cluster.length = indptr[node], indptr[node + 1] - indptr[node]
        cluster.volume, cluster.joined = cluster.length + 1, np.inf
    for slot in range(len(indices)):
        link = pool[slot]
        link.target, link.edges, link.weight = indices[slot], 1, weights[slot]


@lean_kernel
def _repack(pool: Records, clusters: Records, by_start: Array, state: Record) -> None:
    """Slide every list, and every hub's heap, down over the abandoned ones."""
    state.free = 0
    for a in by_start:
        cluster = clusters[a]
        extent = cluster.length + (cluster.heap + cluster.room if cluster.room else 0)
        for i in range(extent):
            pool[state.free + i] = pool[cluster.start + i]
        cluster.start = state.free
        state.free += extent


@lean_kernel
def _run(
    pool: Records,
    nodes: Records,
    clusters: Records,
    chain: Records,
    merges: Records,
    state: Record,
    room: int,
    method: int,
) -> bool:
    """Follow the chain until all is merged (True), or the pool or this call's time is used up."""
    work = 0
    while work < WORK_PER_CALL and state.free <= room:
        if state.depth == 0 and not _begin(chain, clusters, merges, state):
            return True
        last = chain[state.depth - 1]
        a = last.cluster
        work += HUB_LINKS + (0 if clusters[a].room else clusters[a].length)
        b, similarity = _nearest(pool, nodes, a, clusters[a], state, method)
        # Rounding may favour an earlier step by a hair. That is a tie, and a tie ends the chain.
        if similarity > last.similarity and not clusters[b].chained:
            _extend(chain, clusters, state, b, similarity)
        elif state.depth == 1:
            clusters[a].chained = state.depth = 0
        else:
            state.depth -= 2
            work += _merge(
                pool, nodes, clusters, merges, state, a, chain[state.depth].cluster, last.similarity, method
            )
    return False


@inline
def _begin(chain: Records, clusters: Records, merges: Records, state: Record) -> bool:
    """Start a chain from the oldest cluster that has not been tried, which keeps merges even."""
    n = len(clusters)
    while state.next < n + state.merges:
        a, joined = state.next, np.inf
        if a >= n:
            a, joined = merges[state.next - n].kept, merges[state.next - n].similarity
        state.next += 1
        if clusters[a].length and clusters[a].joined == joined:
            _extend(chain, clusters, state, a, 0.0)
            return True
    return False


@inline
def _extend(chain: Records, clusters: Records, state: Record, a: int, similarity: float) -> None:
    chain[state.depth].cluster, chain[state.depth].similarity = a, similarity
    clusters[a].chained = 1
    state.depth += 1


@inline
def _nearest(
    pool: Records, nodes: Records, a: int, cluster: Record, state: Record, method: int
) -> tuple[int, float]:
    """The cluster most similar to `a`, and that similarity, which is 0 if it has no neighbour."""
    if cluster.room:
        best, best_key = _hub_nearest(pool, nodes, a, cluster, method)
    else:
        _tidy(pool, nodes, a, cluster, method)
        best, best_key = a, 0.0
        for link in pool[cluster.start : cluster.start + cluster.length]:
            key = _key(link, nodes[a].size, nodes[link.target].size, method)
            if key > best_key:
                best, best_key = link.target, key
        cluster.scans += 1
        if cluster.scans >= HUB_SCANS and cluster.length >= HUB_LINKS:
            _promote(pool, nodes, a, cluster, state, method)
    return best, best_key / nodes[a].size if method == AVERAGE else best_key


@inline
def _key(link: Record, own_size: int, other_size: int, method: int) -> float:
    """A link's similarity. For the average it is not divided by `own_size`, so it lasts as a hub grows."""
    if method == AVERAGE:
        return link.weight / other_size
    return link.weight if method == SINGLE or link.edges == own_size * other_size else 0.0


@inline
def _combine(link: Record, edges: int, weight: float, method: int) -> None:
    link.edges += edges
    if method == AVERAGE:
        link.weight += weight
    else:
        link.weight = max(link.weight, weight) if method == SINGLE else min(link.weight, weight)


@inline
def _root(nodes: Records, node: int) -> int:
    root = nodes[node].parent
    while nodes[root].parent != root:
        root = nodes[root].parent
        nodes[node].parent = root
    return root


@inline
def _tidy(pool: Records, nodes: Records, a: int, cluster: Record, method: int) -> None:
    """Rewrite a list in place, with one link to each cluster that borders `a`."""
    links, length = pool[cluster.start : cluster.start + cluster.length], np.uint64(0)
    for link in links:
        prefetch(nodes, link.target)
    for link in links:
        edges, weight, target = link.edges, link.weight, _root(nodes, link.target)
        if edges == 0 or target == a:
            continue
        place = nodes[target].place  # It may be left over from another list, so check it.
        if place < length and links[place].target == target:
            _combine(links[place], edges, weight, method)
        else:
            links[length].target, links[length].edges, links[length].weight = target, edges, weight
            nodes[target].place = length
            length += np.uint64(1)
    cluster.length = length


@inline
def _merge(
    pool: Records,
    nodes: Records,
    clusters: Records,
    merges: Records,
    state: Record,
    a: int,
    b: int,
    similarity: float,
    method: int,
) -> int:
    """Merge two clusters into the larger of them. Returns the number of links moved."""
    if clusters[a].volume < clusters[b].volume:
        a, b = b, a
    kept, absorbed, record = clusters[a], clusters[b], merges[state.merges]
    kept.joined = min(similarity, kept.joined, absorbed.joined)  # Rounding must not lift it above a child.
    record.kept, record.absorbed, record.similarity = a, b, kept.joined
    state.merges += 1
    nodes[b].parent = a
    nodes[a].size += nodes[b].size
    kept.volume += absorbed.volume
    kept.chained = 0
    links = pool[absorbed.start : absorbed.start + absorbed.length]
    # An even merge pays for the scans before it, and a hub that has used up its room starts afresh.
    if 4 * len(links) > kept.length or 0 < kept.room <= len(links):
        _demote(kept, state)
    _demote(absorbed, state)
    absorbed.length = 0
    if state.hubs:
        _update_hubs(pool, nodes, clusters, state, a, b, links, method)
    if not kept.room:
        start = state.free
        _append(pool, state, pool[kept.start : kept.start + kept.length])
        _append(pool, state, links)
        kept.start, kept.length = start, state.free - start
    return len(links)


@inline
def _append(pool: Records, state: Record, links: Records) -> None:
    """Copy links to the free end of the pool, leaving out the holes."""
    free = np.uint64(state.free)
    for i in range(len(links)):
        pool[free] = links[i]
        free += np.uint64(links[i].edges > 0)
    state.free = free


@inline
def _promote(pool: Records, nodes: Records, a: int, hub: Record, state: Record, method: int) -> None:
    """Make a hub of a tidy list, with room for as many changes as it has links."""
    links = pool[hub.start : hub.start + hub.length]
    hub.start, hub.length, hub.heap, hub.room = state.free, 3 * len(links), 0, 2 * len(links)
    state.free += hub.length + hub.room
    state.hubs += 1
    for place in pool[hub.start : hub.start + hub.length]:
        place.target, place.edges = a, 0  # A place that was never used names the hub itself.
    for link in links:
        _add(pool, nodes, a, hub, link.target, link, method)


@inline
def _demote(cluster: Record, state: Record) -> None:
    """Forget a hub's heap. Its table is still a valid list."""
    state.hubs -= cluster.room > 0
    cluster.room = cluster.scans = 0


@inline
def _update_hubs(
    pool: Records,
    nodes: Records,
    clusters: Records,
    state: Record,
    a: int,
    b: int,
    links: Records,
    method: int,
) -> None:
    """Hand the `links` of `b` over to `a`, in the table of `a` and in those of its neighbours."""
    for link in links:
        target = _root(nodes, link.target)
        if link.edges == 0 or target == a:
            continue
        if clusters[a].room:
            _add(pool, nodes, a, clusters[a], target, link, method)
        neighbor = clusters[target]
        if neighbor.room == 1:
            _demote(neighbor, state)
        if neighbor.room:
            old = pool[_look_up(pool, target, neighbor, b)]
            if old.edges:
                _add(pool, nodes, target, neighbor, a, old, method)
                old.edges = 0


@inline
def _look_up(pool: Records, a: int, hub: Record, target: Any) -> int:
    """Where the link to `target` stands in the table of hub `a`, or where it would go."""
    place = np.int64(mix(a, target) >> np.uint64(33)) * hub.length >> 31
    while pool[hub.start + place].target != target and pool[hub.start + place].target != a:
        place = place + 1 if place + 1 < hub.length else 0
    return hub.start + place


@inline
def _add(pool: Records, nodes: Records, a: int, hub: Record, target: int, link: Record, method: int) -> None:
    """Add the edges of `link` to a hub's link to `target`, and push the new key on to its heap."""
    entry = pool[_look_up(pool, a, hub, target)]
    if entry.edges:
        _combine(entry, link.edges, link.weight, method)
    else:
        entry.target, entry.edges, entry.weight = target, link.edges, link.weight
    key = _key(entry, nodes[a].size, nodes[target].size, method)
    heap, hole = pool[hub.start + hub.length :], hub.heap
    while hole > 0 and heap[(hole - 1) // 2].weight < key:
        heap[hole] = heap[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap[hole].target, heap[hole].weight = target, key
    hub.heap += 1
    hub.room -= 1


@inline
def _hub_nearest(pool: Records, nodes: Records, a: int, hub: Record, method: int) -> tuple[Any, float]:
    """Correct or drop the top of the heap until it holds a living neighbour's true key."""
    heap = pool[hub.start + hub.length :]
    while hub.heap:
        target, key = np.int64(heap[0].target), 0.0
        if nodes[target].parent == target:
            key = _key(pool[_look_up(pool, a, hub, target)], nodes[a].size, nodes[target].size, method)
        if key == 0:
            hub.heap -= 1
            target, key = np.int64(heap[hub.heap].target), heap[hub.heap].weight
        elif key >= heap[0].weight:
            return target, key
        hole = 0
        while 2 * hole + 1 < hub.heap:
            child = 2 * hole + 1
            child += child + 1 < hub.heap and heap[child + 1].weight > heap[child].weight
            if heap[child].weight <= key:
                break
            heap[hole] = heap[child]
            hole = child
        heap[hole].target, heap[hole].weight = target, key
    return a, 0.0
