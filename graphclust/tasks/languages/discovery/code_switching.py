"""Learning the languages word by word, also where no line is in one language."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.linalg import eigh

from graphclust.core.matrices import membership, normalize_rows, row_maxima
from graphclust.core.partition import cluster_sizes
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.tasks.languages.labelling.language_models import LEAST_SWITCH_RATE, LanguageModels
from graphclust.text.letter_model import TAIL

PASSES, TOLERANCE = 4, 0.01  # They end when a smaller share of the words changes its language.
# Nats a letter. A foreign word that is counted teaches its spelling, so learning errs towards leaving it out.
SUSPICION = 0.2
# The switch rate is multiplied by this, since the likeliest tags miss short switches and so undercount them.
MISSED = 1.5
MIXED_LINES = 0.25  # switches for each line, from which on the languages are learnt as from mixed text
VOTES, VOTING_SWITCH_RATE = 4, 0.1
MINORITY = 0.25  # Votes count relative to a language's size, but to no less than this share of the largest.
OWN_VOTE = 0.5  # beside the 1 of each neighbour
VOTING_USES, SHARED = 5, 0.5  # A word with so many uses stays where it has this share of its best vote.
LETTERS, PAIRS = 40, 80  # the commonest, which describe a word's spelling
WORDS_A_FEATURE, RIDGE = 20, 3.0  # With fewer words, or less of a ridge, chance would make a contrast.
FEWEST_WORDS, SMALLEST_SHARE = 100, 0.05  # on each side
MIN_PERSISTENCE = 0.3  # Below this it is not worth the time to look closer.
MIN_AGREEMENT, MIN_EVIDENCE = 0.33, 0.33  # a correlation, and its product with the surprise in nats a letter


def counted(text: Text, tags: Array) -> LanguageModels:
    """The model of the words that have these `tags`, which skip no number. Each run counts as a line."""
    runs, labels = text.runs(tags)
    sizes, n_lines = cluster_sizes(labels), int(np.count_nonzero(text.lengths))
    change = 1 - np.sum((np.bincount(tags + 1) / len(tags)) ** 2)  # the chance that a fresh draw differs
    rate = (len(runs) - n_lines) / max(len(tags) - n_lines, 1) / max(change, 0.5) * MISSED
    counts = (membership(labels) @ runs.lines().matrix).tocsr()
    return LanguageModels(text.words, counts, sizes, float(np.clip(rate, LEAST_SWITCH_RATE, 0.5)))


def tagged(text: Text, tags: Array, n_jobs: int | None = 1) -> Array:
    """Each word's language, from rough `tags`. Those of other languages get -1.

    Where lines are mostly pure, each keeps the language that it came with, and only its foreign words go.
    Those vouch for each other's spelling, so once many have gone, more may follow.
    """
    for _ in range(PASSES):
        found = _unless_lost(counted(text, tags).tags(text, SUSPICION, n_jobs), tags)
        if tags.max() > 0 and len(text.runs(found)[1]) >= (1 + MIXED_LINES) * len(text):
            return propagated(text, retagged(text, found))
        main = row_maxima(sparse.csr_array((np.ones(len(found)), (text.rows, found + 1))))[0][text.rows] - 1
        before = tags
        tags = _unless_lost(np.where((found == main) & (main >= 0) & (tags >= 0), tags, found), tags)
        if np.count_nonzero((tags < 0) & (before >= 0)) <= TOLERANCE * len(tags):
            break
    return tags


def retagged(text: Text, tags: Array) -> Array:
    """Count the words and tag them again, until few change. Those of other languages get -1."""
    for _ in range(PASSES):
        before, tags = tags, _unless_lost(counted(text, tags).tags(text, SUSPICION), tags)
        if np.count_nonzero(before != tags) <= TOLERANCE * len(tags):
            break
    return tags


def propagated(text: Text, tags: Array) -> Array:
    """Like `retagged`, after each word has taken the language of its neighbours in the text.

    Otherwise a common word that starts on the wrong side would be held there by its own count.
    """
    (left, right), is_common = (
        _adjacent(text),
        np.bincount(text.ids, minlength=len(text.words)) >= VOTING_USES,
    )
    for _ in range(VOTES):
        votes = np.zeros((len(text.words), tags.max() + 2))  # The last column serves the tag -1.
        for places, voters, weight in (left, right, 1), (right, left, 1), (..., ..., OWN_VOTE):
            np.add.at(votes, (text.ids[places], tags[voters]), weight)
        totals = votes[:, :-1].sum(axis=0)
        votes = votes[:, :-1] / np.maximum(totals, MINORITY * totals.max())
        is_outvoted = (
            is_common[text.ids] & (tags >= 0) & (votes[text.ids, tags] < SHARED * votes.max(axis=1)[text.ids])
        )
        tags = _unless_lost(np.where(is_outvoted, votes.argmax(axis=1)[text.ids], tags), tags)
        model = replace(counted(text, tags), switch_rate=VOTING_SWITCH_RATE)
        tags = _unless_lost(model.tags(text, SUSPICION), tags)
    return retagged(text, tags)


def two_languages(text: Text, smallest: float) -> Array | None:
    """The tags 0 and 1, if the lines switch between two languages of at least `smallest` words each."""
    if len(text.ids) < 2 * FEWEST_WORDS:
        return None
    persistence, places = _slowest_contrast(text)
    tags = (places[text.ids] > 0).astype(np.int32)
    if persistence < MIN_PERSISTENCE or tags.min() == tags.max():
        return None
    tags = propagated(text, tags)
    is_large = cluster_sizes(tags).min() >= max(smallest, FEWEST_WORDS, SMALLEST_SHARE * len(tags))
    return tags if is_large and _are_languages(text.only(tags >= 0), tags[tags >= 0]) else None


def _unless_lost(new: Array, tags: Array) -> Array:
    """The `new` tags, but a language that would lose most of its words keeps all that it had."""
    had = np.bincount(tags + 1)
    while not (is_safe := 2 * np.bincount(new + 1, minlength=len(had)) >= had)[1:].all():
        new = np.where((tags >= 0) & ~is_safe[tags + 1], tags, new)
    return new


def _adjacent(text: Text) -> tuple[Array, Array]:
    """The places of each two different words that stand side by side in a line."""
    left = np.flatnonzero((np.diff(text.rows) == 0) & (np.diff(text.ids) != 0))
    return left, left + 1


def _neighbours(text: Text) -> sparse.csr_array:
    """The graph of those words, with how often they do."""
    left, right = _adjacent(text)
    links = sparse.csr_array((np.ones(len(left)), (text.ids[left], text.ids[right])), (len(text.words),) * 2)
    return links + links.T


def _slowest_contrast(text: Text) -> tuple[float, Array]:
    """The contrast in spelling that changes least from a word to its neighbours, and each word's place on it.

    It is the leading eigenvector of the graph of neighbours, among the sums of letters and pairs of letters.
    The first result is the correlation between neighbours.
    """
    spellings, links = text.words.spellings, _neighbours(text).sign()  # A stock phrase counts once.
    if not links.nnz:
        return 0.0, np.zeros(len(text.words))
    degrees = links.sum(axis=1)
    pairs = normalize_rows(spellings.bigrams(), spellings.lengths**0.5)
    letters = pairs @ membership(spellings.parts[:, TAIL].astype(np.int64), dtype=float).T
    n_pairs = min(PAIRS, len(text.ids) // WORDS_A_FEATURE)
    common = ((letters, LETTERS), (pairs, n_pairs))
    X = np.hstack([part[:, np.argsort(-(degrees @ part))[:n]].toarray() for part, n in common])
    X -= degrees @ X / degrees.sum()
    values, axes = eigh(X.T @ (links @ X), X.T @ (X * degrees[:, None]) + RIDGE * np.eye(X.shape[1]))
    return float(values[-1]), X @ axes[:, -1]


def _are_languages(text: Text, tags: Array) -> bool:
    """Whether the spelling of a new word tells the two sides apart, and foretells its neighbours' side.

    The words of one language also fall into two sides, such as noun phrases and the rest, and those share as
    few words as two languages do. But they are spelt alike. The words that stand only once show that.
    """
    odds = np.subtract(*counted(text, tags).left_out(text.words)[:2])
    is_new = np.bincount(text.ids, minlength=len(odds)) == 1
    tokens = is_new[text.ids]
    surprise = np.sum(odds[text.ids[tokens]] * (1 - 2 * tags[tokens])) / max(
        1, text.words.spellings.lengths[is_new].sum()
    )
    links = _neighbours(text).tocoo()
    new, beside = (np.tanh(odds[ends[is_new[links.row]]] / 2) for ends in links.coords)
    if len(new) < FEWEST_WORDS or not new.std() * beside.std():
        return False
    agreement = np.corrcoef(new, beside)[0, 1] - 1 / np.sqrt(len(new))
    return bool(agreement >= MIN_AGREEMENT and agreement * surprise >= MIN_EVIDENCE)
