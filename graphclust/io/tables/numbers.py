"""Columns of numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from graphclust.core.types import Array
from graphclust.io.tables.cells import NUMBER, shown

# Marks that mean the same in every convention: a minus sign, Arabic and full-width points, group marks.
_PLAIN = str.maketrans(
    {"\u2212": "-", "\u066b": ".", "\uff0e": ".", **dict.fromkeys("\u066c\u00a0\u202f'\u2019", " ")}
)


def _convention(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|(?!0)\d{{1,3}}(?:[{thousands} ]\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_POINT, _COMMA = _convention(".", ","), _convention(",", ".")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_QUANTITY = re.compile(rf"(?![+-]?(?:0\d+|\d{{16,}})\Z){NUMBER.pattern}")


def is_number(cell: str) -> bool:
    """Whether a cell is a number in either convention."""
    cell = cell.strip().translate(_PLAIN)
    return bool(_POINT.fullmatch(cell) or _COMMA.fullmatch(cell))


def typed_cells(cells: Sequence[str], whole_only: bool = False) -> list[Any]:
    """A column as numbers if that loses nothing: 007 and 20-digit ids stay text. An empty cell is None."""
    filled = set(cells) - {""}
    is_whole = all(map(_WHOLE.fullmatch, filled))
    kind = int if is_whole else float if not whole_only and all(map(_QUANTITY.fullmatch, filled)) else str
    return [kind(cell) if cell else None for cell in cells]


def parse_numbers(cells: Sequence[str], semicolons: bool, fault: Callable[[int, str], Exception]) -> Array:
    """Read a column whose cells all follow one convention.

    ``1,234`` fits both. The column's other cells settle which is meant, or else `semicolons` between the
    cells do, since those go with decimal commas. `fault` makes the error from a cell's position and a cause.
    """
    with suppress(ValueError):
        return np.fromiter(map(float, cells), np.float64, len(cells))
    plain = [cell.strip().translate(_PLAIN) for cell in cells]
    not_point, not_comma = (
        next((i for i, cell in enumerate(plain) if not convention.fullmatch(cell)), None)
        for convention in (_POINT, _COMMA)
    )
    if not_point is not None and not_comma is not None:
        other, bad = sorted([not_point, not_comma])
        if not is_number(cells[bad]):
            raise fault(bad, f"{shown(cells[bad])} is not a number")
        raise fault(bad, f"{shown(cells[bad])} has another decimal mark than {shown(cells[other])}; use one")
    if not_point is None and not_comma is None and not semicolons:
        for i, cell in enumerate(plain):
            if "," in cell:
                choice = f"{cell.replace(',', '')} or {cell.replace(',', '.')}"
                raise fault(i, f"{shown(cells[i])} may mean {choice}; write it in one of those ways")
    marks = {",": ".", ".": ""} if not_comma is None and (not_point is not None or semicolons) else {",": ""}
    table = str.maketrans({**marks, " ": ""})
    return np.array([float(cell.translate(table)) for cell in plain])
