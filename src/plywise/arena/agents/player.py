"""Seats a user's agent. Whatever it does wrong costs it one game."""

from __future__ import annotations

import threading
import warnings

from plywise.arena import forfeits
from plywise.arena.agents.process import AgentProcess
from plywise.arena.agents.protocol import Agent, PositionPickler, Reply
from plywise.arena.forfeits import ForfeitError
from plywise.base.entry import GAME_TREE
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError, RulesWarning, WorkerError
from plywise.game import Analysis, Limit, Request
from plywise.games.custom.portable import PortableGame
from plywise.search import hooks

COMPILE_SECONDS = 600.0
"""For our own start-up in the agent's process, and for compiling a search."""
LOAD_SECONDS = 30.0
"""For running the agent's file, and for making its object before a game."""
UNTIMED_SECONDS = 10.0
"""For a move in a match that sets no time."""
UNTIMED_SEARCH_SECONDS = 300.0
"""The same for one of our searches, which has a depth or a node limit."""
GRACE_SECONDS = 0.5
"""Past its time for a move, before an agent is taken to hang."""
MEMORY_MB = 1024
SEARCH_MEMORY_MB = 2048
"""Besides the table that the search is asked for."""


class AgentPlayer:
    """Sends the agent a copy of the position, and never the session, which knows the dice."""

    def __init__(self, game: GameType, agent: Agent, request: Request) -> None:
        self._game, self._agent, self._request = game, agent, request
        self._process: AgentProcess | None = None
        self._unloadable: ForfeitError | None = None
        self._warnings: list[str] = []
        self._asking = threading.RLock()
        self._closed = False

    def check(self, name: str) -> None:
        """Refuses an agent that cannot even be loaded, and passes on warnings about it."""
        try:
            self.reset()
        except ForfeitError as error:
            files = [line for line in error.traceback.splitlines() if line.startswith("  File ")]
            where = f" ({files[-1].strip().removeprefix('File ')})" if files else ""
            raise InputError(f"{name} cannot be loaded: {error.detail}{where}") from None
        while self._warnings:
            warnings.warn(self._warnings.pop(0), RulesWarning, stacklevel=2)

    def reset(self) -> None:
        """Starts the process again if it has failed."""
        with self._asking:
            if self._process and self._process.alive:
                self._ask(("reset",), self._load_seconds, may_print=True)
            else:
                self._start()

    @property
    def _load_seconds(self) -> float:
        return (
            COMPILE_SECONDS if self._agent.searches else max(self._agent.timeout or 0, LOAD_SECONDS)
        )

    def _start(self) -> None:
        if self._unloadable:
            raise ForfeitError(*self._unloadable.args)
        self._discard()
        agent, kind = self._agent, self._game.position_class
        table = self._request.options.get("hash") or 0
        memory = agent.memory or (SEARCH_MEMORY_MB + table if agent.searches else MEMORY_MB)
        begin = ("begin", PortableGame(self._game), kind and kind.__module__, self._request)
        try:
            self._process = AgentProcess(memory)
            self._ask(begin, COMPILE_SECONDS, may_print=True)
        except (ForfeitError, OSError) as error:
            self._discard()
            if not isinstance(error, ForfeitError) or error.kind != forfeits.OUT_OF_MEMORY:
                raise WorkerError(f"cannot start a process for an agent: {error}") from None
            raise
        try:
            reply = self._ask(("load", agent), self._load_seconds, may_print=True)
        except ForfeitError as error:
            self._unloadable = error
            self._discard()
            raise
        if "refusal" in reply:
            self._discard()
            raise InputError(reply["refusal"])
        self._warnings = reply.get("warnings", [])

    def choose(self, session: Session, request: Request) -> str:
        position, limit, agent = session.position, request.limit, self._agent
        tree = self._game.can(GAME_TREE)
        if tree and position.player != session.turn:
            # No move of the rules is due: backgammon's roll, or the answer to a resignation.
            return self._game.analyst().choose(session, Request(algorithm="random", seed=0))
        history = session.history if agent.searches and hooks.repetitions(position) else []
        pickled = PositionPickler(self._game.position_class).pickled([position, *history])
        seconds = None if limit.unset and not agent.searches else limit.seconds()
        if agent.searches:
            message: tuple[object, ...] = ("search", pickled, limit, request.seed)
        else:
            message = ("choose", pickled, seconds, request.seed)
        with self._asking:
            if not (self._process and self._process.alive):
                self._start()
            reply = self._ask(message, self._patience(limit, seconds), agent.may_print)
        if request.on_update and "value" in reply:
            request.on_update(Analysis(reply["action"], reply["value"], 0, 0, 0.0, []))
        return reply["action"]

    def _patience(self, limit: Limit, seconds: float | None) -> float:
        if seconds is None:
            usual = UNTIMED_SEARCH_SECONDS if self._agent.searches else UNTIMED_SECONDS
            return self._agent.timeout or usual
        allowed = limit.clock.remaining if limit.clock else seconds
        return allowed + (self._agent.timeout or GRACE_SECONDS)

    def _ask(self, message: tuple[object, ...], seconds: float, may_print: bool) -> Reply:
        if self._closed or not self._process:
            raise ForfeitError(forfeits.EXIT, "it has been stopped")
        return self._process.ask(message, seconds, may_print)

    def _discard(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def close(self) -> None:
        """Any thread may call it, which ends a `choose` that is waiting."""
        self._closed = True
        if process := self._process:
            process.kill()
        with self._asking:
            self._discard()
