"""The agent's own process: runs the user's code, and reports whatever goes wrong in it."""

from __future__ import annotations

import faulthandler
import io
import json
import numbers
import os
import pickle
import random
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from plywise import text
from plywise.arena import forfeits
from plywise.arena.agents.protocol import Agent, PositionUnpickler, Reply
from plywise.base.analyst import Analyst
from plywise.base.entry import GAME_TREE
from plywise.errors import IllegalMoveError, InputError, MoveError, RulesError, RulesWarning
from plywise.game import Analysis, Game, Limit, Request
from plywise.games.custom import functions
from plywise.games.custom.portable import PortableGame
from plywise.games.custom.rules import in_worker
from plywise.jobs.lifetime import exit_with

SHOWN_MOVES = 12


class Host:
    """Each public method answers one kind of message."""

    _choose: Callable[[object, float | None], object]
    _analyst: Analyst
    _loaded: Any

    def begin(self, portable: PortableGame, module: str | None, request: Request) -> Reply:
        """Loads the rules, and any compiled code of theirs, so that no clock pays for it."""
        self._game, self._request = portable.game, request
        self._notation = portable.game.notation
        if (kind := self._game.position_class) and module and portable.source:
            # An agent that imports the game's file must get these very classes.
            own = sys.modules[kind.__module__]
            for name in (module, Path(own.__file__ or "").stem):
                sys.modules.setdefault(name, own)
        session = self._game.session(None, 0, request.options)
        self._start = session.position
        if self._game.can(GAME_TREE) and not self._game.position_class:
            session.legal()
            getattr(self._start, "evaluate", lambda: None)()
        return {"pid": os.getpid()}

    def load(self, agent: Agent) -> Reply:
        self._agent = agent
        self._loaded = agent.code.load("evaluate" if agent.searches else "agent")
        if not agent.searches:
            return self.reset()
        from plywise.games.custom.evaluation import evaluating_analyst

        in_worker.clear()  # Nobody else can warn about this function.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RulesWarning)
            self._analyst = evaluating_analyst(self._game, self._loaded)
            try:
                self._analyst.analyse(self._start, replace(self._request, limit=Limit(depth=1)))
            except InputError as error:
                return {"refusal": str(error)}
        return {"warnings": [str(one.message) for one in caught if one.category is RulesWarning]}

    def reset(self) -> Reply:
        """A new game: a class is instantiated again, and an object that has `reset` is told."""
        if self._agent.searches:
            self._analyst.reset()
            return {}
        _seed(0)
        if isinstance(self._agent.code, functions.UserObject):
            self._loaded = self._agent.code.load("agent")
        player = self._loaded() if isinstance(self._loaded, type) else self._loaded
        if hasattr(player, "choose"):
            self._choose = player.choose
        elif callable(player):
            self._choose = player
        elif hasattr(player, "step") and hasattr(self._start, "state"):  # One of OpenSpiel's bots.
            self._choose = lambda position, seconds: player.step(position.state)  # type: ignore[attr-defined]
        else:
            raise InputError(
                f"an agent is a function of (position, seconds), or an object with such a method "
                f"choose(), not {type(player).__name__}"
            )
        getattr(player, "reset", lambda: None)()
        return {}

    def search(self, pickled: bytes, limit: Limit, seed: int | None) -> Reply:
        position, *history = self._unpickled(pickled)
        _seed(seed)
        request = replace(self._request, limit=limit, seed=seed, history=history)
        found = self._analyst.analyse(position, request)
        assert isinstance(found, Analysis)
        return {"action": str(found.best), "value": found.value}

    def choose(self, pickled: bytes, seconds: float | None, seed: int | None) -> Reply:
        (theirs,), (ours,) = self._unpickled(pickled), self._unpickled(pickled)
        _seed(seed)
        move = self._choose(self._notation.own_position(theirs), seconds)
        try:
            return {"action": self._action(ours, move)}
        except MoveError as error:
            return {"forfeit": (forfeits.ILLEGAL_MOVE, str(error), "")}

    def _unpickled(self, pickled: bytes) -> list[Game]:
        positions: list[Game] = PositionUnpickler(pickled, self._game.position_class).load()
        return positions

    def _action(self, position: Game, move: object) -> str:
        """What a session takes for the agent's answer: a move of the game's own, or its name."""
        notation = self._notation
        if not self._game.can(GAME_TREE):
            return " ".join(map(str, move)) if isinstance(move, tuple | list) else str(move)
        legal = [(notation.own_move(position, code), code) for code in notation.legal(position)]
        for same in (_equal, _alike):
            for own, code in legal:
                if same(own, move):
                    return str(notation.name(position, code))
        if move is not None and not isinstance(move, numbers.Number | tuple | list):
            with suppress(MoveError):  # Its name, or a move of python-chess.
                return str(notation.name(position, notation.parse_move(position, str(move))))
        choices = ", ".join(repr(own) for own, _ in legal[:SHOWN_MOVES])
        more = ", …" * (len(legal) > SHOWN_MOVES)
        raise IllegalMoveError(f"it answered {move!r:.60}; the legal moves are {choices}{more}")


