"""A lowered game's position, as compiled searches hold it: a place on a machine's stack.

It reaches the rules by address, so all games with the same hooks share their compiled searches.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.games.custom import protocol
from plywise.jit.frontend.native import Machine
from plywise.jit.frontend.runtime import positions
from plywise.jit.frontend.runtime.machine import DEPTH, HOOK, REAL_RESULT, RESULT, ROOM
from plywise.jit.frontend.runtime.positions import TAKES_MOVE

HOOK_NUMBERS = {name: number for number, name in enumerate(protocol.HOOKS)}
_FEATURES = HOOK_NUMBERS["features"]


class Handle(NamedTuple):
    machine: Machine
    depth: int
    stamp: int
    player: int

    def call(self, entry: int, argument: int) -> int:
        return self.machine.call(entry, self.depth, self.stamp, argument)

    def fill(self, entry: int, out: jit.Array) -> int:
        self.machine.words[ROOM] = len(out)
        return self.call(entry, int(out.ctypes.data))

    def ask(self, hook: int, argument: int) -> None:
        self.machine.words[HOOK] = hook
        self.call(positions.ASK, argument)

    def play(self, move: int) -> Handle:
        child = self.call(positions.PLAY, move)
        return self._replace(depth=self.depth + 1, stamp=child >> 2, player=(child & 3) - 1)

    def outcome(self) -> float | None:
        if self.call(positions.OUTCOME, 0):
            return float(self.machine.reals[REAL_RESULT])
        return None

    def list_moves(self, out: jit.Array) -> int:
        return _within(self.fill(positions.LIST_MOVES, out), out)

    def list_fields(self, out: jit.Array) -> int:
        return self.fill(positions.LIST_FIELDS, out)

    def key(self) -> int:
        self.call(positions.KEY, 0)
        return int(self.machine.words[RESULT])

    def stored(self) -> jit.Array:
        """Its player, and then its packed form."""
        size = self.fill(positions.PACK, self.machine.codes)
        words = np.empty(1 + size, np.int64)
        words[0] = self.player
        if size > len(self.machine.codes):
            self.fill(positions.PACK, words[1:])
        else:
            for index in range(size):
                words[1 + index] = self.machine.codes[index]
        return words

    def restored(self, words: jit.Array) -> Handle:
        self.machine.words[DEPTH] = -1
        return self._replace(depth=0, stamp=int(words[1:].ctypes.data), player=int(words[0]))


def _within(count: int, out: jit.Array) -> int:
    if count > len(out):
        raise RulesError("a position has too many moves: set max_moves in the class")
    return count


def chances(self: Handle) -> Iterator[tuple[int, float]]:
    first = self.call(positions.BRANCHES, 0)
    for index in range(self.machine.words[first]):
        branch = first + 1 + positions.BRANCH_WORDS * index
        probability = self.machine.reals[branch + positions.BRANCH_PROBABILITY]
        yield int(self.machine.words[branch + positions.BRANCH_CODE]), float(probability)


def features(self: Handle) -> Iterator[int]:
    self.machine.words[HOOK] = _FEATURES
    for index in range(
        min(self.fill(positions.LIST_CODES, self.machine.codes), len(self.machine.codes))
    ):
        yield int(self.machine.codes[index])


def _numbered_fields(self: Handle, out: jit.Array) -> int:
    count = self.fill(positions.LIST_FIELDS, out)
    for place in range(count):
        out[place, 0] = place
    return count


def _hook_method(name: str) -> Callable[..., object]:
    number = HOOK_NUMBERS[name]

    def real(self: Handle) -> float:
        self.ask(number, 0)
        return float(self.machine.reals[REAL_RESULT])

    def whole(self: Handle) -> int:
        self.ask(number, 0)
        return int(self.machine.words[RESULT])

    def flag(self: Handle) -> bool:
        self.ask(number, 0)
        return bool(self.machine.words[RESULT])

    def about_player(self: Handle, player: int) -> bool:
        self.ask(number, player)
        return bool(self.machine.words[RESULT])

    def about_move(self: Handle, move: int) -> float:
        self.ask(number + TAKES_MOVE, move)
        return float(self.machine.reals[REAL_RESULT])

    def probe(self: Handle) -> tuple[float, int]:
        self.ask(number, 0)
        return float(self.machine.reals[REAL_RESULT]), int(self.machine.words[RESULT])

    def listing(self: Handle, out: jit.Array) -> int:
        self.machine.words[HOOK] = number + TAKES_MOVE
        return _within(self.fill(positions.LIST_CODES, out), out)

    methods: dict[str, Callable[..., object]] = {
        "chances": chances,
        "features": features,
        "hopeless": about_player,
        **dict.fromkeys(("evaluate", "engine_evaluate"), real),
        **dict.fromkeys(("key", "symmetric_key", "count_moves"), whole),
        **dict.fromkeys(("forced", "noisy"), flag),
        **dict.fromkeys(("priority", "gain"), about_move),
        **dict.fromkeys(("probe", "probe_leaf"), probe),
    }
    return methods.get(name, listing)


@cache
def handle_class(
    hook_names: tuple[str, ...], constants: tuple[tuple[str, object], ...], numbered_fields: bool
) -> type[Handle]:
    members: dict[str, object] = {name: _hook_method(name) for name in hook_names}
    if numbered_fields:
        members["list_fields"] = _numbered_fields
    return cast("type[Handle]", type("Handle", (Handle,), members | dict(constants)))
