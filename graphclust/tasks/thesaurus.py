"""Each word's most similar words, and the contexts that explain each pair.

A saved thesaurus answers without numba, networkx or scikit-learn, so those are imported where they are used.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from graphclust.core.errors import InputError, check_count
from graphclust.core.options import FLAG, READING, Constrained, Parameters, optional, whole_number
from graphclust.graphs.shelf import SIZE

if TYPE_CHECKING:
    import networkx as nx

    from graphclust.core.types import Array, Texts, Tokenize
    from graphclust.graphs.contexts.thesaurus import Entries

CONTEXTS = 3  # shared contexts shown for each pair
PATTERNS = "{} * _", "{} _", "_ {}", "_ * {}"  # how a context is shown, by its distance from the word
EDGE = "|"  # how the boundary of a sentence is shown


@dataclass(eq=False)
class Thesaurus(Constrained, Parameters):
    """A distributional thesaurus: words are similar if they share contexts, up to two words away.

    Parameters
    ----------
    language : str, optional
        A code such as "fa" or "tr", for that language's rules of spelling.
    n_neighbors : int, default 20
        The similar words that are kept for each word.
    min_freq : int, default 5
        The uses that a word needs. Rarer ones still count as contexts.
    numbers : bool, default True
        Whether tokens with a digit and no letter are listed.
    tokenizer : callable, optional
        In place of `language`, a `Tokenizer` or any function from a text to its tokens. The default keeps
        punctuation and stop words, which are telling contexts.
    memory : int or str, optional
        A budget for counting, in bytes or such as "500M". The default is "1G".
    n_jobs : int, optional
        Threads. The default is every core. Neither this nor `memory` changes the result.

    Attributes
    ----------
    words_ : list of str
        The words that it lists, most frequent first.
    counts_ : array of int
        Their frequencies.
    graph_ : networkx.Graph
        Links each word to its similar words.

    Examples
    --------
    >>> import graphclust as gc
    >>> texts = [f"{a} {b}" for a in ("we drink", "a cup of", "she brews") for b in ("tea", "coffee")]
    >>> thesaurus = gc.Thesaurus().fit([*texts, "the dog barks"] * 5)
    >>> [word for word, similarity in thesaurus.similar("tea", 1)]
    ['coffee']
    """

    language: str | None = None
    _: KW_ONLY
    n_neighbors: int = 20
    min_freq: int = 5
    numbers: bool = True
    tokenizer: Tokenize | None = None
    memory: int | str | None = None
    n_jobs: int | None = None

    _constraints: ClassVar = READING | {
        "n_neighbors": whole_number(),
        "min_freq": whole_number(),
        "numbers": FLAG,
        "memory": optional(SIZE),
    }

    def fit(self, corpus: Texts, y: None = None, *, client: Any = None) -> Self:
        """Read `corpus` once: strings, or token lists of one sentence each. A Dask `client` may help."""
        from graphclust.graphs.contexts.thesaurus import thesaurus_entries
        from graphclust.graphs.contexts.word_chain import read_chain
        from graphclust.text.tokenizer import chosen_tokenizer

        self._check_options()
        tokenizer = chosen_tokenizer("classes", self.language, self.tokenizer)
        with read_chain(corpus, tokenizer, self.memory, self.n_jobs, client) as chain:
            entries = thesaurus_entries(chain, self.min_freq, self.numbers, self.n_neighbors, client)
        lexicon, terms = chain.lexicon, entries.terms.tolist()
        state = {
            "tokenizer": lexicon.tokenizer,
            "terms": [lexicon.terms[term] for term in terms],
            "words": [lexicon.forms[term] for term in terms],
            "counts": lexicon.counts[terms],
            "others": entries.others,
            "similarities": entries.similarities,
            "context_words": [*lexicon.forms, EDGE],
        }
        return self._keep(state, entries)

    def similar(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` words most like `word`, best first, each with its similarity from 0 to 1."""
        _, others, similarities = self._pairs([self._row(word)], n)[:3]
        return list(zip(self._named(others), similarities.tolist(), strict=True))

    def table(self, words: Iterable[str] | None = None, n: int = 10) -> dict[str, Any]:
        """The columns word, other, similarity and contexts, for these `words` or for all.

        The contexts are the three that a pair shares most strongly, such as ``cup * _`` for "cup of tea".
        """
        wanted = [words] if isinstance(words, str) else words
        rows, others, similarities, places = self._pairs(
            None if wanted is None else [*map(self._row, wanted)], n
        )
        used, columns = np.unique(self._contexts(rows, places), return_inverse=True)
        names = self._state["context_words"]
        shown = [
            PATTERNS[c // len(names)].format(names[c % len(names)]) if c >= 0 else "" for c in used.tolist()
        ]
        first, later = np.array([shown, [context and f"; {context}" for context in shown]], object)
        columns = columns.reshape(len(rows), CONTEXTS).T
        return {
            "word": self._named(rows),
            "other": self._named(others),
            "similarity": similarities.round(4),
            "contexts": list(map("".join, zip(first[columns[0]], *later[columns[1:]], strict=True))),
        }

    @cached_property
    def graph_(self) -> nx.Graph:
        """A frozen graph, in which two words are linked if either lists the other."""
        from graphclust.core.view import as_networkx
        from graphclust.graphs.contexts.thesaurus import listed_graph

        graph = listed_graph(self._state["others"], self._state["similarities"], self.words_)
        return as_networkx(replace(graph, node_data={"frequency": self.counts_}))

    def to_state(self) -> dict[str, Any]:
        """The lists and their contexts, as JSON values and arrays."""
        from graphclust.text.tokenizer import tokenizer_state

        state, names = self._state, self._state["context_words"]
        rows, places = np.indices(state["others"].shape).reshape(2, -1)
        contexts = self._contexts(rows, places).reshape(*state["others"].shape, CONTEXTS)
        used = np.union1d(contexts[contexts >= 0] % len(names), [0])
        renumbered = contexts // len(names) * len(used) + np.searchsorted(used, contexts % len(names))
        return state | {
            "tokenizer": tokenizer_state(self._tokenizer),
            "context_words": [names[word] for word in used.tolist()],
            "contexts": np.where(contexts < 0, -1, renumbered).astype(np.int32),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        others, contexts, n_words = state["others"], state["contexts"], len(state["words"])
        if not (
            others.shape == state["similarities"].shape == contexts.shape[:2]
            and (len(others), len(state["terms"]), len(state["counts"])) == (n_words,) * 3
            and contexts.shape[2:] == (CONTEXTS,)
            and 0 <= others.min() <= others.max() < n_words
            and contexts.max() < len(PATTERNS) * len(state["context_words"])
        ):
            raise InputError("the thesaurus is damaged: its words and their lists do not match")
        return cls(n_neighbors=state["n_neighbors"])._keep(dict(state), None)

    def _keep(self, state: dict[str, Any], entries: Entries | None) -> Self:
        for name in ("graph_", "_rows", "_tokenizer"):
            vars(self).pop(name, None)
        self._fitted, self._entries = state | {"n_neighbors": self.n_neighbors}, entries
        self.words_, self.counts_ = state["words"], state["counts"]
        return self

    @property
    def _state(self) -> dict[str, Any]:
        if not hasattr(self, "_fitted"):
            raise InputError("this Thesaurus is not fitted yet; call fit first")
        return self._fitted

    @cached_property
    def _tokenizer(self) -> Tokenize:
        from graphclust.text.tokenizer import Tokenizer

        given = self._state["tokenizer"]
        return given if callable(given) else Tokenizer.from_state(given)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for names in ("terms", "words") for row, name in enumerate(self._state[names])}

    def _row(self, word: str) -> int:
        """A word as it is listed, or else as the corpus's text steps leave it."""
        if not isinstance(word, str):
            raise InputError(f"expected a word, not {word!r:.40}")
        terms = [word] if word in self._rows else self._tokenizer(word)
        if len(terms) == 1 and terms[0] in self._rows:
            return self._rows[terms[0]]
        close = get_close_matches(word, self.words_) if len(terms) == 1 else []
        hint = f"; did you mean {' or '.join(map(repr, close))}?" if close else ""
        cause = "it is too rare, or not in the corpus" if len(terms) == 1 else "it is not one word"
        raise InputError(f"the thesaurus does not list {word!r}: {cause}{hint}")

    def _pairs(self, rows: list[int] | None, n: int) -> tuple[Array, Array, Array, Array]:
        """The row, the other row, the similarity and the place in the list, of the first `n` of each row."""
        check_count("n", n)
        state = self._state
        if n > (kept := state["n_neighbors"]):
            raise InputError(
                f"this thesaurus keeps {kept} words for each, not {n}; ask for fewer, or fit it anew"
            )
        chosen = np.arange(len(self.words_)) if rows is None else np.array(rows, np.int64)
        at, places = np.nonzero(state["similarities"][chosen, :n])
        cells = chosen[at], places
        return cells[0], state["others"][cells], state["similarities"][cells], places

    def _contexts(self, rows: Array, places: Array) -> Array:
        if self._entries is None:
            return self._state["contexts"][rows, places]
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        pairs = rows[starts], np.append(starts, len(rows)), self._entries.others[rows, places]
        return self._entries.shared_contexts(*pairs, CONTEXTS, self.n_jobs)[1]

    def _named(self, rows: Array) -> list[str]:
        return list(map(self.words_.__getitem__, rows.tolist()))
