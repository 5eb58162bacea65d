"""Seats a program that speaks Gomocup's protocol. Whatever it does wrong costs it one game."""

import os
import queue
import re
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from subprocess import DEVNULL, PIPE
from typing import IO

from plywise import text
from plywise.base.entry import Option
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import IllegalMoveError, InputError, PlywiseError
from plywise.game import Limit, Request
from plywise.games.mnk.geometry import Geometry
from plywise.games.mnk.notation import cell_name
from plywise.games.mnk.rules import Position

RULE_CODES = (0, 1, 4)
"""What `INFO rule` calls freestyle, standard and renju."""
START_SECONDS = 60.0
"""For the answer to START. An engine may be loading or compiling."""
UNTIMED_SECONDS = 5.0
"""What a move is given under a depth or node limit, which few engines heed."""
GRACE_SECONDS = 3.0
"""Past its time for a move, before an engine is taken to hang."""
EXIT_SECONDS = 1.0
UNLIMITED_MS = 2**31 - 1
_TIMEOUT = Option("timeout", float, None, "", (), bounds=(0.01, 86_400))
_MOVE = re.compile(r"(suggest +)?(-?[0-9]{1,9}) *, *(-?[0-9]{1,9})", re.IGNORECASE)
_ANSWER = re.compile(rf"(?:ok|error|unknown)\b.*|{_MOVE.pattern}", re.IGNORECASE)


class GomocupEngines:
    scheme = "gomocup"

    def __init__(self, game: GameType) -> None:
        self._geometry: Geometry = game.notation.start().geometry

    def open(self, path: str, settings: Mapping[str, str]) -> "GomocupPlayer":
        """`settings` are sent with INFO, but for `timeout`: seconds to wait for an answer."""
        player = GomocupPlayer(os.path.expanduser(path), settings, self._geometry)
        try:
            player.reset()
        except (OSError, PlywiseError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"cannot start {path} as a Gomocup engine: {reason}") from None
        return player


