"""Reads the `go` command."""

import re
import threading
import time
from dataclasses import dataclass, field

from plywise import text
from plywise.game import MAX_DEPTH, Clock, Limit
from plywise.jit import Flag

_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
_KEYWORDS = (*_NUMBERS, "searchmoves", "ponder", "infinite")
_NUMBER = re.compile(r"([-+]?[0-9]{1,30})(\.[0-9]*)?")
_LARGEST = 2**50


@dataclass
class Go:
    """One search that has been asked for, and the signals that reach it while it runs."""

    numbers: dict[str, int] = field(default_factory=dict)
    searchmoves: list[str] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    ignored: list[str] = field(default_factory=list)
    clock_started: float = field(default_factory=time.perf_counter)
    stop: Flag = field(default_factory=Flag)
    ponder_over: Flag = field(default_factory=Flag)
    """Ends the pondering: set by `ponderhit`, and by `stop`."""
    released: threading.Event = field(default_factory=threading.Event)
    """Lets an infinite or pondering search give its move."""
    superseded: bool = False
    """By another `go`, whose sender would take this one's `bestmove` for the answer."""

    @property
    def is_open_ended(self) -> bool:
        return "infinite" in self.flags or not self.numbers

    @property
    def awaits_a_command(self) -> bool:
        """Whether only `stop` or `ponderhit` can end it."""
        pondering = "ponder" in self.flags and not self.ponder_over.is_set()
        return not self.stop.is_set() and (pondering or self.is_open_ended)

    def halt(self) -> None:
        self.stop.set()
        self.ponder_over.set()
        self.released.set()

    def ponderhit(self) -> None:
        if "ponder" in self.flags and not self.ponder_over.is_set():
            self.clock_started = time.perf_counter()
            self.ponder_over.set()
            self.released.set()

    def limit(self, player: int) -> Limit:
        """What is left of the limits now. Numbers out of range are brought into it."""
        numbers, spent = self.numbers, time.perf_counter() - self.clock_started
        side, clock, seconds = "wb"[player], None, None
        if f"{side}time" in numbers:
            clock = Clock(
                max(0.0, numbers[f"{side}time"] / 1000 - spent),
                max(0, numbers.get(f"{side}inc", 0)) / 1000,
                max(0, numbers.get("movestogo", 0)) or None,
            )
        if "movetime" in numbers:
            seconds = max(0.001, numbers["movetime"] / 1000 - spent)
        depth = max(1, min(numbers["depth"], MAX_DEPTH)) if "depth" in numbers else None
        nodes = max(1, numbers["nodes"]) if "nodes" in numbers else None
        if "infinite" in self.flags:
            return Limit(depth, None, nodes, infinite=True)
        return Limit(depth, seconds, nodes, clock, infinite=not numbers or "mate" in numbers)


def read_go(words: list[str]) -> Go:
    go, keyword = Go(), ""
    for word in words:
        if word.lower() in _KEYWORDS:
            keyword = word.lower()
            go.flags.add(keyword)
        elif keyword == "searchmoves":
            go.searchmoves.append(word)
        elif keyword in _NUMBERS and (number := _NUMBER.fullmatch(word)):
            go.numbers[keyword], keyword = min(int(number[1]), _LARGEST), ""
        else:
            go.ignored.append(text.quoted(word))
    if not go.numbers and go.flags.intersection(_NUMBERS):
        go.numbers["movetime"] = 1000  # A limit was meant, so no `stop` may ever come.
    return go
