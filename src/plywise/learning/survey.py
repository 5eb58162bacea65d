"""What random games show of a game's rules, and the settings for learning that follow."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.game import Game
from plywise.jit import Array
from plywise.learning import td
from plywise.learning.evaluation import Evaluator
from plywise.learning.features import MOST_FIELDS, Encoder
from plywise.learning.ntuples import GroupReader
from plywise.search import hooks

T = TypeVar("T")

GAMES = 200
POSITIONS = 8000
"""The survey ends at whichever comes first."""
LONGEST_GAME = 1000
ALIKE = 0.98
"""Outcomes say nothing to learn from if this share of them are one and the same."""


class Rules(Protocol):
    """A game, in a form that pickles."""

    def run(self, work: Callable[[Game, bool], T]) -> T:
        """Calls `work(start, compiled)`."""


@dataclass(frozen=True)
class Survey:
    solo: bool
    chance: bool
    moves: float
    """The mean length of a game."""
    unit: float
    """The score that the network calls 1."""
    bounded: bool
    """Games are only won, drawn or lost."""
    uniform: bool
    """Random games all end alike, as in a puzzle. How long they last must then guide learning."""


def new_players(start: Game, first: Evaluator, **settings: object) -> td.Players:
    room = np.empty((td.MOST_SEARCHED_PLIES, hooks.max_moves(start)), np.int64)
    return td.Players(first=first, second=first, room=room, **settings)


def survey(seed: int, start: Game, compiled: bool) -> tuple[Survey, list[Array]]:
    """Also gives the rows (place, value) of the positions that it met."""
    room = np.empty((LONGEST_GAME * MOST_FIELDS, 2), np.int64)
    untrained = Evaluator(encoder=Encoder(), reader=GroupReader())
    players = new_players(start, untrained, fields=room, surveying=True)
    players.random_moves = players.most_moves = LONGEST_GAME
    play_game = td.play_game if compiled else td.play_game.plain
    positions: list[Array] = []
    outcomes: list[float] = []
    moves = plies = 0
    while len(outcomes) < GAMES and len(positions) < POSITIONS:
        players.dice, players.samples = jit.hash_of((seed, len(outcomes))), 0
        outcomes.append(play_game(players, start))
        ends = players.ends[: players.samples + 1]
        positions += np.split(room[: ends[-1]].copy(), ends[1:])[:-1]
        moves, plies = moves + players.moves, plies + players.plies
    if not positions:
        raise InputError("the game ends with its first move, so there is nothing to learn")
    most = hooks.max_score(start)
    bounded = set(outcomes) <= {-most, 0.0, most}
    unit = most if bounded else 2 * float(np.sqrt(np.mean(np.square(outcomes))))
    uniform = max(Counter(outcomes).values()) >= ALIKE * len(outcomes)
    solo = not players.second_moved
    return Survey(solo, plies > moves, moves / len(outcomes), unit, bounded, uniform), positions
