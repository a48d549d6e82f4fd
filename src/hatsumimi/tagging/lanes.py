"""A Numba type for 32 floats that stay in vector registers.

Numba's own loops keep accumulators in memory, and a BLAS rounds differently for each batch size.
With this type the networks run near the processor's peak, and a row's result never depends on its batch.
LLVM lowers the vectors to whatever the processor has.
"""

# mypy: disallow-untyped-decorators=False

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from hatsumimi.text.native import helper

WIDTH = 32
Lanes = Any

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(array_type.dtype), WIDTH)
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer()), vector


def _broadcast(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, _VECTOR(ir.Undefined), ir.VectorType(ir.IntType(32), WIDTH)(None))


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The lanes at a flat offset of a contiguous float32 or int8 array."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address, vector = _address(context, builder, array, *arguments)
        values = builder.load(address, align=1, typ=vector)
        return values if array.dtype == types.float32 else builder.sitofp(values, _VECTOR)

    return _LANES(array, types.intp), generate


@intrinsic
def load_one(_: Any, array: Any, offset: Any) -> Any:
    """The float32 at a flat offset, in every lane."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return _broadcast(builder, builder.load(builder.gep(data, [arguments[1]])))

    return _LANES(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2])[0], align=1)

    return types.void(array, types.intp, _LANES), generate


@intrinsic
def fill(_: Any, value: Any) -> Any:
    return _LANES(types.float32), lambda _, builder, __, arguments: _broadcast(builder, arguments[0])


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.fmuladd.v{WIDTH}f32")
        return builder.call(function, arguments)

    return _LANES(_LANES, _LANES, _LANES), generate


def _lanewise(build: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, arguments: build(builder, *arguments)

    return apply


maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
add = _lanewise(lambda builder, a, b: builder.fadd(a, b))
multiply = _lanewise(lambda builder, a, b: builder.fmul(a, b))
divide = _lanewise(lambda builder, a, b: builder.fdiv(a, b))


@helper
def exp(x: Lanes) -> Lanes:
    """Within 0.1% for -10 < x < 10, and finite everywhere."""
    small = multiply(minimum(maximum(x, fill(-30)), fill(30)), fill(1 / 128))
    power = multiply_add(multiply_add(multiply_add(small, fill(1 / 6), fill(0.5)), small, fill(1)), small, fill(1))
    for _ in range(7):
        power = multiply(power, power)
    return power


@helper
def sigmoid(x: Lanes) -> Lanes:
    power = exp(x)
    return divide(power, add(power, fill(1)))


@helper
def tanh(x: Lanes) -> Lanes:
    return multiply_add(sigmoid(add(x, x)), fill(2), fill(-1))
