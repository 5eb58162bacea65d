"""Cubeful rollouts, with variance reduction: the luck is taken out of each result.

A roll's luck is its static value less the mean of all 21. That is zero on average however poor the
evaluation, so taking it away leaves the result unbiased and removes most of its variance.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.backgammon.engine.ranking import (
    Choice,
    CubeEquities,
    Ranking,
    Sample,
    cube_ranking,
)
from plywise.games.backgammon.engine.search import (
    EQUITY,
    WIDTH,
    Worker,
    back_up,
    best_play,
    search_boards,
    static_eval,
)
from plywise.games.backgammon.evaluate.chances import (
    NOTHING,
    Chances,
    store_chances,
    stored_chances,
)
from plywise.games.backgammon.evaluate.cube import doubled
from plywise.games.backgammon.evaluate.network import PRUNING_WIDTH, pruning_sums
from plywise.games.backgammon.position import Position
from plywise.games.backgammon.rules.board import Board, stacked, stored
from plywise.games.backgammon.rules.movegen import ROLL_CHANCE, ROLLS, played, random_roll
from plywise.games.backgammon.rules.stakes import OFFERED

RESULT_WIDTH = EQUITY + 1
"""A game's result is the five chances and the equity."""
MOST_TURNS = 1000
MOST_PLAYS = 4
MARGIN = 0.08
"""Unless told how many, a rollout takes the plays within this of the best, and at least two."""
BATCH = 36
Z95 = 1.96


class RolloutPlan(NamedTuple):
    games: int
    turns: int = MOST_TURNS
    """After so many, a game is cut short and scored by static evaluation."""
    plays: Sequence[int] = ()
    """Which to roll out. Without any, those near the best are."""


class Horizon(NamedTuple):
    """Whose turn it is, and how many turns ahead to look."""

    turn: int
    turns: int
    cube_first: bool = False
    """In a rollout, whether that player may still double before the first roll."""


def _play_out(
    worker: Worker, board: Board, state: int, horizon: Horizon, dice: int, out: jit.Array
) -> None:
    root, turns, cube_first = horizon
    ladder, turn = worker.ladder, root
    row, sums = jit.scratch(np.float64, WIDTH), jit.scratch(np.float32, PRUNING_WIDTH)
    chances, equity, passed = NOTHING, 0.0, False
    for number in range(turns):
        if board.is_over() or worker.must_stop():
            break
        sign = 1.0 if turn == root else -1.0
        # After a pass the game goes on for the sake of its cubeless chances.
        if not passed and (number > 0 or cube_first) and ladder.may_double(turn, state):
            static_eval(worker, board, turn, row)
            taken = row[EQUITY + doubled(turn, state)]
            if ladder.answered(turn, state, taken) > row[EQUITY + state]:
                passed = taken > ladder.cash(turn, state)
                if passed:
                    equity += sign * ladder.cash(turn, state)
                else:
                    state = doubled(turn, state)
        rolled, chosen = random_roll(jit.mix(jit.add(dice, number))), 0
        pruning_sums(worker.evaluator.pruning, board.swapped(), sums)
        for roll in range(ROLLS):
            play = best_play(worker, board, turn, state, sums, roll, row)
            chosen = play if roll == rolled else chosen
            weight = ROLL_CHANCE[roll] - (roll == rolled)
            seen = stored_chances(row)
            chances = chances.plus(seen if turn == root else seen.flipped(), weight)
            equity += 0.0 if passed else sign * weight * row[EQUITY + state]
        board, turn = played(board, chosen), 1 - turn
    static_eval(worker, board, turn, row)
    back_up(ladder, turn, row)
    end = stored_chances(row)
    store_chances(chances.plus(end.flipped() if turn == root else end, 1.0), out)
    out[EQUITY] = equity + (0.0 if passed else (-1 if turn == root else 1) * row[EQUITY + state])


