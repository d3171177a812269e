"""Counters that kernels in several threads can share safely."""

from typing import Any

from numba.core import types
from numba.extending import intrinsic


@intrinsic
def fetch_add(_: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Atomically add to the int64 ``counters[index]``, with acquire-release order. Returns the old value."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _address(context, builder, signature, args), args[2], "acq_rel")

    return types.int64(counters, types.intp, types.int64), emit


@intrinsic
def load(_: Any, counters: Any, index: Any) -> Any:
    """Atomically read the int64 ``counters[index]``. Writes made before a `fetch_add` on it are visible."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, args), "acquire", 8)

    return types.int64(counters, types.intp), emit


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
