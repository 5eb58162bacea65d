"""The weights that `plywise train` has made for a game, and the engine that uses them."""

import re
import warnings
from functools import cached_property
from pathlib import Path

from plywise import paths
from plywise.base.game_type import GameType
from plywise.errors import InputError, RulesWarning
from plywise.game import Game, Request
from plywise.games.custom import fingerprint
from plywise.learning import weights
from plywise.learning.evaluation import LearnedEvaluation
from plywise.search.engine import Engine


class InstalledWeights:
    """A file for each version of a game's rules, so that undoing an edit brings back its own."""

    def __init__(self, game: GameType) -> None:
        self.game = game
        file, colon, kind = game.name.rpartition(":")
        self.name = Path(file).name + colon + kind if game.position_class else game.name
        """Without its folder, so that a game's file can move."""
        self.folder = paths.data_folder() / "trained" / re.sub(r"\W+", "-", self.name)

    @cached_property
    def rules(self) -> str:
        return fingerprint.of_rules(self.game)

    @property
    def path(self) -> Path:
        return self.folder / f"{self.rules}.npz"

    def current(self) -> Path | None:
        """The weights that `engine` uses, if any."""
        return self.path if self.folder.is_dir() and self.path.is_file() else None

    def stale(self) -> bool:
        """Whether there are weights for other rules of this game, and none for these."""
        return self.current() is None and any(self.folder.glob("*.npz"))

    def load(self, path: Path) -> LearnedEvaluation:
        stored = weights.read(path)
        if stored.about.get("rules") != self.rules:
            raise InputError(
                f"{path} holds weights that are stale, or for another game; "
                f"`plywise train {self.name}` makes new ones"
            )
        return LearnedEvaluation.checked(stored)


class TrainedEngine:
    """Looks for new weights before each search, so that they take effect in a running server."""

    def __init__(self, game: GameType) -> None:
        self.installed = InstalledWeights(game)
        self._untrained = Engine()
        self._loaded: tuple[object, LearnedEvaluation, Engine] | None = None
        self._warned = False

    def engine(self, position: Game, request: Request) -> Engine:
        # An evaluation that a match gave the game is what was asked for.
        if not request.options.get("trained", True) or getattr(position, "evaluation", None):
            return self._untrained
        path = request.options.get("weights") or self.installed.current()
        if path is None:
            if not self._warned and self.installed.stale():
                self._warn(
                    "the rules have changed since training, so the weights are stale and are not "
                    f"used; `plywise train {self.installed.name}` learns new ones"
                )
            return self._untrained
        path = Path(path)
        version = path, path.is_file() and path.stat().st_mtime_ns
        if self._loaded is None or self._loaded[0] != version:
            evaluation = self.installed.load(path)
            self._loaded = version, evaluation, evaluation.engine()
        _, evaluation, engine = self._loaded
        if evaluation.knows(position, request.compiled):
            return engine
        self._warn("this position is unlike any in training, so the weights are not used for it")
        return self._untrained

    def _warn(self, words: str) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(f"{self.installed.game.entry.title}: {words}.", RulesWarning, 2)
