"""Seats another program that speaks UCI. Whatever it does wrong costs it one game."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from typing import TypeVar

import chess
import chess.engine

from plywise import text
from plywise.base.entry import Option
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import IllegalMoveError, InputError, PlywiseError
from plywise.game import Analysis, Limit, Request
from plywise.games.chess.engine.scores import MATE
from plywise.games.chess.notation.boards import to_board

T = TypeVar("T")

START_SECONDS = 60.0
"""For the answers to `uci` and `isready`. An engine may be loading or compiling."""
UNTIMED_SECONDS = 60.0
"""For a move under a depth or node limit."""
GRACE_SECONDS = 3.0
"""Past its time for a move, before an engine is taken to hang."""
EXIT_SECONDS = 1.0
_USUAL_OPTIONS = {"Threads": "1", "OwnBook": "false"}
_TIMEOUT = Option("timeout", float, None, "", (), bounds=(0.01, 86_400))

# Its warnings about an engine's odd output would break into the progress bar.
logging.getLogger("chess.engine").addHandler(logging.NullHandler())


class EngineCrashError(PlywiseError):
    """An outside engine has died or broken the protocol."""


class UciPlayers:
    scheme = "uci"

    def __init__(self, game: GameType) -> None:
        self._chess960 = game.entry.name == "chess960"

    def open(self, path: str, settings: Mapping[str, str]) -> "UciPlayer":
        """`settings` are the engine's own options, and `timeout`: seconds to wait for an answer."""
        player = UciPlayer(os.path.expanduser(path), settings, self._chess960)
        try:
            player.reset()
        except BaseException as error:
            player.close()
            if isinstance(error, OSError | EngineCrashError):
                reason = getattr(error, "strerror", None) or error
                raise InputError(f"cannot start {path} as a UCI engine: {reason}") from None
            raise
        return player


class UciPlayer:
    """Drives python-chess's client on a loop of its own, so that every wait has a deadline."""

    def __init__(self, path: str, settings: Mapping[str, str], chess960: bool) -> None:
        self._path, self._chess960 = path, chess960
        self._settings = {name: value for name, value in settings.items() if name != "timeout"}
        self._timeout = _TIMEOUT.checked(settings["timeout"]) if "timeout" in settings else None
        self._loop = asyncio.new_event_loop()
        self._running: tuple[asyncio.SubprocessTransport, chess.engine.UciProtocol] | None = None
        self._board: chess.Board | None = None
        self._game = 0

    def reset(self) -> None:
        """Starts the program again if it has failed."""
        self._board = None
        self._game += 1
        self._await(self._prepare(), self._timeout or START_SECONDS)

    def choose(self, session: Session, request: Request) -> str:
        limit, board = request.limit, self._board_of(session)
        allowed = limit.clock.remaining if limit.clock else limit.seconds()
        patience = self._timeout or (UNTIMED_SECONDS if allowed is None else GRACE_SECONDS)
        played = self._await(self._play(board, request), (allowed or 0) + patience)
        if not played.move:
            raise IllegalMoveError("it gave no move")
        if request.on_update and "score" in played.info:
            value = played.info["score"].relative.score(mate_score=MATE) / 100
            request.on_update(Analysis(played.move.uci(), value, 0, 0, 0.0, []))
        return played.move.uci()

    def close(self) -> None:
        if self._running:
            with suppress(OSError, PlywiseError):
                self._await(self._running[1].quit(), EXIT_SECONDS)
        self._kill()
        self._loop.close()

    async def _prepare(self) -> None:
        if self._running and self._running[1].returncode.done():
            self._running[0].close()
            self._running = None
        if not self._running:
            self._running = await chess.engine.UciProtocol.popen(self._path, setpgrp=True)
            await self._running[1].initialize()
            await self._configure(self._running[1])
        await self._running[1].ping()

    async def _configure(self, engine: chess.engine.UciProtocol) -> None:
        if self._chess960 and "UCI_Chess960" not in engine.options:
            raise InputError(f"{self._path} does not play Chess960")
        for name in self._settings:
            if name not in engine.options:
                known = text.printable(", ".join(engine.options))
                raise InputError(f"{self._path} has no option {text.quoted(name)}; it has {known}")
        chosen = chess.engine.UciOptionMap[chess.engine.ConfigValue](
            (name, value) for name, value in _USUAL_OPTIONS.items() if name in engine.options
        )
        for name, value in self._settings.items():
            option = engine.options[name]
            is_switch = option.type == "check"
            chosen[option.name] = (
                Option(name, bool, None, "", ()).checked(value) if is_switch else value
            )
        try:
            await engine.configure(chosen)
        except chess.engine.EngineError as error:
            raise InputError(f"{self._path}: {error}") from None

    async def _play(self, board: chess.Board, request: Request) -> chess.engine.PlayResult:
        if not self._running:
            raise EngineCrashError("it is not running")
        info = chess.engine.INFO_SCORE if request.on_update else chess.engine.INFO_NONE
        limit = _uci_limit(request.limit, board.turn)
        try:
            return await self._running[1].play(board, limit, game=self._game, info=info)
        except chess.engine.EngineError as error:
            if error.args and isinstance(error.args[0], ValueError):
                raise IllegalMoveError(str(error)) from None
            raise

    def _board_of(self, session: Session) -> chess.Board:
        """With the game's moves, so that the engine can see repetitions."""
        if self._board is None:
            self._board = to_board(session.history[0] if session.history else session.position)
        for step in session.steps[len(self._board.move_stack) :]:
            self._board.push_uci(step.action)
        return self._board

    def _await(self, work: Awaitable[T], seconds: float) -> T:
        try:
            return self._loop.run_until_complete(asyncio.wait_for(work, seconds))
        except BaseException as error:
            self._kill()
            if isinstance(error, TimeoutError):
                raise TimeoutError(f"no answer in {seconds:.3g} s") from None
            if isinstance(error, chess.engine.EngineError):
                raise EngineCrashError(str(error)) from None
            raise

    def _kill(self) -> None:
        if self._running:
            (transport, engine), self._running = self._running, None
            transport.close()
            self._loop.run_until_complete(asyncio.wait([engine.returncode], timeout=EXIT_SECONDS))


def _uci_limit(limit: Limit, turn: chess.Color) -> chess.engine.Limit:
    told = chess.engine.Limit(depth=limit.depth, nodes=limit.nodes, time=limit.time)
    if clock := limit.clock:
        clocks = [clock.remaining, clock.remaining if clock.opponent is None else clock.opponent]
        told.white_clock, told.black_clock = clocks if turn == chess.WHITE else clocks[::-1]
        told.white_inc = told.black_inc = clock.increment
        told.remaining_moves = clock.moves_to_go
    else:
        told.time = limit.seconds()
    return told
