"""The games that measure a learned evaluation: at a fixed depth, and by the engine itself."""

import random
import time
from dataclasses import dataclass, replace

import numpy as np

from plywise.game import CHANCE, Game, Limit, Request
from plywise.learning import td
from plywise.learning.evaluation import LearnedEvaluation, evaluator_of
from plywise.learning.selfplay import Games
from plywise.learning.survey import Survey, new_players
from plywise.learning.weights import Arrays
from plywise.search import hooks
from plywise.search.engine import Engine

OPENING_MOVES = 4
LEAST_NODES = 20
HASH_MB = 8
_TIE_BREAK = 1e-7
"""For each move of a solo game: a later loss, or a sooner win, is the better."""


def opening_moves(game: Survey) -> int:
    """How many random moves begin a pair of games. Alone with chance, the dice give variety."""
    return 0 if game.solo and game.chance else min(OPENING_MOVES, 1 + int(game.moves) // 6)


def pair_score(game: Survey, first: float, second: float) -> float:
    """From 0 to 1, from the outcomes with the challenger as player 0, and with its opponent."""
    lead = np.sign(first - second) if game.solo else (np.sign(first) - np.sign(second)) / 2
    return (1 + float(lead)) / 2


def warm_up(weights: Arrays, start: Game, compiled: bool) -> None:
    """Compiles both engines, so that no game's clock pays for it."""
    opened = start
    while opened.player == CHANCE:
        opened = opened.play(hooks.choices(opened)[0])
    for engine in (Engine(), LearnedEvaluation(weights).engine()):
        engine.search(opened, Request(Limit(nodes=50), compiled=compiled))


def shallow_pairs(
    game: Survey, most_moves: int, challenger: Arrays, games: Games, start: Game, compiled: bool
) -> list[float]:
    """The challenger's score in pairs of games that have the same opening and the same dice."""
    new, old = evaluator_of(challenger), evaluator_of(games.weights)
    players = new_players(start, new, most_moves=most_moves, random_moves=opening_moves(game))
    players.depth, players.noise = (1, 0.0) if game.chance else (2, 0.02)
    play_game = td.play_game if compiled else td.play_game.plain

    def result(seed: int, swapped: bool) -> float:
        players.first, players.second = (old, new) if swapped else (new, old)
        players.dice = seed
        return play_game(players, start) * (1 - _TIE_BREAK * players.moves)

    return [pair_score(game, result(seed, False), result(seed, True)) for seed in games.seeds()]


@dataclass
class Pace:
    """Gives an engine so many CPU seconds a move, on average, as limits on its nodes.

    At a few milliseconds a move, the wall clock of a busy machine would decide the match.
    """

    seconds: float
    nodes_a_second: float = 0.0
    saved: float = 0.0

    def move(self, engine: Engine, position: Game, request: Request) -> int:
        self.saved = min(self.saved, self.seconds) + self.seconds
        nodes = max(LEAST_NODES, int(self.nodes_a_second * max(self.saved, self.seconds / 4)))
        began = time.process_time()
        found = engine.search(position, replace(request, limit=Limit(nodes=nodes)))
        spent = max(time.process_time() - began, self.seconds / 8)  # The clock may be coarse.
        self.saved -= spent
        if not found.proved and found.lines[0].plies is None:
            self.nodes_a_second = nodes / spent
        return found.lines[0].moves[0]


def engine_pairs(
    game: Survey,
    most_moves: int,
    seconds: float,
    challenger: Arrays,
    games: Games,
    start: Game,
    compiled: bool,
) -> list[tuple[float, float]]:
    """For each pair, the outcomes with the challenger as player 0 and with its opponent there.

    No weights stand for the untrained engine.
    """
    sides = [LearnedEvaluation(one) if one else None for one in (challenger, games.weights)]
    paces = [Pace(seconds) for _ in sides]

    def result(seed: int, swapped: bool) -> float:
        engines = [side.engine() if side else Engine() for side in sides]
        dice, position, moves = random.Random(seed), start, 0
        history: list[Game] = []
        request = Request(seed=seed, compiled=compiled, history=history, options={"hash": HASH_MB})
        while (outcome := position.outcome()) is None and moves < most_moves:
            if 0 < hooks.repetitions(position) <= history.count(position) + 1:
                break
            if position.player == CHANCE:
                move = dice.choices(*zip(*hooks.chances(position), strict=True))[0]
            elif (moves := moves + 1) <= opening_moves(game):
                move = dice.choice(hooks.choices(position))
            else:
                side = position.player ^ swapped
                move = paces[side].move(engines[side], position, request)
            history.append(position)
            position = position.play(move)
        return (outcome or 0.0) * (1 - _TIE_BREAK * moves)

    return [(result(seed, False), result(seed, True)) for seed in games.seeds()]
