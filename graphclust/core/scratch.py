"""Temporary files and folders that go away on success, on error and on Ctrl-C."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_live: set[Path] = set()


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """Remove `path`, if it exists then, when the block ends or `remove_temporaries` is called."""
    _live.add(path)
    try:
        yield path
    finally:
        _remove(path)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder, under ``TMPDIR`` where that is set."""
    with temporary(Path(tempfile.mkdtemp(prefix="graphclust-"))) as folder:
        yield folder


def remove_temporaries() -> None:
    """Clean up at once, for a process that is about to exit without unwinding its threads."""
    for path in list(_live):
        _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
    _live.discard(path)
