"""The handle through which everything reaches a game and its abilities."""

from collections.abc import Mapping
from typing import Any

from plywise.base import abilities
from plywise.base.analyst import Analyst
from plywise.base.notation import NotatedGame
from plywise.base.session import Session


class GameType(NotatedGame):
    """One game at one size. `plywise.games.find(game.name)` gives it again in any process."""

    def analyst(self) -> Analyst:
        """A new analyst, with empty tables. One thread uses it at a time."""
        analyst: Analyst = self.ability("analyst")(self)
        return analyst

    def session(
        self, start: str | None = None, seed: int = 0, options: Mapping[str, Any] | None = None
    ) -> Session:
        """A new game, from the usual start or from a position."""
        game = self.selected(options or {})
        session: Session = self.ability("session")(game, start, seed, options or {})
        return session

    def trainer(self) -> abilities.Trainer:
        trainer: abilities.Trainer = self.ability("trainer")(self)
        return trainer

    def autoplay(self) -> abilities.Autoplay:
        autoplay: abilities.Autoplay = self.ability("autoplay")(self)
        return autoplay

    def external_engines(self) -> abilities.ExternalEngines:
        players: abilities.ExternalEngines = self.ability("external_engines")(self)
        return players

    def benchmark(self) -> abilities.Benchmark:
        benchmark: abilities.Benchmark = self.ability("benchmark")(self)
        return benchmark
