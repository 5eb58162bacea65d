"""A generation's games of any rules, as a worker plays them and turns them into samples."""

import time
from dataclasses import dataclass

import numpy as np

from plywise.game import CHANCE, Game
from plywise.jit import Array
from plywise.learning import matches, td
from plywise.learning.evaluation import evaluator_of
from plywise.learning.selfplay import Games
from plywise.learning.survey import Survey, new_players
from plywise.learning.value_model import SAMPLE
from plywise.learning.weights import Arrays

DEPTH = 1
LAMBDA = 0.75
NOISE = 0.08
RANDOM_MOVES = 3
"""In a game of self-play, on average, beside its opening."""
SOLO_RANDOM_MOVES = 0.5
"""Where one player meets only chance, which mostly gives variety enough."""
MOST_EXPLORATION = 0.1


@dataclass(frozen=True)
class Lesson:
    """All that a worker needs for self-play."""

    game: Survey
    weights: Arrays
    width: int
    moves: float
    """The mean length of the latest games."""
    timed: bool
    """Whether the run is limited by time, and so may choose by what things cost."""
    at_random: bool
    """Whether moves are random, and outcomes the targets."""

    @property
    def most_moves(self) -> int:
        return min(td.MOST_PLIES, 100 + int(4 * max(self.moves, self.game.moves)))

    @property
    def discount(self) -> float:
        """Mostly just enough that a quick win is better than a slow one."""
        return 1 - 1 / (max(4, self.moves) * (1.5 if self.game.uniform else 20))

    def players(self, start: Game) -> td.Players:
        players = new_players(start, evaluator_of(self.weights), most_moves=self.most_moves)
        players.depth = 0 if self.at_random else DEPTH
        players.recorded_from = self.game.moves if self.at_random else 0
        alone = self.game.solo and self.game.chance
        random_moves = SOLO_RANDOM_MOVES if alone else RANDOM_MOVES
        players.exploration = min(MOST_EXPLORATION, random_moves / self.moves)
        players.noise = 0 if alone or self.game.uniform else NOISE
        players.make_room(td.MOST_PLIES, self.width)
        return players

    def targets(self, players: td.Players, outcome: float) -> Array:
        if self.at_random:
            return np.full(players.samples, outcome / self.game.unit, np.float32)
        targets = np.empty(players.samples, np.float32)
        td.mark_targets(players, outcome / self.game.unit, LAMBDA, self.discount, targets)
        return targets

    def play(self, games: Games, start: Game, compiled: bool) -> Arrays:
        players = self.players(start)
        play_game = td.play_game.prepare(players, start) if compiled else td.play_game.plain
        began = time.thread_time()
        numbers = self.width if self.weights["numbers"].any() else 0
        symmetric, results = hasattr(start, "symmetries") and not self.at_random, []
        parts: list[tuple[Array, ...]] = []

        def keep(targets: Array) -> None:
            rows, scales = players.rows[: len(targets)], players.scales[: len(targets), :numbers]
            cells = players.cells[: len(targets)]
            parts.append((rows.copy(), scales.astype(np.float16), cells.copy(), targets))

        for seed in games.seeds():
            players.dice, players.samples, playing = seed, 0, time.perf_counter()
            players.random_moves = seed % (2 * matches.opening_moves(self.game) + 1)
            outcome = play_game(players, start)
            results.append((players.moves, outcome))
            keep(targets := self.targets(players, outcome))
            if symmetric:
                # Images are made in the interpreter, and pay only while new games cost more.
                imaging = time.perf_counter()
                keep(images := _record_images(players, start, targets))
                cost = (time.perf_counter() - imaging) * len(targets)
                symmetric = not self.timed or cost <= (imaging - playing) * len(images)
        return dict(zip(SAMPLE, map(np.concatenate, zip(*parts, strict=True)), strict=True)) | {
            "unknown": players.unknown[: players.missed],
            "results": np.array(results),
            "seconds": np.array([time.thread_time() - began]),
        }


def _record_images(players: td.Players, start: Game, targets: Array) -> Array:
    """Records the symmetric images of the last game's samples, and gives their targets."""
    counts: list[int] = []
    position, players.samples = start, 0
    for move in players.line[: players.plies].tolist():
        moved, position = position.player != CHANCE, position.play(move)
        if moved and len(counts) < len(targets):
            before = players.samples
            for image in position.symmetries():  # type: ignore[attr-defined]
                players.record(image)
            counts.append(players.samples - before)
    return np.repeat(targets, counts)
