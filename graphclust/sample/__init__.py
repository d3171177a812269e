"""A small sample for the demo, the notebooks and the manual. All of it is model-written.

``sentences.txt``
    English sentences on a few subjects, one a line. "bank" has two senses in them.
``articles.jsonl``
    Short English articles with the fields ``id``, ``text`` and a model-labelled ``topic``.
``mixed.txt``
    Shuffled sentences in English, German, Turkish, Persian, Uyghur and Chinese.
"""

from pathlib import Path

from graphclust.core.errors import check_choice

__all__ = ["NAMES", "path"]

NAMES = ("sentences.txt", "articles.jsonl", "mixed.txt")
"""The names of the sample's files."""


def path(name: str) -> Path:
    """Where the sample file `name` is installed.

    Examples
    --------
    >>> import graphclust as gc
    >>> len(list(gc.Corpus(gc.sample.path("articles.jsonl"))))
    60
    """
    check_choice("name", name, NAMES)
    return Path(__file__).with_name(name)
