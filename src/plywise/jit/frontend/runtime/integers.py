"""Integers: of 63 bits in the word itself, and of up to 250 in the arena."""

from __future__ import annotations

from plywise.jit.bits import highest, mix, popcount, wrap
from plywise.jit.frontend.runtime.machine import (
    WORD,
    Count,
    TooWide,
    Unsupported,
    Value,
    Wide,
    allocate,
    below,
    cold,
    linked,
    load,
    raised,
    store,
    widened,
)
from plywise.jit.frontend.runtime.values import (
    NARROW,
    WIDE,
    address_of,
    is_small,
    kind,
    plain,
    reference,
    tagged,
)
from plywise.jit.kernels import inline

MAX_BITS = 250
LIMBS = 4
ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER = range(7)
SHIFT_LEFT, SHIFT_RIGHT, AND, OR, XOR = range(7, 12)


@inline
def is_integer(value: Value) -> bool:
    return is_small(value) or kind(value) == WIDE


@inline
def is_word(value: Value) -> bool:
    return is_small(value)


@inline
def is_integral(value: Value) -> bool:
    return is_small(value) or is_integer(plain(value))


@inline
def is_plain_integer(value: Value) -> bool:
    """Not a bool, nor a member of an enum."""
    return is_integer(value) or kind(value) == NARROW


@inline
def as_integer(value: Value) -> Value:
    if is_small(value):
        return value
    if not is_integer(plain(value)):
        raise Unsupported
    return plain(value)


@inline
def may_be_numpys() -> bool:
    """NumPy's bools and its integers of 64 bits are held just as Python's are."""
    return linked("uses_numpy") != 0


@inline
def narrow_code(value: Value) -> Count:
    """1 and 2 for int8 and uint8, 3 and 4 for 16 bits, 5 and 6 for 32, and 0 for any other."""
    return value >> 8 & 0xFF if kind(value) == NARROW else 0


@inline
def narrowed(integer: Value, code: int) -> Value:
    """Where NumPy would wrap round or object, only the interpreter can tell which."""
    span = 1 << (4 << (code + 1 >> 1))
    if not is_small(integer) or not below((integer >> 1) + (span >> 1) * (code & 1), span):
        raise Unsupported
    return tagged(integer << 7 | code, NARROW)


@inline
def from_count(count: Count) -> Value:
    return raised(count, 1)


@inline
def from_word(number: int) -> Value:
    return number << 1 if number << 1 >> 1 == number else from_wide(widened(number))


@inline
def as_index(value: Value) -> int:
    return value >> 1 if is_small(value) else _as_index(value)


@cold
def _as_index(value: Value) -> int:
    value = plain(value)
    if not is_small(value):
        raise Unsupported
    return value >> 1


def from_wide(number: Wide) -> Value:
    low = wrap(number)
    if widened(low << 1 >> 1) == number:
        return low << 1
    if widened(wrap(number >> MAX_BITS) + 1) >> 1 != 0:
        raise TooWide
    address = allocate(LIMBS)
    for limb in range(LIMBS):
        store(address + WORD * limb, wrap(number >> 64 * limb))
    return reference(address, WIDE)


@inline
def as_wide(integer: Value) -> Wide:
    if is_small(integer):
        return widened(integer >> 1)
    number = widened(0)
    for limb in range(LIMBS):
        number |= (widened(load(address_of(integer) + WORD * limb)) & (widened(1) << 64) - 1) << (
            64 * limb
        )
    return number


@inline
def fits_word(integer: Value) -> bool:
    return widened(wrap(as_wide(integer))) == as_wide(integer)


def _length(number: Wide) -> int:
    size = abs(number)
    for limb in range(LIMBS - 1, -1, -1):
        if wrap(size >> 64 * limb):
            return 64 * limb + highest(wrap(size >> 64 * limb)) + 1
    return 0


def _checked(value: Value) -> Wide:
    if not is_integer(plain(value)):
        raise Unsupported
    return as_wide(plain(value))


def bit_length(integer: Value) -> Count:
    if is_small(integer):
        return highest(abs(integer) | 1)
    return _length(_checked(integer))


def bit_count(integer: Value) -> Count:
    if is_small(integer):
        return popcount(abs(integer))
    size, count = abs(_checked(integer)), 0
    for limb in range(LIMBS):
        count += popcount(wrap(size >> 64 * limb))
    return count


def low_word(integer: Value) -> int:
    """Its lowest 64 bits, as `jit.wrap` gives them."""
    return wrap(_checked(integer))


def mixed(integer: Value) -> int:
    return mix(low_word(integer))


@inline
def arithmetic(operation: int, first: Value, second: Value) -> Value:
    """Any operation but true division, and a power that is not negative."""
    left, right = as_wide(first), as_wide(second)
    if operation == ADD:
        return from_wide(left + right)
    if operation == SUBTRACT:
        return from_wide(left - right)
    if operation == AND:
        return from_wide(left & right)
    if operation == OR:
        return from_wide(left | right)
    if operation == XOR:
        return from_wide(left ^ right)
    if operation == MULTIPLY:
        return from_wide(_product(left, right))
    if operation == POWER:
        return from_wide(_power(left, as_index(second)))
    if operation == FLOOR_DIVIDE or operation == MODULO:
        quotient = _quotient(left, right)
        return from_wide(quotient if operation == FLOOR_DIVIDE else left - quotient * right)
    places = as_index(second)
    if places < 0:
        raise ValueError
    if operation == SHIFT_RIGHT:
        return from_wide(left >> min(places, MAX_BITS + 1))
    if left != 0 and _length(left) + places > MAX_BITS:
        raise TooWide
    return from_wide(left << min(places, MAX_BITS))


def _product(left: Wide, right: Wide) -> Wide:
    if _length(left) + _length(right) > MAX_BITS + 1:
        raise TooWide
    return left * right


def _power(base: Wide, exponent: int) -> Wide:
    result = widened(1)
    while exponent:
        if exponent & 1:
            result = _product(result, base)
        exponent >>= 1
        if exponent:
            base = _product(base, base)
    return result


def _quotient(dividend: Wide, divisor: Wide) -> Wide:
    """Long division, a bit at a time, rounded down."""
    if divisor == 0:
        raise ZeroDivisionError
    rest, size, quotient = abs(dividend), abs(divisor), widened(0)
    for place in range(_length(rest) - _length(size), -1, -1):
        if rest >> place >= size:
            rest -= size << place
            quotient |= widened(1) << place
    if (dividend < 0) == (divisor < 0):
        return quotient
    return -quotient if rest == 0 else -quotient - 1
