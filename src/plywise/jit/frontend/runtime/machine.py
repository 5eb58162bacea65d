"""What word-level code stands on: memory, the machine's registers and the ways to fail.

The functions marked `primitive` have no Python body. `passes.primitives` has their machine code.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn, TypeVar

from plywise.jit.kernels import inline

F = TypeVar("F", bound=Callable[..., object])

Value = int
"""A Python value in one word."""
Count = int
"""An integer that surely fits a value, which a caller then need not check."""
Wide = int
"""An integer of 256 bits."""

WORD = 8
BLOCK_WORDS = 4
BLOCK_BYTES = WORD * BLOCK_WORDS

(
    TOP,  # The arena's first free byte.
    LIMIT,
    FLOOR,  # What lies below this is older than the present call of the rules.
    TRAIL,  # The older objects that this call has written to.
    STACK_LIMIT,
    FUEL,  # The turns of loops that are left to this call.
    FAILURE,
    SITE,  # The user's statement in which it failed, from 1.
    FAILED_ENTRY,
    FAILED_DEPTH,
    FAILED_STAMP,
    FAILED_ARGUMENT,
    CONSTANT_OBJECTS,
    CONSTANTS_END,
    FRAMES,
    DEPTH,
    STAMP,
    HOOK,
    ROOM,
    RESULT,
    REAL_RESULT,
    COUNTERS,  # The address of the profile.
    REGISTERS,  # How many there are. The program's constants follow them.
) = range(23)

STACK_BYTES = 400_000
"""A thread on macOS has only 512 KB."""
FULL_TANK = 2**24
MAX_COUNTERS = 2**23


class Unsupported(Exception):
    """Only the interpreter can tell what Python does here."""


class TooWide(Exception):
    """An integer has outgrown the runtime's."""


class Mutation(Exception):
    """The rules changed a position or a constant, and did not change it back."""


class OutOfFuel(Exception):
    """A loop has gone round for longer than any rules need."""


class StalePosition(Exception):
    """A search used a position after an ancestor of it had played another move."""


FATAL = (Unsupported, TooWide, Mutation, OutOfFuel, StalePosition, MemoryError, RecursionError)
"""No `except` in the rules catches these."""
FAILURES = (*FATAL, IndexError, KeyError, ValueError, ZeroDivisionError, StopIteration)
"""A failure's code is its index. A program adds the classes that its rules raise."""


def cold(function: F) -> F:
    """Marks the slow path of an operation. It is specialised for each place that takes it."""
    function.__dict__["jit_cold"] = True
    return function


def kind_test(function: F) -> F:
    """Marks a test that specialised code may assume to come out as it always has."""
    function.__dict__["jit_kind_test"] = True
    return function


def primitive(function: F) -> F:
    function.__dict__["jit_primitive"] = True
    return function


@primitive
def load(address: int) -> int:
    raise NotImplementedError


@primitive
def store(address: int, word: int) -> None:
    raise NotImplementedError


@primitive
def load_at(base: int, offset: int) -> int:
    """What `load` becomes."""
    raise NotImplementedError


@primitive
def store_at(base: int, offset: int, word: int) -> None:
    raise NotImplementedError


@primitive
def move_words(target: int, source: int, count: int) -> None:
    """The two stretches may overlap."""
    raise NotImplementedError


@primitive
def copy_block(target: int, source: int) -> None:
    """Copies BLOCK_WORDS words at once."""
    raise NotImplementedError


@primitive
def raised(number: int, places: int) -> int:
    """`number << places`, with the promise that no bit is lost, so that LLVM can undo it."""
    raise NotImplementedError


@primitive
def register(index: int) -> int:
    raise NotImplementedError


@primitive
def set_register(index: int, word: int) -> None:
    raise NotImplementedError


@primitive
def registers_address() -> int:
    raise NotImplementedError


@primitive
def stack_pointer() -> int:
    raise NotImplementedError


@primitive
@kind_test
def below(left: int, right: int) -> bool:
    """`left < right` as unsigned numbers, which checks both ends of a range at once."""
    raise NotImplementedError


@primitive
@kind_test
def sum_overflows(left: int, right: int) -> bool:
    raise NotImplementedError


@primitive
@kind_test
def difference_overflows(left: int, right: int) -> bool:
    raise NotImplementedError


@primitive
@kind_test
def product_overflows(left: int, right: int) -> bool:
    raise NotImplementedError


@primitive
def bits_of(number: float) -> int:
    raise NotImplementedError


@primitive
def float_of(bits: int) -> float:
    raise NotImplementedError


@primitive
def widened(number: int) -> Wide:
    raise NotImplementedError


@primitive
def fail(code: int) -> NoReturn:
    """Raises the failure that has a code."""
    raise NotImplementedError


@primitive
def at(site: int) -> None:
    """Blames what fails from here on on one of the user's statements. It costs nothing."""
    raise NotImplementedError


@primitive
def linked(name: str, *arguments: int) -> int:
    """Calls a function that is written for each program, by `passes.dispatch`."""
    raise NotImplementedError


@inline
def allocate(words: int) -> int:
    """Nothing is freed. The arena is rewound instead, when a position is done with."""
    address = register(TOP)
    top = address + WORD * words
    if top > register(LIMIT):
        raise MemoryError
    set_register(TOP, top)
    return address


@inline
def fill_newest(target: int, source: int, count: int) -> None:
    """Copies words into what was allocated last. It may write a little past the end of that."""
    for offset in range(0, WORD * count, BLOCK_BYTES):
        copy_block(target + offset, source + offset)


@inline
@kind_test
def is_fresh(address: int) -> bool:
    return address >= register(FLOOR)


@inline
def burn_fuel(turns: int, reserve: int) -> None:
    """A `while` loop has no reserve, so that it is blamed before a `for` loop within it."""
    set_register(FUEL, register(FUEL) - turns)
    if register(FUEL) < -reserve:
        raise OutOfFuel


@inline
def check_stack() -> None:
    burn_fuel(1, FULL_TANK)
    if stack_pointer() < register(STACK_LIMIT):
        raise RecursionError
