"""Writing each item of a corpus to the file of its cluster. All the files appear, or none."""

import os
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from graphclust.core.errors import InputError
from graphclust.core.scratch import temporary
from graphclust.core.types import Array
from graphclust.io.corpora.corpus import Corpus
from graphclust.io.corpora.formats import TABULAR, Record
from graphclust.io.files import BATCH, batches, utf8, write_lines
from graphclust.io.tables.json_files import json_text
from graphclust.io.tables.table_files import delimited_header, delimited_rows, table_dialect, write_table

TEXT = ".txt"
WHOLE_FILES = (".xlsx", ".parquet", ".json")  # These cannot grow by lines, so their records are held.


class RecordLayout(NamedTuple):
    """How whole records are written: the files' suffix, and the delimiter of a table of text."""

    suffix: str
    delimiter: str = ""


def record_layout(corpus: Corpus) -> RecordLayout | None:
    """The corpus's own layout, if it has columns. JSON Lines stands in for one that cannot be written."""
    layouts = set()
    for part in (part for part in corpus.parts if part.format in TABULAR):
        if part.format != "table":
            layouts.add(RecordLayout(".json" if part.format == "json" else ".jsonl"))
        elif part.source.suffix in WHOLE_FILES:
            layouts.add(RecordLayout(part.source.suffix))
        else:
            delimiter = table_dialect(part.source, part.wanted_columns).delimiter
            layouts.add(RecordLayout(".csv", delimiter) if delimiter in ",;" else RecordLayout(".tsv", "\t"))
    return RecordLayout(".jsonl") if len(layouts) > 1 else next(iter(layouts), None)


def write_parts(corpus: Corpus, labels: Array, folder: Path, stems: Sequence[str]) -> list[Path]:
    """Write item i to the files ``stems[labels[i]]``: as a line of text, and as a record if it has columns.

    They are made in a hidden folder, and then take their places by renaming, which needs no room.
    """
    with temporary(folder / f".graphclust-{secrets.token_hex(6)}.part") as drafts:
        try:
            drafts.mkdir()
            _write(corpus, labels, [drafts / stem for stem in stems])
            made = sorted(drafts.iterdir())
            for draft in made:
                with draft.open("ab") as stream:
                    os.fsync(stream.fileno())  # Some file systems report a full disk only now.
                if (folder / draft.name).exists():
                    shutil.copymode(folder / draft.name, draft)
            return [draft.replace(folder / draft.name) for draft in made]
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror or error}") from None
        except InputError as error:
            raise InputError(str(error).replace(str(drafts), str(folder))) from None


def _write(corpus: Corpus, labels: Array, stems: list[Path]) -> None:
    layout, held = record_layout(corpus), defaultdict[int, list[Mapping[str, Any]]](list)
    is_table = layout is not None and layout.suffix not in (".json", ".jsonl")
    firsts = chain.from_iterable(next(batches(part.records(), 1), []) for part in corpus.parts if is_table)
    names = list(dict.fromkeys(chain.from_iterable(map(_row, firsts))))
    for stem in stems:
        _append(stem, TEXT, [])
        if layout and layout.suffix not in WHOLE_FILES:
            _append(stem, layout.suffix, [delimited_header(names, layout.delimiter)] if is_table else [])
    done = 0
    for batch in batches(corpus.records(), BATCH):
        parts = defaultdict(list)
        for record, label in zip(batch, labels[done : done + len(batch)].tolist(), strict=True):
            parts[label % len(stems)].append(record)
        done += len(batch)
        for number, records in parts.items():
            _append(stems[number], TEXT, map(Record.as_line, records))
            if layout is None:
                continue
            if layout.suffix in WHOLE_FILES:
                held[number] += map(_row, records)
            elif is_table:
                rows = delimited_rows(_columns(list(map(_row, records)), names), layout.delimiter)
                _append(stems[number], layout.suffix, rows)
            else:
                _append(
                    stems[number],
                    layout.suffix,
                    (r.line if r.line and r.row else json_text(_row(r)) for r in records),
                )
    for number, stem in enumerate(stems if layout and layout.suffix in WHOLE_FILES else ()):
        assert layout is not None
        if is_table:
            write_table(f"{stem}{layout.suffix}", _columns(held[number], names))
        else:
            write_lines(f"{stem}{layout.suffix}", ["[", ",\n".join(map(json_text, held[number])), "]"])


def _row(record: Record) -> Mapping[str, Any]:
    return record.row or {"id": record.id, "text": record.text}


def _columns(rows: list[Mapping[str, Any]], names: list[str]) -> dict[str, list[Any]]:
    return {name: [row.get(name) for row in rows] for name in names}


def _append(stem: Path, suffix: str, lines: Iterable[str]) -> None:
    """The file is opened for each batch, since there may be more files than can be open at once."""
    with Path(f"{stem}{suffix}").open("ab") as stream:
        stream.write(utf8("".join(line + "\n" for line in lines)))
