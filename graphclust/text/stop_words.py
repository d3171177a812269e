"""Deriving stop words from a corpus, for languages that have no list.

A function word is frequent, short, and no sign of what a passage is about. The counts of the whole corpus
show the first two, and a sample of its passages shows the third.
"""

from collections.abc import Mapping

import numpy as np

from graphclust.core.types import Array

LEAST_SHARE = 0.002  # of all tokens. Below it, content words outnumber function words.
LEAST_COUNT = 20  # A smaller count says little about a word's share.
# The head of the frequency list ends at the third long word. One or two may be an accident, or the subject of
# the whole corpus.
LONG_WORDS = 3
PASSAGE = 50  # tokens
TOPICAL = 2  # Function words mostly score 1 to 1.7 on this ratio, and the words of a topic 3 to 100.
PRIOR_PASSAGES = 3  # Average passages added to those that lack a word, in case all passages have it.


def derive_stop_words(counts: Mapping[str, int], spread: Mapping[str, float]) -> list[str]:
    """The function words of a corpus with these `counts`, given the `spread_words` of its start.

    A word that is far commoner at the start than in the whole belongs to the topic that comes first.
    """
    total = sum(counts.values())
    return [w for w in short_head(counts) if w in spread and spread[w] <= TOPICAL * counts[w] / total]


def spread_words(words: list[str], ids: Array, offsets: Array) -> dict[str, float]:
    """The short, frequent words that go with no topic, each with its share of the tokens.

    A word goes with a topic if ``within > TOPICAL * between``. `within` is the mean cosine among the passages
    that contain it, and `between` the mean cosine from those to the other passages. The vectors are
    IDF-weighted, and leave out all the short, frequent words.

    Parameters
    ----------
    words : list of str
    ids : array
        The tokens of some texts, as numbers of `words`.
    offsets : array
        Where each text starts in `ids`, and where the last one stops.
    """
    from scipy.sparse import csr_array

    counts = np.bincount(ids, minlength=len(words))
    head = [words.index(word) for word in short_head(dict(zip(words, counts.tolist(), strict=True)))]
    if not head:
        return {}
    places = np.arange(len(ids)) - np.repeat(offsets[:-1], np.diff(offsets))
    passages = np.cumsum(places % PASSAGE == 0) - 1
    X = csr_array((np.ones(len(ids)), (passages, ids))).sign()
    n, holds = X.shape[0], X[:, head].toarray()
    weights = np.log((n + 1) / X.sum(axis=0).clip(1))
    weights[head] = 0
    lengths = np.sqrt(X @ weights**2)
    is_bare = lengths == 0  # Passages with no other words, such as the answer "slow", are all alike.
    unit = csr_array(X * weights * (1 / (lengths + is_bare))[:, None])
    sums = np.vstack([unit.T @ holds, is_bare @ holds])
    total, m = np.r_[unit.sum(axis=0), is_bare.sum()], holds.sum(axis=0)
    own, mean = (sums**2).sum(axis=0), (total @ total - n) / max(n * (n - 1), 1)
    within = (own - m) / np.maximum(m * (m - 1), 1)
    between = ((total @ sums - own) / m + PRIOR_PASSAGES * mean) / (n - m + PRIOR_PASSAGES)
    is_spread = within.round(9) <= TOPICAL * between.round(9)
    return {words[word]: float(counts[word] / len(ids)) for word in np.array(head)[is_spread]}


def short_head(counts: Mapping[str, int]) -> list[str]:
    """The short words at the head of the frequency list.

    Function words are frequent and short in every language (Zipf's law of abbreviation). The head ends where
    long words start to appear, because short names of topics, such as "oil" or "sql", start there too.
    """
    total = sum(counts.values())
    mean_length = sum(len(word) * count for word, count in counts.items()) / max(total, 1)
    least = max(LEAST_COUNT, LEAST_SHARE * total)
    frequent = sorted(
        (-count, word) for word, count in counts.items() if count >= least and _has_letter(word)
    )
    long_ranks = [rank for rank, (_, word) in enumerate(frequent) if len(word) > mean_length]
    head = frequent[: long_ranks[LONG_WORDS - 1]] if len(long_ranks) >= LONG_WORDS else frequent
    return sorted(word for _, word in head if len(word) < round(mean_length))


def _has_letter(word: str) -> bool:
    return any(map(str.isalpha, word))
