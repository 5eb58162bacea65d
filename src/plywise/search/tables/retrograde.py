"""Works backwards from the ends of a game to the result and distance of every numbered position.

No move is stored. A table is first surveyed: each position takes the best of its moves that end the
game or lead to an earlier table, and counts the others. Results then spread to predecessors, the
nearest first. A position that none reaches is drawn, by endless play.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Protocol, Self

import numpy as np

from plywise import jit
from plywise.errors import LimitError, RulesError
from plywise.game import Game
from plywise.search import hooks
from plywise.search.engine.hooks import search_moves
from plywise.search.tables import codes

Progress = Callable[[str, float, float], None]

CHUNK = 2**18
"""Positions between two reports of progress, and so between two chances for Ctrl-C."""
MAX_PENDING = 255


class Numbered(Game, Protocol):
    """A game of two players who take turns, with no chance, and results of win, draw and loss."""

    def number(self) -> int:
        """From 0. Positions share one only if they are the same game for the side to move."""

    def numbered(self, number: int) -> Self:
        """A position with that number, or any other if there is none."""

    def predecessors(self, out: jit.Array) -> int:
        """Lists the numbers of those in its table from which a move leads here, and counts them."""


class Table(NamedTuple):
    """A run of numbers. No move leads from one table to a later one."""

    name: str
    start: int
    stop: int


@jit.kernel
def survey(
    example: Numbered, known: jit.Array, start: int, found: jit.Array, pending: jit.Array
) -> None:
    """From the number `start` on, finds each position's best known move and counts the unknown."""
    moves = jit.scratch(np.int64, hooks.max_moves(example))
    for index in range(len(found)):
        position = example.numbered(start + index)
        outcome, best, unknown = position.outcome(), -codes.NOW, 0
        if position.number() != start + index:
            best = codes.UNUSED
        elif outcome is not None:
            best = codes.of_outcome(outcome * hooks.sign(position))
        else:
            for move in jit.numbers(moves[: search_moves(position, moves)]):
                child = position.play(move)
                ending = child.outcome()
                if ending is not None:
                    best = max(best, codes.before(codes.of_outcome(ending * hooks.sign(child))))
                    continue
                number = child.number()
                if number < len(known):
                    best = max(best, codes.before(int(known[number])))
                elif _is_new(moves, unknown, number):
                    moves[unknown] = number  # Over a move that has been played.
                    unknown += 1
        if unknown > MAX_PENDING:
            raise LimitError("a position has over 255 successors in its own table")
        found[index], pending[index] = best, unknown


@jit.kernel
def spread(
    example: Numbered, results: jit.Array, start: int, pending: jit.Array, settled: jit.Array
) -> None:
    """Tells their predecessors of settled positions. `pending` is indexed from `start`."""
    parents = jit.scratch(np.int64, hooks.max_moves(example))
    for number in jit.numbers(settled):
        result = codes.before(int(results[number]))
        for index in range(example.numbered(number).predecessors(parents)):
            parent = parents[index]
            if _is_new(parents, index, parent):
                results[parent] = max(result, int(results[parent]))
                pending[parent - start] -= 1


def _is_new(numbers: jit.Array, count: int, number: int) -> bool:
    """Under symmetry two moves may join the same two numbers. Both ends count that link once."""
    for index in range(count):
        if numbers[index] == number:
            return False
    return True


def analyse(
    example: Numbered, results: jit.Array, table: Table, progress: Progress, threads: int = 1
) -> None:
    """Fills in one table. `results` is indexed by number, and holds the earlier tables."""
    own, pending = results[table.start : table.stop], np.empty(table.stop - table.start, np.uint8)

    def first_look(part: slice) -> None:
        survey(example, results[: table.start], table.start + part.start, own[part], pending[part])

    _in_chunks(first_look, len(own), f"{table.name}: surveying", progress, threads)
    plies, last = 0, codes.longest(own)
    while plies < last:
        plies += 1
        for part in _chunks(len(own), 16 * CHUNK):
            progress(f"{table.name}: ends in {plies}", part.start, len(own))
            places = part.start + np.flatnonzero(np.abs(own[part]) == codes.NOW - plies)
            # One winning move settles a position, but it is lost only when all its moves are.
            settled = places[(own[places] > 0) | (pending[places] == 0)]
            if len(settled):
                spread(example, results, table.start, pending, settled + table.start)
                last = max(last, plies + 1)
    for part in _chunks(len(own), CHUNK):
        own[part][(own[part] < 0) & (pending[part] > 0)] = codes.DRAW


def verify(
    example: Numbered, results: jit.Array, table: Table, progress: Progress, threads: int = 1
) -> None:
    """Checks that each result follows from those of its successors, which proves the table."""
    own = results[table.start : table.stop]

    def check(part: slice) -> None:
        found, pending = np.empty_like(own[part]), np.empty(len(own[part]), np.uint8)
        survey(example, results[: table.stop], table.start + part.start, found, pending)
        for index in np.flatnonzero((found != own[part]) | (pending > 0))[:1]:
            raise RulesError(
                f"in the table {table.name}, number {table.start + part.start + index} "
                "does not agree with its successors: check number() and predecessors()"
            )

    _in_chunks(check, len(own), f"{table.name}: checking", progress, threads)


def _chunks(size: int, step: int) -> Iterator[slice]:
    return (slice(start, start + step) for start in range(0, size, step))


def _in_chunks(
    work: Callable[[slice], None], size: int, what: str, progress: Progress, threads: int
) -> None:
    work(slice(0, 0))  # Compiles on this thread, which Ctrl-C reaches.
    pool = ThreadPoolExecutor(threads)
    try:
        for done, _ in enumerate(pool.map(work, _chunks(size, CHUNK)), 1):
            progress(what, min(size, done * CHUNK), size)
    finally:
        pool.shutdown(cancel_futures=True)
