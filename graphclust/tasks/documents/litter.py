"""What documents repeat without saying anything about their topic: forms, copies and placeholders."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from graphclust.core.components import components
from graphclust.core.matrices import row_products
from graphclust.core.types import Array, Matrix
from graphclust.graphs.repeats.forms import Form, Passage, covered, find_forms, least_texts
from graphclust.graphs.repeats.near_copies import near_copy_graph
from graphclust.graphs.repeats.shingles import PAD, WIDTH
from graphclust.tasks.documents.features import DocumentVectorizer
from graphclust.tasks.documents.relatedness import Relatedness
from graphclust.tasks.documents.wording import Wording
from graphclust.text.ngrams import only_texts
from graphclust.text.tokens import Tokens

COPY_COSINE = 0.9  # Texts are no copies if their embeddings say otherwise.
NEAREST, LEAST_FIT = 0.05, 0.05  # A text fits a topic if this share of all texts have this mean cosine to it.


class Cleaned(NamedTuple):
    """Texts without their litter: their `tokens`, its places, which had some, and its new `passages`."""

    tokens: Tokens
    is_litter: Array
    is_stripped: Array
    passages: list[Passage]


@dataclass(frozen=True)
class Litter:
    """The `forms` to discount, and the hashes of the texts that are `placeholders`."""

    forms: tuple[Form, ...] = ()
    placeholders: tuple[int, ...] = ()

    def clean(self, wording: Wording) -> Cleaned:
        """The texts without this litter."""
        is_litter = covered(wording.masked, self.forms) if self.forms else np.zeros(1, bool)
        return self._cleaned(wording, is_litter, wording.tokens(is_litter), [])

    def extended(self, wording: Wording) -> tuple[Self, Cleaned]:
        """With the litter of these texts added, and the texts without all of it."""
        texts, is_litter = wording.masked, covered(wording.masked, self.forms)
        relatedness, forms, passages = Relatedness(texts, wording.terms), list(self.forms), []
        for finding in find_forms(texts, wording.terms >= 0, is_litter):
            if relatedness.is_litter(finding, is_litter):
                is_litter[finding.spots] = True
                forms.append(finding.form)
                passages.append(finding.passage(texts))
        tokens, hashes = wording.tokens(is_litter), wording.text_hashes(is_litter)
        firsts, counts = _placeholders(tokens, hashes, least_texts(texts))
        passages += [
            Passage(count, text, ~is_litter[texts.bounds[text] + PAD : texts.bounds[text + 1]])
            for text, count in zip(firsts.tolist(), counts.tolist(), strict=True)
        ]
        litter = replace(
            self,
            forms=tuple(forms),
            placeholders=tuple(sorted({*self.placeholders, *hashes[firsts].tolist()})),
        )
        return litter, litter._cleaned(wording, is_litter, tokens, passages)

    def originals(self, wording: Wording, tokens: Tokens, points: Matrix | None) -> Array:
        """For each text that has `tokens`, the first of those that are nearly the same: mostly itself.

        Texts are compared without the forms. But numbers, and forms that are shorter than a shingle, stay:
        they fill a form's fields, and tell one record from another.
        """
        texts, passages = wording.exact, [form for form in self.forms if len(form.words) >= WIDTH]
        if passages:
            texts = texts.only(~covered(wording.masked, passages) | wording.is_number[texts.words])
        graph, is_filled = near_copy_graph(texts), np.diff(tokens.offsets) > 0
        is_copy = is_filled[graph.rows] & is_filled[graph.indices]
        if points is not None:
            is_copy &= row_products(points, graph.rows, graph.indices) >= COPY_COSINE
        sets = components(graph.keep_slots(is_copy))
        return np.unique(sets, return_index=True)[1][sets]

    def to_state(self) -> dict[str, Any]:
        """JSON values and arrays, for a saved model."""
        state = {"forms": [form.to_state() for form in self.forms], "placeholders": list(self.placeholders)}
        return {"litter": state}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        if isinstance(own := state["litter"], cls):
            return own
        return cls(
            tuple(map(Form.from_state, own["forms"])),
            tuple(np.array(own["placeholders"], np.uint64).ravel().tolist()),
        )

    def _cleaned(
        self, wording: Wording, is_litter: Array, tokens: Tokens, passages: list[Passage]
    ) -> Cleaned:
        """The result, given the `tokens` that the forms leave."""
        if self.placeholders:
            known = np.array(self.placeholders, np.uint64)
            tokens = only_texts(tokens, ~np.isin(wording.text_hashes(is_litter), known))
        whole = wording.transcript.tokens() if self.forms or self.placeholders else tokens
        return Cleaned(tokens, is_litter, np.diff(tokens.offsets) < np.diff(whole.offsets), passages)


def _placeholders(tokens: Tokens, hashes: Array, least: float) -> tuple[Array, Array]:
    """The texts that stand at `least` so often, are far shorter than the rest, and fit no topic.

    Returns the first position of each, and its count.
    """
    _, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    lengths = np.diff(tokens.offsets)[firsts]
    is_other = (counts < least) & (lengths > 0)
    longest = np.median(lengths[is_other]) / 2 if is_other.any() else 0
    suspects = np.flatnonzero((counts >= least) & (lengths > 0) & (lengths <= longest))
    if len(suspects):
        vectorizer, matrix = DocumentVectorizer(), tokens.matrix()[firsts]
        vectorizer.fit_counts(tokens, matrix)
        X, n_nearest = vectorizer.rows(tokens.terms, matrix), int(np.ceil(NEAREST * is_other.sum()))
        fits = [np.sort((X @ X[[i]].toarray()[0])[is_other])[-n_nearest:].mean() for i in suspects.tolist()]
        suspects = suspects[np.array(fits) < LEAST_FIT]
    return firsts[suspects], counts[suspects]
