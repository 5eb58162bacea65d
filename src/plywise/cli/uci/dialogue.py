"""Reads UCI commands, and answers at once those that must not wait.

The others queue for one thread, which owns the engine and takes them in order. That thread begins
by loading the engine, so that `uci` is answered before Numba has even been imported.
"""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from plywise import __version__, text
from plywise.cli.uci import settings
from plywise.cli.uci.go import Go, read_go

if TYPE_CHECKING:
    from plywise.cli.uci.engine import UciEngine

_QUEUED = ("isready", "setoption", "ucinewgame", "position")
_COMMANDS = (*_QUEUED, "uci", "go", "stop", "ponderhit", "quit", "debug", "register")


class Dialogue:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._write = say
        self._lock = threading.RLock()
        self._waiting: queue.Queue[tuple[str, str | Go]] = queue.Queue()
        self._searches: list[Go] = []
        """Those that still owe a `bestmove`."""
        self._engine: UciEngine | None = None
        threading.Thread(target=self._serve, name="plywise-uci", daemon=True).start()

    def follow(self, lines: Iterable[str], patient: bool = True) -> None:
        """Returns after `quit` or the last line, once all that was asked has been answered."""
        quitting = not all(map(self._obey, lines))
        for go in list(self._searches):
            if quitting or go.awaits_a_command:
                go.halt()
        if patient or self._engine:
            self._waiting.join()

    def _obey(self, line: str) -> bool:
        """False for `quit`. Unknown words before a command are skipped, as UCI asks."""
        words = line.split()
        place = next((at for at, word in enumerate(words) if word.lower() in _COMMANDS), None)
        if place is None:
            if words:
                self._note(f"unknown command {text.quoted(line.strip())}")
            return True
        command = words[place].lower()
        if command == "uci":
            names = [f"id name Plywise {__version__}", "id author the Plywise project"]
            self._say("\n".join([*names, *settings.declarations(), "uciok"]))
        elif command == "go":
            for go in list(self._searches):
                if go.awaits_a_command:
                    go.superseded = True
                    go.halt()
            go = read_go(words[place + 1 :])
            self._searches.append(go)
            self._waiting.put((command, go))
        elif command in ("stop", "ponderhit"):
            for go in list(self._searches):
                (go.halt if command == "stop" else go.ponderhit)()
        elif command == "isready" and self._searches:
            self._say("readyok")
        elif command in _QUEUED:
            self._waiting.put((command, "".join(line.split(None, place + 1)[place + 1 :]).strip()))
        return command != "quit"

    def _serve(self) -> None:
        self._carry_out("load", "")
        while True:
            self._carry_out(*self._waiting.get())
            self._waiting.task_done()

    def _carry_out(self, command: str, argument: str | Go) -> None:
        """No fault may leave the other program waiting, so the answer is given whatever happens."""
        answer = {"isready": "readyok", "go": "bestmove (none)"}.get(command)
        try:
            engine = self._loaded()
            if isinstance(argument, Go):
                answer = engine.go(argument)
            elif command == "position":
                engine.set_position(argument)
            elif command == "setoption":
                engine.set_option(argument)
            elif command == "ucinewgame":
                engine.new_game()
        except Exception as error:
            self._note(f"error: {error}")
        if isinstance(argument, Go):
            self._searches.remove(argument)
            answer = None if argument.superseded else answer
        if answer:
            self._say(answer)

    def _loaded(self) -> UciEngine:
        if self._engine is None:
            from plywise.cli.uci.engine import UciEngine

            self._engine = UciEngine(self._say, self._note)
        return self._engine

    def _note(self, message: str) -> None:
        self._say(f"info string {text.printable(text.one_line(message))}")

    def _say(self, line: str) -> None:
        with self._lock:
            self._write(line)
