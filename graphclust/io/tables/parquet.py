"""Reading and writing Parquet files, through pyarrow."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from graphclust.io.files import BATCH, PathLike, utf8, writing
from graphclust.io.source import Source
from graphclust.io.tables.cells import as_text
from graphclust.io.tables.delimited import Row


def parquet_batches(source: Source, *, text: bool = False) -> Iterator[pa.Table]:
    """An empty table, and then the rows in batches. With `text`, all values are strings, or else empty.

    An index that pandas stored comes first, as it does in a CSV, unless it is numbers with no name.
    """
    with source.unpacked(b"PAR1") as stream:
        try:
            file = parquet.ParquetFile(stream)
            index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            names = file.schema_arrow.names
            numbers = (field.name for field in file.schema_arrow if pa.types.is_integer(field.type))
            counters = {name for name in numbers if name.startswith("__index_level_")}
            kept = (i for i, name in enumerate(names) if name not in counters)
            order = sorted(kept, key=lambda i: names[i] not in index)
            # An index of evenly spaced numbers is stored only as its first value and its step.
            ranges, done = [item for item in index if isinstance(item, dict) and item["name"]], 0
            for batch in chain(
                [file.schema_arrow.empty_table()], file.iter_batches(BATCH, use_threads=False)
            ):
                batch.validate(full=True)
                table = pa.table(batch).select(order)
                for item in ranges:
                    values = item["start"] + item["step"] * np.arange(done, done + len(table))
                    table = table.add_column(0, str(item["name"]), [values])
                yield pa.table(list(map(_as_text, table.columns)), table.column_names) if text else table
                done += len(table)
        except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
            raise source.error(f"not a readable Parquet file ({error}); write it again") from None


def parquet_rows(source: Source, *, text: bool = False) -> Iterator[Row]:
    """The header and then each row, numbered as the lines of a CSV would be."""
    tables = parquet_batches(source, text=text)
    yield 1, next(tables).column_names
    rows = (row for table in tables for row in zip(*(c.to_pylist() for c in table.columns), strict=True))
    try:
        yield from enumerate(map(list, rows), 2)
    except OverflowError as error:  # a date that Python cannot hold
        raise source.error(f"a value cannot be read ({error})") from None


def write_parquet(path: PathLike, columns: Mapping[str, Any]) -> None:
    """Write columns in their own types. One that mixes types is written as text."""
    table = pa.table({name: _as_array(values) for name, values in columns.items()})
    with writing(path) as stream:
        parquet.write_table(table, stream)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The float 1.0 becomes 1, so ids that pandas has turned into floats still match the others."""
    with suppress(pa.ArrowException):
        return column.cast(pa.string()).fill_null("")
    return pa.chunked_array([list(map(as_text, column.to_pylist()))], pa.string())


def _as_array(values: Any) -> pa.Array:
    with suppress(pa.ArrowException, OverflowError, UnicodeError, TypeError):
        array = pa.array(values if isinstance(values, np.ndarray) else list(values))
        if "struct<>" not in str(array.type):  # Parquet has no record without fields.
            return array
    return pa.array([None if value is None else utf8(as_text(value)) for value in values], pa.string())
