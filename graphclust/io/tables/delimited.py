"""Splitting delimited text into rows of cells."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from graphclust.io.source import Source
from graphclust.io.tables.cells import COMMENT, unescape_formula
from graphclust.io.tables.numbers import is_number

#: The number of a row's first line, and its cells up to the last that is filled.
Row: TypeAlias = tuple[int, list[Any]]

SAMPLE = 200  # lines that decide the delimiter and where the header is
TITLE_ROWS = 10  # the most that are searched for a header
DELIMITERS = "\t;,|"  # A semicolon comes before a comma, which may be a decimal mark beside it.

FENCE = re.compile(r"\s*(```+|~~~+)[ \w-]*\s*")
QUOTED_NAMES = re.compile(r'"[^"]*"( "[^"]*")+\s*')  # the header that R's write.table makes
_RULE = re.compile(r"[|: -]*---[|: -]*\s*")  # below the header of a Markdown table
_WORD = re.compile(r'"((?:[^"]|"")*+)"(?![^ \t\r])|([^ \t\r]+)')


@dataclass(frozen=True)
class Dialect:
    """How a file sets its cells apart.

    Attributes
    ----------
    delimiter : str
        A space stands for any run of spaces and tabs.
    quoted : bool
        Whether quotation marks enclose cells. Many tab-separated files use them as plain text.
    comments : bool
        Whether comment lines are skipped.
    """

    delimiter: str
    quoted: bool = True
    comments: bool = False

    @property
    def is_csv(self) -> bool:
        """Whether cells may be padded with spaces and have their formulas escaped."""
        return self.delimiter not in "\t "

    def rows(self, source: Source) -> Iterator[Row]:
        """The rows of a file that are not empty."""
        feed = _Feed(source.lines(), self.comments)
        try:
            for row in self._split(feed, strict=True):
                if len(row[1]) < 3 and feed.start == feed.number and FENCE.fullmatch(feed.line):
                    raise fenced(source, feed.start)
                yield row
        except csv.Error as error:
            remedy = 'put a cell that holds a quotation mark or a line break in quotes, and write " as ""'
            cause = f"the row is malformed ({str(error).split(' - ')[0]}); {remedy}"
            raise source.error(cause, feed.start) from None

    def sample(self, lines: list[str]) -> list[Row]:
        """The rows of a file's first lines, as far as they can be read in this dialect."""
        rows: list[Row] = []
        with suppress(csv.Error):
            rows.extend(self._split(_Feed(lines, self.comments), strict=False))
        return rows

    def settle_quoting(self, source: Source, *, multiline: bool = True) -> "Dialect":
        """Take the quotation marks of a tab-separated file as text, unless all of them are valid quoting.

        Without `multiline`, a cell that would run over several lines counts as invalid.
        """
        if self.delimiter != "\t":
            return self
        feed = _Feed(source.lines(), self.comments)
        try:
            rows = self._split(feed, strict=True)
            spread = {line: any(map(_holds_rows, cells)) for line, cells in rows if feed.number > line}
        except csv.Error:
            return replace(self, quoted=False)
        if spread and not multiline:
            return replace(self, quoted=False)
        if line := next(filter(spread.get, spread), None):
            cause = "a quoted cell runs over lines that look like rows; if they are, remove its first quote"
            logging.getLogger("graphclust").warning(f"{source.error(cause, line)}.")
        return self

    def _split(self, feed: "_Feed", strict: bool) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # The default refuses long texts.
        is_csv = self.is_csv
        quote = '"' if self.quoted else None
        reader = csv.reader(
            feed, delimiter=self.delimiter, quotechar=quote, skipinitialspace=is_csv, strict=strict
        )
        records = map(_split_words, feed) if self.delimiter == " " else reader
        for cells in records:
            if is_csv:
                cells = cells if '"' in feed.line else [cell.rstrip(" ") for cell in cells]
                cells = list(map(unescape_formula, cells))
            while cells and not cells[-1]:
                cells.pop()
            if (
                cells
                and not feed.line.isspace()
                and not (self.delimiter == "|" and _RULE.fullmatch(feed.line))
            ):
                yield feed.start, cells
            feed.between_rows = True


