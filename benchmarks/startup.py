"""How long the command keeps a user waiting on small inputs."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.harness import Row, at_most, seconds
from graphclust import sample


def bench_commands() -> Iterator[Row]:
    """With an empty kernel cache, and then with a full one."""
    command = shlex.join([sys.executable, "-m", "graphclust"])
    words = f"{command} graph words {shlex.quote(str(sample.path('sentences.txt')))} --neighbors 10"
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}

        def timed(line: str, rounds: int) -> float:
            options = {"shell": True, "cwd": folder, "env": environment, "capture_output": True}
            times = [seconds(lambda: subprocess.run(line, check=True, **options)) for _ in range(rounds)]
            return statistics.median(times)

        first = timed(f"{words} | tee graph.tsv | {command} cluster -", 1)
        yield at_most("First `graph words \\| cluster`, compilation included", first, 15, "s")
        yield at_most(
            "A later `cluster` on a small graph", timed(f"{command} cluster graph.tsv", 5), 1.5, "s"
        )
        yield at_most("`--help`", timed(f"{command} --help", 5), 0.3, "s")
