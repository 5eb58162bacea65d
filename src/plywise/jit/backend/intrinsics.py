"""The compiler's versions of `bits` and `primitives`. LLVM gives each a path on every processor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic

from plywise.jit import bits, primitives
from plywise.jit.backend.callables import Function, class_of, plain
from plywise.jit.backend.records import WORD, StructType, make_array

Values = Sequence[ir.Value]
Emit = Callable[..., ir.Value]
Typed = tuple[Signature, Emit] | None
"""An intrinsic's signature for some types and what emits its code, or None if they do not fit."""

_INT = types.int64
_POISON_AT_ZERO = ir.IntType(1)(1)


def _whole(*kinds: types.Type) -> bool:
    return all(isinstance(plain(kind), types.Integer | types.Boolean) for kind in kinds)


def _unary(emit: Emit) -> object:
    def operation(typer: Context, value: types.Type) -> Typed:
        if _whole(value):
            return _INT(_INT), lambda context, builder, signature, values: emit(builder, *values)
        return None

    return intrinsic(operation)


def _binary(emit: Emit) -> object:
    def operation(typer: Context, left: types.Type, right: types.Type) -> Typed:
        if _whole(left, right):
            return _INT(_INT, _INT), lambda _, builder, signature, values: emit(builder, *values)
        return None

    return intrinsic(operation)


def _mix(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    value = builder.add(value, WORD(bits.GOLDEN))
    for places, multiplier in bits.MIX_ROUNDS:
        value = builder.mul(builder.xor(value, builder.lshr(value, WORD(places))), WORD(multiplier))
    return builder.xor(value, builder.lshr(value, WORD(bits.MIX_LAST_SHIFT)))


def _words(
    context: BaseContext, builder: ir.IRBuilder, kind: types.Type, value: ir.Value
) -> Iterator[ir.Value]:
    """The numbers in nested tuples, each as a 64-bit integer or float."""
    if isinstance(kind, types.BaseTuple):
        for index, item in enumerate(kind):
            yield from _words(context, builder, item, builder.extract_value(value, index))
    elif isinstance(kind, types.Float):
        double = context.cast(builder, value, kind, types.float64)
        yield builder.fadd(double, double.type(0.0))
    elif _whole(kind):
        yield context.cast(builder, value, kind, _INT)
    elif not isinstance(kind, StructType):
        raise errors.TypingError(f"a position holds {kind}; only numbers and tuples can be hashed")


def _hash_of(typer: Context, value: types.Type, seed: types.Type = 0) -> Typed:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        state = values[1]
        for word in _words(context, builder, signature.args[0], values[0]):
            state = _mix(builder, builder.xor(state, builder.bitcast(word, WORD)))
        return state

    return _INT(plain(value), _INT), emit


def _replaced(typer: Context, cells: types.Type, index: types.Type, value: types.Type) -> Typed:
    cells = plain(cells)
    if not isinstance(cells, types.UniTuple) or not _whole(index):
        raise errors.TypingError("replaced takes a tuple whose items all have one type")
    item = typer.unify_pairs(cells.dtype, plain(value))
    if item is None:
        raise errors.TypingError(f"replaced cannot put {plain(value)} among {cells.dtype}")
    cells = types.UniTuple(item, len(cells))

    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        result, place, new = values
        size = WORD(len(cells))
        place = builder.select(
            builder.icmp_signed("<", place, WORD(0)), builder.add(place, size), place
        )
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, size)):
            context.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
        for at in range(len(cells)):
            old = builder.extract_value(result, at)
            chosen = builder.select(builder.icmp_signed("==", place, WORD(at)), new, old)
            result = builder.insert_value(result, chosen, at)
        if context.enable_nrt:
            context.nrt.incref(builder, cells, result)
        return result

    return cells(cells, _INT, item), emit


def _scratch(typer: Context, dtype: types.Type, size: types.Type) -> Typed:
    if isinstance(dtype, types.StringLiteral):
        item = numba.from_dtype(np.dtype(dtype.literal_value))
    else:
        item = dtype.dtype
    array = types.Array(item, 1, "C")

    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        cell = context.get_data_type(item)
        if isinstance(size, types.IntegerLiteral):
            length = WORD(size.literal_value)
            with builder.goto_entry_block():
                data = builder.alloca(cell, length)
        else:
            length = context.cast(builder, values[1], size, _INT)
            data = builder.alloca(cell, length)
        data.align = 32
        return make_array(context, builder, array, data, [length])

    return array(dtype, size), emit


def _numbers(typer: Context, values: types.Type) -> Typed:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, given: Values
    ) -> ir.Value:
        if context.enable_nrt:
            context.nrt.incref(builder, values, given[0])
        return given[0]

    return values(values), emit


def _prefetch(typer: Context, values: types.Type, index: types.Type) -> Typed:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, given: Values
    ) -> ir.Value:
        array = context.make_array(values)(context, builder, given[0])
        offset = builder.mul(given[1], builder.extract_value(array.strides, 0))
        address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep_close, data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        builder.call(function, [address, read, keep_close, data])
        return context.get_dummy_value()

    return types.none(values, _INT), emit