class GomocupPlayer:
    def __init__(self, path: str, settings: Mapping[str, str], geometry: Geometry) -> None:
        self._path, self._geometry = path, geometry
        self._settings = {name: value for name, value in settings.items() if name != "timeout"}
        self._timeout = _TIMEOUT.checked(settings["timeout"]) if "timeout" in settings else None
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.Queue[str | None] = queue.Queue()
        self._known: list[int] = []
        """The stones on the engine's board, in the order of play."""

    def reset(self) -> None:
        """Starts the program again if it has failed, or does not know RESTART."""
        self._known = []
        if self._process:
            with suppress(OSError, PlywiseError):
                return self._expect_ok("RESTART", self._timeout or GRACE_SECONDS)
        self._process = subprocess.Popen([self._path], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._answers = queue.Queue(maxsize=100)
        arguments = self._process.stdout, self._answers
        threading.Thread(target=_listen, args=arguments, daemon=True).start()
        rows, columns = self._geometry.rows, self._geometry.columns
        start = f"START {rows}" if rows == columns else f"RECTSTART {columns},{rows}"
        self._expect_ok(start, self._timeout or START_SECONDS)

    def choose(self, session: Session, request: Request) -> str:
        stones, limit = _stones_in_order(session), request.limit
        goes_on = bool(self._known) and stones[:-1] == self._known
        if self._known and not goes_on:
            self.reset()
        info: dict[str, object] = {}
        if not goes_on:
            info = {"rule": RULE_CODES[self._geometry.rule], "game_type": 1, "max_memory": 0}
            info["timeout_match"] = round(1000 * limit.clock.remaining) if limit.clock else 0
        lines = [
            f"INFO {key} {value}" for key, value in (info | _limits(limit) | self._settings).items()
        ]
        if goes_on:
            lines.append(f"TURN {self._coordinates(stones[-1])}")
        elif stones:
            owners = ((len(stones) - ply) % 2 + 1 for ply in range(len(stones)))
            board = (
                f"{self._coordinates(cell)},{owner}"
                for cell, owner in zip(stones, owners, strict=True)
            )
            lines += ["BOARD", *board, "DONE"]
        else:
            lines.append("BEGIN")
        allowed = limit.clock.remaining if limit.clock else limit.seconds() or UNTIMED_SECONDS
        cell = self._move("\r\n".join(lines), allowed + (self._timeout or GRACE_SECONDS))
        self._known = [*stones, cell]
        return cell_name(self._geometry, cell)

    def close(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._process.stdin.write(b"END\r\n")
                self._process.stdin.close()
                self._process.wait(EXIT_SECONDS)
        self._kill()

    def _coordinates(self, cell: int) -> str:
        row, column = divmod(cell, self._geometry.columns)
        return f"{column},{row}"

    def _move(self, command: str, seconds: float) -> int:
        answer = self._ask(command, seconds)
        if (move := _MOVE.fullmatch(answer)) and move[1]:
            answer = self._ask(f"PLAY {move[2]},{move[3]}", GRACE_SECONDS)
        if not (move := _MOVE.fullmatch(answer)):
            self._kill()
            raise PlywiseError(f"it answered {text.quoted(answer)} in place of a move")
        column, row = int(move[2]), int(move[3])
        if not (0 <= row < self._geometry.rows and 0 <= column < self._geometry.columns):
            raise IllegalMoveError(f"{column},{row} is off the board")
        return row * self._geometry.columns + column

    def _expect_ok(self, command: str, seconds: float) -> None:
        if (answer := self._ask(command, seconds)).upper() != "OK":
            self._kill()
            raise PlywiseError(f"it answered {command} with {text.quoted(answer)}")

    def _ask(self, command: str, seconds: float) -> str:
        """Any failure ends the program, so that no late answer is taken for the next."""
        if not (self._process and self._process.stdin):
            raise PlywiseError("it is not running")
        deadline = time.monotonic() + seconds
        try:
            with suppress(OSError):  # If it has exited, the end of its output says so.
                self._process.stdin.write(f"{command}\r\n".encode())
                self._process.stdin.flush()
            while time.monotonic() < deadline:
                with suppress(queue.Empty):  # Short waits let Ctrl-C through on Windows.
                    if (answer := self._answers.get(timeout=0.1)) is None:
                        raise PlywiseError("it has exited")
                    return answer
            raise TimeoutError(f"no answer in {seconds:.3g} s")
        except BaseException:
            self._kill()
            raise

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()


def _listen(output: IO[bytes], answers: "queue.Queue[str | None]") -> None:
    """Passes on the answers, then None. MESSAGE, DEBUG and other chatter are dropped."""
    with output, suppress(queue.Full):
        pending = b""
        while chunk := os.read(output.fileno(), 4096):
            *lines, pending = re.split(rb"[\r\n]", pending[-4096:] + chunk)
            for line in lines:
                if _ANSWER.fullmatch(answer := line.decode(errors="replace").strip()):
                    answers.put_nowait(answer)
        answers.put_nowait(None)


def _limits(limit: Limit) -> dict[str, object]:
    """`max_depth` and `max_node` are extensions of Yixin's."""
    turn = limit.time or (limit.clock.remaining if limit.clock else limit.seconds())
    info: dict[str, object] = {"timeout_turn": max(1, round(1000 * (turn or UNTIMED_SECONDS)))}
    info["time_left"] = round(1000 * limit.clock.remaining) if limit.clock else UNLIMITED_MS
    extended = {"max_depth": limit.depth, "max_node": limit.nodes}
    return info | {key: value for key, value in extended.items() if value}


def _stones_in_order(session: Session) -> list[int]:
    """Those of the start position by turns, and then the moves."""
    start: Position = session.history[0] if session.history else session.position
    cells = range(start.geometry.cells)
    pairs = zip_longest(*([cell for cell in cells if start.owner(cell) == side] for side in (0, 1)))
    played = zip(session.history, session.steps, strict=False)
    moves = [session.notation.parse_move(position, step.action) for position, step in played]
    return [cell for pair in pairs for cell in pair if cell is not None] + moves
