"""`plywise train` for a user's game: learns, measures the result, and gives it to `engine`."""

import json
import math
import statistics
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from plywise import paths
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Game, Json
from plywise.games.custom import fallback, fingerprint
from plywise.games.custom.portable import PortableGame
from plywise.games.custom.trained import InstalledWeights
from plywise.learning import matches, weights
from plywise.learning.run import Model, Run
from plywise.learning.value import ValueTrainer, on_rules
from plywise.learning.weights import Arrays

T = TypeVar("T")

RESULT = "result.json"
DEFAULT_MINUTES = 10.0
MEASURING_SHARE = 0.08
"""Of the CPU time, for the match at the end."""
PAIRS = (5, 100)
MOVE_SECONDS = (0.002, 0.05)
"""In that match: the least and the most."""
NETWORKS_MOVE_SECONDS = 0.01
"""Two networks gain alike from time, so they play more and quicker games. The untrained engine's
MCTS gains much more from it than a poor network does, so quick games would admit such a network."""


class PortableRules:
    def __init__(self, game: GameType) -> None:
        self._portable, start = PortableGame(game), game.notation.start()
        self.start = None if start == fingerprint.usual_start(game) else game.notation.format(start)
        """Where games begin, if that is not the usual place."""

    def run(self, work: Callable[[Game, bool], T]) -> T:
        game = self._portable.game
        start = game.notation.read(self.start)
        return fallback.guarded(game, start, True, partial(work, start))


class RulesTrainer(ValueTrainer):
    def __init__(self, game: GameType) -> None:
        self.installed = InstalledWeights(game)
        rules = PortableRules(game)
        self._start = rules.start
        super().__init__(self.installed.name, rules)

    def begin(self, run: Run) -> Mapping[str, Model]:
        usual = math.inf if "games" in run.options else DEFAULT_MINUTES
        run.minutes = (1 - MEASURING_SHARE) * run.options.get("minutes", usual)
        run.settings = {"rules": self.installed.rules, "start": self._start}
        if "folder" not in run.options:
            run.folder = self.usual_folder(run.seed)
        return super().begin(run)

    def usual_folder(self, seed: int = 0) -> Path:
        """Each version of the rules has its own, and so has each start."""
        version = zlib.crc32(f"{self.installed.rules} {self._start}".encode())
        name = f"{self.installed.folder.name}-{version:08x}-{seed}"
        return paths.data_folder() / "training" / name

    def minutes_spent(self) -> float:
        """The `minutes` that the usual run has used up."""
        with suppress(InputError, KeyError):
            about = weights.read(self.usual_folder() / self.weights_file).about
            return float(about["cpu_seconds"]) / 60 / (1 - MEASURING_SHARE)
        return 0.0

    def result(self, folder: Path) -> Json | None:
        """What the match at the end of a run showed."""
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((folder / RESULT).read_bytes()))
        return None

    def summary(self, run: Run) -> Json:
        """It is kept in the run's folder, so that the same command again plays no more games."""
        result = self.result(run.folder) or {}
        lost = result.get("in_use") and not self.installed.current()
        if result.get("generations") == run.generation and not lost:
            return result
        result = {"generations": run.generation} | self._measure(run, {}, "untrained")
        won = result["score_against_untrained"] > 0.5
        if won and (incumbent := self._incumbent(run)):
            result |= self._measure(run, incumbent, "previous")
            won = result["score_against_previous"] > 0.5
        if won:
            champion = weights.read(run.folder / self.weights_file)
            champion.write(self.installed.path)
        result |= {"in_use": won, "cpu_seconds": round(run.cpu_seconds, 1)}
        paths.write_atomically(run.folder / RESULT, json.dumps(result))
        return result

    def _incumbent(self, run: Run) -> Arrays | None:
        """The weights that `engine` uses now, unless they are the run's champion or are damaged."""
        with suppress(InputError):
            self.installed.load(self.installed.path)
            arrays = weights.read(self.installed.path).arrays
            if arrays["value.2"].tobytes() != run.champion["value.2"].tobytes():
                return arrays
        return None

    def _measure(self, run: Run, opponent: Arrays, name: str) -> Json:
        """Plays the engine with the champion's weights against another, at equal time."""
        lesson, budget = self.lesson(run), MEASURING_SHARE * run.cpu_seconds
        least, most = MOVE_SECONDS
        usual = NETWORKS_MOVE_SECONDS if opponent else most
        # Slow rules need the time to see at least a move or two ahead.
        least = max(least, 4 * run.curve[-1]["game_seconds"] / lesson.moves)
        pairs = min(max(int(budget / (2 * lesson.moves * max(least, usual))), PAIRS[0]), PAIRS[1])
        seconds = max(least, min(most, budget / (2 * lesson.moves * pairs)))
        on_rules(self.rules, matches.warm_up, run.champion)
        self.pairs_a_job = math.ceil(pairs / (4 * run.pool.workers))
        job = partial(matches.engine_pairs, self.survey, lesson.most_moves, seconds)
        results = run.play_match(partial(on_rules, self.rules, job), pairs, run.champion, opponent)
        scores = [matches.pair_score(self.survey, *pair) for pair in results]
        result = {f"score_against_{name}": round(statistics.fmean(scores), 3)}
        if self.survey.solo:
            ours, theirs = (round(statistics.fmean(side), 3) for side in zip(*results, strict=True))
            result |= {"mean_outcome": ours, f"mean_outcome_{name}": theirs}
        return result | {"match_games": 2 * pairs, "match_seconds_a_move": round(seconds, 4)}
