"""Project Gutenberg's files, which put a header before each book and a licence after it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

TITLE_LINES = 10  # A Gutenberg file names the project within its first 10 non-blank lines.

_MARK = re.compile(
    r"""\W*(?:
        (?P<start>START\ OF\ (THE|THIS)\ (COPYRIGHTED\ )?PROJECT\ GUTENBERG | END\W+THE\ SMALL\ PRINT!)
      | (?P<end>END\ OF\ (THE\ |THIS\ )?(COPYRIGHTED\ )?PROJECT\ GUTENBERG)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_gutenberg(head: Sequence[str]) -> bool:
    """Whether a file's first lines name Project Gutenberg at the top, and hold the mark of a book's start."""
    top = islice(filter(str.strip, head), TITLE_LINES)
    return any("project gutenberg" in line.lower() for line in top) and any(
        mark["start"] for mark in map(_MARK.match, head) if mark
    )


def inside_marks(lines: Iterable[str]) -> Iterator[str]:
    """The lines of a file of one or more books, with a blank line for each that is no part of a book.

    A book starts after "*** START OF THE PROJECT GUTENBERG EBOOK" or, in older files, "*END*THE SMALL PRINT".
    It ends at "*** END OF THE PROJECT GUTENBERG EBOOK". Older files have a plain "End of the Project
    Gutenberg Etext", which in collected works also follows each volume. So what comes after a plain end is
    held back, and belongs to the book if another end follows before the next start.
    """
    is_inside = False
    held: list[str] | None = None
    for line in lines:
        if mark := _MARK.match(line):
            yield from (held or ()) if mark["end"] else [""] * len(held or ())
            is_plain_end = bool(mark["end"]) and "*" not in mark[0]
            held = [""] if is_plain_end and is_inside else None
            is_inside = bool(mark["start"]) or held is not None
            if held is None:
                yield ""
        elif held is not None:
            held.append(line)
        else:
            yield line if is_inside else ""
    yield from [""] * len(held or ())
