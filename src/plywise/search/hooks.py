"""The optional parts of the Game protocol, each with what a game gets when it leaves it out.

A search calls `evaluate(position)`, not `position.evaluate()`: the choice between the game's method
and the default is made at compile time and costs nothing. `has(position, "name")` is a compile-time
constant too. Hooks that one algorithm alone reads are declared beside that algorithm.

Class constants, written in the class without an annotation:

- `max_score = 1.0`: outcomes and estimates lie within plus or minus this.
- `max_moves = 1024`: the most legal moves in any position.
- `repetitions = 0`: the game is drawn when a position stands for this many times; 0 for never.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from plywise import jit
from plywise.errors import RulesError
from plywise.game import CHANCE, Game

has = jit.has


def max_score(position: Game) -> float:
    return float(getattr(position, "max_score", 1.0))


def max_moves(position: Game) -> int:
    return int(getattr(position, "max_moves", 1024))


def repetitions(position: Game) -> int:
    return int(getattr(position, "repetitions", 0))


@jit.hook
def evaluate(position: Game) -> float:
    """An estimate of the outcome, as player 0 sees it, short of a win for either side."""
    return 0.0


@jit.hook
def chances(position: Game) -> Iterator[tuple[int, float]]:
    """Yields (move, probability) when `player` is CHANCE."""
    if position.player == CHANCE:
        raise RulesError("player is CHANCE, but the class has no chances() method")
    yield 0, 1.0


@jit.hook
def key(position: Game) -> int:
    """A 64-bit integer that tells positions apart, for tables and for repetition."""
    return jit.hash_of(position)


@jit.hook
def symmetric_key(position: Game) -> int:
    """One key for all positions that a symmetry of the rules maps to each other, mover and all."""
    return key(position)


@jit.hook
def priority(position: Game, move: int) -> float:
    """How promising a move looks. Higher ones are tried first."""
    return 0.0


@jit.hook
def gain(position: Game, move: int) -> float:
    """What a move captures. Moves that gain are noisy: quiescence plays them out."""
    return 0.0


@jit.hook
def list_moves(position: Game, out: jit.Array) -> int:
    """Writes the legal moves into `out`, which has room for `max_moves`, and returns their number.

    A game whose generator needs recursion or scratch space defines this. Searches then never call
    its `moves()`, which can be plain Python: `return hooks.legal_moves(self)`.
    """
    count = 0
    for move in position.moves():
        if count == len(out):
            raise RulesError("a position has too many moves: set max_moves in the class")
        out[count] = move
        count += 1
    return count


@jit.hook
def list_fields(position: Game, out: jit.Array) -> int:
    """Writes a row (place, value) for each number in a position, as far as `out` has room.

    A place names a cell or a field, and is the same in every position and every process.
    """
    count = jit.flatten(position, out[:, 1], 0)
    for place in range(count):
        out[place, 0] = place
    return count


def each_move(position: Any, room: jit.Array) -> Iterable[int]:
    """The legal moves for a `for` loop: lazily if the game allows, else listed in `room`."""
    if has(position, "list_moves"):
        return jit.numbers(room[: position.list_moves(room)])
    return position.moves()  # type: ignore[no-any-return]


def legal_moves(position: Game) -> list[int]:
    """The legal moves as a list, for callers outside a search."""
    if has(position, "list_moves"):
        return list(each_move(position, jit.scratch("int64", max_moves(position))))
    return list(position.moves())


def sign(position: Game) -> int:
    """Turns player 0's value into the mover's, and back. Chance sides with player 0."""
    return -1 if position.player == 1 else 1


def choices(position: Game) -> list[int]:
    """The moves or chance events of an unfinished game, for callers outside a search."""
    if position.player == CHANCE:
        found = [event for event, _ in chances(position)]
    else:
        found = legal_moves(position)
    if not found:
        raise RulesError("a position has no moves, but its outcome() is None")
    return found


def estimate(position: Game) -> float:
    """The outcome, or else `evaluate` kept short of a win."""
    outcome = position.outcome()
    if outcome is not None:
        return outcome + 0.0
    surest = max_score(position) * (1 - 2.0**-53)
    return max(-surest, min(surest, float(evaluate(position))))


def at_chance(position: Game) -> bool:
    """Whether chance moves next. Compiled for a game without it, this costs nothing."""
    return has(position, "chances") and position.player == CHANCE
