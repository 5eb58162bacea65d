"""Rules in ordinary Python, which the front end lowers and a machine then runs."""

from __future__ import annotations

import linecache
import random
import textwrap
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from types import FunctionType

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import CHANCE
from plywise.games.custom import protocol
from plywise.games.custom.handle import HOOK_NUMBERS, Handle, chances, handle_class
from plywise.games.custom.positions import Position
from plywise.jit.errors import Obstacle
from plywise.jit.frontend import native
from plywise.jit.frontend.passes.lower import Entry
from plywise.jit.frontend.passes.source import synthesized
from plywise.jit.frontend.runtime import machine, positions
from plywise.search import hooks

PROFILE_PLIES = 6000
PROFILE_GAME_PLIES = 1000
PROFILE_SECONDS = 2.0
ASKING_SHARE = 0.2
"""Of the positions in a profile, those on which every hook is called."""

_LISTING = "(out := [0] * argument)[: position.{}(out)]"
_HOOK_BODIES = {
    **dict.fromkeys(("evaluate", "engine_evaluate"), "float(position.{}())"),
    **dict.fromkeys(("key", "symmetric_key"), "as_key(position.{}())"),
    **dict.fromkeys(("forced", "noisy"), "bool(position.{}())"),
    **dict.fromkeys(("priority", "gain"), "float(position.{}(argument))"),
    **dict.fromkeys(("probe", "probe_leaf"), "float((known := position.{}())[0]), int(known[1])"),
    **dict.fromkeys(("search_moves", "spare_moves", "proof_moves"), _LISTING),
    "count_moves": "int(position.{}())",
    "hopeless": "bool(position.{}(argument))",
    "features": "position.{}()",
}
"""What the machine runs for each hook that a search can call."""
_WHY: dict[type[BaseException], str] = {
    machine.TooWide: "an integer that is too large",
    machine.Mutation: "changing a position or a global, as a cache does",
    machine.OutOfFuel: "a very long loop",
    MemoryError: "using so much memory",
    RecursionError: "such deep recursion",
}
_METHODS = {
    **dict.fromkeys((positions.PLAY, positions.KEY, positions.LIST_FIELDS, positions.PACK), "play"),
    **dict.fromkeys((positions.LIST_MOVES, positions.BRANCHES), "moves"),
    positions.OUTCOME: "outcome",
}
_OTHERWISE = "an operation on values of such kinds"


class Lowered:
    """One class's rules as a program. They cannot run if there are `obstacles`."""

    def __init__(self, start: Position, samples: Iterable[Position]) -> None:
        names = tuple(name for name in protocol.HOOKS if name in start.hook_names)
        self._executable = native.Executable(
            _entries(start, names), [one.own for one in samples], start.code_of("play")
        )
        self.obstacles = self._executable.obstacles
        called = tuple(name for name in names if name in _HOOK_BODIES or name == "chances")
        self._handle = handle_class(called, protocol.constants_of(start.own), start.numbered_fields)
        self._last = threading.local()
        """The root that each thread has last given to a kernel."""

        if not self.obstacles:
            self._executable.specialise(lambda: self._exercise(start))

    def _exercise(self, start: Position) -> None:
        """Plays random games, from the class's usual start too, and asks what searches ask."""
        roots = [start]
        with suppress(Exception):  # The class need have no such start, nor one like this position.
            usual = type(start)(protocol.start_of(type(start.own)))
            self.packed(usual)
            roots.append(usual)
        dice, deadline = random.Random(0), time.thread_time() + PROFILE_SECONDS
        room, plies = np.empty(hooks.max_moves(start), np.int64), 0
        while plies < PROFILE_PLIES and time.thread_time() < deadline:
            position = self.handle(dice.choice(roots))
            plies += 1
            with suppress(native.Fault, RulesError):  # A search will meet it too, and say why.
                while position.outcome() is None and position.depth < PROFILE_GAME_PLIES:
                    if dice.random() < ASKING_SHARE:
                        _ask_everything(position, room)
                    position, plies = (
                        position.play(dice.choice(_choices(position, room))),
                        plies + 1,
                    )
            self._executable.machine().words[machine.DEPTH] = -1

    def is_current(self) -> bool:
        return self._executable.is_current()

    def packed(self, position: Position) -> jit.Array:
        """Raises Unpackable if the position holds what the program does not know."""
        if position.packed is None or position.packed[0] is not self:
            position.packed = self, self._executable.packed(position.content())
        return position.packed[1]

    def handle(self, position: Position) -> Handle:
        own_machine, words = self._executable.machine(), self.packed(position)
        if getattr(self._last, "words", None) is not words:
            # Another root may have had the same address.
            own_machine.words[machine.DEPTH] = -1
            self._last.words, self._last.root = words, position
        return self._handle(own_machine, 0, words.ctypes.data, position.player)

    def explain(self) -> Obstacle:
        """Has the interpreter make the call in which this thread's machine failed.

        If the rules are at fault, that raises the error. If not, the failure is an obstacle.
        """
        failed = self._executable.machine()
        failure = self._executable.failure(failed)
        if failure.root == self._last.words.ctypes.data:
            _repeat(self._last.root, failure)
        why = _WHY.get(failure.error, _OTHERWISE)
        if failure.site:
            file, line, what = failure.site
            code = textwrap.shorten(linecache.getline(file, line), 60, placeholder=" ...")
            return Obstacle(file, line, what or f"{why}, in `{code}`")
        method = _METHODS.get(failure.entry) or list(HOOK_NUMBERS)[failure.hook]
        file, line = self._last.root.code_of(method)
        return Obstacle(file, line, f"in {method}(), {why}")


