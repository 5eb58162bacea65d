"""Games of any rules, played by a shallow search on a value network, as samples for TD(λ).

A sample is a position that a player's move has reached, since those are a search's leaves. Its
target is the λ-return of the values that the later searches found, which is cut at a move that was
made to explore.
"""

import math

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Game
from plywise.jit import Array
from plywise.learning import features
from plywise.learning.evaluation import Evaluator
from plywise.learning.network import END
from plywise.search import hooks

MOST_PLIES = 4000
"""Chance events included."""
MOST_SEARCHED_PLIES = 16


class Players(jit.Struct):
    """Both sides of a game, and its record."""

    first: Evaluator
    second: Evaluator
    depth: int
    """Of the search. At 0 all moves are random."""
    recorded_from: float
    """Before so many moves, the earlier a position is, the less likely it is to be recorded."""
    random_moves: int
    """The game begins with so many."""
    exploration: float
    """The chance of a random move after those."""
    noise: float
    """Each move's value is off by up to this much when a move is chosen."""
    most_moves: int
    surveying: bool
    """Whether `fields` are recorded, and not features."""
    dice: int
    room: Array = jit.buffer(np.int64, 2)

    moves: int
    plies: int
    finished: bool
    second_moved: bool
    line: Array = jit.array(np.int64, MOST_PLIES)
    keys: Array = jit.array(np.int64, MOST_PLIES)
    values: Array = jit.array(np.float64, MOST_PLIES)
    explored: Array = jit.array(np.bool_, MOST_PLIES)
    """For each move: what the search found, and whether another move than its best was played."""

    samples: int
    rows: Array = jit.buffer(np.int16, 2)
    scales: Array = jit.buffer(np.float32, 2)
    cells: Array = jit.buffer(np.int16, 2)
    missed: int
    unknown: Array = jit.array(np.int64, 4096)
    fields: Array = jit.buffer(np.int64, 2)
    ends: Array = jit.array(np.int64, MOST_PLIES + 1)

    def make_room(self, samples: int, width: int) -> None:
        self.rows = np.empty((samples, width), np.int16)
        self.scales = np.empty((samples, width), np.float32)
        cells = 1 + np.max(self.first.encoder.groups, initial=-1)
        self.cells = np.empty((samples, cells), np.int16)

    def uniform(self) -> float:
        self.dice = jit.add(self.dice, 1)
        return jit.shr(jit.mix(self.dice), 11) / (1 << 53)

    def choose(self, evaluator: Evaluator, position: Game, count: int) -> int:
        """Of the moves in `room[0]`, the best by its value with noise. It notes the value."""
        sign = hooks.sign(position)
        best, best_noisy, chosen, chosen_value = -math.inf, -math.inf, 0, 0.0
        for index in range(count):
            move, noise = int(self.room[0, index]), self.noise * self.uniform()
            floor = min(best, best_noisy - noise)
            child = position.play(move)
            value = search(self, evaluator, child, sign, self.depth - 1, 1, floor, math.inf)
            best = max(best, value)
            if value > floor and value + noise > best_noisy:
                best_noisy, chosen, chosen_value = value + noise, move, value
        self.values[self.moves] = sign * best
        self.explored[self.moves] = chosen_value < best - self.noise / 2
        return chosen

    def record(self, position: Game) -> None:
        if self.surveying:
            start = self.ends[self.samples]
            room = self.fields[start : start + features.MOST_FIELDS]
            self.ends[self.samples + 1] = start + features.list_inputs(position, room)
            self.samples += 1
        elif self.samples < len(self.rows):
            count = features.list_inputs(position, self.first.encoder.fields)
            store(self, count, int(position.player))


@jit.kernel
def store(players: Players, count: int, player: int) -> None:
    encoder, sample = players.first.encoder, players.samples
    features.encode(encoder, count, player)
    for at in range(players.rows.shape[1]):
        players.rows[sample, at] = np.int64(encoder.rows[at]) if at < encoder.active else END
        players.scales[sample, at] = encoder.scales[at]
    for at in range(players.cells.shape[1]):
        players.cells[sample, at] = encoder.cells[at]
    for at in range(min(encoder.missed, len(players.unknown) - players.missed)):
        players.unknown[players.missed] = encoder.unknown[at]
        players.missed += 1
    players.samples += 1


