"""Lists of terms: a user's file of them, and the columns of a table that hold them."""

import csv
import re
from collections.abc import Sequence

from graphclust.io.files import PathLike
from graphclust.io.source import Source
from graphclust.text.lists import SEPARATORS

# With the tags of RIS, PubMed and the Web of Science.
_KEYWORDS = re.compile(r"(?i:(.*[ _-])?(key[ _-]?words?|tags|hashtags|mesh terms)( plus)?)|KW|DE|OT|MH")
_AUTHORS = re.compile(r"(?i:authors|author full names|editors)|AU|AF|A1|FAU")
_THESAURUS_HEADER = re.compile(
    r'(?i)\s*"?(label|replace by)"? *([\t,;]) *"?(?!\1)(label|replace by)"?[\s,;]*'
)


def separators_of(columns: Sequence[str]) -> str:
    """The signs that may part the entries of these `columns`, or "" unless all are named as lists are.

    A comma is among them only for keywords, and not under a tag, since it stands inside "Doe, Jo".
    """
    names = [name.strip() for name in columns]
    if not names or not all(_KEYWORDS.fullmatch(name) or _AUTHORS.fullmatch(name) for name in names):
        return ""
    return SEPARATORS + ",，、" * all(
        _KEYWORDS.fullmatch(name) is not None and len(name) > 2 for name in names
    )


def read_terms(path: PathLike, *, encoding: str = "utf-8") -> dict[str, str | None]:
    r"""Read a file of terms, for ``Tokenizer(terms=...)``.

    It has a term on each line, and after a tab the term that replaces it, if any. Or it is a thesaurus file
    of VOSviewer, with the columns "label" and "replace by", in which an empty replacement drops the term.

    Parameters
    ----------
    path : path
    encoding : str

    Returns
    -------
    dict
        Each term's replacement: itself if it is only kept whole, and None if it is dropped.

    Examples
    --------
    >>> import graphclust as gc
    >>> from pathlib import Path
    >>> _ = Path("people.txt").write_text("Mr Darcy\nLizzy\tElizabeth\n")
    >>> gc.Tokenizer(terms=gc.read_terms("people.txt"), only_terms=True)("Lizzy met Mr. Darcy.")
    ['elizabeth', 'mr darcy']
    """
    source = Source.at(path, encoding)
    lines = [(number, line.rstrip("\r")) for number, line in source.numbered_lines() if line.strip()]
    header = _THESAURUS_HEADER.fullmatch(lines[0][1]) if lines else None
    terms: dict[str, str | None] = {}
    for number, line in lines[1:] if header else lines:
        try:
            cells = next(csv.reader([line], delimiter=header[2])) if header else line.split("\t")
        except csv.Error as error:
            raise source.error(str(error), number) from None
        term, target, *rest = (cell.strip() for cell in [*cells, ""])
        if header and header[1].lower() != "label":
            term, target = target, term
        if any(rest) or (target and not term):
            raise source.error("expected a term, and at most one other that replaces it", number)
        replacement = target or (None if header else term)
        if term and terms.setdefault(term, replacement) != replacement:
            raise source.error(f"{term!r} is listed already, with another replacement", number)
    if not terms:
        raise source.error("it holds no terms")
    return terms