def fenced(source: Source, line: int, remedy: str = "") -> Exception:
    """The error for data that was pasted with its Markdown code fence."""
    return source.error(
        f"this is a Markdown code fence; remove the fences and any text around them{remedy}", line
    )


def with_row_names(sample: list[Row], head: list[str], dialect: Dialect) -> list[Row]:
    """Lengthen a header that is one cell short, as R's ``write.table`` leaves it above the rows' names."""
    fullest = max((cells for _, cells in sample[1:]), key=len, default=[])
    if len(sample) < 3 or len(fullest) != len(sample[0][1]) + 1:
        return sample
    (line, header), labels = sample[0], [cells[0] for _, cells in sample[1:]]
    is_quoted = all(head[start - 1].startswith('"') for start, _ in sample)
    is_quoted &= dialect.delimiter == " " or usual_width(sample[1:])[0] == len(fullest)
    counts = labels == [str(i + 1) for i in range(len(labels))] and not dialect.is_csv
    counts &= usual_width(sample[1:])[0] == len(fullest)  # A stray tab in one row is no sign.
    # Two names above three columns may also be an edge list whose weights have no name.
    has_weights = len(header) == 2 and is_number(fullest[2])
    is_named = (is_quoted and (not has_weights or labels[0].isdigit())) or (counts and not has_weights)
    is_square = labels == header[: len(labels)] and all(map(is_number, fullest[1:]))
    if is_square or (is_named and len(set(labels)) == len(labels) and not any(map(is_number, header))):
        return [(line, ["", *header]), *sample[1:]]
    return sample


def usual_width(rows: list[Row]) -> tuple[int, int]:
    """The commonest number of cells among rows that have several, and how many rows have it."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def named_header(rows: list[Row], has_names: Callable[[list[Any]], bool]) -> Row | None:
    """The fullest row that `has_names`, among those with nothing but a title above them.

    A title fills fewer cells than the header, or has an empty line below it.
    """
    filled = [sum(cell not in ("", None) for cell in cells) for _, cells in rows[:TITLE_ROWS]]
    candidates = [
        i
        for i, (line, cells) in enumerate(rows[:TITLE_ROWS])
        if has_names(cells) and (max(filled[:i], default=0) < filled[i] or rows[i - 1][0] < line - 1)
    ]
    return rows[max(candidates, key=filled.__getitem__)] if candidates else None


def below_title(rows: list[Row]) -> list[Row]:
    """Drop a title: leading rows, narrower than the table, that have one cell or an empty line below."""
    width = usual_width(rows)[0]
    for i, (line, cells) in enumerate(rows[:-1]):
        if len(cells) >= width or (len(cells) > 1 and rows[i + 1][0] == line + 1):
            return rows[i:]
    return rows[-1:]


def _holds_rows(cell: str) -> bool:
    return "\n" in cell and all(line.find("\t") > 0 for line in cell.split("\n")[1:])


def _split_words(line: str) -> list[str]:
    """Split at spaces and tabs, except within a word that stands in quotation marks."""
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line.removesuffix("\n"))]


class _Feed:
    """Hands lines to the csv module, and notes where each row starts. A comment cannot start within one."""

    def __init__(self, lines: Iterable[str], comments: bool) -> None:
        self.lines, self.comments = lines, comments
        self.line, self.number, self.start = "", 0, 0
        self.between_rows = True

    def __iter__(self) -> Iterator[str]:
        for line in self.lines:
            self.line, self.number = line, self.number + 1
            if self.between_rows:
                if self.comments and self.line.startswith(COMMENT):
                    continue
                self.start, self.between_rows = self.number, False
            yield self.line + "\n"
