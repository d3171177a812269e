"""How short texts put things: their stop words, and their pairs of adjacent words.

"Why was my card declined?" and "Where is my card?" have little else to tell them apart.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.core.types import Array
from graphclust.text.tokens import Transcript


class Phrasing(NamedTuple):
    """The `names` of some stop words and pairs, and their `counts` in each text."""

    names: list[str]
    counts: sparse.csr_array

    @classmethod
    def of(cls, transcript: Transcript, is_kept: Array, least: int) -> Self:
        """Those that stand at `least` that often among the kept tokens, in alphabetical order."""
        lexicon, block = transcript.lexicon, transcript.block.only(is_kept)
        is_stop, n_texts = lexicon.term_of < 0, len(block.offsets) - 1
        words = sorted({*lexicon.terms, *(lexicon.wordings[i] for i in lexicon.wording_of[is_stop].tolist())})
        numbers = {word: number for number, word in enumerate(words)}
        by_term, by_wording = (
            np.array([*(numbers.get(name, 0) for name in names), 0])
            for names in (lexicon.terms, lexicon.wordings)
        )
        stream = np.where(is_stop, by_wording[lexicon.wording_of], by_term[lexicon.term_of])[block.ids]
        texts = np.repeat(np.arange(n_texts, dtype=np.int32), np.diff(block.offsets))

        # A key is a word with the next one, or with the spare last number if it is a stop word by itself.
        alone, paired, base = is_stop[block.ids], texts[1:] == texts[:-1], len(words) + 1
        keys = np.append(stream[alone] * base + len(words), stream[:-1][paired] * base + stream[1:][paired])
        keys, columns, uses = np.unique(keys, return_inverse=True, return_counts=True)
        cells = np.append(texts[alone], texts[1:][paired]), columns.astype(np.int32)
        counts = sparse.csr_array((np.ones(len(columns), np.float32), cells), (n_texts, len(keys)))
        endings = [f" + {word}" for word in words] + [" (stop word)"]
        first, second = (part.tolist() for part in np.divmod(keys[uses >= least], base))
        names = [words[i] + endings[j] for i, j in zip(first, second, strict=True)]
        return cls(names, counts[:, uses >= least])

    def take(self, rows: Array) -> Self:
        """That of these texts."""
        return self._replace(counts=self.counts[rows])