def _choices(position: Handle, room: jit.Array) -> list[int]:
    if position.player == CHANCE:
        found = [event for event, _ in chances(position)]
    else:
        found = room[: position.list_moves(room)].tolist()
    if not found:
        raise RulesError("a position has no moves")
    return found


def _ask_everything(position: Handle, room: jit.Array) -> None:
    position.stored()
    position.list_fields(position.machine.codes.reshape(-1, 2))
    arguments = {"hopeless": 0}
    if position.player != CHANCE:
        arguments |= dict.fromkeys(("priority", "gain"), _choices(position, room)[0])
    for name in _HOOK_BODIES:
        is_for_chance = name in ("evaluate", "key", "symmetric_key", "features")
        if hasattr(position, name) and (is_for_chance or position.player != CHANCE):
            answer = getattr(position, name)(*[arguments.get(name, room)] * protocol.HOOKS[name])
            next(answer, None) if name == "features" else None


def _repeat(position: Position, failure: native.Failure) -> None:
    for code in failure.line:
        position = position.play(code)
    if failure.entry == positions.PLAY:
        position.play(failure.argument)
    elif failure.entry == positions.OUTCOME:
        position.outcome()
    elif failure.entry in (positions.LIST_MOVES, positions.BRANCHES):
        hooks.choices(position)
    elif failure.entry in (positions.ASK, positions.LIST_CODES):
        name = list(HOOK_NUMBERS)[failure.hook]
        room = jit.scratch("int64", hooks.max_moves(position))
        argument = failure.argument if failure.entry == positions.ASK else room
        getattr(position, name)(*[argument] * protocol.HOOKS[name])


def _entries(start: Position, hook_names: tuple[str, ...]) -> dict[str, Entry]:
    evaluation = type(start).evaluation

    def entry(body: str, parameters: str = "position") -> FunctionType:
        source = f"def entry({parameters}): return {body}"
        return synthesized(source, evaluation=evaluation, as_key=positions.as_key)

    bodies = {name: _HOOK_BODIES[name].format(name) for name in hook_names if name in _HOOK_BODIES}
    if evaluation:
        bodies["evaluate"] = "float(evaluation(position))"
    moves = "position.moves()"
    if "list_moves" in hook_names:
        moves = _LISTING.format("list_moves").replace("argument", str(hooks.max_moves(start)))
    return {
        "player": entry("position.player"),
        "moves": entry(moves),
        "chances": entry("position.chances()"),
        "play": entry("position.play(move)", "position, move"),
        "outcome": entry("position.outcome()"),
        "hook": {
            HOOK_NUMBERS[name]: entry(body, "position, argument") for name, body in bodies.items()
        },
    }
