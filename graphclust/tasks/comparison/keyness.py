"""The terms that one group of texts uses more than the others do."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.core.errors import check_count
from graphclust.core.matrices import membership
from graphclust.core.types import Tokenize
from graphclust.graphs.cooccurrence.linking import allowed
from graphclust.graphs.significance import SIGNIFICANT, association
from graphclust.tasks.comparison.groups import Grouped, Groups
from graphclust.text.tokenizer import chosen_tokenizer

COLUMNS = "group", "term", "count", "keyness", "log_ratio", "other_count", "items"
UNSEEN = 0.5  # stands for a count of 0 in the log ratio


def key_terms(
    corpus: Groups,
    *,
    by: Iterable[Any] | None = None,
    language: str | None = None,
    top: int | None = 20,
    min_freq: int = 1,
    numbers: bool = True,
    tokenizer: Tokenize | None = None,
    n_jobs: int | None = None,
) -> dict[str, list[Any]]:
    """The terms that each group of texts uses significantly more than all the others together.

    Parameters
    ----------
    corpus : dict or iterable
        A dict from each group's name to its texts, or all the texts, which `by` then groups. Texts are a
        `Corpus`, or any strings or lists of tokens.
    by : iterable, optional
        Each text's group. Dates are gathered into spans, and a text with a missing value is left out.
    language : str, optional
        A code such as "en" or "fa". Its stop words are then not listed, but count towards a group's size.
    top : int or None, default 20
        The rows for each group.
    min_freq : int, default 1
        The uses that a term needs in its group.
    numbers : bool, default True
        Whether tokens with a digit and no letter may be listed.
    tokenizer : callable, optional
        In place of `language`, a `Tokenizer` or any function from a text to its tokens.
    n_jobs : int, optional
        Threads. The default is every core.

    Returns
    -------
    dict of lists
        The columns group, term, count, keyness (G², at least 6.63), log_ratio, other_count (in the other
        groups) and items (the group's texts that hold the term). Each group's strongest terms come first.

    Notes
    -----
    A term has k uses among the n tokens of a group, and k' among the n' of the others. Its keyness is G²
    (Dunning 1993), twice the sum of observed * ln(observed / expected) over k, k', n - k and n' - k'. Its log
    ratio is log₂((k / n) / (k' / n')), with 0.5 for a k' of 0 (Hardie 2014).

    Examples
    --------
    >>> import graphclust as gc
    >>> table = gc.key_terms({"north": ["hot tea"] * 8, "south": ["hot coffee"] * 8})
    >>> list(zip(table["group"], table["term"], table["log_ratio"]))
    [('north', 'tea', 4.0), ('south', 'coffee', 4.0)]
    """
    check_count("top", top, optional=True)
    check_count("min_freq", min_freq)
    grouped = Grouped.read(corpus, by, chosen_tokenizer("words", language, tokenizer), n_jobs, only_two=False)
    tokens, total = grouped.tokens, int(grouped.sizes.sum())
    parts = np.ones(len(tokens.ids), np.int64), tokens.ids.copy(), tokens.offsets[tokens.items]
    by_item = sparse.csr_array(parts, shape=(len(grouped.group_of), len(tokens.terms))).tocsc()
    by_item.sum_duplicates()
    members = membership(grouped.group_of, dtype=np.int64)
    counts, holders = ((members @ table).tocsr().sorted_indices() for table in (by_item, by_item.sign()))
    totals, is_allowed = counts.sum(axis=0), allowed(tokens.terms, numbers)

    rows = []
    for name, size, start, stop in zip(
        grouped.names, grouped.sizes.tolist(), counts.indptr, counts.indptr[1:], strict=False
    ):
        terms, own = counts.indices[start:stop], counts.data[start:stop]
        keyness = association("log-likelihood", own, size, totals[terms], total)
        keyness[(own < min_freq) | ~is_allowed[terms]] = 0
        for i in np.argsort(-keyness, kind="stable")[: np.count_nonzero(keyness >= SIGNIFICANT)][:top]:
            count, other = int(own[i]), int(totals[terms[i]] - own[i])
            ratio = np.log2(count / size / ((other or UNSEEN) / (total - size)))
            figures = round(float(keyness[i]), 2), round(float(ratio), 2)
            rows.append((name, tokens.forms[terms[i]], count, *figures, other, int(holders.data[start + i])))
    return {name: [row[i] for row in rows] for i, name in enumerate(COLUMNS)}
