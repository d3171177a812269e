import subprocess
import sys

import pytest

from graphclust.cli import compile
from graphclust.cli.exercises import EXERCISES
from graphclust.core import jit

IDLE_KERNELS = """
import pkgutil, importlib, graphclust
from graphclust.cli.exercises import EXERCISES
for exercise in EXERCISES.values():
    exercise()
for module in pkgutil.walk_packages(graphclust.__path__, "graphclust."):
    if module.name.split(".")[1] not in ("__main__", "cli", "viz"):
        for name, value in vars(importlib.import_module(module.name)).items():
            if getattr(value, "targetoptions", {}).get("nogil") and not value.signatures:
                print(name)
"""


def test_the_exercises_run_every_kernel():
    done = subprocess.run([sys.executable, "-c", IDLE_KERNELS], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


def test_compile_runs_each_exercise_and_reports_a_failure(cli, monkeypatch):
    monkeypatch.setattr("graphclust.cli.exercises.EXERCISES", {"markov": None})
    assert cli("compile").out == ""
    monkeypatch.setattr("graphclust.cli.exercises.EXERCISES", {"nonsense": None})
    assert "compiling failed" in cli("compile", status=2).err
    monkeypatch.setattr(jit, "cache_folder", lambda: None)
    assert "NUMBA_CACHE_DIR" in cli("compile", status=2).err


@pytest.mark.parametrize(
    ("cores", "expected"), [(1, []), (2, [["leiden", "parts"]]), (8, [["leiden"], ["parts"]])]
)
def test_helpers_start_only_once_a_kernel_is_missing_and_end_with_the_command(cores, expected, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr("graphclust.core.threads.usable_cores", lambda: cores)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    with compile.compiling_ahead("cluster", None):
        assert started == []
        jit.on_compiling.pop()()
    assert [helper.args[4:] for helper in started] == expected
    assert all(helper.returncode is not None for helper in started)
    assert {name for names in compile.AHEAD.values() for name in names} <= EXERCISES.keys()
