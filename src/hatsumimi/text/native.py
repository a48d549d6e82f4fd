"""How the hot loops are compiled.

This file alone uses private names of Numba's, which is why `pyproject.toml` bounds its version: the cache on disk,
without which every command would start half a second later, and the options that `subroutine` passes.
"""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]
"""For code that takes any element or any number of axes. Other code uses `text.arrays`."""
Function = TypeVar("Function", bound=Callable[..., Any])
int64 = cast(Callable[[Any], int], np.int64)
"""One integer type for a subroutine's arguments, since Numba compiles it again for each mix of types."""
_PATIENCE_SECONDS = 60


@cache
def _sources_changed_at() -> float:
    package = Path(__file__).parent.parent
    return max(file.stat().st_mtime for folder in ("text", "tagging") for file in (package / folder).rglob("*.py"))


@cache
def _announce_compiling() -> None:
    logging.getLogger("hatsumimi").warning("Compiling for this machine. It takes some seconds, on first use only.")


class _MachineCode(FunctionCache):  # type: ignore[misc]
    """Numba's cache on disk, but quicker to open, and aware that a kernel holds code from other files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._turn, self._lock_name = ExitStack(), f"{function.__module__}.{function.__name__}.lock"

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load its whole compiler, which takes half a second and which stored code does not need.
        rtsys.initialize(context)
        stored = self._stored(signature, context)
        if stored is None:
            from filelock import FileLock

            # Of workers that start together, one compiles and the others wait for its code.
            with suppress(OSError):
                self._turn.enter_context(FileLock(Path(self.cache_path, self._lock_name), _PATIENCE_SECONDS))
            if (stored := self._stored(signature, context)) is None:
                _announce_compiling()
            else:
                self._turn.close()
        return stored

    def _stored(self, signature: Any, context: Any) -> Any:
        try:
            return self._load_overload(signature, context)
        except Exception:
            # The index is a pickle. One that an older version left may name types that are gone, and raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with self._turn, suppress(OSError):  # a full disk costs only time
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, generator: Any) -> Any:
        return super()._index_key(signature, generator), _sources_changed_at()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk for the next run."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache can be written
        compiled._cache = _MachineCode(function)
    return cast(Function, compiled)


def subroutine(function: Function, inline: bool = False) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Without wrappers it compiles sooner, and without reference counting its array arguments are free.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", forceinline=inline, **options)(function))


def helper(function: Function) -> Function:
    """A small subroutine, copied into its callers."""
    return subroutine(function, inline=True)


@helper
def bisect(values: Array, wanted: Any, low: int, high: int) -> int:
    """The first place from `low` to `high` that is not below `wanted`. Numba's `searchsorted` compiles slowly."""
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start fetching the element at a flat offset. Waiting for memory is most of a look-up in a large table."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = cgutils.create_struct_proxy(array)(context, builder, value=arguments[0]).data
        address, number = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer()), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=signature)
        builder.call(function, [address, number(0), number(3), number(1)])

    return numba.void(array, numba.intp), generate
