"""``--split-dir``: a file of lines for each language."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphclust.core.errors import InputError

if TYPE_CHECKING:
    from graphclust.core.types import Array
    from graphclust.io.corpus import Corpus

UNASSIGNED_FILE = "unassigned.txt"
LANGUAGE_FILE = re.compile(r"language-(0|[1-9][0-9]*)\.txt")

split_dir_option = click.option(
    "--split-dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write the lines to language-N.txt and unassigned.txt here, replacing those of an earlier run.",
)


def prepare_folder(folder: Path | None, outputs: Iterable[str | None]) -> list[Path]:
    """Make the folder, and list the files in it that this run may replace, other `outputs` among them."""
    if folder is None:
        return []
    if folder == Path("-"):
        raise InputError("--split-dir needs a folder, not standard output")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}; choose another place") from None
    names = {"language-0.txt", *(path.name for path in folder.iterdir())}
    names |= {Path(path).name for path in outputs if path}
    return [folder / name for name in (UNASSIGNED_FILE, *sorted(filter(LANGUAGE_FILE.fullmatch, names)))]


def split_lines(corpus: Corpus, labels: Array, n_clusters: int, folder: Path) -> None:
    """Write every line to the file of its cluster."""
    from graphclust.io.files import write_lines

    # The last file serves the label -1.
    paths = [*(folder / f"language-{cluster}.txt" for cluster in range(n_clusters)), folder / UNASSIGNED_FILE]
    parts: list[list[str]] = [[] for _ in paths]
    for line, label in zip(corpus.lines(), labels.tolist(), strict=True):
        parts[label].append(line)
    for path, lines in zip(paths, parts, strict=True):
        write_lines(path, lines)
    for stale in set(folder.iterdir()) - set(paths):
        if LANGUAGE_FILE.fullmatch(stale.name):  # It would hold some lines a second time.
            stale.unlink()
