"""What too many threads, and a busy neighbour, cost."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import graphclust as gc
from benchmarks.harness import Row, race
from benchmarks.planted import SIZES, planted

MOST_COST = 1.5


def bench_crowding() -> Iterator[Row]:
    """On planted S. One thread is the right number for two cores of which a neighbour takes one."""
    graph = planted(*SIZES["S"])[0]
    for name, method in {"Chinese Whispers": gc.chinese_whispers, "Leiden": gc.leiden}.items():
        one, two, many = (partial(method, graph, n_jobs=threads) for threads in (1, 2, 64))
        yield race(f"{name}, 64 threads against 2", many, two, round(1 / MOST_COST, 2), rounds=9)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as neighbor:
            try:
                work = f"{name} beside a busy process, 2 threads against 1"
                row = race(work, two, one, round(1 / MOST_COST, 2), rounds=9)
            finally:
                neighbor.kill()
        yield row