def _call_address(
    typer: Context,
    address: types.Type,
    first: types.Type,
    second: types.Type,
    third: types.Type,
    fourth: types.Type,
) -> Typed:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, given: Values
    ) -> ir.Value:
        function = builder.inttoptr(given[0], ir.FunctionType(WORD, [WORD] * 4).as_pointer())
        return builder.call(function, given[1:])

    return _INT(*[_INT] * 5), emit


def _fixed_point(builder: ir.IRBuilder, number: ir.Value) -> ir.Value:
    for test, sign in ("<", 1), (">", -1):
        limit = number.type(sign * primitives.FIXED_POINT_LIMIT)
        number = builder.select(builder.fcmp_ordered(test, number, limit), number, limit)
    return builder.fptosi(builder.fmul(number, number.type(primitives.FIXED_POINT_ONE)), WORD)


def _flatten(typer: Context, value: types.Type, out: types.Type, count: types.Type) -> Typed:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, given: Values
    ) -> ir.Value:
        array, end = context.make_array(out)(context, builder, given[1]), given[2]
        for word in _words(context, builder, signature.args[0], given[0]):
            fits = builder.icmp_signed("<", end, array.nitems)
            with builder.if_then(fits, likely=True):
                slot = cgutils.get_item_pointer(context, builder, out, array, [end])
                builder.store(word if word.type == WORD else _fixed_point(builder, word), slot)
            end = builder.add(end, builder.zext(fits, WORD))
        return end

    if (out.dtype, out.ndim) != (_INT, 1):
        raise errors.TypingError("flatten writes into a row or column of int64")
    return _INT(plain(value), out, _INT), emit


def _has(typer: Context, value: types.Type, name: types.Type) -> Typed:
    if not isinstance(name, types.StringLiteral):
        return None
    answer = hasattr(class_of(value), name.literal_value)
    return types.boolean(value, name), lambda *_: ir.IntType(1)(answer)


def _any(items: Iterable[object]) -> bool:
    for item in items:
        if item:
            return True
    return False


def _all(items: Iterable[object]) -> bool:
    for item in items:
        if not item:
            return False
    return True


def count(items: Iterable[object], wanted: object) -> int:
    found = 0
    for item in items:
        found += item == wanted
    return found


def bit_count(number: int) -> int:
    return bits.popcount(abs(number))


def bit_length(number: int) -> int:
    return bits.highest(abs(number)) + 1 if number else 0


BUILT_INS: dict[object, object] = {any: _any, all: _all}
"""Those that rules often use and Numba lacks."""


@infer_getattr
class _TupleMethods(AttributeTemplate):  # type: ignore[misc]
    key = types.UniTuple

    def resolve_count(self, cells: types.Type) -> Function:
        return Function(count, cells)


@infer_getattr
class _IntegerMethods(AttributeTemplate):  # type: ignore[misc]
    key = types.Integer

    def resolve_bit_count(self, number: types.Type) -> Function:
        return Function(bit_count, plain(number))

    def resolve_bit_length(self, number: types.Type) -> Function:
        return Function(bit_length, plain(number))


_SIX_BITS = WORD(63)

REPLACEMENTS: dict[object, object] = {
    bits.wrap: _unary(lambda builder, x: x),
    bits.add: _binary(lambda builder, x, y: builder.add(x, y)),
    bits.mul: _binary(lambda builder, x, y: builder.mul(x, y)),
    bits.shl: _binary(lambda builder, x, n: builder.shl(x, builder.and_(n, _SIX_BITS))),
    bits.shr: _binary(lambda builder, x, n: builder.lshr(x, builder.and_(n, _SIX_BITS))),
    bits.bit: _unary(lambda builder, n: builder.shl(WORD(1), builder.and_(n, _SIX_BITS))),
    bits.popcount: _unary(lambda builder, x: builder.ctpop(x)),
    bits.lowest: _unary(lambda builder, x: builder.cttz(x, _POISON_AT_ZERO)),
    bits.highest: _unary(
        lambda builder, x: builder.xor(builder.ctlz(x, _POISON_AT_ZERO), _SIX_BITS)
    ),
    bits.without_lowest: _unary(lambda builder, x: builder.and_(x, builder.sub(x, WORD(1)))),
    bits.byteswap: _unary(lambda builder, x: builder.bswap(x)),
    bits.mix: _unary(_mix),
    primitives.hash_of: intrinsic(_hash_of),
    primitives.replaced: intrinsic(_replaced),
    primitives.scratch: intrinsic(prefer_literal=True)(_scratch),
    primitives.numbers: intrinsic(_numbers),
    primitives.prefetch: intrinsic(_prefetch),
    primitives.call_address: intrinsic(_call_address),
    primitives.flatten: intrinsic(_flatten),
    primitives.has: intrinsic(prefer_literal=True)(_has),
}
