"""Interleaved timing, peak memory, and the rows of the results table."""

import gc
import gzip
import json
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class Skipped(Exception):
    """A benchmark cannot run here."""


@dataclass
class Row:
    """One line of the results. `met` is None for a figure that has no target."""

    work: str
    result: str
    target: str = ""
    met: bool | None = None


def data(name: str) -> Path:
    """A file of the public corpora, in the folder that GRAPHCLUST_DATA names."""
    path = Path(os.environ.get("GRAPHCLUST_DATA", "data")) / name
    if not path.exists():
        raise Skipped(f"needs {name} under GRAPHCLUST_DATA")
    return path


def lines(name: str) -> list[str]:
    """The lines of a gzipped corpus file."""
    return gzip.decompress(data(name).read_bytes()).decode().split("\n")[:-1]


def documents(name: str) -> tuple[list[str], list[str]]:
    """The texts and topic labels of a document collection."""
    records = [json.loads(line) for line in lines(f"documents/{name}.jsonl.gz")]
    return [record["text"] for record in records], [str(record["label"]) for record in records]


def seconds(work: Callable[[], Any]) -> float:
    """The wall time of one call."""
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(
    work: str,
    ours: Callable[[], Any],
    peer: Callable[[], Any],
    target: float,
    *,
    rounds: int = 3,
    warm: bool = True,
) -> Row:
    """Time the two in turns, and report how many times faster ours is: the median and the range."""
    if warm:
        ours()
    pairs = [(seconds(ours), seconds(peer)) for _ in range(rounds)]
    ratios = [theirs / mine for mine, theirs in pairs]
    ratio = statistics.median(ratios)
    mine, theirs = map(statistics.median, zip(*pairs, strict=True))
    result = f"{ratio:.2f}x ({min(ratios):.2f}-{max(ratios):.2f}); {mine:.3g} s against {theirs:.3g} s"
    return Row(work, result, f"{target:g}x", ratio >= target)


def at_most(work: str, value: float, limit: float, unit: str = "") -> Row:
    """A figure with an upper limit."""
    return Row(work, f"{value:.3g} {unit}".strip(), f"at most {limit:.3g} {unit}".strip(), value <= limit)


def at_least(work: str, value: float, floor: float) -> Row:
    """A figure with a lower limit."""
    return Row(work, f"{value:.4g}", f"at least {floor:g}", value >= floor)


def in_new_process(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    """Call a module-level function in a fresh process. Returns its result and the peak resident GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *args).result()


def resident(field: str) -> float:
    """A figure of this process from Linux's status file, such as VmHWM or RssAnon, in GB."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) * 1024 / 1e9


def _with_peak(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    return function(*args), resident("VmHWM")
