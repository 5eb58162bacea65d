"""Building blocks that plain Python cannot express to the compiler.

These are the interpreter's versions; `backend.intrinsics` has the compiler's.
"""

import ctypes
import dataclasses
import functools
import struct
import zlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from plywise.jit.bits import mix, wrap
from plywise.jit.structs import Array, Struct

Cells = TypeVar("Cells", bound=tuple[object, ...])
F = TypeVar("F", bound=Callable[..., object])

FIXED_POINT_ONE = 65536.0
FIXED_POINT_LIMIT = 2.0**40
_NATIVE_FUNCTION = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)


def replaced(cells: Cells, index: int, value: object) -> Cells:
    """A copy of a tuple with one item changed."""
    changed = list(cells)
    changed[index] = value
    return cast(Cells, tuple(changed))


def scratch(dtype: DTypeLike, size: int) -> Array:
    """An uninitialised array on the stack, such as `scratch(np.int64, 256)`.

    Make the size a constant, or else call this outside any loop. The array lasts until the function
    returns, so it cannot be returned or used in a generator.
    """
    return np.empty(size, dtype)


def numbers(values: Array) -> Iterable[Any]:
    """An array for a `for` loop. The interpreter gets Python's numbers instead of NumPy's."""
    return cast("list[Any]", values.tolist())


def prefetch(values: Array, index: int) -> None:
    """Asks the processor to start loading `values[index]`."""


def call_address(address: int, first: int, second: int, third: int, fourth: int) -> int:
    """Calls machine code that takes four 64-bit integers and returns one."""
    return int(_NATIVE_FUNCTION(address)(first, second, third, fourth))


def fixed_point(number: float) -> int:
    return int(max(-FIXED_POINT_LIMIT, min(FIXED_POINT_LIMIT, number)) * FIXED_POINT_ONE)


def flatten(value: object, out: Array, count: int) -> int:
    """Writes the numbers in nested tuples from `out[count]` on, as far as there is room.

    Returns where they end. A float is counted in 65,536ths, and a Struct is left out.
    """
    if isinstance(value, tuple):
        for item in value:
            count = flatten(item, out, count)
    elif not isinstance(value, Struct) and count < len(out):
        is_real = isinstance(value, float | np.floating)
        out[count] = fixed_point(cast(float, value)) if is_real else value
        count += 1
    return count


def has(value: object, name: str) -> bool:
    """Whether the class of `value` has an attribute. The other branch of the `if` is not compiled.

    That holds for `if has(argument, "name"):` where `argument` is a parameter of the function that
    is never assigned to.
    """
    return hasattr(type(value), name)


def hook(default: F) -> F:
    """Makes `name(value, ...)` call the method `value.name(...)`, or failing that this function."""
    name = default.__name__

    @functools.wraps(default)
    def call(value: object, *arguments: object) -> object:
        return getattr(type(value), name, default)(value, *arguments)

    call.__dict__["hook_default"] = default
    return cast("F", call)


def hash_of(value: object, seed: int = 0) -> int:
    """A 64-bit hash of numbers in nested tuples, leaving out any Struct. Both modes agree.

    The interpreter also takes the containers of games that do not compile.
    """
    if isinstance(value, int | np.integer | np.bool_):
        for shift in range(64, int(value).bit_length(), 64):
            seed = mix(seed ^ wrap(int(value) >> shift))
        return mix(seed ^ wrap(int(value)))
    if isinstance(value, float | np.floating):
        return hash_of(struct.unpack("q", struct.pack("d", value + 0.0))[0], seed)
    if isinstance(value, Struct):
        return seed
    if isinstance(value, tuple):
        for item in value:
            seed = hash_of(item, seed)
        return seed
    return hash_of(_as_numbers(value), seed)


def _as_numbers(value: Any) -> tuple[object, ...]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        value = {hash_of(item) for item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(hash_of(item) for item in value)
    if isinstance(value, str):
        value = value.encode()
    if isinstance(value, list | bytes):
        return (len(value), *value)
    if dataclasses.is_dataclass(value):
        return tuple(getattr(value, field.name) for field in dataclasses.fields(value))
    if hasattr(value, "__dict__") and " at 0x" in repr(value):
        return tuple(vars(value).values())
    return (zlib.crc32(repr(value).encode()),)
