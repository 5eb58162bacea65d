"""The compiler's versions of `simd`, in LLVM's generic vectors, which every processor can run."""

from collections.abc import Callable

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager, models, register_default
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from plywise.jit import simd
from plywise.jit.backend.callables import plain
from plywise.jit.backend.intrinsics import Emit, Typed, Values
from plywise.jit.backend.records import WORD
from plywise.jit.simd import LANES

_SHORT, _LONG = ir.IntType(16), ir.IntType(32)
_SHORTS, _LONGS = ir.VectorType(_SHORT, LANES), ir.VectorType(_LONG, LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: DataModelManager, kind: _VectorType) -> None:
        super().__init__(manager, kind, _SHORTS)


register_default(_VectorType)(_VectorModel)
_VECTOR = _VectorType("Vector")


def _is_row(kind: types.Type) -> bool:
    is_array = isinstance(kind, types.Array)
    return is_array and (kind.dtype, kind.ndim, kind.layout) == (types.int16, 1, "C")


def _address(
    context: BaseContext, builder: ir.IRBuilder, kind: types.Type, row: ir.Value
) -> object:
    array = context.make_array(kind)(context, builder, row)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, WORD(LANES - 1), array.nitems)
    return builder.bitcast(array.data, _SHORTS.as_pointer())


def _load(typer: Context, row: types.Type) -> Typed:
    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, given: Values) -> ir.Value:
        return builder.load(_address(context, builder, row, given[0]), align=2)

    return (_VECTOR(row), emit) if _is_row(row) else None


def _store(typer: Context, row: types.Type, vector: types.Type) -> Typed:
    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, given: Values) -> ir.Value:
        builder.store(given[1], _address(context, builder, row, given[0]), align=2)
        return context.get_dummy_value()

    return (types.none(row, _VECTOR), emit) if _is_row(row) and row.mutable else None


def _shuffled(builder: ir.IRBuilder, vector: ir.Value, lanes: list[int]) -> ir.Value:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LONG, len(lanes))(lanes))


def _broadcast(typer: Context, number: types.Type) -> Typed:
    def emit(_: BaseContext, builder: ir.IRBuilder, __: Signature, given: Values) -> ir.Value:
        first = builder.insert_element(_SHORTS(None), builder.trunc(given[0], _SHORT), _LONG(0))
        return _shuffled(builder, first, [0] * LANES)

    return (_VECTOR(types.int64), emit) if isinstance(plain(number), types.Integer) else None


def _binary(emit: Emit, result: types.Type = _VECTOR) -> object:
    def operation(typer: Context, left: types.Type, right: types.Type) -> Typed:
        return result(_VECTOR, _VECTOR), lambda _, builder, __, values: emit(builder, *values)

    return intrinsic(operation)


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _lanewise(name: str) -> object:
    symbol = f"llvm.{name}.v{LANES}i16"
    return _binary(lambda builder, left, right: _call(builder, symbol, _SHORTS, left, right))


def _products(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
    return builder.mul(builder.sext(left, _LONGS), builder.sext(right, _LONGS))


def _multiply_high(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
    return builder.trunc(builder.lshr(_products(builder, left, right), _LONGS(16)), _SHORTS)


def _dot(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
    products = _products(builder, left, right)
    return builder.sext(
        _call(builder, f"llvm.vector.reduce.add.v{LANES}i32", _LONG, products), WORD
    )


VECTOR_OPERATIONS: dict[Callable[..., object], object] = {
    simd.load: intrinsic(_load),
    simd.store: intrinsic(_store),
    simd.broadcast: intrinsic(_broadcast),
    simd.add: _binary(ir.IRBuilder.add),
    simd.subtract: _binary(ir.IRBuilder.sub),
    simd.multiply: _binary(ir.IRBuilder.mul),
    simd.multiply_high: _binary(_multiply_high),
    simd.add_saturating: _lanewise("sadd.sat"),
    simd.subtract_saturating: _lanewise("ssub.sat"),
    simd.minimum: _lanewise("smin"),
    simd.maximum: _lanewise("smax"),
    simd.dot: _binary(_dot, types.int64),
}
