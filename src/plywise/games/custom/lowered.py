"""Rules in ordinary Python, which the front end lowers and a machine then runs."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from types import FunctionType

from plywise import jit
from plywise.games.custom import protocol
from plywise.games.custom.handle import HOOK_NUMBERS, Handle, handle_class
from plywise.games.custom.positions import Position
from plywise.jit.errors import Obstacle
from plywise.jit.frontend import native
from plywise.jit.frontend.passes.lower import Entry
from plywise.jit.frontend.passes.source import synthesized
from plywise.jit.frontend.runtime import machine, positions
from plywise.search import hooks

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
_WHY = {
    machine.TooWide: "an integer that is too large",
    machine.Mutation: "changing a position or a global, as a cache does",
    machine.OutOfFuel: "a very long loop",
    MemoryError: "using so much memory",
    RecursionError: "such deep recursion",
}
_OTHERWISE = "an operation on the values that it meets"


class Lowered:
    """One class's rules as a program. They cannot run if there are `obstacles`."""

    def __init__(self, start: Position, samples: Iterable[Position]) -> None:
        self._home = start.code_of("play")
        names = tuple(name for name in protocol.HOOKS if name in start.hook_names)
        self._executable = native.Executable(
            _entries(start, names), [one.own for one in samples], self._home
        )
        self.obstacles = self._executable.obstacles
        called = tuple(name for name in names if name in _HOOK_BODIES or name == "chances")
        self._handle = handle_class(called, protocol.constants_of(start.own), start.numbered_fields)
        self._last = threading.local()
        """The root that each thread has last given to a kernel."""

    def is_current(self) -> bool:
        return self._executable.is_current()

    def packed(self, position: Position) -> jit.Array:
        """Raises Unpackable if the position holds what the program does not know."""
        if position.packed is None or position.packed[0] is not self:
            position.packed = self, self._executable.packed(position.own)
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
        file, line, what = failure.site or (*self._home, "")
        return Obstacle(file, line, what or _WHY.get(failure.error, _OTHERWISE))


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