def search(
    players: Players,
    evaluator: Evaluator,
    position: Game,
    viewer: int,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """Fail-soft alpha-beta with chance nodes, for the side whose sign is `viewer`."""
    outcome = position.outcome()
    if outcome is not None:
        return viewer * (1.0 * outcome) / evaluator.unit
    if depth == 0 or ply == MOST_SEARCHED_PLIES:
        return viewer * evaluator.value(position)
    if hooks.at_chance(position):
        mean = 0.0
        for event, probability in hooks.chances(position):
            child = position.play(event)
            value = search(players, evaluator, child, viewer, depth, ply + 1, -math.inf, math.inf)
            mean += probability * value
        return mean
    sign, best = hooks.sign(position), -math.inf
    if sign != viewer:
        alpha, beta = -beta, -alpha
    for index in range(_list(players, position, ply)):
        child, floor = position.play(int(players.room[ply, index])), max(alpha, best)
        best = max(best, search(players, evaluator, child, sign, depth - 1, ply + 1, floor, beta))
        if best >= beta:
            break
    return sign * viewer * best


def _list(players: Players, position: Game, ply: int) -> int:
    count = hooks.list_moves(position, players.room[ply])
    if not count:
        raise RulesError("a position has no moves, but its outcome() is None")
    return count


def _throw(players: Players, position: Game) -> int:
    left, drawn = players.uniform(), 0
    for event, probability in hooks.chances(position):
        drawn, left = event, left - probability
        if left < 0:
            break
    return drawn


def _sampled(players: Players) -> bool:
    """A random game's outcome says little of its early positions."""
    if players.moves >= players.recorded_from:
        return True
    return players.uniform() < (players.moves / players.recorded_from) ** 5


def _repeated(players: Players, position: Game) -> bool:
    key, times = hooks.key(position), 0
    players.keys[players.plies] = key
    for ply in range(players.plies + 1):
        times += int(players.keys[ply] == key)
    return times >= hooks.repetitions(position)


@jit.kernel
def play_game(players: Players, start: Game) -> float:
    """Gives the outcome, or 0 if the game is cut short.

    It records a sample after each move but one that ends the game.
    """
    position, moved = start, False
    players.moves, players.plies, players.finished = 0, 0, True
    while True:
        outcome = position.outcome()
        if outcome is not None:
            return 1.0 * outcome
        if hooks.repetitions(position) and _repeated(players, position):
            return 0.0
        if players.moves == players.most_moves or players.plies == MOST_PLIES - 1:
            players.finished = False
            return 0.0
        if moved and _sampled(players):
            players.record(position)
        moved = not hooks.at_chance(position)
        if moved:
            move = _move(players, position)
            players.moves += 1
        else:
            move = _throw(players, position)
        players.line[players.plies] = move
        players.plies += 1
        position = position.play(move)


def _move(players: Players, position: Game) -> int:
    count = _list(players, position, 0)
    players.second_moved |= position.player == 1
    chosen = at_random = int(players.room[0, int(players.uniform() * count)])
    exploring = players.uniform() < players.exploration or players.moves < players.random_moves
    if players.depth:
        evaluator = players.second if position.player == 1 else players.first
        chosen = players.choose(evaluator, position, count)
    if exploring and chosen != at_random:
        chosen, players.explored[players.moves] = at_random, True
    return chosen


@jit.kernel
def mark_targets(players: Players, last: float, trace: float, discount: float, out: Array) -> None:
    """The λ-return for each sample of the game just played. `last` is the value of its end."""
    target = last
    for move in range(players.moves - 1, 0, -1):
        value = players.values[move]
        ended = move == players.moves - 1 and not players.finished
        share = 0.0 if players.explored[move] or ended else trace
        target = discount * (value + share * (target - value))
        out[move - 1] = target
    if len(out) == players.moves > 0:  # Chance ended the game.
        out[players.moves - 1] = last
