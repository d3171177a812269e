"""Run the `bench_*` functions of every module here. Arguments pick some: `whispers` or `whispers.cliques`."""

import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from benchmarks.harness import TOY, Row, Skipped
from graphclust.core.overview import counted

Benchmarks = Iterator[tuple[str, Callable[[], Iterator[Row]]]]


def chosen(wanted: list[str]) -> Benchmarks:
    """The full name and the function of each benchmark that is `wanted`, or of all."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name == "__main__" or (wanted and all(w.split(".")[0] != module.name for w in wanted)):
            continue
        for name, bench in list(vars(import_module(f"benchmarks.{module.name}")).items()):
            full = f"{module.name}.{name.removeprefix('bench_')}"
            if name.startswith("bench_") and (not wanted or {module.name, full} & set(wanted)):
                yield full, bench


def measure(benchmarks: Benchmarks) -> int:
    """Print one Markdown table. The status is 1 if a target is missed."""
    print("| Work | Result | Target | |\n|---|---|---|---|")
    missed = 0
    for name, bench in benchmarks:
        try:
            for row in bench():
                verdict = "" if row.met is None else "met" if row.met else "MISSED"
                missed += verdict == "MISSED"
                print(f"| {row.work} | {row.result} | {row.target} | {verdict} |", flush=True)
        except Skipped as reason:
            print(f"| {name} | skipped: {reason} | | |", flush=True)
    return int(missed > 0)


def check(benchmarks: Benchmarks) -> int:
    """The toy run. It prints no figures, and the status is 1 if a benchmark raises."""
    failed = []
    for name, bench in benchmarks:
        try:
            print(f"{name}: {counted(len(list(bench())), 'row')}", flush=True)
        except Skipped as reason:
            print(f"{name}: skipped, since it {reason}", flush=True)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else "No benchmark failed.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit((check if TOY else measure)(chosen(sys.argv[1:])))
