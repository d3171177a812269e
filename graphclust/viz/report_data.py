"""Fitting a clustering into a page of bounded size."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from graphclust.core.overview import Overview
from graphclust.core.types import Array
from graphclust.viz.report_content import Members, at_hand, clusters_of

MAX_BYTES = 9_500_000  # of packed data, so that the page opens at once and can be sent by email
MAX_CLUSTERS = 20_000
MAX_MEMBERS = 150_000
MAX_CHARACTERS = 60_000_000  # The index of more text than this would not fit, so it is not even tried.
MAX_SHOWN = 25_000_000  # The most characters of text to try, since more would not fit either.
SHORTEST = 120  # characters. Less tells nothing about a text.
MAX_ROWS, TABLE_SHARE = 1_000_000, 0.25  # for the table to download, and its share of the bytes
LONGEST_WORD = 40  # characters


def pack_overview(overview: Overview) -> dict[str, str]:
    """The page's blocks of data, as gzipped JSON in base 64.

    "data" describes the clusters and their members, and "table" has every item's cluster. If they would pass
    `MAX_BYTES`, the longest texts are cut, and "index" lists the words of their ends for the search. If that
    is not enough, each cluster keeps the same share of its members: the firmest, and the least firm.
    """
    table, has_ids = _table(overview)
    room, n_clusters = MAX_BYTES - len(table), min(len(overview.members), MAX_CLUSTERS)
    share = min(1.0, MAX_MEMBERS / max(int(np.count_nonzero(~np.isnan(overview.strength))), 1))
    shown = map(overview.text, np.concatenate(_kept(overview, n_clusters, share)).tolist())
    share *= min(1.0, MAX_CHARACTERS / max(sum(map(len, shown)), 1))
    members = Members(overview, np.concatenate(_kept(overview, n_clusters, share)))
    common, characters = clusters_of(overview, n_clusters, members.subtopics), float(MAX_SHOWN)
    while True:
        kept = _kept(overview, n_clusters, share)
        items = np.concatenate(kept).tolist()
        texts = [members.texts[item] for item in items if members.texts]
        lengths = np.array([len(text) for text in texts], int)
        length = _longest_that_fits(lengths, characters)
        content = common | {
            "clusters": common["clusters"][:n_clusters],
            "map": common["map"][:n_clusters],
            "kept": [len(some) for some in kept],
            "columns": members.columns(items, length),
            "folder": members.folder,
            "cutAt": length if length < lengths.max(initial=0) else None,
            "hasIds": has_ids,
        }
        data, index = compress(content), compress(_word_index([_end(text, length) for text in texts]))
        if len(data) + len(index) <= room:
            return {"data": data, "index": index, "table": table}
        if length > SHORTEST:
            characters = 0.9 * np.minimum(lengths, length).sum() * (room - len(index)) / len(data)
        elif len(items) <= 2 * n_clusters:  # They are down to their last two members.
            n_clusters //= 2
        else:
            share *= 0.9 * room / (len(data) + len(index))


def _table(overview: Overview) -> tuple[str, bool]:
    """Each cluster's number and word and, if those fit, each item's id and cluster."""
    clusters = range(len(overview.members))
    words = list(overview.headwords) if overview.is_inventory else None
    table = {"numbers": [overview.number(cluster) for cluster in clusters], "words": words}
    if len(overview.labels) <= MAX_ROWS:
        whole = compress(table | {"ids": list(map(str, overview.ids)), "labels": overview.labels.tolist()})
        if len(whole) <= TABLE_SHARE * MAX_BYTES:
            return whole, True
    return compress({name: values and values[:MAX_CLUSTERS] for name, values in table.items()}), False


def _kept(overview: Overview, n_clusters: int, share: float) -> list[Array]:
    """Both ends of each cluster, and then the first of the unassigned."""
    kept = []
    for members in overview.members[:n_clusters]:
        count = max(2, int(share * len(held := at_hand(overview, members))))
        kept.append(np.delete(held, slice(count - count // 2, -(count // 2))))
    strays = at_hand(overview, np.flatnonzero(overview.labels < 0))
    return [*kept, strays[: int(share * len(strays))]]


def _longest_that_fits(lengths: Array, characters: float) -> int:
    """The length at which to cut, given that short texts leave room for the rest."""
    ascending = np.sort(lengths)
    before = np.cumsum(ascending) - ascending
    even = (characters - before) // np.arange(len(lengths), 0, -1)  # if all from there on are cut
    return max(int(min(even.max(initial=0), ascending.max(initial=0))), SHORTEST)


def _end(text: str, length: int) -> str:
    """What a cut leaves out, from the start of a word some way before it."""
    return text[text.rfind(" ", 0, length - LONGEST_WORD) + 1 :] if len(text) > length else ""


def _word_index(texts: list[str]) -> dict[str, list[Any]]:
    """An inverted index: each word's text numbers, as differences, which compress well."""
    if not any(texts):
        return {"words": [], "steps": []}
    from graphclust.text.tokenizer import Tokenizer  # loads numba
    from graphclust.text.tokens import encode

    tokens = encode(texts, Tokenizer(clean=False))
    by_word = tokens.matrix().tocsc()
    steps = np.diff(by_word.indices, prepend=0)
    steps[by_word.indptr[:-1]] = by_word.indices[by_word.indptr[:-1]]
    return {
        "words": [word[: 5 * LONGEST_WORD] for word in tokens.forms],
        "steps": [part.tolist() for part in np.split(steps, by_word.indptr[1:-1])],
    }


def compress(value: Any) -> str:
    """A value as gzipped JSON in base 64."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=np.generic.item)
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
