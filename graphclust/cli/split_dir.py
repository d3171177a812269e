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
    help="Write language-N.txt and unassigned.txt here, or a table's records in its own format.",
)


def prepare_folder(
    folder: Path | None, corpus: Corpus, names: Iterable[str], outputs: Iterable[str | None]
) -> list[Path]:
    """Make the folder, and list the files in it that this run may replace, other `outputs` among them."""
    from graphclust.io.corpora.cluster_files import files_suffix, own_files, refuse_foreign

    if folder is None:
        return []
    if folder == Path("-"):
        raise InputError("--split-dir needs a folder, not standard output")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}; choose another place") from None
    suffix, own = files_suffix(corpus), own_files(folder)
    refuse_foreign([folder / f"{UNASSIGNED}{suffix}"], own)  # The other names are known only after the work.
    asked = [Path(output).stem for output in outputs if output]
    stems = {UNASSIGNED, *(f"language-{name}" for name in (0, *names)), *filter(NUMBERED.fullmatch, asked)}
    return sorted(own | {folder / f"{stem}{suffix}" for stem in stems})


def split_lines(corpus: Corpus, labels: Array, model: LanguageSeparator, folder: Path) -> None:
    """Write every line to the file of its language, in place of the files of an earlier run."""
    from graphclust.io.corpora.cluster_files import write_parts

    stems = [f"language-{model.names_.get(cluster, cluster)}" for cluster in range(model.n_clusters_)]
    written = write_parts(corpus, labels, folder, [*stems, UNASSIGNED])  # The last serves the label -1.
    if others := sorted(path.name for path in set(folder.glob("language-*")) - set(written)):
        logging.getLogger("graphclust").warning(
            f"This run did not write {', '.join(others[:5])} in {folder}."
        )
