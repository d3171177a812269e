"""Reading and writing .xlsx workbooks, through openpyxl."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any
from xml.parsers import expat

from graphclust.core.errors import InputError, import_extra
from graphclust.io.cells import as_text
from graphclust.io.files import PathLike, writing
from graphclust.io.rows import Row, named_header
from graphclust.io.source import Source

MAX_ROWS = 1_048_576  # the most that a worksheet holds
MAX_CELL = 32_767  # the most characters that a cell holds

_NOT_TAKEN_AS_TEXT = tuple("=+-@#")  # how formulas and error values start
# The format spells a character that XML cannot carry as _xHHHH_, and a literal "_x" as _x005F_x.
_UNSPELLABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_SPELLED = re.compile("_x([0-9A-Fa-f]{4})_")


def read_sheet(source: Source, has_names: Callable[[list[Any]], bool]) -> list[Row]:
    """The filled rows of the first worksheet whose header `has_names`, or else of the first that has any.

    A formula gives its last computed value.
    """
    openpyxl = import_extra("openpyxl", "excel", "Reading .xlsx files")
    with source.open() as stream:
        data = io.BytesIO(stream.read())
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and other things not read here.
            _refuse_entities(data)
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            first: list[Row] = []
            for rows in map(_filled_rows, book.worksheets):
                if named_header(rows, has_names):
                    return rows
                first = first or rows
            return first
    except Exception as error:  # openpyxl lets every kind of error through from a damaged file.
        raise source.error(f"not a readable .xlsx workbook ({error}); save it again, or as CSV") from None


def write_sheet(path: PathLike, header: Sequence[str], rows: Iterable[Sequence[Any]], n_rows: int) -> None:
    """Write a workbook of one sheet, in which text is always text and never a formula."""
    openpyxl = import_extra("openpyxl", "excel", "Writing .xlsx files")
    if n_rows >= MAX_ROWS:
        raise InputError(f"{path}: a worksheet cannot hold {n_rows:,} rows; write a .csv or .tsv file")
    table = [[_storable(value, path) for value in row] for row in chain([header], rows)]
    with writing(path) as stream:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("graphclust")

        def cell(value: Any) -> Any:
            if not (isinstance(value, str) and value.startswith(_NOT_TAKEN_AS_TEXT)):
                return value
            text = openpyxl.cell.WriteOnlyCell(sheet, value)
            text.data_type, text.quotePrefix = "s", True  # The prefix keeps it text after an edit too.
            return text

        for row in table:
            sheet.append(list(map(cell, row)))
        book.save(packed := io.BytesIO())  # A compressed stream cannot seek, as ZIP must.
        stream.write(packed.getvalue())


def _refuse_entities(data: io.BytesIO) -> None:
    """Refuse a document type, which no workbook needs: openpyxl would expand the entities in it."""

    def refuse(*_: Any) -> None:
        raise ValueError("it declares a document type, whose XML entities are never expanded")

    with zipfile.ZipFile(data) as parts:
        for name in parts.namelist():
            parser, tags = expat.ParserCreate(), set[str]()
            parser.StartDoctypeDeclHandler = refuse
            parser.StartElementHandler = lambda tag, _, tags=tags: tags.add(tag)
            with parts.open(name) as part, suppress(expat.ExpatError):  # Pictures are not XML.
                while not tags and (block := part.read(io.DEFAULT_BUFFER_SIZE)):
                    parser.Parse(block)


def _filled_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut the table short.
    rows = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_SPELLED.sub(lambda m: chr(int(m[1], 16)), v) if isinstance(v, str) else v for v in values]
        while cells and cells[-1] in (None, ""):
            cells.pop()
        if cells:
            rows.append((number, cells))
    return rows


def _storable(value: Any, path: PathLike) -> Any:
    if value is None or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return value
    # A spreadsheet keeps 15 digits of a number, so a longer id goes in as text.
    if (isinstance(value, int) and abs(value) < 10**15) or (isinstance(value, float) and value - value == 0):
        return value
    text = as_text(value)
    text = _UNSPELLABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > MAX_CELL:
        raise InputError(f"{path}: a cell cannot hold {len(text):,} characters; write a .csv or .tsv file")
    return text
