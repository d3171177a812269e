"""Type names shared by the whole package."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

#: A scipy sparse array in CSR form, or a dense array, with one row for each item.
Matrix: TypeAlias = Any

#: A networkx graph, a scipy or numpy adjacency matrix, a table of edges, or an `ArrayGraph`.
GraphLike: TypeAlias = Any

#: Items that are raw strings or lists of ready-made tokens.
Texts: TypeAlias = Iterable[str | Sequence[str]]

#: A `Tokenizer`, or any other function from a text to its tokens.
Tokenize: TypeAlias = Callable[[str], Sequence[str]]