def _equal(own: object, move: object) -> bool:
    try:
        return bool(own == move) and isinstance(own, bool) == isinstance(move, bool)
    except (TypeError, ValueError):  # An array has no single truth value.
        return False


def _alike(own: object, move: object) -> bool:
    """Whether they are one value of two copies of a class, as when a module was loaded twice."""
    return type(own).__name__ == type(move).__name__ and repr(own) == repr(move)


def _seed(seed: int | None) -> None:
    """Makes an agent that draws on the global generators repeatable."""
    if seed is not None:
        random.seed(seed)
        if "numpy.random" in sys.modules:
            np.random.seed(seed % 2**32)


def _forfeit(error: BaseException) -> Reply:
    while isinstance(error, RulesError) and error.__cause__:
        error = error.__cause__
    frames = forfeits.users_traceback(traceback.extract_tb(error.__traceback__))
    kind, told = forfeits.CRASH, f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SystemExit):
        kind, told = (
            forfeits.EXIT,
            f"it called exit({'' if error.code is None else repr(error.code)})",
        )
    elif isinstance(error, MemoryError):
        kind = forfeits.OUT_OF_MEMORY
    elif isinstance(error, InputError) and not frames:
        return {"forfeit": (kind, str(error), "")}
    last = "".join(traceback.format_exception_only(error))[:1000]
    return {"forfeit": (kind, text.one_line(told[:1000]), frames + last)}


class _Output(io.TextIOWrapper):
    """Standard output, which notes where it was first written to."""

    printed_at = ""

    def write(self, words: str) -> int:
        self.printed_at = self.printed_at or forfeits.users_traceback(
            traceback.extract_stack()[:-1]
        )
        return super().write(words)


def serve(parent: int) -> None:
    """The process's life. What the agent reads or prints must stay out of the pipes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    folder = Path(pickle.load(requests))
    for number, name in ((1, "out"), (2, "err")):
        os.dup2(os.open(folder / name, os.O_WRONLY | os.O_APPEND), number)
    output = sys.stdout = _Output(io.FileIO(1, "w"), "utf-8", "replace", write_through=True)
    faulthandler.enable()
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, chain=True)
    threading.Thread(target=exit_with, args=(parent,), daemon=True).start()
    host = Host()
    with suppress(EOFError, BrokenPipeError):
        while True:
            message, output.printed_at = pickle.load(requests), ""
            try:
                method, *arguments = pickle.loads(message)
                reply: Reply = getattr(host, method)(*arguments)
            except BaseException as error:
                reply = _forfeit(error)
            replies.write(json.dumps(reply | {"printed_at": output.printed_at}) + "\n")
            replies.flush()
    os._exit(0)
