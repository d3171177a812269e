"""Opening files: compression, standard input and output, and outputs that appear whole or not at all."""

import bz2
import errno
import gzip
import lzma
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias, TypeVar

from zlib_ng import gzip_ng, zlib_ng

from graphclust.core.errors import InputError
from graphclust.core.scratch import temporary

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")
PathLike: TypeAlias = str | os.PathLike[str]

STANDARD = "-"  # the path of standard input and output
BATCH = 1 << 14  # lines joined for each write

_DECOMPRESS: dict[str, Callable[..., Any]] = {
    ".gz": gzip_ng.open,  # three times as fast as the standard one
    ".bz2": bz2.open,
    ".xz": lzma.open,
    # Dumps of the web are often packed with --long=31, which the default window refuses.
    ".zst": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_UNREADABLE: tuple[Any, ...] = OSError, EOFError, zlib_ng.error, lzma.LZMAError, zstd.ZstdError
_COMPRESS: dict[str, Callable[..., Any]] = {
    # No name and no time in the header, so that equal results give equal files.
    ".gz": lambda stream: gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb"),
    ".zst": partial(zstd.open, mode="wb", options={zstd.CompressionParameter.checksum_flag: 1}),
}
_ENDINGS = {".ndjson": ".jsonl", ".parq": ".parquet", ".vos.json": ".vos.json", ".utf8.gml": ".utf8.gml"}
_OPENINGS = {
    ".gz": rb"\x1f\x8b",
    ".bz2": rb"BZh[1-9]1AY&SY",
    ".xz": rb"\xfd7zXZ\x00",
    ".zst": rb"\x28\xb5\x2f\xfd",
}


COMPRESSIONS = tuple(_COMPRESS)


def compression(path: PathLike) -> str:
    """The suffix that says how a file is compressed, or "" if it is not."""
    last = Path(path).suffix.lower()
    return last if last in _COMPRESS else ""


def stored_compression(path: Path) -> str:
    """Like `compression`, but going by the file's first bytes."""
    with path.open("rb") as stream:
        start = stream.read(16)
    return next((name for name, opening in _OPENINGS.items() if re.match(opening, start)), "")


def suffix(path: PathLike) -> str:
    """The suffix that names a file's format: ".csv" for ``A.CSV.gz``."""
    name = (Path(path).stem if compression(path) else Path(path).name).lower()
    return next((known for end, known in _ENDINGS.items() if name.endswith(end)), Path(name).suffix)


def visible_files(folder: Path) -> list[Path]:
    """The files in a folder and its subfolders, but for hidden ones, and those that Office keeps as locks."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return [f for f in files if not any(name.startswith((".", "~$")) for name in f.relative_to(folder).parts)]


def parquet_files(folder: Path) -> list[Path]:
    """The parts of a folder that is one Parquet table, with part 2 before part 10. Another folder has none.

    It is one if it is named .parquet, or if most of its files are. Names that start with _ hold no rows.
    """

    def numbered(file: Path) -> list[Any]:
        return [int(part) if i % 2 else part for i, part in enumerate(re.split("([0-9]+)", str(file)))]

    named = ((file, file.relative_to(folder).parts) for file in visible_files(folder))
    files = [file for file, names in named if not any(n[0] == "_" and "=" not in n for n in names)]
    parts = sorted((file for file in files if file.suffix.lower() in (".parquet", ".parq")), key=numbered)
    return parts if suffix(folder) == ".parquet" or 2 * len(parts) > len(files) else []


@contextmanager
def reading(path: PathLike, name: str) -> Iterator[IO[bytes]]:
    """Open a file to read its bytes, decompressed by its suffix. Messages call it `name`."""
    try:
        if path == STANDARD:
            if sys.stdin is None:
                raise InputError("standard input is closed; name a file")
            yield sys.stdin.buffer
        else:
            with _DECOMPRESS.get(compression(path), open)(path, "rb") as stream:
                yield stream
    except _UNREADABLE as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        raise InputError(f"{name} is cut short, or is not a {compression(path)} file: {error}") from None


@contextmanager
def writing(path: PathLike | None) -> Iterator[IO[bytes]]:
    """Open a file to write bytes, compressed by its suffix. None and "-" are standard output.

    The bytes go to a temporary file that takes the place of `path` when the block ends without an error.
    """
    try:
        if path is None or path == STANDARD:
            path = "standard output"
            if sys.stdout is None:
                raise OSError(errno.EBADF, os.strerror(errno.EBADF))
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        with (
            Path(path).open("ab") if _is_stream(Path(path)) else _replacing(Path(path).resolve()) as raw,
            _COMPRESS.get(compression(path), nullcontext)(raw) as stream,
        ):
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror or error
        raise InputError(f"cannot write {path}: {cause}") from None


def write_lines(path: PathLike | None, lines: Iterable[str]) -> None:
    """Write `lines` as UTF-8, each followed by a line feed."""
    with writing(path) as stream:
        for batch in batches(lines, BATCH):
            stream.write(utf8("\n".join(batch) + "\n"))


def utf8(text: str) -> bytes:
    """Encode text for output. A file name that the system could not decode comes out escaped."""
    return text.encode(errors="backslashreplace")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Consecutive lists of at most `size` items."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse, before any work, an output that cannot be written, is an input, or is named twice.

    For a folder that is read, pass its files (`Corpus.files`). Entries that are None are skipped.
    """
    read = {_identity(path) for path in inputs if path is not None} - {None}
    written: set[Path] = set()
    for output in outputs:
        if output is None or output == STANDARD or _is_stream(Path(output)):
            continue
        if str(output).endswith(os.sep):
            raise InputError(f"cannot write {output}: it is a folder; name a file in it")
        target = Path(output).resolve()
        if _identity(target) in read:
            raise InputError(f"{output} is also an input, and would be overwritten; choose another name")
        if target in written:
            raise InputError(f"{output} is named for two outputs; give each its own name")
        written.add(target)
        try:
            with temporary(_draft_of(target)) as draft:
                draft.touch()
        except OSError as error:
            raise InputError(f"cannot write {output}: {error.strerror}; choose another place") from None


def _identity(path: PathLike) -> tuple[int, int] | None:
    """What all the names of one file share, links and ``< file`` included."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == STANDARD else Path(path).stat()
    except (OSError, ValueError, AttributeError):  # A closed standard input is None.
        return None
    return status.st_dev, status.st_ino


def _is_stream(path: Path) -> bool:
    """Whether `path` is a pipe, a device or an open descriptor, which must be written in place."""
    if path.parent.name == "fd" and path.name.isdigit() and path.is_symlink():
        return True
    if str(path) in ("/dev/stdout", "/dev/stderr"):
        return True
    try:
        return path.is_fifo() or path.is_char_device()
    except OSError:
        return False


def _draft_of(target: Path) -> Path:
    """A name beside `target`, since a rename is atomic only within one file system."""
    with suppress(FileNotFoundError):  # From Python 3.14, `is_dir` would hide a name that is too long.
        if stat.S_ISDIR(target.stat().st_mode):
            raise OSError(errno.EISDIR, "it is a folder")
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
    return target.with_name(f".graphclust-{secrets.token_hex(6)}.part")


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    with temporary(_draft_of(target)) as draft:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())  # Some file systems report a full disk only now.
        draft.replace(target)
