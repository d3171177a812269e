"""``graphclust compile``, and the processes that compile ahead of a command's first run.

numba compiles one kernel at a time in a process, so only other processes can help. They share their results
through the kernel cache.
"""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import click

from graphclust.cli.options import jobs_option
from graphclust.cli.terminal import say
from graphclust.core.errors import InputError

#: The exercises that each command is likely to need after it has read its input, ordered so that a helper
#: process seldom compiles the same kernel as the command. The other commands would gain under a third.
AHEAD = {
    "documents": ["parts", "merging", "voting", "search"],
    "languages": ["whispers", "parts", "decoding"],
    "classes": ["exchange", "markov", "parts", "whispers"],
}


@click.command("compile")
@jobs_option
def command(n_jobs: int | None) -> None:
    """Compile every kernel now, so that no later command waits.

    Run it when you build an image. The kernels suit only this kind of processor, unless NUMBA_CPU_NAME and
    NUMBA_CPU_FEATURES name another, both now and later.
    """
    from graphclust.cli.exercises import EXERCISES
    from graphclust.core.jit import cache_folder
    from graphclust.core.threads import thread_map

    if cache_folder() is None:
        raise InputError("no folder can hold the compiled kernels; set NUMBA_CACHE_DIR to one that can")

    def complete(names: Sequence[str]) -> None:
        with _started(names, subprocess.PIPE) as helper:
            errors = helper.communicate()[1]
            if helper.returncode:
                raise InputError(f"compiling failed: {errors.decode(errors='replace')[-2000:]}")

    say("Compiling kernels for this machine.")
    list(thread_map(complete, ([name] for name in EXERCISES), n_jobs))


@contextmanager
def compiling_ahead(name: str, n_jobs: int | None) -> Iterator[None]:
    """While the command `name` runs: once it has to compile, let the spare cores compile its later steps."""
    if name not in AHEAD:
        yield
        return
    from graphclust.core import jit
    from graphclust.core.threads import thread_count

    def start() -> None:
        names, spare = AHEAD[name], thread_count(n_jobs) - 1 if jit.cache_folder() else 0
        with suppress(OSError):  # If no helper starts, the command compiles by itself.
            for turn in range(min(spare, len(names))):
                helpers.enter_context(_started(names[turn::spare], subprocess.DEVNULL))

    with ExitStack() as helpers:
        jit.on_compiling.append(start)
        helpers.callback(jit.on_compiling.clear)
        yield


@contextmanager
def _started(names: Sequence[str], errors: int) -> Iterator[subprocess.Popen[bytes]]:
    """A process that runs these exercises, for as long as the block lasts."""
    line = [sys.executable, "-P", "-m", "graphclust.cli.exercises", *names]
    with subprocess.Popen(line, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors) as helper:
        try:
            yield helper
        finally:
            helper.kill()
