"""Writing tagged tokens as CoNLL-U."""

from collections.abc import Iterable, Iterator
from typing import Any

from graphclust.io.files import PathLike, suffix, write_lines

Row = tuple[Any, str, Any]  # a token's position in its sentence from 1, the token, and its tag or -1


def is_conllu(path: PathLike) -> bool:
    """Whether a file's name asks for CoNLL-U."""
    return suffix(path) == ".conllu"


def write_conllu(path: PathLike, rows: Iterable[Row], name: str) -> None:
    """The tag goes into XPOS, since UPOS has a fixed set of values, and under this `name` into MISC."""
    write_lines(
        path,
        (line for number, words in enumerate(_sentences(rows), 1) for line in _block(number, words, name)),
    )


def _sentences(rows: Iterable[Row]) -> Iterator[list[tuple[str, Any]]]:
    words: list[tuple[str, Any]] = []
    for position, token, tag in rows:
        if position == 1 and words:
            yield words
            words = []
        words.append((" ".join(token.split()) or "_", tag))
    if words:
        yield words


def _block(number: int, words: list[tuple[str, Any]], name: str) -> Iterator[str]:
    yield f"# sent_id = {number}"
    yield f"# text = {' '.join(token for token, _ in words)}"
    for index, (token, tag) in enumerate(words, 1):
        value = "_".join(str(tag).split())
        xpos, misc = ("_", "_") if tag == -1 else (value, f"{name}={value}")
        yield "\t".join([str(index), token, "_", "_", xpos, "_", "_", "_", "_", misc])
    yield ""
