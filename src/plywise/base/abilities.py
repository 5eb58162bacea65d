"""The abilities that a game may register, a small protocol each, and what they return."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Protocol

from plywise.base.session import Session
from plywise.game import Json, Progress, Request


class Trainer(Protocol):
    def train(
        self,
        options: Mapping[str, object],
        seed: int,
        executor: Executor,
        workers: int,
        progress: Progress,
    ) -> Json:
        """Rebuilds weights or tables, resuming a stopped run. Returns a flat summary."""


class Autoplay(Protocol):
    """Measures a solver on a game for one player."""

    def setting(self, options: Mapping[str, object]) -> Json:
        """What the win rate is a rate of: the board, the rules in force."""

    def play(self, request: Request, seeds: range, options: Mapping[str, object]) -> list[bool]:
        """Plays a game for each seed, and tells which were won."""


class Player(Protocol):
    """Whatever can take a seat. Every `Analyst` is one."""

    def choose(self, session: Session, request: Request) -> str:
        """An action for `session.apply`."""

    def reset(self) -> None:
        """Forgets everything, so that the next game does not depend on the last."""

    def close(self) -> None: ...


class ExternalEngines(Protocol):
    """Seats other programs."""

    scheme: str
    """What their names start with, such as "uci"."""

    def open(self, path: str, settings: Mapping[str, str]) -> Player: ...


@dataclass(frozen=True)
class Measurement:
    name: str
    work: int
    """Nodes, leaves or positions. The same on every machine, so it shows when a search changes."""
    unit: str
    seconds: float
    extra: Json = field(default_factory=dict)


class Benchmark(Protocol):
    def measure(self) -> Iterator[Measurement]:
        """A few seconds of fixed work for each of the game's engines, compiled beforehand."""
