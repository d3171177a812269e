"""The room that a label needs, judged without a font, so that a layout is the same on every machine."""

import textwrap
import unicodedata

LINE_HEIGHT = 1.15  # times the text size
LINE_LENGTH = 16  # characters. A longer label is broken at a space.
_NARROW, _BROAD = " .,:;'’!|()-fijlrtIJ", "mwMW@%"


def wrapped(label: str) -> list[str]:
    """The lines of a label: as few as `LINE_LENGTH` allows, and about equally long. No word is cut."""

    def lines(length: int) -> list[str]:
        return textwrap.wrap(label, length, break_long_words=False, break_on_hyphens=False)

    label = " ".join(label.split())
    fewest = len(lines(LINE_LENGTH + 2))
    return next(found for length in range(1, LINE_LENGTH + 3) if len(found := lines(length)) <= fewest)


def extent(label: str) -> tuple[float, float]:
    """About the width and height of a wrapped label, in units of its text size, in a broad sans-serif."""
    lines = wrapped(label)
    return max((sum(map(_width, line)) for line in lines), default=0), LINE_HEIGHT * len(lines)


def _width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in _BROAD:
        return 1
    return 0.38 if character in _NARROW else 0.74 if character.isupper() else 0.64
