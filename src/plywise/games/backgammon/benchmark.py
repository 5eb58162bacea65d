"""Fixed work for `plywise bench`."""

import random
import time
from collections.abc import Iterator

from plywise import jit
from plywise.base.abilities import Measurement
from plywise.base.game_type import GameType
from plywise.game import Limit, Request
from plywise.games.backgammon.engine.root import RootSearch
from plywise.games.backgammon.evaluate.evaluator import Evaluator, chances_of, shipped
from plywise.games.backgammon.position import Position, position_of
from plywise.games.backgammon.rules.board import stacked, stored
from plywise.games.backgammon.rules.movegen import random_roll

GAMES = 4
EVALUATIONS = 500_000


def sample_decisions(games: int, seed: int = 0) -> list[Position]:
    """Every rolled position with a choice of plays, from seeded games at depth 1."""
    engine, dice, decisions = RootSearch(shipped()), random.Random(seed), []
    for _ in range(games):
        position = position_of()
        while position.outcome() is None:
            position = position.play(random_roll(dice.getrandbits(63)))
            choices = engine.rank(position, Request(Limit(depth=1))).choices
            if len(choices) > 1:
                decisions.append(position)
            position = position.play(choices[0].move)
    return decisions


@jit.kernel
def _evaluate_in_turn(evaluator: Evaluator, boards: jit.Array, count: int) -> float:
    wins = 0.0
    for number in range(count):
        wins += chances_of(evaluator, stored(boards[number % len(boards)])).win
    return wins


def evaluation_seconds(positions: list[Position], count: int) -> float:
    """The time for so many evaluations of the positions that have contact, with no cache."""
    boards = stacked([position.board for position in positions if not position.board.is_race()])
    run = _evaluate_in_turn.prepare(shipped(), boards, count)
    started = time.perf_counter()
    run(shipped(), boards, count)
    return time.perf_counter() - started


class BackgammonBenchmark:
    def __init__(self, game: GameType) -> None:
        self.game = game

    def measure(self) -> Iterator[Measurement]:
        decisions = sample_decisions(GAMES)
        seconds = evaluation_seconds(decisions, EVALUATIONS)
        yield Measurement("network", EVALUATIONS, "positions", seconds)
        engine = RootSearch(shipped())
        found = [engine.rank(position, Request(Limit(depth=3))) for position in decisions]
        nodes, seconds = sum(one.nodes for one in found), sum(one.seconds for one in found)
        each = {"decisions": len(found), "ms_a_decision": round(1000 * seconds / len(found), 2)}
        yield Measurement("search, depth 3", nodes, "nodes", seconds, each)
