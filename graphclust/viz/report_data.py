"""What a report holds of a clustering, packed to fit a page of bounded size."""

import base64
import gzip
import json
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.core.overview import Overview, SomeTexts
from graphclust.core.types import Array
from graphclust.viz.layout import map_clusters
from graphclust.viz.wording import shorten

MAX_BYTES = 9_500_000  # of packed data, so that the page opens at once and can be sent by email
MAX_CLUSTERS = 20_000
MAX_MEMBERS = 150_000
MAX_CHARACTERS = 60_000_000  # The index of more text than this would not fit, so it is not even tried.
EXCERPT_CHARACTERS = 5_000_000  # shared by all the excerpts
EXCERPT_RANGE = (120, 1500)  # Less tells nothing about a text, and more is not read.
TERMS = 15
NEAREST = 4
NAME_LENGTH = 200  # characters of an id, a term or a note


def pack_overview(overview: Overview) -> dict[str, str]:
    """The page's two blocks of data, as gzipped JSON in base 64.

    "data" describes the clusters and their members. "index" lists the words of the texts that are shown only
    as excerpts, so that the search covers them whole. If both would pass `MAX_BYTES`, each cluster keeps
    the same share of its members, half of them its most typical and half its most borderline.
    """
    held = _at_hand(overview, np.arange(len(overview.labels))).tolist()
    characters = 0 if overview.texts is None else sum(len(overview.texts[item]) for item in held)
    share = min(1.0, MAX_MEMBERS / max(len(held), 1), MAX_CHARACTERS / max(characters, 1))
    n_clusters = min(len(overview.members), MAX_CLUSTERS)
    drawn = _map(overview)
    while True:
        blocks = _pack(overview, n_clusters, share, drawn)
        size = sum(map(len, blocks.values()))
        if size <= MAX_BYTES:
            return blocks
        if share * len(held) < 2 * n_clusters:  # They are down to their last two members.
            n_clusters //= 2
        share *= 0.9 * MAX_BYTES / size


def _pack(overview: Overview, n_clusters: int, share: float, drawn: list[list[float]]) -> dict[str, str]:
    unassigned = np.flatnonzero(overview.labels < 0)
    kept = [_both_ends(_at_hand(overview, members), share) for members in overview.members[:n_clusters]]
    strays = _at_hand(overview, unassigned)
    kept.append(strays[: int(share * len(strays))])
    items = np.concatenate(kept).tolist()
    texts = [] if overview.texts is None else [overview.texts[item] for item in items]
    length = _excerpt_length(np.array([len(text) for text in texts]))
    excerpts = [shorten(text, length) for text in texts]
    affinity = sparse.csr_array(overview.affinity)[:n_clusters, :n_clusters]
    data = {
        "item": overview.item,
        "cluster": overview.cluster,
        "total": len(overview.labels),
        "clusterCount": len(overview.members),
        "noteNames": list(overview.notes),
        "clusters": [_describe(overview, cluster, affinity) for cluster in range(n_clusters)],
        "unassigned": len(unassigned),
        "map": drawn[:n_clusters],
        "kept": [len(members) for members in kept],
        "ids": [shorten(overview.ids[item], NAME_LENGTH) for item in items],
        "texts": None if overview.texts is None else excerpts,
        "spans": overview.spans and [cuts if len(cuts) > 1 else None for cuts in overview.spans(excerpts)],
        "names": [
            shorten(overview.names.get(overview.number(i), ""), NAME_LENGTH) for i in range(n_clusters)
        ],
        "strengths": _rounded(overview.strength[items]),
    }
    index = _word_index([text if len(text) > length else "" for text in texts])
    return {"data": _compress(data), "index": _compress(index)}


def _at_hand(overview: Overview, items: Array) -> Array:
    """Those of the `items` that can be shown."""
    return items[~np.isnan(overview.strength[items])] if isinstance(overview.texts, SomeTexts) else items


def _map(overview: Overview) -> list[list[float]]:
    """The x, y, radius and hue of each disc."""
    discs = map_clusters(overview, aspect=1.5, gap=0.06)
    return np.c_[discs.centers.real, -discs.centers.imag, discs.radii, discs.hues].round(4).tolist()


def _describe(overview: Overview, cluster: int, affinity: sparse.csr_array) -> dict[str, Any]:
    row = slice(affinity.indptr[cluster], affinity.indptr[cluster + 1])
    others, closeness = affinity.indices[row], affinity.data[row] * (affinity.indices[row] != cluster)
    nearest = [i for i in np.argsort(-closeness, kind="stable")[:NEAREST] if closeness[i] > 0]
    terms, members = overview.terms[cluster][:TERMS], overview.members[cluster]
    held = _at_hand(overview, members)
    return {
        "size": len(members),
        "strength": _rounded(overview.strength[held].sum(keepdims=True) / max(len(held), 1))[0],
        "terms": [[shorten(word, NAME_LENGTH), round(float(x / terms[0][1]), 2)] for word, x in terms],
        "nearest": [[int(others[i]), round(float(closeness[i] / closeness.max()), 2)] for i in nearest],
        "notes": [shorten(values[cluster], NAME_LENGTH) for values in overview.notes.values()],
    }


def _rounded(values: Array) -> list[float]:
    """Three significant digits, and no infinity or NaN, which JSON lacks."""
    return [float(f"{value:.3g}") for value in np.nan_to_num(values, posinf=0, neginf=0).tolist()]


def _both_ends(members: Array, share: float) -> Array:
    count = max(2, int(share * len(members)))
    return np.delete(members, slice(count - count // 2, -(count // 2)))


def _excerpt_length(lengths: Array) -> int:
    """The longest excerpts that fit together, given that short texts leave room for the rest."""
    shortest, longest = EXCERPT_RANGE
    choices = range(longest, shortest, -20)
    return next((n for n in choices if np.minimum(lengths, n).sum() <= EXCERPT_CHARACTERS), shortest)


def _word_index(texts: list[str]) -> dict[str, list[Any]]:
    """The distinct words, and for each the steps from one text that has it to the next, which zip well."""
    if not any(texts):
        return {"words": [], "steps": []}
    from graphclust.text.tokenizer import Tokenizer  # loads numba
    from graphclust.text.tokens import encode

    tokens = encode(texts, Tokenizer(clean=False))
    by_word = tokens.matrix().tocsc()
    steps = np.diff(by_word.indices, prepend=0)
    steps[by_word.indptr[:-1]] = by_word.indices[by_word.indptr[:-1]]
    return {
        "words": [word[:NAME_LENGTH] for word in tokens.forms],
        "steps": [part.tolist() for part in np.split(steps, by_word.indptr[1:-1])],
    }


def _compress(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
