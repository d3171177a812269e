"""How kernels look up the kind of a character, in the table from `character_kinds`."""

import numpy as np

from graphclust.core.jit import inline
from graphclust.core.types import Array
from graphclust.text.characters import MARK, SPACE


@inline
def kind_at(codes: Array, kinds: Array, at: int) -> int:
    """The kind of the character at `at`."""
    return kinds[codes[np.uint64(at)]]  # An unsigned index spares the test for a negative one.


@inline
def past_marks(codes: Array, kinds: Array, at: int) -> int:
    """The first place from `at` on that holds no combining mark."""
    while kind_at(codes, kinds, at) == MARK:
        at += 1
    return at


@inline
def kind_before(codes: Array, kinds: Array, at: int) -> int:
    """The kind of the last character before `at` that is no combining mark. Before the text is a space."""
    while at > 0 and kind_at(codes, kinds, at - 1) == MARK:
        at -= 1
    return kind_at(codes, kinds, at - 1) if at > 0 else SPACE
