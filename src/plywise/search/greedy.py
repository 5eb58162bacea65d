"""Two players that do not search: one moves at random, and one takes the most that it can."""

import random
import time

from plywise import jit
from plywise.game import CHANCE, Game, Request
from plywise.search import hooks
from plywise.search.findings import Findings, Line


class Random:
    def search(self, position: Game, request: Request) -> Findings:
        started = time.perf_counter()
        seed = None if request.seed is None else jit.hash_of(request.seed, hooks.key(position))
        moves = hooks.choices(position)
        random.Random(seed).shuffle(moves)
        if position.player != CHANCE:
            self.rank(position, moves)
        lines = [Line([move], _value(position, move)) for move in moves[: request.top or 1]]
        return Findings(lines, 1, len(moves), time.perf_counter() - started)

    def rank(self, position: Game, moves: list[int]) -> None:
        """Puts the chosen move first."""


class Greedy(Random):
    """In a game with nothing to capture, it takes the move that looks best at once."""

    def rank(self, position: Game, moves: list[int]) -> None:
        measure = hooks.gain if hooks.has(position, "gain") else _value
        moves.sort(key=lambda move: -measure(position, move))


def _value(position: Game, move: int) -> float:
    reached = position if position.player == CHANCE else position.play(move)
    return hooks.sign(position) * hooks.estimate(reached)
