"""Floats, each in a word of the arena. There is no NaN, so a value always equals itself."""

from __future__ import annotations

import math

from plywise.jit.frontend.runtime import integers
from plywise.jit.frontend.runtime.machine import (
    Unsupported,
    Value,
    allocate,
    bits_of,
    cold,
    float_of,
    linked,
    load,
    store,
)
from plywise.jit.frontend.runtime.values import (
    FLOAT,
    address_of,
    is_record,
    is_small,
    kind,
    plain,
    reference,
)
from plywise.jit.kernels import inline

EXACT_LIMIT = 2.0**53
"""Up to this, every integer is a float."""
_WORD_LIMIT = 2.0**62


@inline
def is_number(value: Value) -> bool:
    return integers.is_integer(value) or kind(value) == FLOAT


@inline
def from_float(number: float) -> Value:
    if number != number:
        raise Unsupported
    address = allocate(1)
    store(address, bits_of(number))
    return reference(address, FLOAT)


@inline
def as_float(value: Value) -> float:
    if kind(value) == FLOAT:
        return float_of(load(address_of(value)))
    return float(value >> 1) if is_small(value) else _as_float(value)


@cold
def _as_float(value: Value) -> float:
    value = linked("special_float", value) if is_record(value) else plain(value)
    if kind(value) == FLOAT:
        return float_of(load(address_of(value)))
    if not is_small(value):
        raise Unsupported
    return float(value >> 1)


def truncated(number: float) -> int:
    if not abs(number) < _WORD_LIMIT:
        raise Unsupported
    return int(number)


def is_whole(number: float) -> bool:
    return floor(number) == number and abs(number) != math.inf


def floor(number: float) -> float:
    return math.floor(number)


def square_root(number: float) -> float:
    if number < 0.0:
        raise ValueError
    return math.sqrt(number)


def logarithm(number: float) -> float:
    if number <= 0.0:
        raise ValueError
    return math.log(number)


def binary_logarithm(number: float) -> float:
    if number <= 0.0:
        raise ValueError
    return math.log2(number)


def decimal_logarithm(number: float) -> float:
    if number <= 0.0:
        raise ValueError
    return math.log10(number)


def exponential(number: float) -> float:
    return _finite(math.exp(number))


def hyperbolic_tangent(number: float) -> float:
    return math.tanh(number)


def arctangent(number: float) -> float:
    return math.atan(number)


def sine(angle: float) -> float:
    return math.sin(_finite(angle))


def cosine(angle: float) -> float:
    return math.cos(_finite(angle))


def bearing(rise: float, run: float) -> float:
    return math.atan2(rise, run)


def with_sign(size: float, sign: float) -> float:
    return math.copysign(size, sign)


def _finite(number: float) -> float:
    if not abs(number) < math.inf:
        raise Unsupported
    return number


@inline
def arithmetic(operation: int, left: float, right: float) -> float:
    if operation == integers.ADD:
        return left + right
    if operation == integers.SUBTRACT:
        return left - right
    if operation == integers.MULTIPLY:
        return left * right
    if operation > integers.POWER:
        raise Unsupported
    if operation == integers.POWER:
        return _finite(math.pow(left, right))
    if right == 0.0:
        raise ZeroDivisionError
    if operation == integers.DIVIDE:
        return left / right
    return _divided(left, right, operation == integers.MODULO)


def _divided(left: float, right: float, remainder_wanted: bool) -> float:
    """As in Python, the remainder has the divisor's sign, and the quotient goes with it."""
    remainder = math.fmod(_finite(left), _finite(right))
    quotient = (left - remainder) / right
    if remainder != 0.0 and (remainder < 0.0) != (right < 0.0):
        remainder, quotient = remainder + right, quotient - 1.0
    if remainder_wanted:
        return math.copysign(remainder, right)
    whole = floor(quotient)
    return math.copysign(whole + 1.0 if quotient - whole > 0.5 else whole, left / right)
