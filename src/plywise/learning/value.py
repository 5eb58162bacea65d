"""Learns a value network for any game, from its rules alone.

Self-play uses the latest weights. Now and then they meet the champion, and replace it unless they
lose.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from plywise.game import CHANCE, Game
from plywise.jit import Array
from plywise.learning import matches, td
from plywise.learning.evaluation import NARROW, WIDE, evaluator_of
from plywise.learning.features import MOVERS, Vocabulary
from plywise.learning.network import Network, Sparse
from plywise.learning.optimiser import Optimiser, batches
from plywise.learning.run import Model, Run, Trainer
from plywise.learning.selfplay import Games, Match, SelfPlay
from plywise.learning.survey import Rules, Survey, new_players, survey
from plywise.learning.weights import Arrays

T = TypeVar("T")

DEPTH = 1
LAMBDA = 0.75
NOISE = 0.08
RANDOM_MOVES = 3
"""In a game of self-play, on average, beside its opening."""
SOLO_RANDOM_MOVES = 0.5
"""Where one player meets only chance, which mostly gives variety enough."""
MOST_EXPLORATION = 0.1

BATCH = 1024
RATE, LAST_RATE = 3e-3, 1e-4
DRAWS = 3
"""How often a sample is fitted, on average. Slow rules give few, so theirs are drawn more."""
MOST_DRAWS = 12
DRAWS_A_SECOND = 100_000
REPLAYED_GENERATIONS = 10
GENERATIONS = 400
PLAYING_SHARE = 0.6
"""Of the CPU time, roughly. Fitting takes most of the rest."""
SHORTEST_JOB = 0.2
LEAST_SAMPLES = 10_000
"""A generation has jobs of so many CPU seconds, or in a run with no time limit so many samples."""
CHALLENGES = 10
CHALLENGE_SHARE = 0.1
"""Of the time for self-play, for all the challenges together."""
PAIRS = (10, 300)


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

    @property
    def most_moves(self) -> int:
        return min(td.MOST_PLIES, 100 + int(4 * max(self.moves, self.game.moves)))

    @property
    def discount(self) -> float:
        """Mostly just enough that a quick win is better than a slow one."""
        return 1 - 1 / (max(4, self.moves) * (1.5 if self.game.uniform else 20))

    def players(self, start: Game) -> td.Players:
        players = new_players(start, evaluator_of(self.weights), most_moves=self.most_moves)
        players.depth = DEPTH
        alone = self.game.solo and self.game.chance
        random_moves = SOLO_RANDOM_MOVES if alone else RANDOM_MOVES
        players.exploration = min(MOST_EXPLORATION, random_moves / self.moves)
        players.noise = 0 if alone or self.game.uniform else NOISE
        players.rows = np.empty((td.MOST_PLIES, self.width), np.int16)
        players.scales = np.empty((td.MOST_PLIES, self.width), np.float32)
        return players

    def targets(self, players: td.Players, outcome: float) -> Array:
        targets = np.empty(players.samples, np.float32)
        td.mark_targets(players, outcome / self.game.unit, LAMBDA, self.discount, targets)
        return targets

    def play(self, games: Games, start: Game, compiled: bool) -> Arrays:
        began, players = time.thread_time(), self.players(start)
        play_game = td.play_game.prepare(players, start) if compiled else td.play_game.plain
        numbers = self.width if self.weights["numbers"].any() else 0
        symmetric, results = hasattr(start, "symmetries"), []
        parts: list[tuple[Array, Array, Array]] = []

        def keep(targets: Array) -> None:
            rows, scales = players.rows[: len(targets)], players.scales[: len(targets), :numbers]
            parts.append((rows.copy(), scales.astype(np.float16), targets))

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
        rows, scales, targets = map(np.concatenate, zip(*parts, strict=True))
        return {
            "rows": rows,
            "scales": scales,
            "targets": targets,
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


def on_rules(rules: Rules, job: Callable[..., T], *arguments: object) -> T:
    """Calls `job(*arguments, start, compiled)`."""
    return rules.run(partial(job, *arguments))


class ValueTrainer(Trainer):
    admits_draws = True
    kept_generations = 2 * REPLAYED_GENERATIONS
    unreported = ("game_seconds", "score", "admitted", "elo", "moves", "outcome")

    def __init__(self, name: str, rules: Rules) -> None:
        self.name, self.rules = name, rules

    def begin(self, run: Run) -> Mapping[str, Model]:
        self.survey, positions = on_rules(self.rules, survey, run.seed)
        self.vocabulary = Vocabulary(positions)
        run.total_games = run.options.get("games", math.inf)
        sizes = MOVERS + len(self.vocabulary.tokens), WIDE, NARROW, MOVERS
        self.network = Network.new(sizes, run.random())
        self.optimiser = Optimiser(self.network.matrices, soap=True, weight_decay=0.01, warm_up=40)
        self.drawn = ("elo", "outcome", "moves") if self.survey.solo else ("elo", "error")
        return {"value": self.optimiser, "tokens": self.vocabulary}

    def lesson(self, run: Run) -> Lesson:
        moves = _recent(run, "moves") or self.survey.moves
        return Lesson(
            self.survey, self.export(), self.vocabulary.width, moves, math.isfinite(run.minutes)
        )

    def _all_games(self, run: Run) -> float:
        """About how many games of self-play the budget allows."""
        affordable = PLAYING_SHARE * 60 * run.minutes / (_recent(run, "game_seconds") or 1e-9)
        return min(run.total_games, affordable)

    def generation_games(self, run: Run) -> int:
        if math.isinf(run.minutes):
            games = max(run.total_games / GENERATIONS, LEAST_SAMPLES / self.lesson(run).moves)
        elif run.curve:
            least = run.pool.workers * SHORTEST_JOB / _recent(run, "game_seconds")
            games = max(self._all_games(run) / GENERATIONS, least)
        else:
            games = 4
        self.games_a_job = math.ceil(games / run.pool.workers)
        return math.ceil(games)

    def self_play(self, run: Run) -> SelfPlay:
        return partial(on_rules, self.rules, self.lesson(run).play)

    def fit(self, run: Run) -> Mapping[str, float]:
        results, seconds = run.samples("results", 1), run.samples("seconds", 1).sum()
        fresh = len(run.samples("targets", 1))
        replayed = min(REPLAYED_GENERATIONS, 2 + run.generation // 8)
        rows, scales, targets = (
            run.samples(name, replayed) for name in ("rows", "scales", "targets")
        )
        self.network.matrices[0][self.vocabulary.extend(run.samples("unknown", 1))] = 0
        affordable = 0 if math.isinf(run.minutes) else DRAWS_A_SECOND * seconds
        draws = min(max(DRAWS * fresh, affordable), MOST_DRAWS * fresh)
        rate = LAST_RATE + (RATE - LAST_RATE) * min(1.0, 1.5 * (1 - run.done))
        size = min(BATCH, max(64, int(draws) // 16))
        errors = [
            self._step(Sparse(rows[at], scales[at] if scales.size else None), targets[at], rate)
            for at, _ in batches(len(targets), size, draws / max(1, len(targets)), run.random())
        ]
        moves, outcome = results.mean(axis=0).tolist()
        figures = {"error": math.sqrt(np.mean(errors or [0.0])), "moves": moves}
        return figures | {"outcome": outcome, "game_seconds": float(seconds) / len(results)}

    def _step(self, inputs: Sparse, targets: Array, rate: float) -> float:
        """The slope is that of cross-entropy through tanh, or else of the squared error."""
        layers = self.network.forward(inputs)
        heads = np.arange(len(targets)), inputs.indexes[:, 0]
        values = layers[-1][heads]
        error = (np.tanh(values) if self.survey.bounded else values) - targets
        slope = np.zeros_like(layers[-1])
        slope[heads] = error
        self.optimiser.step(self.network.backward(inputs, layers, slope), rate)
        return float(np.mean(error**2))

    def export(self) -> Arrays:
        matrices = {f"value.{depth}": one for depth, one in enumerate(self.network.matrices)}
        scale = np.array([self.survey.unit, self.survey.bounded], np.float64)
        return matrices | self.vocabulary.arrays() | {"scale": scale}

    def match(self, run: Run) -> tuple[Match, int]:
        last = next((row for row in run.curve[::-1] if "score" in row), None)
        since = run.done - (run.share(last["games"], last["cpu_seconds"]) if last else 0)
        due = run.done >= 1 or since >= 1 / CHALLENGES
        games_a_pair = 2 if self.survey.chance else 8  # In their cost.
        affordable = CHALLENGE_SHARE * self._all_games(run) / CHALLENGES / games_a_pair
        pairs = min(max(int(affordable), PAIRS[0]), PAIRS[1]) if run.curve else PAIRS[0]
        self.pairs_a_job = math.ceil(pairs / run.pool.workers)
        job = partial(matches.shallow_pairs, self.survey, self.lesson(run).most_moves)
        return partial(on_rules, self.rules, job), pairs if due else 0


def _recent(run: Run, figure: str) -> float:
    """The median over the last few generations, or 0 before the first."""
    return float(np.median([row[figure] for row in run.curve[-5:]] or [0]))
