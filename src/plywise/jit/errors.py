"""The ways in which compiling, or compiled code, gives up on a user's function."""

from pathlib import Path
from typing import NamedTuple

from plywise.errors import PlywiseError

Place = tuple[str, int]
"""A file and a line."""


class Obstacle(NamedTuple):
    """Something in a user's code that does not compile."""

    file: str
    line: int
    what: str

    def __str__(self) -> str:
        return f"{Path(self.file).name}, line {self.line}: {self.what}"


class CompileError(PlywiseError):
    """Some code is outside what compiles. Numba's own account, if any, is the `__cause__`."""

    def __init__(self, reason: str, places: list[Place]) -> None:
        super().__init__(f"{places[-1][0]}, line {places[-1][1]}: {reason}" if places else reason)
        self.reason = reason
        self.places = places
        """From the kernel inwards."""


class Trap(Exception):
    """Raised by a check that the compiler adds to a user's function. Holds file, line and name."""


class OverflowTrap(Trap):
    """An integer has outgrown 64 bits, in a function that is not marked `jit_wraps`."""


class RecursionTrap(Trap):
    """Calls are nested so deeply that the stack is in danger."""


class LoopTrap(Trap):
    """A `while` loop has gone round for longer than any rules need."""
