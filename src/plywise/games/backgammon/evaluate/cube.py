"""Cubeful equities by Janowski's method, for money and for matches alike.

A live cube makes equity a broken line in the chance of winning, with corners where each side would
cash. A real cube is worth a mixture of that line and the straight one of a dead cube.

The cube's *level* is how often it has been doubled since the root of the search. Its *state* is 0
at level 0, and above that tells the level and the owner. Equities are scaled so that a single game
at level 0 is worth 1, which in a match makes them equivalent money equities.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.rules.stakes import OFFERED, Cube, Terms

LEVELS = 7
"""Enough for the cube to die in the longest match, and for money's take points to converge."""
STATES = 7
"""Those of the first four levels, among which a search follows doubles."""

_TINY = 1e-9


class CubeLadder(jit.Struct):
    """What a game is worth at each level of the cube."""

    levels: int
    states: int
    owner: int
    """At level 0."""
    beavers: bool
    pay: jit.Array = jit.array(np.float64, 2, LEVELS, 3)
    """To each player for a single game, a gammon and a backgammon."""
    turnable: jit.Array = jit.array(np.bool_, 2, LEVELS)
    """Whether a player with access to the cube could gain by turning it."""
    desperate: jit.Array = jit.array(np.bool_, 2, LEVELS)
    """Whether turning it also risks nothing, since any loss loses the match."""

    def has_access(self, player: int, state: int) -> bool:
        owner = (state + 1) & 1 if state else self.owner
        return owner != 1 - player and bool(self.turnable[player, level_of(state)])

    def may_double(self, player: int, state: int) -> bool:
        return doubled(player, state) < self.states and self.has_access(player, state)

    def cash(self, player: int, state: int) -> float:
        return float(self.pay[player, level_of(state), 0])

    def answered(self, player: int, state: int, taken: float) -> float:
        """The doubler's equity after the best answer, given that after a take."""
        return min(self.cash(player, state), min(taken, 2.0 * taken) if self.beavers else taken)


def level_of(state: int) -> int:
    return (state + 1) >> 1


def doubled(player: int, state: int) -> int:
    """The state once this player's double has been taken."""
    return 2 * level_of(state) + 2 - player


@lru_cache(maxsize=256)
def ladder_of(cube: Cube, terms: Terms) -> CubeLadder:
    ladder = CubeLadder(owner=cube.owner, beavers=terms.beavers)
    for level in range(LEVELS):
        value = cube.value << level
        for player in range(2):
            turned = Cube(value, player) if level else cube
            ladder.pay[player, level] = [
                _worth(terms, cube.value, player, terms.points(turned, kind)) for kind in (1, 2, 3)
            ]
            turnable = level < LEVELS - 1 and terms.can_gain_by_doubling(player, value)
            ladder.turnable[player, level] = turnable
            lost_anyway = terms.length > 0 and value >= terms.needs(1 - player)
            ladder.desperate[player, level] = turnable and lost_anyway
    # A double that gains nothing must be weighed too, once somebody has offered it.
    ladder.levels = 1 + max(int(ladder.turnable.any(axis=0).sum()), cube.offer == OFFERED)
    ladder.states = min(STATES, 2 * ladder.levels - 1)
    return ladder


def _worth(terms: Terms, unit: int, winner: int, points: int) -> float:
    if terms.length == 0:
        return points / unit
    won, lost = terms.match_chance(winner, unit), 1 - terms.match_chance(1 - winner, unit)
    return (2 * terms.match_chance(winner, points) - won - lost) / (won - lost)


def match_chance(cube: Cube, terms: Terms, player: int, equity: float) -> float:
    """A player's equity as the chance of winning the match."""
    won = terms.match_chance(player, cube.value)
    lost = 1 - terms.match_chance(1 - player, cube.value)
    return (won + lost + equity * (won - lost)) / 2


class _Corner(NamedTuple):
    win: float
    equity: float


def _between(left: _Corner, right: _Corner, win: float) -> float:
    share = (win - left.win) / max(right.win - left.win, _TINY)
    return left.equity + share * (right.equity - left.equity)


def _crossing(left: _Corner, right: _Corner, equity: float) -> _Corner:
    share = (equity - left.equity) / max(right.equity - left.equity, _TINY)
    return _Corner(min(max(left.win + share * (right.win - left.win), 0.0), 1.0), equity)


def _mean_win(
    ladder: CubeLadder, player: int, level: int, gammons: float, backgammons: float
) -> float:
    pay = ladder.pay[player, level]
    return float(pay[0] + gammons * (pay[1] - pay[0]) + backgammons * (pay[2] - pay[1]))


def janowski(
    ladder: CubeLadder, player: int, chances: Chances, efficiency: float, out: jit.Array
) -> None:
    """Writes, for each state, the equity of a player who is about to roll without doubling."""
    win, rival = chances.win, 1 - player
    per_win, per_loss = 1.0 / max(win, _TINY), 1.0 / max(1.0 - win, _TINY)
    gammons, backgammons = chances.win_gammon * per_win, chances.win_backgammon * per_win
    gammoned, backgammoned = chances.lose_gammon * per_loss, chances.lose_backgammon * per_loss
    floor = ceiling = cash = drop = _Corner(0.0, 0.0)
    # Where a side cashes depends on the level above, at which its opponent owns the cube.
    for level in range(ladder.levels - 1, -1, -1):
        new_cash = _crossing(drop, ceiling, ladder.pay[player, level, 0])
        new_drop = _crossing(floor, cash, -ladder.pay[rival, level, 0])
        floor = _Corner(0.0, -_mean_win(ladder, rival, level, gammoned, backgammoned))
        ceiling = _Corner(1.0, _mean_win(ladder, player, level, gammons, backgammons))
        cash = new_cash if ladder.turnable[player, level] else ceiling
        drop = new_drop if ladder.turnable[rival, level] else floor
        dead = floor.equity + win * (ceiling.equity - floor.equity)
        for state in range(max(2 * level - 1, 0), min(2 * level + 1, ladder.states)):
            mine, theirs = ladder.has_access(player, state), ladder.has_access(rival, state)
            left, right = drop if theirs else floor, cash if mine else ceiling
            if win < left.win:
                left, right = floor, left
            elif win > right.win:
                left, right = right, ceiling
            live = _between(left, right, win)
            equity = dead + efficiency * (live - dead)
            # A double that risks nothing comes at once, so short of a cash it wastes nothing.
            if mine and ladder.desperate[player, level]:
                equity = max(equity, min(live, ladder.pay[player, level, 0]))
            elif theirs and ladder.desperate[rival, level]:
                equity = min(equity, max(live, -ladder.pay[rival, level, 0]))
            out[state] = equity
