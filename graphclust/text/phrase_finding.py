"""Finding the phrases and names of a corpus.

Two neighbours a and b are scored by their normalised pointwise mutual information,

    NPMI = ln(p(ab) / (p(a) p(b))) / -ln p(ab),

where p is a count over the number of tokens. It is 0 for words that meet by chance, and 1 for words that
occur only together. A recurring pair with a high score becomes a phrase, unless most of its uses overlap a
pair with a higher one. Phrases then count as words, and the step is repeated.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from graphclust.core.jit import lean_kernel
from graphclust.core.types import Array
from graphclust.text.joining import BREAK, HYPHEN, Trie

ROUNDS = 3
LEAST_SCORE = 0.5
LEAST_SCORE_OF_NAME = 0.3  # Capitals on both words, or a hyphen between them, already say that they are one.
LEAST_COUNT = 3  # or a hundredth of the root of the number of tokens, if that is more

# The roles of words. A connector, such as "of", may stand between two others in a phrase.
OTHER, FUNCTION, CONNECTOR, NUMBER, CONTENT = range(5)


class Stream(NamedTuple):
    """Tokens in a row: each one's word number and seam, and whether it starts with a capital."""

    ids: Array
    seams: Array
    capitals: Array


def find_phrases(stream: Stream, roles: Array, given: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """The phrases of a corpus, as word numbers, with the `given` ones. Word w has the role ``roles[w]``."""
    n_words, total = len(roles), len(stream.ids)
    phrases, least = list(given), max(LEAST_COUNT, np.sqrt(total) / 100)
    cases = np.zeros((n_words, 2, 2), np.int64)
    _count_cases(*stream, cases)
    counts = cases.sum(axis=(1, 2))
    roles = np.where(counts >= least, roles, OTHER).astype(np.uint8)
    kept = _recurring(stream, roles, least)
    ids, seams, capitals = (values[kept] for values in stream)
    # A capital after a break, as at a sentence's start, counts only on a word that mostly has one elsewhere.
    capitals &= (seams != BREAK) | (cases[:, 1, 1] >= cases[:, 1, 0])[ids]
    seams[np.diff(kept, prepend=-2) > 1] = BREAK
    stream = Stream(ids, seams, capitals)
    elsewhere = counts - np.bincount(ids, minlength=n_words)

    def spelt(units: list[int]) -> tuple[int, ...]:
        parts = ((unit,) if unit < n_words else phrases[unit - n_words] for unit in units if unit >= 0)
        return tuple(chain(*parts))

    for _ in range(ROUNDS):
        units = _joined(stream, phrases, n_words)
        counts = np.bincount(units.ids, minlength=n_words + len(phrases))
        counts[:n_words] += elsewhere
        unit_roles = np.append(roles, np.full(len(phrases), CONTENT, np.uint8))
        found = _best_pairs(units, unit_roles, counts, least)
        phrases = list(dict.fromkeys([*phrases, *map(spelt, found.tolist())]))
    return phrases


def _recurring(stream: Stream, roles: Array, least: float) -> Array:
    """The places of the few tokens that are in a pair whose hash recurs. No other can be in a phrase."""
    ids, (firsts, lasts) = stream.ids, _pairs(stream, roles, least)
    slots = (ids[firsts] * np.int64(0x9E3779B1) + ids[lasts]) & (1 << len(firsts).bit_length()) - 1
    recurs = np.flatnonzero(np.bincount(slots)[slots] >= least)
    is_kept = np.zeros(len(ids), bool)
    is_kept[firsts[recurs]] = is_kept[firsts[recurs] + 1] = is_kept[lasts[recurs]] = True
    return np.flatnonzero(is_kept)


def _joined(stream: Stream, phrases: list[tuple[int, ...]], n_words: int) -> Stream:
    """The stream with the single token ``n_words + p`` for each use of phrase p."""
    matches = Trie.of(phrases, n_words).find(stream.ids, stream.seams)
    ids, is_kept = stream.ids.copy(), np.ones(len(stream.ids), bool)
    ids[matches.starts], is_kept[matches.inner()] = n_words + matches.numbers, False
    return Stream(ids[is_kept], stream.seams[is_kept], stream.capitals[is_kept])


def _best_pairs(stream: Stream, roles: Array, counts: Array, least: float) -> Array:
    """The pairs that become phrases, as rows of the first word, the connector or -1, and the last word."""
    (ids, seams, capitals), total = stream, counts.sum()
    firsts, lasts = _pairs(stream, roles, least)
    connectors = np.append(-1, np.flatnonzero(roles == CONNECTOR))
    between = np.searchsorted(connectors, np.where(lasts - firsts > 1, ids[firsts + 1], -1))
    shape = len(roles), len(connectors), len(roles)
    keys = np.ravel_multi_index((ids[firsts], between, ids[lasts]), shape)
    pairs, pair_of, together = np.unique(keys, return_inverse=True, return_counts=True)
    first, between, last = np.unravel_index(pairs, shape)

    def mostly(holds: Array) -> Array:
        return 2 * np.bincount(pair_of, holds, len(pairs)) > together

    scores = np.log(together / counts[first] / counts[last] * total) / np.log(total / together)
    has_hyphen, is_tight = seams[lasts] == HYPHEN, mostly(seams[lasts] >= HYPHEN)
    is_marked = mostly((capitals[firsts] & capitals[lasts]) | has_hyphen)
    is_strong = (together >= least) & (scores >= np.where(is_marked, LEAST_SCORE_OF_NAME, LEAST_SCORE))
    is_strong &= ~mostly(capitals[lasts] & ~capitals[firsts] & ~has_hyphen)  # "said Elizabeth" is no name.
    # A function word counts only if it is written onto a word that mostly has it: "to-morrow", 于禁.
    is_strong &= (roles[first] >= NUMBER) | (is_tight & (3 * together > 2 * counts[last]))
    is_strong &= (roles[last] >= NUMBER) | mostly(has_hyphen)
    strengths, overlaps = np.where(is_strong, scores, 0)[pair_of], lasts[:-1] == firsts[1:]
    wins = strengths > 0
    wins[:-1] &= ~overlaps | (strengths[:-1] >= strengths[1:])
    wins[1:] &= ~overlaps | (strengths[1:] > strengths[:-1])
    return np.column_stack([first, connectors[between], last])[mostly(wins)]


def _pairs(stream: Stream, roles: Array, least: float) -> tuple[Array, Array]:
    """The places of the first and the last word of each use of a pair that could be a phrase.

    It is two content words, perhaps around a connector; or a word with a capital and a number, as in
    "Industry 4.0"; or a function word and a content word that are each often written onto such a word.
    """
    ids, seams, capitals = stream
    role, is_inside = roles.take(ids), seams[1:] != BREAK
    is_content, is_minor = role == CONTENT, (role == FUNCTION) | (role == CONNECTOR)
    is_mixed = (is_minor[:-1] & is_content[1:]) | (is_content[:-1] & is_minor[1:])
    tight = np.flatnonzero(is_mixed & (seams[1:] >= HYPHEN))
    left, right = (2 * np.bincount(ids[at], minlength=len(roles)) > least for at in (tight, tight + 1))
    side = (left + 2 * right).astype(np.uint8).take(ids)
    is_pair = is_mixed & (side[:-1] & side[1:] >> 1).view(bool)
    is_pair |= is_content[:-1] & (is_content[1:] | (capitals[:-1] & (role[1:] == NUMBER)))
    is_linked = np.zeros(len(is_pair), bool)
    is_linked[:-1] = is_content[:-2] & (role[1:-1] == CONNECTOR) & is_content[2:] & is_inside[1:]
    firsts = np.flatnonzero((is_pair | is_linked) & is_inside)
    return firsts, firsts + 1 + is_linked[firsts]


@lean_kernel
def _count_cases(ids: Array, seams: Array, capitals: Array, cases: Array) -> None:
    """Count each word's tokens by whether they follow another word with no break, and have a capital."""
    for at in range(len(ids)):
        cases[np.uint64(ids[at]), int(seams[at] != BREAK), int(capitals[at])] += 1
