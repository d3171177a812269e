"""How the command sets up its own process, so that it starts, runs and ends sooner."""

import atexit
import gc
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

is_command = False  # The command sets it before it imports the library, and `estimator` reads it.
LARGEST_REUSED = 128 << 20  # bytes. A larger array would leave too large a hole in the heap.


def tune() -> None:
    """Set up a process that does nothing but run a command. A library must leave these settings alone."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # We use our own threads, and its idle ones spin.
    gc.set_threshold(1_000_000)  # Imports make a great many objects and no garbage.
    _reuse_memory()


def _reuse_memory() -> None:
    """Let glibc keep freed arrays for the next ones, in one heap for all threads.

    It would give them back to the system, and a fresh page costs more than filling it, most of all in a
    virtual machine. The numbers name the parameters of ``mallopt``.
    """
    if sys.platform == "linux":
        from ctypes import CDLL

        mmap_threshold, trim_threshold, arena_max = -3, -1, -8
        mallopt = getattr(CDLL(None), "mallopt", None)
        if mallopt and mallopt(mmap_threshold, LARGEST_REUSED):  # An old glibc refuses so large a value.
            mallopt(trim_threshold, 4 * LARGEST_REUSED)
            mallopt(arena_max, 1)


def defer_numpy_tools() -> None:
    """Import numpy, with stand-ins for its slowest subpackages. scipy asks for them all, and uses none."""
    numpy = import_module("numpy")
    for name in ("f2py", "polynomial", "testing"):
        vars(numpy).setdefault(name, _Deferred(f"numpy.{name}"))


class _Deferred(ModuleType):
    """A module that is imported when something in it is first used."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


def leave(status: int) -> NoReturn:
    """Run the exit handlers and end, without freeing each object first. All files must be flushed."""
    atexit._run_exitfuncs()
    os._exit(status)
