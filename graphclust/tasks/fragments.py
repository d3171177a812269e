"""Extending character bigrams into whole words, for showing terms in scripts without spaces."""

import numpy as np

from graphclust.core.overview import Terms
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.text.characters import is_unspaced
from graphclust.text.tokens import Tokens

SHARE = 0.7  # A bigram is extended by a character that is next to it in this share of its uses.
# With fewer uses, a whole sentence would pass for a word. More than MOST_USES add nothing.
FEWEST_USES, MOST_USES = 3, 200
REACH = 3  # characters on each side


def completed(terms: list[Terms], tokens: Tokens) -> list[Terms]:
    """Each cluster's scored `terms`, with a fragment such as 资者 grown to the word that it is part of."""
    shown = {word for cluster in terms for word, _ in cluster if len(word) == 2 and is_unspaced(word)}
    if not shown:
        return terms
    places = np.flatnonzero(np.array([form in shown for form in tokens.forms])[tokens.ids])
    grown = {}
    for uses in filter(len, groups(tokens.ids[places])):
        spread = places[uses[:: len(uses) // MOST_USES + 1]]
        grown[tokens.forms[tokens.ids[spread[0]]]] = _grown(spread, tokens)
    return [_once_each([(grown.get(word, word), score) for word, score in cluster]) for cluster in terms]


def _grown(places: Array, tokens: Tokens) -> str:
    """The pair that stands at `places`, with the characters that nearly always surround it there."""
    word, needed = tokens.forms[tokens.ids[places[0]]], max(FEWEST_USES, SHARE * len(places))
    for side in (-1, 1):
        for distance in range(1, REACH + 1):
            beside = tokens.ids.take(places + side * distance, mode="clip")
            found, counts = np.unique(beside, return_counts=True)
            usual = found[counts.argmax()]
            pair = tokens.forms[usual]
            overlaps = pair[1:] == word[0] if side < 0 else pair[:-1] == word[-1]
            if counts.max() < needed or not overlaps:
                break
            word, places = pair[0] + word if side < 0 else word + pair[1], places[beside == usual]
    return word


def _once_each(scored: list[tuple[str, float]]) -> list[tuple[str, float]]:
    """Of the pieces of one phrase, which share three characters in a row, keep the best."""
    kept, seen = [], set[str]()
    for word, score in scored:
        triples = {word[i : i + 3] for i in range(len(word) - 2)} if is_unspaced(word) else set()
        if seen.isdisjoint(triples):
            kept.append((word, score))
        seen |= triples
    return kept
