"""NumPy's dtypes, each known by a small number, its code."""

from __future__ import annotations

import numpy as np

from plywise.jit.frontend.library.registry import Dynamic, implements, method, methods
from plywise.jit.frontend.runtime import comparison, integers, strings
from plywise.jit.frontend.runtime.machine import Unsupported
from plywise.jit.kernels import inline

NAMES = "bool int8 uint8 int16 uint16 int32 uint32 int64 float32 float64 <U1".split()
"""By code. Those from 1 to 6 are the codes of the runtime's narrow integers."""
BOOL, INT, SINGLE, FLOAT, CHARACTER = 0, 7, 8, 9, 10

_DTYPES = [np.dtype(name) for name in NAMES]
_LEAST = (0, *(int(np.iinfo(one).min) for one in _DTYPES[1 : INT + 1]))
_MOST = (1, *(int(np.iinfo(one).max) for one in _DTYPES[1 : INT + 1]))
_PROMOTIONS = tuple(
    tuple(_DTYPES.index(np.promote_types(one, other)) for other in _DTYPES[:CHARACTER])
    for one in _DTYPES[:CHARACTER]
)
_BY_NAME = {name: code for code, name in enumerate(NAMES)} | {
    "int": INT,
    "float": FLOAT,
    "U1": CHARACTER,
}
_CLASSES = tuple(one.type for one in _DTYPES[:CHARACTER])
_SINGLE_STEPS = 256
"""A float32 is taken only if it is a small multiple of one over this, and so surely exact."""


class DType:
    def __init__(self, code: int) -> None:
        self._code = code

    def __eq__(self, other: Dynamic) -> bool:
        return self._code == code_of(other)

    def __hash__(self) -> int:
        return self._code


def code_of_numpy(dtype: np.dtype[np.generic]) -> int | None:
    return _DTYPES.index(dtype) if dtype in _DTYPES else None


def code_of(dtype: Dynamic) -> int:
    """Of what may be given as `dtype=`."""
    if isinstance(dtype, DType):
        return dtype._code
    if dtype is int or dtype is float or dtype is bool:
        return INT if dtype is int else FLOAT if dtype is float else BOOL
    if dtype in _CLASSES:
        return _CLASSES.index(dtype)
    if dtype not in _BY_NAME:
        raise Unsupported
    return _BY_NAME[dtype]


def of_value(value: Dynamic) -> int:
    if integers.is_integral(value):
        return BOOL if isinstance(value, bool) else integers.narrow_code(value) or INT
    if isinstance(value, float):
        return FLOAT
    if not strings.is_text(value):
        raise Unsupported
    return CHARACTER


@inline
def promoted(first: int, second: int) -> int:
    if first != second and max(first, second) == CHARACTER:
        raise Unsupported
    return first if first == second else _PROMOTIONS[first][second]


def beside_value(code: int, value: Dynamic) -> int:
    own = of_value(value)
    is_weak = (own == INT and BOOL < code < CHARACTER) or (own == FLOAT and code == SINGLE)
    return code if is_weak else promoted(code, own)


def of_sum(code: int) -> int:
    """That of unsigned integers is uint64, which has no code. The checks of uint32 are stricter."""
    if code == CHARACTER:
        raise Unsupported
    return code if code > INT else INT - 1 if code and _LEAST[code] == 0 else INT


def are_integers(first: int, second: int) -> bool:
    return BOOL < first <= INT and BOOL < second <= INT


@inline
def is_index(value: Dynamic) -> bool:
    return integers.is_integral(value) and not isinstance(value, bool)


@inline
def plain(value: Dynamic) -> Dynamic:
    """As `item()` gives it."""
    return integers.as_integer(value) if integers.narrow_code(value) else value


@inline
def scalar(cell: Dynamic, code: int) -> Dynamic:
    """A cell, as indexing gives it."""
    return integers.narrowed(cell, code) if BOOL < code < INT else cell


@inline
def cast(value: Dynamic, code: int) -> Dynamic:
    """A value, as a cell."""
    return value if code == INT and integers.is_word(value) else _cast(value, code)


def _cast(value: Dynamic, code: int) -> Dynamic:
    if (code == CHARACTER) != (of_value(value) == CHARACTER):
        raise Unsupported
    if code == BOOL:
        return bool(value)
    if code <= INT:
        cell: Dynamic = int(value)
        fits = _LEAST[code] <= cell <= _MOST[code]
    elif code == CHARACTER:
        cell, fits = value, len(value) <= 1
    else:
        cell = float(value)
        fits = code == FLOAT or (abs(cell) < _SINGLE_STEPS**2 and cell * _SINGLE_STEPS % 1 == 0)
    if not fits:
        raise Unsupported
    return cell


@method(int, float, np.integer, name="item")
def item(value: Dynamic) -> Dynamic:
    return plain(value)


methods(int, float, np.integer, tolist=item, any=comparison.truth, all=comparison.truth)


def _constructor(code: int) -> Dynamic:
    return lambda value=0: scalar(cast(value, code), code)


for _code, _class in enumerate(_CLASSES):
    if _code != SINGLE:
        implements(_class)(_constructor(_code))
