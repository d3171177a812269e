"""Noticing that texts are in several languages, which would be mistaken for topics or senses."""

import numpy as np

from graphclust.core.progress import hidden_progress
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.tasks.concordance import texts_at
from graphclust.text.survey import excerpt, list_fits
from graphclust.text.tokenizer import Tokenizer

SAMPLE, EXCERPT = 400, 300  # texts, and characters of each
LEAST_SHARE, LEAST_TEXTS = 0.05, 5  # of the sample, for a cluster or a language to count


def language_count(texts: Texts, labels: Array, tokenizer: Tokenize) -> int:
    """The number of languages that have clusters of their own, judged from an even sample of the texts.

    It is 1 if the tokenizer's stop list fits every cluster. Otherwise the sample's languages are separated,
    and a language counts if it is the majority in some cluster.
    """
    items = np.flatnonzero(labels >= 0)
    items = items[np.linspace(0, len(items) - 1, min(SAMPLE, len(items))).astype(int)]
    least = max(LEAST_TEXTS, LEAST_SHARE * len(items))
    if not isinstance(tokenizer, Tokenizer) or len(items) < 2 * least:
        return 1
    sample = np.array([excerpt(t, tokenizer.html, EXCERPT) for t in texts_at(texts, items).values()], object)
    labels, code = labels[items], tokenizer.language or tokenizer.evident_language
    large = np.flatnonzero(np.bincount(labels) >= least)
    parts = [labels == label for label in large] + [~np.isin(labels, large)]
    if code and all(list_fits(code, "\n".join(sample[part])) for part in parts if part.sum() >= least):
        return 1
    if not any(map(str.isalpha, "".join(sample))):
        return 1
    from graphclust.tasks.languages.separator import LanguageSeparator

    with hidden_progress():
        languages = LanguageSeparator(n_jobs=1).fit(sample.tolist()).labels_
    table = np.zeros((labels.max() + 1, languages.max() + 2))
    np.add.at(table, (labels, languages + 1), 1)
    owned = (table * (table > table.sum(axis=1, keepdims=True) / 2)).sum(axis=0)
    return max(1, int((owned[1:] >= least).sum()))
