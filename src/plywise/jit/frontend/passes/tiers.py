"""Pass 8, tiers: chooses which versions of the routines go into each of a program's two modules.

The baseline has every routine, with little inlining, and counts what it does. The specialised
module has only what those counts show to be hot, and only for the kinds of value that were met. If
it meets another, it fails, and the baseline makes the whole call of the rules again. A call changes
nothing that is older than itself, so that is always safe.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

import numpy as np

from plywise.jit.frontend.passes.counters import Counters
from plywise.jit.frontend.passes.emit import Branch, Call, Version, function_text, signature
from plywise.jit.frontend.passes.link import Linker, Routine
from plywise.jit.frontend.runtime import machine, trail
from plywise.jit.structs import Array

HOT_CALLS = 8
"""Of one routine from one place, for it to be specialised there."""
_INLINING_LIMIT = '"function-inline-threshold"="1000"'
"""Four times LLVM's own, since most of a callee's tests of kinds vanish when it is inlined."""
_MOST_WEIGHT = 2**30


class Baseline:
    def __init__(
        self, linker: Linker, entries: Sequence[Callable[..., object]], prefix: str
    ) -> None:
        """The module's public names begin with `prefix`. An entry point's ends in its index."""
        self.linker, self.prefix = linker, prefix
        self.entries = [linker.routine(entry) for entry in entries]
        routines = linker.reached([*entries, trail.restore_all])
        self.counters = Counters(linker, routines)
        self.versions = {routine: self._version(routine) for routine in routines}

    def _version(self, routine: Routine) -> Version:
        if routine.is_always_inlined:
            return Version(routine, routine.symbol, routine.fails, "alwaysinline", is_public=False)
        return Version(routine, self.prefix + routine.symbol, routine.fails, "", is_public=True)

    def text(self) -> str:
        declarations: set[str] = set()
        functions = [function_text(self, one, declarations) for one in self.versions.values()]
        wrappers = [self._entry(index, routine) for index, routine in enumerate(self.entries)]
        return "\n".join([*sorted(declarations), *functions, *wrappers])

    def counts_calls(self, version: Version) -> bool:
        return self.counters.sizes[version.routine] > 0

    def branch(self, version: Version, condition: ast.expr) -> Branch:
        return Branch(counter=self.counters.branches.get(condition))

    def call(self, caller: Version, node: ast.expr | None, callee: Routine) -> Call:
        if node in self.counters.offsets:
            return Call(self.versions[callee], self.counters.offsets[node], is_nested=True)
        return Call(self.versions[callee], self.counters.homes[callee], is_nested=False)

    def invocation(self, routine: Routine, arguments: str) -> str:
        """Instructions that call a routine from an entry point, and set `%both`."""
        version = self.versions[routine]
        return f"""%counters.at = getelementptr i64, ptr %machine, i64 {machine.COUNTERS}
