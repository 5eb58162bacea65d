"""Learns a value network for any game, from its rules alone.

Self-play uses the latest weights. Now and then they meet the champion, and replace it unless they
lose.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

import numpy as np

from plywise.learning import matches, stages
from plywise.learning.curve import Rows
from plywise.learning.features import Vocabulary
from plywise.learning.lesson import Lesson
from plywise.learning.optimiser import batches
from plywise.learning.run import Model, Run, Trainer
from plywise.learning.selfplay import Match, SelfPlay
from plywise.learning.stages import SELF_PLAY, Stage
from plywise.learning.survey import Rules, survey
from plywise.learning.value_model import SAMPLE, ValueModel
from plywise.learning.weights import Arrays

T = TypeVar("T")

BATCH = 1024
RATE, LAST_RATE = 3e-3, 1e-4
GROUPS_RATE = 1e-3
"""In self-play, for a model that reads groups of cells. It soon learns a few games by heart."""
DRAWS = 3
"""How often a sample is fitted, on average. Slow rules give few, so theirs are drawn more."""
MOST_DRAWS = 12
DRAWS_A_SECOND = 100_000
REPLAYED_GENERATIONS = 20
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


def on_rules(rules: Rules, job: Callable[..., T], *arguments: object) -> T:
    """Calls `job(*arguments, start, compiled)`."""
    return rules.run(partial(job, *arguments))


class ValueTrainer(Trainer):
    admits_draws = True
    kept_generations = REPLAYED_GENERATIONS
    unreported = ("game_seconds", "score", "admitted", "elo", "moves", "outcome", *Stage._fields)

    def __init__(self, name: str, rules: Rules) -> None:
        self.name, self.rules = name, rules

    def begin(self, run: Run) -> Mapping[str, Model]:
        self.survey, positions = on_rules(self.rules, survey, run.seed)
        run.total_games = run.options.get("games", math.inf)
        self.models: list[ValueModel] = []
        for axes in range(1 if self.survey.uniform else 3):
            vocabulary = Vocabulary(positions, axes)
            if self.models and len(vocabulary.groups) == len(self.models[-1].vocabulary.groups):
                break
            self.models.append(ValueModel(self.survey, vocabulary, run.random()))
        self._fitted = self.models[0]
        self.drawn = ("elo", "outcome", "moves") if self.survey.solo else ("elo", "error")
        return {f"value{index}": model for index, model in enumerate(self.models)}

    def _stage(self, run: Run) -> Stage:
        """It follows from the finished generations, so that it holds throughout the next."""
        last = run.curve[-1] if run.curve else {"games": 0, "cpu_seconds": 0}
        done = run.share(last["games"], last["cpu_seconds"])
        # The first generations are too short to time.
        timed = run.curve if run.generation > len(self.models) else ()
        return stages.next_stage(run.curve, len(self.models), done, _all_games(run, timed))

    def _alike(self, run: Run) -> Rows:
        """The generations so far that were played as the next will be: at random, or by search."""
        searching = self._stage(run).stage == SELF_PLAY
        return [row for row in run.curve if (row["stage"] == SELF_PLAY) == searching]

    def lesson(self, run: Run) -> Lesson:
        stage, index = self._stage(run)
        model, moves = self.models[index], _recent(self._alike(run), "moves") or self.survey.moves
        timed, at_random = math.isfinite(run.minutes), stage != SELF_PLAY
        return Lesson(self.survey, model.export(), model.vocabulary.width, moves, timed, at_random)

    def generation_games(self, run: Run) -> int:
        if math.isinf(run.minutes):
            games = max(run.total_games / GENERATIONS, LEAST_SAMPLES / self.lesson(run).moves)
        elif alike := self._alike(run):
            least = run.pool.workers * SHORTEST_JOB / _recent(alike, "game_seconds")
            games = max(_all_games(run, alike) / GENERATIONS, least)
        else:
            games = 4
        self.games_a_job = math.ceil(games / run.pool.workers)
        return math.ceil(games)

    def self_play(self, run: Run) -> SelfPlay:
        return partial(on_rules, self.rules, self.lesson(run).play)

    def fit(self, run: Run) -> Mapping[str, float]:
        results, seconds = run.samples("results", 1), run.samples("seconds", 1).sum()
        stage, fresh = self._stage(run), len(run.samples("targets", 1))
        replayed, draws, rate = 1, float(fresh), RATE
        if stage.stage == SELF_PLAY:
            earlier = len(self._alike(run))
            replayed = min(REPLAYED_GENERATIONS, 2 + earlier // 8, 1 + earlier)
            affordable = 0 if math.isinf(run.minutes) else DRAWS_A_SECOND * seconds
            draws = min(max(DRAWS * fresh, affordable), MOST_DRAWS * fresh)
            rate = run.learning_rate(GROUPS_RATE if stage.model else RATE, LAST_RATE)
        self._fitted = model = self.models[stage.model]
        model.learn_tokens(run.samples("unknown", 1))
        samples = [run.samples(name, replayed) for name in SAMPLE]
        count, size = len(samples[0]), min(BATCH, max(64, int(draws) // 16))
        errors = [
            model.step([one[at] for one in samples], rate)
            for at, _ in batches(count, size, draws / max(1, count), run.random())
        ]
        moves, outcome = results.mean(axis=0).tolist()
        figures = {"error": math.sqrt(np.mean(errors or [0.0])), "moves": moves, "outcome": outcome}
        return figures | {"game_seconds": float(seconds) / len(results)} | stage._asdict()

    def export(self) -> Arrays:
        return self._fitted.export()

    def match(self, run: Run) -> tuple[Match, int]:
        last = next((row for row in run.curve[::-1] if "score" in row), None)
        since = run.done - (run.share(last["games"], last["cpu_seconds"]) if last else 0)
        searched = [row for row in run.curve if row["stage"] == SELF_PLAY]
        due = run.done >= 1 or (since >= 1 / CHALLENGES and bool(searched))
        games_a_pair = 2 if self.survey.chance else 8  # In their cost.
        affordable = CHALLENGE_SHARE * _all_games(run, searched) / CHALLENGES / games_a_pair
        pairs = min(max(int(affordable), PAIRS[0]), PAIRS[1]) if searched else PAIRS[0]
        self.pairs_a_job = math.ceil(pairs / run.pool.workers)
        job = partial(matches.shallow_pairs, self.survey, self.lesson(run).most_moves)
        return partial(on_rules, self.rules, job), pairs if due else 0


def _all_games(run: Run, generations: Rows) -> float:
    """About how many games like those of the `generations` the budget allows."""
    seconds = _recent(generations, "game_seconds") or 1e-9
    return min(run.total_games, PLAYING_SHARE * 60 * run.minutes / seconds)


def _recent(generations: Rows, figure: str) -> float:
    """The median over the last few, or 0 if there are none."""
    return float(np.median([row[figure] for row in generations[-5:]] or [0]))