@jit.kernel
def look_ahead(
    worker: Worker,
    boards: jit.Array,
    states: jit.Array,
    horizon: Horizon,
    dice: jit.Array,
    first: int,
    step: int,
    out: jit.Array,
) -> None:
    """Fills `out[board, game]` with results for the player on roll. Boards share their dice.

    Given no dice, it searches all the rolls instead. One kernel does both, so that the networks,
    which take most of the time to compile, are compiled once.
    """
    if len(dice) == 0:
        search_boards(worker, boards, horizon.turn, horizon.turns, first, step, out)
    for task in range(first, len(boards) * len(dice), step):
        number, game = task // len(dice), task % len(dice)
        board, state = stored(boards[number]), states[number]
        _play_out(worker, board, state, horizon, dice[game], out[number, game])


class _Mean(NamedTuple):
    equity: float
    chances: Chances
    sample: Sample


@dataclass(frozen=True)
class Rollout:
    share: Callable[[Callable[[Worker, int, int], None]], None]
    """Runs `task(worker, first, step)` on every thread."""
    plan: RolloutPlan
    seed: int

    def rankings(self, position: Position, searched: Ranking, top: int | None) -> Iterator[Ranking]:
        """The results so far, after each batch of games."""
        if searched.cube:
            return self._of_cube(position, searched.depth)
        return self._of_plays(position, searched, top)

    def _of_plays(
        self, position: Position, searched: Ranking, top: int | None
    ) -> Iterator[Ranking]:
        least = searched.choices[0].equity - MARGIN
        close = sum(choice.equity >= least for choice in searched.choices[:MOST_PLAYS])
        plays = [*map(searched.choice, self.plan.plays)] or searched.choices[: top or max(close, 2)]
        boards = [position.play(play.move).board for play in plays]
        for means in self._means(boards, [0] * len(plays), 1 - position.turn, True):
            choices = [
                Choice(play.move, -equity, chances.flipped(), play.depth, sample)
                for play, (equity, chances, sample) in zip(plays, means, strict=True)
            ]
            yield Ranking(sorted(choices, key=lambda choice: -choice.equity), searched.depth)

    def _of_cube(self, position: Position, depth: int) -> Iterator[Ranking]:
        live = position.may_double() or position.cube.offer == OFFERED
        states = [0, doubled(position.turn, 0)] if live else [0]
        for means in self._means([position.board] * len(states), states, position.turn, False):
            held, taken = means[0], means[-1]
            cube = CubeEquities(
                held.equity, taken.equity, held.chances, (held.sample, taken.sample)
            )
            yield cube_ranking(position, cube, depth)

    def _means(
        self, boards: list[Board], states: list[int], turn: int, cube_first: bool
    ) -> Iterator[list[_Mean]]:
        """For the player on roll in each board."""
        starts = stacked(boards), np.array(states), Horizon(turn, self.plan.turns, cube_first)
        sums, squares = np.zeros((len(boards), RESULT_WIDTH)), np.zeros(len(boards))
        truncated = self.plan.turns if self.plan.turns < MOST_TURNS else None
        for first in range(0, self.plan.games, BATCH):
            done = min(self.plan.games, first + BATCH)
            results = self._batch(starts, range(first, done))
            sums += results.sum(axis=1)
            squares += (results[:, :, EQUITY] ** 2).sum(axis=1)
            equities, chances = sums[:, EQUITY] / done, np.clip(sums[:, :EQUITY] / done, 0, 1)
            margins = Z95 * np.sqrt(np.maximum(squares / done - equities**2, 0) / max(done - 1, 1))
            yield [
                _Mean(float(equity), Chances(*row), Sample(done, float(margin), truncated))
                for equity, row, margin in zip(equities, chances.tolist(), margins, strict=True)
            ]

    def _batch(self, starts: tuple[jit.Array, jit.Array, Horizon], games: range) -> jit.Array:
        dice = np.array([jit.mix(jit.mix(self.seed) ^ game) for game in games])
        out = np.zeros((len(starts[0]), len(games), RESULT_WIDTH))
        self.share(lambda worker, first, step: look_ahead(worker, *starts, dice, first, step, out))
        return out
