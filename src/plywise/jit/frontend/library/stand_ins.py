"""Classes that stand for those of the standard library which the runtime has no kind for."""

from __future__ import annotations

import fractions
import math
import operator
from collections import deque

from plywise.jit.frontend.library.registry import Dynamic, implements
from plywise.jit.frontend.runtime.machine import Unsupported


class BoundedDeque:
    """A deque with a `maxlen`."""

    def __init__(self, items: Dynamic = (), maxlen: Dynamic = None) -> None:
        if maxlen is None or maxlen < 0:
            raise Unsupported
        self._items: deque[Dynamic] = deque()
        self.maxlen = maxlen
        self.extend(items)

    def append(self, value: Dynamic) -> None:
        self._items.append(value)
        if len(self._items) > self.maxlen:
            self._items.popleft()

    def appendleft(self, value: Dynamic) -> None:
        self._items.appendleft(value)
        if len(self._items) > self.maxlen:
            self._items.pop()

    def extend(self, items: Dynamic) -> None:
        for value in list(items):
            self.append(value)

    def pop(self) -> Dynamic:
        return self._items.pop()

    def popleft(self) -> Dynamic:
        return self._items.popleft()

    def clear(self) -> None:
        self._items.clear()

    def count(self, value: Dynamic) -> int:
        return self._items.count(value)

    def copy(self) -> BoundedDeque:
        return BoundedDeque(self._items, self.maxlen)

    def __copy__(self) -> BoundedDeque:
        return self.copy()

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Dynamic:
        return self._items

    def __getitem__(self, index: Dynamic) -> Dynamic:
        return self._items[index]

    def __eq__(self, other: Dynamic) -> Dynamic:
        return self._items == (other._items if isinstance(other, BoundedDeque) else other)

    def __hash__(self) -> int:
        raise Unsupported

    def __canonical__(self) -> Dynamic:
        return self._items


@implements(fractions.Fraction)
def fraction(numerator: Dynamic = 0, denominator: Dynamic = 1) -> Fraction:
    divisor = math.gcd(numerator, denominator) * (-1 if denominator < 0 else 1)
    if denominator == 0:
        raise ZeroDivisionError
    return Fraction(int(numerator) // divisor, int(denominator) // divisor)


class Fraction:
    """Its name and fields are those of Python's, so that both have one canonical form."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self._numerator, self._denominator = numerator, denominator

    def __float__(self) -> float:
        return self._numerator / self._denominator

    def __bool__(self) -> bool:
        return self._numerator != 0

    def __neg__(self) -> Fraction:
        return Fraction(-self._numerator, self._denominator)

    def __hash__(self) -> int:
        raise Unsupported


def _as_ratio(number: Dynamic) -> Dynamic:
    if isinstance(number, Fraction):
        return number._numerator, number._denominator
    return operator.index(number), 1


def _combined(function: Dynamic, left: Dynamic, right: Dynamic) -> Dynamic:
    if isinstance(left, float) or isinstance(right, float):
        return function(float(left), float(right))
    (top, bottom), (other_top, other_bottom) = _as_ratio(left), _as_ratio(right)
    if function is operator.mul:
        return fraction(top * other_top, bottom * other_bottom)
    if function is operator.truediv:
        return fraction(top * other_bottom, bottom * other_top)
    return fraction(function(top * other_bottom, other_top * bottom), bottom * other_bottom)


def _compared(function: Dynamic, left: Dynamic, right: Dynamic) -> Dynamic:
    (top, bottom), (other_top, other_bottom) = _as_ratio(left), _as_ratio(right)
    return function(top * other_bottom, other_top * bottom)


def _define_operators() -> None:
    def forward(apply: Dynamic, function: Dynamic) -> Dynamic:
        return lambda self, other: apply(function, self, other)

    def reflected(function: Dynamic) -> Dynamic:
        return lambda self, other: _combined(function, other, self)

    for name in "add sub mul truediv".split():
        setattr(Fraction, f"__{name}__", forward(_combined, getattr(operator, name)))
        setattr(Fraction, f"__r{name}__", reflected(getattr(operator, name)))
    for name in "eq lt le gt ge".split():
        setattr(Fraction, f"__{name}__", forward(_compared, getattr(operator, name)))


_define_operators()


def stand_in(value: object) -> object:
    """For packing, so the interpreter does run this. The value itself if it needs none."""
    if type(value) is fractions.Fraction:
        return Fraction(value.numerator, value.denominator)
    if type(value) is deque and value.maxlen is not None:
        return BoundedDeque(value, value.maxlen)
    return value
