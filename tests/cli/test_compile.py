import json
import subprocess
import sys

import pytest

from graphclust.cli import compile
from graphclust.core import jit

# Prints the kernels that each job loads or compiles, in a process that forgets them between jobs.
KERNELS_USED = """
import importlib, json, pathlib, pkgutil, graphclust
from graphclust.cli import compile, demo, main
from graphclust.cli.exercises import EXERCISES

kernels = {
    f"{value.__module__}.{value.__name__}": value
    for module in pkgutil.walk_packages(graphclust.__path__, "graphclust.")
    if module.name.split(".")[1] not in ("__main__", "cli", "viz")
    for value in vars(importlib.import_module(module.name)).values()
    if getattr(value, "targetoptions", {}).get("nogil")
}

def used_by(*jobs):
    for kernel in kernels.values():
        kernel._reset_overloads()
    for job in jobs:
        assert not job()
    return [name for name, kernel in kernels.items() if kernel.signatures]

ahead = {name for names in compile.AHEAD.values() for name in names}
used = {
    "all": list(kernels),
    "exercises": {name: used_by(EXERCISES[name]) for name in ahead},
    "others": used_by(*(job for name, job in EXERCISES.items() if name not in ahead)),
    "commands": {},
}
for _, line in demo.TOUR:
    arguments = demo.sample_arguments(line + " -q", pathlib.Path())
    used["commands"][arguments[0]] = used_by(lambda: main.run(arguments))
print(json.dumps(used))
"""


def test_the_exercises_run_every_kernel_and_each_helper_compiles_what_its_command_needs(tmp_path):
    done = subprocess.run([sys.executable, "-c", KERNELS_USED], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    used = json.loads(done.stdout)
    assert set(used["all"]).difference(used["others"], *used["exercises"].values()) == set()
    for command, names in compile.AHEAD.items():
        for name in names:
            compiled = used["exercises"][name]
            needed = set(compiled).intersection(used["commands"][command])
            assert len(needed) > len(compiled) / 2, f"{command} has no use for most of what {name} compiles"


def test_compile_runs_each_exercise_and_reports_a_failure(cli, monkeypatch):
    monkeypatch.setattr("graphclust.cli.exercises.EXERCISES", {"markov": None})
    assert cli("compile").out == ""
    monkeypatch.setattr("graphclust.cli.exercises.EXERCISES", {"nonsense": None})
    assert "compiling failed" in cli("compile", status=2).err
    monkeypatch.setattr(jit, "cache_folder", lambda: None)
    assert "NUMBA_CACHE_DIR" in cli("compile", status=2).err


@pytest.mark.parametrize(("cores", "n_helpers"), [(1, 0), (2, 1), (3, 2), (8, 3)])
def test_helpers_start_only_once_a_kernel_is_missing_and_end_with_the_command(cores, n_helpers, monkeypatch):
    monkeypatch.setitem(compile.AHEAD, "cluster", names := ["kmeans", "markov", "parts"])
    started, popen = [], subprocess.Popen
    monkeypatch.setattr("graphclust.core.threads.usable_cores", lambda: cores)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    with compile.compiling_ahead("cluster", None):
        assert started == []
        jit.on_compiling.pop()()
    given = [name for helper in started for name in helper.args if name in names]
    assert len(started) == n_helpers and sorted(given) == (names if started else [])
    assert all(helper.returncode is not None for helper in started)
