import pkgutil
import runpy
import subprocess
import sys
from importlib import import_module
from threading import Timer
from types import SimpleNamespace

import numba
import pytest
from filelock import FileLock

import graphclust
from graphclust.core.kernel_cache import _parts

HELPERS = """
from typing import NamedTuple
import numpy as np
from graphclust.core.jit import inline

STEP, TABLE = 1, np.array([10])

class Pair(NamedTuple):
    low: int
    high: int

@inline
def helper(x):
    return x + 100
"""
KERNEL = """
from graphclust.core.jit import kernel

@kernel
def total(pair):
    return helper(pair.low) + STEP + TABLE[0]
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Loads the two files afresh, and gives the kernel's result and whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "kernel.py").write_text(KERNEL)

    def call(helpers=HELPERS):
        scope = {"__name__": "helpers"}
        monkeypatch.setitem(sys.modules, "helpers", SimpleNamespace())
        exec(helpers, scope)
        vars(sys.modules["helpers"]).update(scope)
        total = runpy.run_path(tmp_path / "kernel.py", scope, "helpers")["total"]
        return total(scope["Pair"](0, 1000)), bool(total.stats.cache_hits)

    return call


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("= 1,", "= 2,", 112),
        ("[10]", "[20]", 121),
        ("+ 100", "+ 200", 211),
        ("low: int\n    high", "high: int\n    low", 1111),
    ],
)
def test_a_change_in_another_file_compiles_again(run, old, new, result):
    assert run() == (111, False)
    assert run("# A comment changes nothing.\n" + HELPERS) == (111, True)
    assert run(HELPERS.replace(old, new)) == (result, False)


def test_a_new_version_compiles_again(run, monkeypatch):
    run()
    monkeypatch.setattr("graphclust.core.kernel_cache.__version__", "99")
    assert run() == (111, False)


def test_a_damaged_cache_is_replaced_and_an_unwritable_one_is_left(run, tmp_path):
    run()
    (entry,) = tmp_path.rglob("*.nbc")
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]):
        entry.write_bytes(damaged)
        assert [run(), run()] == [(111, False), (111, True)]
    entry.unlink()
    entry.mkdir()
    assert run() == (111, False) and set(entry.parent.iterdir()) <= {entry, entry.with_suffix(".lock")}


def test_a_kernel_that_another_process_is_compiling_is_waited_for(run, tmp_path):
    run()
    (entry,) = tmp_path.rglob("*.nbc")
    whole = entry.read_bytes()
    entry.unlink()
    with FileLock(entry.with_suffix(".lock"), thread_local=False) as lock:
        (finishing := Timer(0.5, lambda: (entry.write_bytes(whole), lock.release()))).start()
        assert run() == (111, True)
        finishing.join()


def test_a_process_that_never_finishes_is_not_waited_for_forever(run, tmp_path, monkeypatch):
    monkeypatch.setattr("graphclust.core.kernel_cache.LONGEST_WAIT", 0.1)
    run()
    (entry,) = tmp_path.rglob("*.nbc")
    entry.unlink()
    with FileLock(entry.with_suffix(".lock")):
        assert [run(), run()] == [(111, False), (111, True)]


def test_no_key_holds_an_address_and_so_misses_in_every_run():
    names = (module.name for module in pkgutil.walk_packages(graphclust.__path__, "graphclust."))
    modules = [import_module(name) for name in names if name.split(".")[1] not in ("__main__", "cli", "viz")]
    kernels = [value for module in modules for value in vars(module).values() if hasattr(value, "py_func")]
    assert len(kernels) > 50
    assert [kernel for kernel in kernels if " at 0x" in repr(list(_parts(kernel, set())))] == []


def test_a_lean_kernel_loads_alone_although_its_helper_needs_numbas_runtime(tmp_path):
    (tmp_path / "lean.py").write_text("""
import sys, numba, numpy as np
from graphclust.core.jit import lean_kernel

@numba.njit("int64(int64[::1])") if sys.argv[1:] else numba.njit
def total(x):
    return x.copy().sum()

@lean_kernel
def lean(x):
    return total(x)

print(lean(np.arange(2)), len(lean.stats.cache_hits))
""")
    runs = [[sys.executable, tmp_path / "lean.py", *counting] for counting in (["yes"], [])]
    assert [subprocess.check_output(run).split() for run in runs] == [[b"1", b"0"], [b"1", b"1"]]
