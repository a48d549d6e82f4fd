"""How the hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk for the next run."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function))


def subroutine(function: Function, inline: bool = False) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Without wrappers it compiles sooner, and without reference counting its array arguments are free.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", forceinline=inline, **options)(function))


def helper(function: Function) -> Function:
    """A small subroutine, copied into its callers."""
    return subroutine(function, inline=True)
