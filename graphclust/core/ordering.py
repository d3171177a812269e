"""Sorting many strings, with few comparisons in Python."""

from collections.abc import Sequence

import numpy as np

from graphclust.core.types import Array

HEAD = "S8"  # the bytes that make one integer


def text_order(texts: Sequence[str]) -> Array:
    """The places of `texts` in the order of `sorted`, but that equal ones may come in any order.

    UTF-8 keeps the order of code points, so the first bytes of each text sort as one integer. Only texts
    that start alike are then compared.
    """
    try:
        heads = np.array(texts, HEAD)
    except UnicodeEncodeError:
        heads = np.array([text.encode(errors="surrogatepass") for text in texts], HEAD)
    keys = heads.view(">u8").astype(np.uint64)
    order = np.argsort(keys)
    is_like_next = np.append(np.diff(keys[order]) == 0, False)[: len(order)]
    is_tied = is_like_next | np.roll(is_like_next, 1)
    order[is_tied] = sorted(order[is_tied].tolist(), key=texts.__getitem__)
    return order
