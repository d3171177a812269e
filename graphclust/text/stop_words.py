"""Deriving stop words from a corpus, for languages that have no list."""

from collections.abc import Mapping

LEAST_SHARE = 0.002  # of all tokens. Below it, content words outnumber function words.
LEAST_COUNT = 20  # A smaller count says little about a word's share.
LONG_WORDS = 3  # One or two long words near the top may be an accident, or the subject of the whole corpus.


def derive_stop_words(counts: Mapping[str, int]) -> list[str]:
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
