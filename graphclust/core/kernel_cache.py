"""The disk cache of compiled kernels, keyed to all that was compiled into each.

numba's own key covers only a kernel's file. It misses a new helper or constant in another file, and so would
run stale code after an upgrade.
"""

import hashlib
import io
import pickle
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from graphclust import __version__
from graphclust.core.scratch import temporary

DIGEST_SIZE = 32  # bytes of SHA-256
LONGEST_WAIT = 20  # seconds, for a process that may have been stopped


class KernelCache(FunctionCache):
    """Keeps each signature in a file of its own, after a digest of the kernel's parts and of the file.

    A file that is stale, damaged or unreadable is a miss, and one that cannot be written is left out.
    """

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.py_func)
        self._dispatcher, self._turn = dispatcher, ExitStack()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """The compiled kernel for these argument types, or None, and then the caller must save one."""
        path = self._path(sig, target_context.codegen())
        if (body := self._read(path, sig)) is None:
            self._take_turn(path)
            if (body := self._read(path, sig)) is None:
                return None
            self._turn.close()
        # numba would refresh the whole context here. That imports its compiler, which a hit does not need.
        if b"NRT_" in body:  # The code links to numba's runtime, which is slow to set up.
            rtsys.initialize(target_context)
        return self._impl.rebuild(target_context, _Unpickler(io.BytesIO(body)).load())

    def save_overload(self, sig: Any, data: Any) -> None:
        """Store a compiled kernel, whole or not at all."""
        with self._turn:
            if not self._impl.check_cachable(data):
                return
            path, body = self._path(sig, data.codegen), dumps(self._impl.reduce(data))
            with suppress(OSError), temporary(path.with_suffix(f".{secrets.token_hex(6)}")) as draft:
                draft.write_bytes(self._digest(sig, body) + body)
                draft.replace(path)

    def _read(self, path: Path, sig: Any) -> bytes | None:
        try:
            content = path.read_bytes()
        except OSError:
            return None
        digest, body = content[:DIGEST_SIZE], content[DIGEST_SIZE:]
        return body if digest == self._digest(sig, body) else None

    def _take_turn(self, path: Path) -> None:
        """Take the kernel's lock, once any other process that is compiling it has finished."""
        from filelock import FileLock  # It is slow to import, and only a miss needs it.

        self._turn.close()
        with suppress(OSError):  # Without the lock, or after the wait, both processes compile the kernel.
            path.parent.mkdir(parents=True, exist_ok=True)
            self._turn.enter_context(FileLock(path.with_suffix(".lock"), LONGEST_WAIT, thread_local=False))

    def _path(self, sig: Any, codegen: Any) -> Path:
        kind = repr((list(map(str, sig)), codegen.magic_tuple(), sys.implementation.cache_tag))
        name = f"{self._py_func.__module__.rpartition('.')[2]}.{self._py_func.__name__}"
        return Path(self.cache_path, f"{name}-{hashlib.sha256(kind.encode()).hexdigest()[:16]}.nbc")

    def _digest(self, sig: Any, body: bytes) -> bytes:
        tools = __version__, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        parts = list(_parts((tools, tuple(sig), self._dispatcher), set()))
        return hashlib.sha256(repr(parts).encode() + body).digest()


class _Unpickler(pickle.Unpickler):
    """Reads a kernel without importing the modules in which numba implements numpy.

    A kernel names those only for their globals, which compiled code never reads.
    """

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if name == "_rebuild_env":
            return lambda home, *rest: found("numba" if home.startswith("numba.") else home, *rest)
        return found


def _parts(value: Any, seen: set[Any]) -> Iterator[Any]:
    """What a compiler sees of `value`: its code, and the helpers and constants that the code names."""
    if hasattr(value, "py_func"):  # a kernel or an inline helper
        yield sorted(value.targetoptions.items())
    value = getattr(value, "py_func", getattr(value, "_defn", value))  # An intrinsic has the latter.
    if isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen and not value.__module__.startswith(("numba", "numpy")):
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            named = _named(list(_names(value.__code__)), value.__globals__)
            yield from _parts((value.__code__, value.__defaults__, *cells, *named), seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _parts(value.co_consts, seen)
    elif isinstance(value, tuple | numba.types.BaseTuple):
        yield len(value), getattr(value, "_fields", None), getattr(value, "fields", None)
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, type | ModuleType):
        yield value.__name__, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    else:
        yield sorted(map(repr, value)) if isinstance(value, frozenset) else value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()


def _named(names: list[str], scope: dict[str, Any]) -> list[Any]:
    """The values of `names`, also where they are reached through one of our modules."""
    values = [scope[name] for name in names if name in scope]
    ours = [v for v in values if isinstance(v, ModuleType) and v.__name__.startswith("graphclust")]
    return values + [vars(module)[name] for module in ours for name in names if name in vars(module)]
