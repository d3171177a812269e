"""Reading and writing .xlsx workbooks, through openpyxl."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any
from xml.parsers import expat

from graphclust.core.errors import InputError, import_extra
from graphclust.core.scratch import temporary
from graphclust.io.files import PathLike, utf8, writing
from graphclust.io.limits import MANY_BYTES, MANY_CELLS, SPARSEST, TIGHTEST
from graphclust.io.source import Source
from graphclust.io.tables.cells import as_text
from graphclust.io.tables.delimited import Row, named_header

MAX_ROWS = 1_048_576  # the most that a worksheet holds
MAX_CELL = 32_767  # the most characters that a cell holds

_NOT_TAKEN_AS_TEXT = tuple("=+-@#")  # how formulas and error values start
# The format spells a character that XML cannot carry as _xHHHH_, and a literal "_x" as _x005F_x.
_UNSPELLABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_SPELLED = re.compile("_x([0-9A-Fa-f]{4})_")


def read_sheet(source: Source, has_names: Callable[[list[Any]], bool]) -> list[Row]:
    """The filled rows of the first visible sheet whose header `has_names`, or else of the first with any.

    A formula gives its last computed value.
    """
    openpyxl = import_extra("openpyxl", "excel", "Reading .xlsx files")
    # The warnings concern styles and other things not read here.
    with source.unpacked(b"PK") as data, warnings.catch_warnings(action="ignore"):
        try:
            _check_parts(data)
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            first: list[Row] = []
            for rows in map(_filled_rows, (s for s in book.worksheets if s.sheet_state == "visible")):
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

        sheet.append(list(map(cell, table[0])))
        with temporary(
            Path(sheet._writer.out)
        ):  # openpyxl's own draft, which it removes only at a normal exit
            for row in table[1:]:
                sheet.append(list(map(cell, row)))
            book.save(packed := io.BytesIO())  # A compressed stream cannot seek, as ZIP must.
        stream.write(packed.getvalue())


def _check_parts(data: IO[bytes]) -> None:
    """Refuse a ZIP bomb, and a document type, whose entities openpyxl would expand."""

    def refuse(*_: Any) -> None:
        raise ValueError("it declares a document type, whose XML entities are never expanded")

    with zipfile.ZipFile(data) as parts:
        if (size := sum(part.file_size for part in parts.infolist())) > max(
            MANY_BYTES, TIGHTEST * data.seek(0, 2)
        ):
            raise ValueError(f"it unpacks to {size:,} bytes, over {TIGHTEST} times its size")
        for name in parts.namelist():
            parser, tags = expat.ParserCreate(), set[str]()
            parser.StartDoctypeDeclHandler = refuse
            parser.StartElementHandler = lambda tag, _, tags=tags: tags.add(tag)
            with parts.open(name) as part, suppress(expat.ExpatError):  # Pictures are not XML.
                while not tags and (block := part.read(io.DEFAULT_BUFFER_SIZE)):
                    parser.Parse(block)


def _filled_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut the table short.
    rows, seen, filled = [], 0, 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        seen, filled = seen + len(values), filled + len(values) - values.count(None)
        if number > MAX_ROWS or seen > max(MANY_CELLS, SPARSEST * filled):
            raise ValueError(f"it has a row past {MAX_ROWS:,}, or millions of empty cells")
        cells = [_unspelled(value) if isinstance(value, str) and "_x" in value else value for value in values]
        while cells and cells[-1] in (None, ""):
            cells.pop()
        if cells:
            rows.append((number, cells))
    return rows


def _unspelled(text: str) -> str:
    """The spellings are UTF-16 units, so two may make one character, and half of such a pair makes none."""
    units = _SPELLED.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _storable(value: Any, path: PathLike) -> Any:
    if value is None or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return value
    # A spreadsheet keeps 15 digits of a number, so a longer id goes in as text.
    if (isinstance(value, int) and abs(value) < 10**15) or (isinstance(value, float) and value - value == 0):
        return value
    text = utf8(as_text(value)).decode()
    text = _UNSPELLABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > MAX_CELL:
        raise InputError(f"{path}: a cell cannot hold {len(text):,} characters; write a .csv or .tsv file")
    return text