%counters = load i64, ptr %counters.at
%home = add i64 %counters, {machine.WORD * self.counters.homes[routine]}
%both = call fastcc {version.returned} @"{version.symbol}"(ptr %machine, i64 %home{arguments})"""

    def _entry(self, index: int, routine: Routine) -> str:
        """On a failure it notes what was asked, so that the interpreter can ask the same."""
        noted = enumerate((index, "%a", "%b", "%c"), machine.FAILED_ENTRY)
        notes = "".join(_set_register(register, str(word)) for register, word in noted)
        call = self.invocation(routine, _ARGUMENTS)
        return _entry_text(f"{self.prefix}{index}", call, f"{notes}ret i64 -1")


class Specialised:
    def __init__(self, baseline: Baseline, counts: Array, prefix: str) -> None:
        self.linker, self._baseline, self._prefix = baseline.linker, baseline, prefix
        self._counters, self._counts = baseline.counters, counts
        self._versions: dict[tuple[Routine, bytes], Version] = {}
        self._blocks: dict[Version, Array] = {}
        self._waiting: list[Version] = []
        self._declarations: set[str] = set()

    def text(self) -> str:
        parts = [self._entry(index, one) for index, one in enumerate(self._baseline.entries)]
        while self._waiting:
            parts.append(function_text(self, self._waiting.pop(), self._declarations))
        return "\n".join([*sorted(self._declarations), *parts])

    def counts_calls(self, version: Version) -> bool:
        return False

    def branch(self, version: Version, condition: ast.expr) -> Branch:
        at = self._counters.branches.get(condition)
        false, true = (0, 0) if at is None else self._blocks[version][at : at + 2].tolist()
        if condition in self._counters.guesses and bool(false) != bool(true):
            return Branch(assumed=bool(true))
        if version.routine.is_nested or not false + true:
            return Branch()
        return Branch(weights=(min(true + 1, _MOST_WEIGHT), min(false + 1, _MOST_WEIGHT)))

    def call(self, caller: Version, node: ast.expr | None, callee: Routine) -> Call | None:
        is_nested = node in self._counters.offsets
        if node and is_nested:
            block = self._blocks[caller][self._counters.offsets[node] :]
        else:
            block = self._counts[self._counters.homes[callee] :]
        block = block[: self._counters.sizes[callee]]
        if callee.is_always_inlined or block[0] >= HOT_CALLS:
            closes_circle = bool(node and callee.is_nested and not is_nested)
            return Call(self._version(callee, block), closes_circle=closes_circle)
        if "cold" in callee.marks and caller.routine.is_nested and is_nested and not block[0]:
            return None
        return Call(self._declared(callee), self._counters.homes[callee], is_rare=True)

    def _declared(self, routine: Routine) -> Version:
        version = self._baseline.versions[routine]
        self._declarations.add(f"declare {signature(version)} nounwind")
        return version

    def _version(self, routine: Routine, block: Array) -> Version:
        """Places whose counts lead to the same code share it."""
        if len(block) and block[0] < HOT_CALLS:
            block = np.zeros_like(block)
        key = routine, ((block > 0).astype(np.int8) + (block >= HOT_CALLS)).tobytes()
        if key not in self._versions:
            attribute = "alwaysinline" if "inline" in routine.marks else _INLINING_LIMIT
            symbol = f"{routine.symbol}.{len(self._versions)}"
            version = Version(
                routine, symbol, bool(len(block)), attribute, False, is_baseline=False
            )
            self._versions[key], self._blocks[version] = version, block
            self._waiting.append(version)
        return self._versions[key]

    def _entry(self, index: int, routine: Routine) -> str:
        baseline, home = self._baseline, self._counters.homes[routine]
        again = f"i64 @{baseline.prefix}{index}(i64 %address{_ARGUMENTS})"
        self._declarations.add(f"declare {again}")
        name = f"{self._prefix}{index}"
        if self._counts[home] < HOT_CALLS:
            head = f"define i64 @{name}(i64 %address{_ARGUMENTS}) nounwind"
            return f"{head} {{\n%again = call {again}\nret i64 %again\n}}"
        version = self._version(routine, self._counts[home:][: self._counters.sizes[routine]])
        call = f"""%room.at = getelementptr i64, ptr %machine, i64 {machine.ROOM}
%room = load i64, ptr %room.at
%both = call fastcc {version.returned} @"{version.symbol}"(ptr %machine{_ARGUMENTS})"""
        restore = self._declared(self.linker.routine(trail.restore_all)).routine
        failure = f"""store i64 %room, ptr %room.at
{baseline.invocation(restore, "").replace("%both", "%restored")}
%again = call {again}
ret i64 %again"""
        return _entry_text(name, call, failure)


_ARGUMENTS = ", i64 %a, i64 %b, i64 %c"


def _set_register(register: int, word: str) -> str:
    place = f"%at{register} = getelementptr i64, ptr %machine, i64 {register}"
    return f"{place}\nstore i64 {word}, ptr %at{register}\n"


def _entry_text(name: str, call: str, failure: str) -> str:
    return f"""define i64 @{name}(i64 %address{_ARGUMENTS}) nounwind {{
%machine = inttoptr i64 %address to ptr
{call}
%failed = extractvalue {{i64, i1}} %both, 1
br i1 %failed, label %failure, label %success
success:
%result = extractvalue {{i64, i1}} %both, 0
ret i64 %result
failure:
{failure}
}}"""
