"""Each command from a file to its table: on two threads against one, and where its time goes."""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from threading import Event, Thread, main_thread

from benchmarks.harness import TOY, Row, command_here, data, in_new_process, lines, race, sized
from graphclust.core.process import tune

SAMPLING = 0.005  # seconds

#: The layers whose time is told apart.
STEPS = {
    "io": "files",
    "text": "text",
    "graphs": "graphs",
    "clustering": "clustering",
    "tasks": "the task's own steps",
}


def bench_threads() -> Iterator[Row]:
    """On `en_20ng`, on 30 languages of 1,000 lines, or else on OANC technical, without the imports.

    By Amdahl's law, a gain g from a second thread means a serial share of s = 2 / g - 1, and predicts a gain
    of 1 / (s + (1 - s) / 16) on 16 cores. That is an estimate: it counts waiting for memory as serial work.
    """
    with tempfile.TemporaryDirectory() as folder:
        mixed, graph, out = (Path(folder, name) for name in ("mixed.txt", "words.npz", "out.tsv"))
        names = sorted(path.name for path in data("sentences/web").iterdir())[: sized(30, 3)]
        mixed.write_text("\n".join(line for name in names for line in lines(f"sentences/web/{name}")))
        text = data("raw/eng_oanc_technical.txt.gz")
        commands: dict[str, list[object]] = {
            "graph words": [text, "-o", graph],
            "cluster": [graph, "-o", out],
            "documents": [data("documents/en_20ng.jsonl.gz"), "--language", "en", "-o", out],
            "languages": [mixed, "-o", out],
            "classes": [text, "-o", out],
            "senses": [text, "--word", "cell", "--language", "en", "-o", out],
            "similar": [text, "-o", out],
            "collocates": [text, "--word", "cell", "--language", "en", "-o", out],
        }
        for name, arguments in commands.items():
            yield from in_new_process(_gains, name, arguments)[0]


def _gains(name: str, arguments: list[object]) -> list[Row]:
    """The rows of one command, in a process that keeps its memory and garbage as the command's does."""
    if not TOY:
        tune()
    one, two = (
        partial(command_here, *name.split(), *arguments, "--quiet", "--jobs", jobs) for jobs in (1, 2)
    )
    row = race(f"`{name}`, two threads against one", two, one, 1.6)
    serial = min(max(2 / float(row.result.partition("×")[0]) - 1, 0), 1)
    gain = 1 / (serial + (1 - serial) / 16)
    return [
        row,
        Row("its serial share, and the estimated gain on 16 cores", f"{serial:.0%}; {gain:.1f}×"),
        Row("its time on two", _split(two)),
    ]


def _split(work: Callable[[], None]) -> str:
    """The share of the time in each layer, by the innermost of them on the main thread's stack."""
    spent, done = Counter[str](), Event()

    def watch() -> None:
        last = time.perf_counter()
        while not done.wait(SAMPLING):
            frame, layer = sys._current_frames()[main_thread().ident], None
            while frame and not layer:
                package, _, rest = frame.f_globals.get("__name__", "").partition(".")
                layer, frame = package == "graphclust" and STEPS.get(rest.partition(".")[0]), frame.f_back
            spent[layer or "the rest"] -= last - (last := time.perf_counter())

    (watcher := Thread(target=watch)).start()
    work()
    done.set()
    watcher.join()
    shares = ((layer, seconds / spent.total()) for layer, seconds in spent.most_common())
    return ", ".join(f"{layer} {share:.0%}" for layer, share in shares if share >= 0.01)
