"""The built-in functions and methods of numbers, with `math` and `jit.bits`."""

import math
import operator

import numpy as np

from plywise.jit import bits
from plywise.jit.frontend.library.registry import MISSING, Dynamic, implements, method, methods
from plywise.jit.frontend.library.strings import DIGITS
from plywise.jit.frontend.runtime import floats, integers
from plywise.jit.frontend.runtime.machine import Unsupported
from plywise.jit.kernels import inline

methods(int, np.integer, bit_length=integers.bit_length, bit_count=integers.bit_count)
implements(math.sqrt)(floats.square_root)
implements(math.log2)(floats.binary_logarithm)
implements(math.log10)(floats.decimal_logarithm)
implements(math.exp)(floats.exponential)
implements(math.tanh)(floats.hyperbolic_tangent)
implements(math.atan)(floats.arctangent)
implements(math.sin)(floats.sine)
implements(math.cos)(floats.cosine)
implements(math.atan2)(floats.bearing)
implements(math.copysign)(floats.with_sign)
implements(bits.wrap)(integers.low_word)
implements(bits.mix)(integers.mixed)
implements(operator.index)(integers.as_integer)
method(float, name="is_integer")(floats.is_whole)


@implements(int)
@inline
def to_int(value: Dynamic = 0, base: Dynamic = MISSING) -> Dynamic:
    if base is MISSING and integers.is_integral(value):
        return integers.as_integer(value)
    return _converted(value, base)


def _converted(value: Dynamic, base: Dynamic) -> Dynamic:
    if isinstance(value, str):
        return _parsed(value, 10 if base is MISSING else base)
    if base is not MISSING:
        raise Unsupported
    return floats.truncated(value)


def _parsed(text: str, base: Dynamic) -> Dynamic:
    """A sign and digits. Any other text is left to the interpreter."""
    digits, number = text[1:] if text[:1] in ("+", "-") else text, 0
    if not digits or not 2 <= base <= len(DIGITS):
        raise Unsupported
    for digit in digits.lower():
        worth = DIGITS.find(digit)
        if not 0 <= worth < base:
            raise Unsupported
        number = number * base + worth
    return -number if text[0] == "-" else number


@implements(float)
@inline
def to_float(value: Dynamic = 0.0) -> Dynamic:
    if isinstance(value, float):
        return value
    if isinstance(value, str) and value in ("inf", "+inf", "-inf"):
        return -math.inf if value == "-inf" else math.inf
    return floats.as_float(value)


@implements(divmod)
@inline
def quotient_and_remainder(dividend: Dynamic, divisor: Dynamic) -> Dynamic:
    return dividend // divisor, dividend % divisor


@implements(pow)
def power(base: Dynamic, exponent: Dynamic, modulus: Dynamic = None) -> Dynamic:
    if modulus is not None and exponent < 0:
        raise Unsupported
    return base**exponent if modulus is None else base**exponent % modulus


@implements(round)
def rounded(number: Dynamic, ndigits: Dynamic = None) -> Dynamic:
    """Halves go to the even neighbour. Near a half of a decimal place, only Python can tell."""
    if integers.is_integral(number) and (ndigits is None or ndigits >= 0):
        return int(number)
    if ndigits is not None and not 0 <= ndigits <= 12:
        raise Unsupported
    scale = 10.0 ** (ndigits or 0)
    scaled = number * scale
    whole = floor(scaled)
    if ndigits and (abs(scaled - whole - 0.5) < 1e-3 or abs(scaled) > 1e12):
        raise Unsupported
    whole += scaled - whole > 0.5 or (scaled - whole == 0.5 and whole % 2 == 1)
    return whole if ndigits is None else math.copysign(whole / scale, number)


@implements(math.floor)
def floor(number: Dynamic) -> Dynamic:
    return int(number) if integers.is_integral(number) else floats.truncated(floats.floor(number))


@implements(math.ceil)
def ceil(number: Dynamic) -> Dynamic:
    return int(number) if integers.is_integral(number) else -floor(-number)


@implements(math.trunc)
def trunc(number: Dynamic) -> Dynamic:
    return int(number) if integers.is_integral(number) else floats.truncated(number)


@implements(math.fabs)
def fabs(number: Dynamic) -> float:
    return abs(floats.as_float(number))


@implements(math.pow)
def real_power(base: Dynamic, exponent: Dynamic) -> Dynamic:
    return floats.as_float(base) ** floats.as_float(exponent)


@implements(math.log)
def log(number: Dynamic, base: Dynamic = MISSING) -> float:
    return floats.logarithm(number) / (1.0 if base is MISSING else floats.logarithm(base))


@implements(math.hypot)
def hypot(*sides: Dynamic) -> float:
    """Of integers only, for which this is as exact as Python's."""
    return math.sqrt(sum(operator.index(side) ** 2 for side in sides))


@implements(math.dist)
def distance(one: Dynamic, other: Dynamic) -> float:
    return hypot(*[here - there for here, there in zip(one, other, strict=True)])


@implements(math.isclose)
def isclose(a: Dynamic, b: Dynamic, *, rel_tol: Dynamic = 1e-9, abs_tol: Dynamic = 0.0) -> Dynamic:
    if isinf(a) or isinf(b):
        return a == b
    return fabs(a - b) <= max(rel_tol * max(fabs(a), fabs(b)), abs_tol)


@implements(math.isinf)
def isinf(number: Dynamic) -> bool:
    return fabs(number) == math.inf


@implements(math.isfinite)
def isfinite(number: Dynamic) -> bool:
    return fabs(number) != math.inf


@implements(math.isqrt)
def isqrt(number: Dynamic) -> Dynamic:
    root = number = operator.index(number)
    if number < 0:
        raise ValueError
    while root and root > number // root:
        root = (root + number // root) // 2
    return root


@implements(math.gcd)
def gcd(*numbers: Dynamic) -> Dynamic:
    divisor = 0
    for number in numbers:
        rest = abs(operator.index(number))
        while rest:
            divisor, rest = rest, divisor % rest
    return divisor


@implements(math.lcm)
def lcm(first: Dynamic, second: Dynamic) -> Dynamic:
    return abs(first * second) // (gcd(first, second) or 1)


@implements(math.prod)
def prod(factors: Dynamic, *, start: Dynamic = 1) -> Dynamic:
    for factor in factors:
        start = start * factor
    return start


@implements(math.perm)
def perm(total: Dynamic, chosen: Dynamic = None) -> Dynamic:
    chosen = total if chosen is None else chosen
    if total < 0 or chosen < 0:
        raise ValueError
    return prod(range(total - chosen + 1, total + 1)) if chosen <= total else 0


@implements(math.factorial)
def factorial(number: Dynamic) -> Dynamic:
    return perm(number)


@implements(math.comb)
def comb(total: Dynamic, chosen: Dynamic) -> Dynamic:
    if total < 0 or chosen < 0:
        raise ValueError
    ways = 1 if chosen <= total else 0
    for index in range(min(chosen, total - chosen)):
        ways = ways * (total - index) // (index + 1)
    return ways
