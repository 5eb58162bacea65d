"""The compiler's versions of `bits` and `primitives`. LLVM gives each a path on every processor."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic

from plywise.jit import bits, primitives
from plywise.jit.backend.callables import Function, class_of, plain
from plywise.jit.backend.records import WORD, StructType, make_array

_INT = types.int64
_POISON_AT_ZERO = ir.IntType(1)(1)


def _whole(*kinds: Any) -> bool:
    return all(isinstance(plain(kind), types.Integer | types.Boolean) for kind in kinds)


def _unary(emit: Callable[..., Any]) -> Any:
    def operation(typer: Any, value: Any) -> Any:
        if _whole(value):
            return _INT(_INT), lambda context, builder, signature, values: emit(builder, *values)
        return None

    return intrinsic(operation)


def _binary(emit: Callable[..., Any]) -> Any:
    def operation(typer: Any, left: Any, right: Any) -> Any:
        if _whole(left, right):
            return _INT(_INT, _INT), lambda _, builder, signature, values: emit(builder, *values)
        return None

    return intrinsic(operation)


def _mix(builder: Any, value: Any) -> Any:
    value = builder.add(value, WORD(bits.GOLDEN))
    for places, multiplier in bits.MIX_ROUNDS:
        value = builder.mul(builder.xor(value, builder.lshr(value, WORD(places))), WORD(multiplier))
    return builder.xor(value, builder.lshr(value, WORD(bits.MIX_LAST_SHIFT)))


def _hash(context: Any, builder: Any, kind: Any, value: Any, seed: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        for index, item in enumerate(kind):
            seed = _hash(context, builder, item, builder.extract_value(value, index), seed)
        return seed
    if isinstance(kind, StructType):
        return seed
    if isinstance(kind, types.Float):
        double = context.cast(builder, value, kind, types.float64)
        word = builder.bitcast(builder.fadd(double, double.type(0.0)), WORD)
    elif _whole(kind):
        word = context.cast(builder, value, kind, _INT)
    else:
        raise errors.TypingError(f"a position holds {kind}; only numbers and tuples can be hashed")
    return _mix(builder, builder.xor(seed, word))


def _hash_of(typer: Any, value: Any, seed: Any = 0) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _hash(context, builder, signature.args[0], *values)

    return _INT(plain(value), _INT), emit


def _replaced(typer: Any, cells: Any, index: Any, value: Any) -> Any:
    cells = plain(cells)
    if not isinstance(cells, types.UniTuple) or not _whole(index):
        raise errors.TypingError("replaced takes a tuple whose items all have one type")
    item = typer.unify_pairs(cells.dtype, plain(value))
    if item is None:
        raise errors.TypingError(f"replaced cannot put {plain(value)} among {cells.dtype}")
    cells = types.UniTuple(item, len(cells))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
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


def _scratch(typer: Any, dtype: Any, size: Any) -> Any:
    if isinstance(dtype, types.StringLiteral):
        item = numba.from_dtype(np.dtype(dtype.literal_value))
    else:
        item = dtype.dtype
    array = types.Array(item, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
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


def _numbers(typer: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        if context.enable_nrt:
            context.nrt.incref(builder, values, given[0])
        return given[0]

    return values(values), emit


def _prefetch(typer: Any, values: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        array = context.make_array(values)(context, builder, given[0])
        offset = builder.mul(given[1], builder.extract_value(array.strides, 0))
        address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep_close, data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        builder.call(function, [address, read, keep_close, data])
        return context.get_dummy_value()

    return types.none(values, _INT), emit


def _has(typer: Any, value: Any, name: Any) -> Any:
    if not isinstance(name, types.StringLiteral):
        return None
    answer = hasattr(class_of(value), name.literal_value)
    return types.boolean(value, name), lambda *_: ir.IntType(1)(answer)


def _any(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found += item == wanted
    return found


def bit_count(number: int) -> int:
    return bits.popcount(abs(number))


def bit_length(number: int) -> int:
    return bits.highest(abs(number)) + 1 if number else 0


BUILT_INS: dict[Any, Any] = {any: _any, all: _all}
"""Those that rules often use and Numba lacks."""


@infer_getattr
class _TupleMethods(AttributeTemplate):  # type: ignore[misc]
    key = types.UniTuple

    def resolve_count(self, cells: Any) -> Any:
        return Function(count, cells)


@infer_getattr
class _IntegerMethods(AttributeTemplate):  # type: ignore[misc]
    key = types.Integer

    def resolve_bit_count(self, number: Any) -> Any:
        return Function(bit_count, plain(number))

    def resolve_bit_length(self, number: Any) -> Any:
        return Function(bit_length, plain(number))


_SIX_BITS = WORD(63)

REPLACEMENTS: dict[Any, Any] = {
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
    primitives.has: intrinsic(prefer_literal=True)(_has),
}
