"""Finding the phrases and names of a corpus.

Two neighbours a and b are scored by their normalised pointwise mutual information,

    NPMI = ln(p(ab) / (p(a) p(b))) / -ln p(ab),

where p is a count over the number of tokens. It is 0 for words that meet by chance, and 1 for words that
occur only together. A recurring pair with a high score becomes a phrase, unless most of its uses overlap a
pair with a higher one. Phrases then count as words, and the step is repeated.
"""

from typing import NamedTuple

import numpy as np

from graphclust.core.types import Array
from graphclust.text.joining import BREAK, HYPHEN, TOUCH, Trie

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
    stream = stream._replace(capitals=_telling_capitals(stream, len(roles)))
    phrases, least = list(given), max(LEAST_COUNT, np.sqrt(len(stream.ids)) / 100)
    for _ in range(ROUNDS):
        units = _joined(stream, phrases, len(roles)) if phrases else stream
        found = _best_pairs(units, np.append(roles, np.full(len(phrases), CONTENT, roles.dtype)), least)
        spelt = [
            tuple(
                w
                for unit in row
                if unit >= 0
                for w in ([unit] if unit < len(roles) else phrases[unit - len(roles)])
            )
            for row in found.tolist()
        ]
        if not spelt:
            break
        phrases = list(dict.fromkeys(phrases + spelt))
    return phrases


def _telling_capitals(stream: Stream, n_words: int) -> Array:
    """The capitals, but for those after a break, as at a sentence's start, on words that mostly have none."""
    ids, seams, capitals = stream
    is_inside = seams != BREAK
    small, large = (
        np.bincount(2 * ids[is_inside] + capitals[is_inside], minlength=2 * n_words).reshape(-1, 2).T
    )
    return capitals & (is_inside | (large >= small)[ids])


def _joined(stream: Stream, phrases: list[tuple[int, ...]], n_words: int) -> Stream:
    """The stream with the single token ``n_words + p`` for each use of phrase p."""
    matches = Trie.of(phrases, n_words).find(stream.ids, stream.seams)
    ids, is_kept = stream.ids.copy(), np.ones(len(stream.ids), bool)
    ids[matches.starts], is_kept[matches.inner()] = n_words + matches.numbers, False
    return Stream(ids[is_kept], stream.seams[is_kept], stream.capitals[is_kept])


def _best_pairs(stream: Stream, roles: Array, least: float) -> Array:
    """The pairs that become phrases, as rows of the first word, the connector or -1, and the last word."""
    ids, seams, capitals = stream
    counts = np.bincount(ids, minlength=len(roles))
    firsts, lasts = _neighbours(stream, np.where(counts >= least, roles, OTHER)[ids])
    connectors = np.append(-1, np.flatnonzero(roles == CONNECTOR))
    between = np.searchsorted(connectors, np.where(lasts - firsts > 1, ids[firsts + 1], -1))
    shape = len(roles), len(connectors), len(roles)
    pairs, pair_of, together = np.unique(
        np.ravel_multi_index((ids[firsts], between, ids[lasts]), shape),
        return_inverse=True,
        return_counts=True,
    )
    first, between, last = np.unravel_index(pairs, shape)

    def mostly(holds: Array) -> Array:
        return 2 * np.bincount(pair_of[holds], minlength=len(pairs)) > together

    scores = np.log(together / counts[first] / counts[last] * len(ids)) / np.log(len(ids) / together)
    is_marked = mostly((capitals[firsts] & capitals[lasts]) | (seams[lasts] == HYPHEN))
    # A name does not start with a small letter: "said Elizabeth" is none.
    is_mixed = mostly(~capitals[firsts] & capitals[lasts] & (seams[lasts] != HYPHEN))
    is_strong = (
        (scores >= np.where(is_marked, LEAST_SCORE_OF_NAME, LEAST_SCORE)) & (together >= least) & ~is_mixed
    )
    strengths, overlaps = np.where(is_strong, scores, 0)[pair_of], lasts[:-1] == firsts[1:]
    wins = strengths > 0
    wins[:-1] &= ~overlaps | (strengths[:-1] >= strengths[1:])
    wins[1:] &= ~overlaps | (strengths[1:] > strengths[:-1])
    return np.column_stack([first, connectors[between], last])[mostly(wins)]


def _neighbours(stream: Stream, roles: Array) -> tuple[Array, Array]:
    """The places of the first and last word of each pair that could be a phrase, by its tokens' `roles`."""
    is_content, seams = roles == CONTENT, stream.seams[1:]
    is_numbered = stream.capitals[:-1] & (roles[1:] == NUMBER) & (seams != TOUCH)  # "Industry 4.0"
    is_pair = is_content[:-1] & (is_content[1:] | is_numbered) & (seams != BREAK)
    is_pair |= (
        (seams == HYPHEN) & (roles[:-1] != OTHER) & (roles[1:] != OTHER) & (is_content[:-1] | is_content[1:])
    )
    is_linked = np.zeros(len(is_pair), bool)
    is_linked[:-1] = is_content[:-2] & (roles[1:-1] == CONNECTOR) & is_content[2:]
    is_linked[:-1] &= (seams[:-1] != BREAK) & (seams[1:] != BREAK)
    firsts = np.flatnonzero(is_pair | is_linked)
    return firsts, firsts + 1 + is_linked[firsts]
