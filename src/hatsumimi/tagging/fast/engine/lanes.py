"""Numba types for 32 numbers that stay in vector registers.

Numba's own loops keep accumulators in memory, and a BLAS rounds differently for each batch size.
With these the networks run near the processor's peak, and a row's result never depends on its batch.
LLVM lowers the vectors to whatever the processor has. Only Numba's documented extension interface is used.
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
ACTIVATION_UNIT, WEIGHT_UNIT = 512, 4096
"""What 1.0 is in int16, for a layer's inputs and for its weights. Integer products are twice as fast as floats."""
Lanes = Any

_INT16, _INT32 = ir.IntType(16), ir.IntType(32)
_VECTOR, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_INT32, WIDTH)
_ELEMENTS = {types.float32: ir.FloatType(), types.int16: _INT16, types.int8: ir.IntType(8)}


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, vector: Any) -> None:
        super().__init__(name=f"Lanes{vector.element}")
        self.vector = vector


_LANES, _SUMS = _VectorType(_VECTOR), _VectorType(_INTEGERS)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any, of: Any) -> Any:
    data = cgutils.create_struct_proxy(array_type)(context, builder, value=array).data
    return builder.bitcast(builder.gep(data, [offset]), of.as_pointer())


def _read(context: Any, builder: Any, array_type: Any, array: Any, offset: Any, of: Any) -> Any:
    return builder.load(_address(context, builder, array_type, array, offset, of), align=1, typ=of)


def _broadcast(builder: Any, scalar: Any) -> Any:
    empty = ir.VectorType(scalar.type, WIDTH)(ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(empty, scalar, _INT32(0)), empty, _INTEGERS(None))


def _constant(value: float) -> Any:
    return _VECTOR([float(value)] * WIDTH)


def _bound(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The lanes at a flat offset of a contiguous array of float32, int8, or int16 activations."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        values = _read(
            context, builder, array, arguments[0], arguments[1], ir.VectorType(_ELEMENTS[array.dtype], WIDTH)
        )
        if array.dtype == types.int16:
            return builder.fmul(builder.sitofp(values, _VECTOR), _constant(1 / ACTIVATION_UNIT))
        return values if array.dtype == types.float32 else builder.sitofp(values, _VECTOR)

    return _LANES(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Into float32, or into int16 activations."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        values = arguments[2]
        if array.dtype == types.int16:
            values = _bound(builder, ">", builder.fmul(values, _constant(ACTIVATION_UNIT)), _constant(-32767.0))
            values = builder.fptosi(_bound(builder, "<", values, _constant(32767.0)), _INTEGERS)
            values = builder.trunc(values, ir.VectorType(_INT16, WIDTH))
        builder.store(values, _address(context, builder, array, arguments[0], arguments[1], values.type), align=1)

    return types.void(array, types.intp, _LANES), generate


@intrinsic
def no_products(_: Any) -> Any:
    return _SUMS(), lambda *_: _INTEGERS(None)


@intrinsic
def add_products(_: Any, sums: Any, inputs: Any, at: Any, weights: Any, weights_at: Any) -> Any:
    """Add two neighbouring int16 inputs, each times its own int16 weight in every lane."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        narrow, wide = ir.VectorType(_INT16, 2 * WIDTH), ir.VectorType(_INT32, 2 * WIDTH)
        pairs = builder.bitcast(
            _broadcast(builder, _read(context, builder, inputs, arguments[1], arguments[2], _INT32)), narrow
        )
        factors = _read(context, builder, weights, arguments[3], arguments[4], narrow)
        products = builder.mul(builder.sext(pairs, wide), builder.sext(factors, wide))
        even, odd = (builder.shuffle_vector(products, products, _INTEGERS([*range(n, 2 * WIDTH, 2)])) for n in (0, 1))
        return builder.add(arguments[0], builder.add(even, odd))

    return _SUMS(_SUMS, inputs, types.intp, weights, types.intp), generate


@intrinsic
def sum_products(_: Any, sums: Any, start: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        total = builder.fmul(builder.sitofp(arguments[0], _VECTOR), _constant(1 / ACTIVATION_UNIT / WEIGHT_UNIT))
        return builder.fadd(total, arguments[1])

    return _LANES(_SUMS, _LANES), generate


@intrinsic
def fill(_: Any, value: Any) -> Any:
    return _LANES(types.float32), lambda _, builder, __, arguments: _broadcast(builder, arguments[0])


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        function = builder.module.declare_intrinsic(f"llvm.fmuladd.v{WIDTH}f32", fnty=signature)
        return builder.call(function, arguments)

    return _LANES(_LANES, _LANES, _LANES), generate


def _lanewise(build: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, arguments: build(builder, *arguments)

    return apply


maximum = _lanewise(lambda builder, a, b: _bound(builder, ">", a, b))
minimum = _lanewise(lambda builder, a, b: _bound(builder, "<", a, b))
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
