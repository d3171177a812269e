"""Bibliographies with a tag on each line: RIS, and its kin from PubMed and the Web of Science."""

import re
from typing import Any

from graphclust.io.source import Source
from graphclust.io.tables.cells import shown
from graphclust.io.tables.table_files import columns_of

OPENING = re.compile(r"TY {1,2}- |PMID- |FN (Clarivate|Thomson|ISI)")

_DASHED = re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?:\s|$)(.*)")
_SPACED = re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)")  # in the Web of Science
_OLD_TAGS = {"T1": "TI", "N2": "AB"}  # RIS has two names for the title and for the abstract.


def ris_rows(source: Source) -> list[tuple[int, dict[str, Any]]]:
    """Each record's first line, and its values under all the file's tags. Repeats are joined with "; "."""
    records: list[tuple[int, dict[str, list[str]]]] = []
    first, values = "", None  # the tag that starts each record, and the values of the latest tag
    for number, line in source.numbered_lines():
        match = (_SPACED if first == "PT" else _DASHED).fullmatch(line := line.rstrip())
        if not first and line.startswith(("TY ", "PMID-", "PT ")):
            match = (_SPACED if line.startswith("PT") else _DASHED).fullmatch(line)
            first = match[1] if match else ""
        if match and match[1] == first:
            records.append((number, {}))
        elif match and match[1] in ("ER", "EF"):
            match = values = None
        elif match and values is None:
            raise source.error(f"a record must start with {first or 'TY'}, not {shown(line)}", number)
        if match:
            (values := records[-1][1].setdefault(match[1], [])).append(match[2])
        elif values and line:  # A long value runs on. Text between records is ignored.
            values[-1] += " " + line.strip()
    if not records:
        raise source.error("found no record that starts with TY, PMID or PT; check `format=`")
    for _, record in records:
        record |= {
            new: record.pop(old) for old, new in _OLD_TAGS.items() if old in record and new not in record
        }
    joined = [{"TI": None, "AB": None} | {tag: "; ".join(v) for tag, v in row.items()} for _, row in records]
    columns = columns_of(joined)
    return [(line, {tag: columns[tag][i] for tag in columns}) for i, (line, _) in enumerate(records)]
