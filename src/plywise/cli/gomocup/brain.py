"""Answers the commands of Gomocup's protocol. Coordinates are `x,y`, from 0 at the top left."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from plywise import __version__, games, jit, text
from plywise.base.analyst import Analyst
from plywise.errors import InputError, PlywiseError
from plywise.game import DEFAULT_SECONDS, MAX_DEPTH, MAX_THREADS, Analysis, Limit, Request
from plywise.games.mnk.geometry import FREESTYLE, RENJU, STANDARD
from plywise.games.mnk.notation import complete_lines, marks_of
from plywise.games.mnk.rules import Position, gomoku_name, set_up

OWN, OPPONENT = 1, 2
EXACT_FIVE_BIT, RENJU_BIT = 1, 4
OVERHEAD_SECONDS = 0.03
"""Kept back from each move, for the pipes and for the work round the search."""
TURN_SHARE = 0.85
MOVES_TO_GO = 20
USUAL_HASH_MB, MOST_HASH_MB = 32, 256
PROGRAM_MB = 130
"""What the process may take besides its table."""

_NUMBERS = re.compile(r"[0-9]{1,9}(?: *, *[0-9]{1,9})*")


class Brain:
    def __init__(self, say: Callable[[str], None], stop: jit.Flag) -> None:
        self.stop = stop
        self._say = say
        self._size: tuple[int, int] | None = None
        self._stones: dict[int, int] = {}
        """OWN or OPPONENT for each cell, in the order of play."""
        self._info: dict[str, int] = {}
        self._analyst: Analyst | None = None

    def follow(self, lines: Iterator[str]) -> None:
        """`lines` are in capitals."""
        for line in lines:
            command, _, argument = " ".join(line.split()).partition(" ")
            try:
                answer = self._obey(command, argument, lines, time.perf_counter())
            except (PlywiseError, MemoryError) as error:
                answer = f"ERROR {text.printable(text.one_line(str(error)))}"
            if answer:
                self._say(answer)

    def _obey(self, command: str, argument: str, lines: Iterator[str], began: float) -> str | None:
        match command:
            case "START":
                return self._start(*_numbers(argument, 1) * 2)
            case "RECTSTART":
                return self._start(*_numbers(argument, 2)[::-1])
            case "RESTART":
                return self._start(*self._board_size())
            case "BEGIN":
                return self._think(began)
            case "TURN":
                self._place(*_numbers(argument, 2), OPPONENT)
                return self._think(began)
            case "BOARD" | "YXBOARD":
                self._read_board(
                    [line for line in iter(lambda: next(lines, "DONE"), "DONE") if line]
                )
                return self._think(began) if command == "BOARD" else None
            case "PLAY":
                self._place(*_numbers(argument, 2), OWN)
                return argument.replace(" ", "")
            case "TAKEBACK":
                if not self._stones.pop(self._cell(*_numbers(argument, 2)), None):
                    raise InputError(f"there is no stone on {argument}")
                return "OK"
            case "INFO":
                key, _, value = argument.lower().partition(" ")
                with suppress(ValueError):
                    self._info[key] = int(value)
                    if key == "max_memory" and 0 < int(value) < PROGRAM_MB * 2**20:
                        return f"MESSAGE Plywise needs up to {PROGRAM_MB} MB, whatever the limit"
                return None
            case "ABOUT":
                return f'name="Plywise", version="{__version__}", author="the Plywise project"'
            case "STOP" | "YXSTOP":
                self.stop.clear()
                return None
        return f"UNKNOWN command {text.quoted(command)}" if command else None

    def _start(self, rows: int, columns: int) -> str:
        """The engine is loaded before the OK, so that no move's time goes on it."""
        game = games.built_in(gomoku_name(rows, columns, FREESTYLE))
        if self._analyst is None:
            game.analyst().warm()
        self._size, self._stones, self._analyst = (rows, columns), {}, game.analyst()
        return "OK"

    def _board_size(self) -> tuple[int, int]:
        if self._size is None:
            raise InputError("START must come first")
        return self._size

    def _cell(self, x: int, y: int) -> int:
        rows, columns = self._board_size()
        if x >= columns or y >= rows:
            raise InputError(f"{x},{y} is off the board")
        return y * columns + x

    def _place(self, *numbers: int) -> None:
        x, y, owner = numbers
        if owner not in (OWN, OPPONENT):
            raise InputError("continuous games and walls are not supported")
        if self._cell(x, y) in self._stones:
            raise InputError(f"{x},{y} is already taken")
        self._stones[self._cell(x, y)] = owner

    def _read_board(self, lines: list[str]) -> None:
        self._stones = {}
        for line in lines:
            self._place(*_numbers(line, 3))
        if self._analyst:
            self._analyst.reset()

    def _think(self, began: float) -> str:
        game = games.built_in(gomoku_name(*self._board_size(), self._rule()))
        if self._analyst is None or self._analyst.game is not game:
            self._analyst = game.analyst()
        position = self._position(game.notation.start())
        if position.outcome() is not None or complete_lines(position.geometry, marks_of(position)):
            raise InputError("the game is over")
        found = self._analyst.analyse(position, self._request(began))
        assert isinstance(found, Analysis)
        if found.interrupted:
            raise KeyboardInterrupt
        best, milliseconds = found.moves[0], round(1000 * (time.perf_counter() - began))
        value = f"{'+-'[best.value < 0]}M{best.plies}" if best.plies else round(1000 * best.value)
        self._say(f"MESSAGE depth {found.depth} ev {value} n {found.nodes} tm {milliseconds}")
        self._stones[best.code] = OWN
        y, x = divmod(best.code, position.geometry.columns)
        return f"{x},{y}"

    def _rule(self) -> int:
        bits = self._info.get("rule", 0)
        if bits & ~(EXACT_FIVE_BIT | RENJU_BIT):
            raise InputError(f"rule {bits} is not supported; use 0, 1 (exactly five) or 4 (renju)")
        return RENJU if bits & RENJU_BIT else STANDARD if bits else FREESTYLE

    def _position(self, empty: Position) -> Position:
        """The engine is to move, so it is White if it has fewer stones."""
        own, other = (
            [c for c, held in self._stones.items() if held == one] for one in (OWN, OPPONENT)
        )
        player = int(len(own) < len(other))
        return set_up(empty.geometry, own, other, player)

    def _request(self, began: float) -> Request:
        """0 means no limit, but for `timeout_turn`, where it asks for a move at once."""
        info = self._info
        allowances = [TURN_SHARE * info["timeout_turn"] / 1000] if "timeout_turn" in info else []
        if info.get("timeout_match", 1) and ("time_left" in info or "timeout_match" in info):
            left = info.get("time_left", info.get("timeout_match", 0))
            allowances += [left / 1000 / MOVES_TO_GO] if left < 2**31 - 1 else []
        seconds = min(allowances, default=DEFAULT_SECONDS)
        seconds -= OVERHEAD_SECONDS + time.perf_counter() - began
        depth, nodes = (max(0, info.get(key, 0)) for key in ("max_depth", "max_node"))
        limit = Limit(min(depth, MAX_DEPTH) or None, max(0.002, seconds), min(nodes, 2**62) or None)
        memory = info.get("max_memory", 0)
        room = (memory // 2**20 - PROGRAM_MB) // 2 if memory > 0 else USUAL_HASH_MB
        threads = min(max(1, info.get("thread_num", 1)), MAX_THREADS)
        options = {"hash": min(max(1, room), MOST_HASH_MB)}
        return Request(limit, threads=threads, options=options, stop=self.stop)


def _numbers(argument: str, count: int) -> list[int]:
    numbers = argument.split(",")
    if not _NUMBERS.fullmatch(argument) or len(numbers) != count:
        raise InputError(f"expected {count} whole numbers, not {text.quoted(argument)}")
    return [int(number) for number in numbers]
