"""``--split-dir``: a file of lines for each language."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphclust.core.errors import InputError

if TYPE_CHECKING:
    from graphclust.core.types import Array
    from graphclust.io.corpora.corpus import Corpus
    from graphclust.tasks.languages.separator import LanguageSeparator

UNASSIGNED = "unassigned"
NUMBERED = re.compile(r"language-(0|[1-9][0-9]*)")

split_dir_option = click.option(
    "--split-dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write language-N.txt and unassigned.txt here, and a table's records in its own format too.",
)


def prepare_folder(
    folder: Path | None, corpus: Corpus, names: Iterable[str], outputs: Iterable[str | None]
) -> list[Path]:
    """Make the folder, and list the files in it that this run may replace, other `outputs` among them."""
    from graphclust.io.corpora.cluster_files import TEXT, record_layout

    if folder is None:
        return []
    if folder == Path("-"):
        raise InputError("--split-dir needs a folder, not standard output")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}; choose another place") from None
    present = [path.stem for path in (*folder.iterdir(), *map(Path, filter(None, outputs)))]
    stems = {UNASSIGNED, *(f"language-{name}" for name in (0, *names)), *filter(NUMBERED.fullmatch, present)}
    suffixes = [TEXT, layout.suffix] if (layout := record_layout(corpus)) else [TEXT]
    return [folder / f"{stem}{suffix}" for stem in sorted(stems) for suffix in suffixes]


def split_lines(
    corpus: Corpus, labels: Array, model: LanguageSeparator, folder: Path, replaceable: list[Path]
) -> None:
    """Write every line to the files of its language, and remove the `replaceable` ones that are left."""
    from graphclust.io.corpora.cluster_files import write_parts

    stems = [f"language-{model.names_.get(cluster, cluster)}" for cluster in range(model.n_clusters_)]
    written = write_parts(corpus, labels, folder, [*stems, UNASSIGNED])  # The last serves the label -1.
    for stale in set(replaceable) - set(written):  # It would hold some lines a second time.
        stale.unlink(missing_ok=True)
    if others := sorted(path.name for path in set(folder.glob("language-*")) - set(written)):
        logging.getLogger("graphclust").warning(
            f"This run did not write {', '.join(others[:5])} in {folder}."
        )
