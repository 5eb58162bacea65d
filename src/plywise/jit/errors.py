"""The ways in which compiling, or compiled code, gives up on a user's function."""

from plywise.errors import PlywiseError

Place = tuple[str, int]
"""A file and a line."""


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
