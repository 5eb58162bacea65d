"""Turns a lowered program into machine code, and gives each thread a machine on which to run it."""

from __future__ import annotations

import hashlib
import pickle
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.jit import cache as disk
from plywise.jit import kernels
from plywise.jit.errors import Obstacle, Place, Trap
from plywise.jit.frontend import canonical, runtime
from plywise.jit.frontend.packing import Packer
from plywise.jit.frontend.passes import link, lower, tiers
from plywise.jit.frontend.runtime import machine, positions

ARENA_BYTES = 256 * 2**20
"""For each thread. It takes up memory only as far as it is used."""
MAX_CODES = 4096
_LATE_PASSES = ("link", "counters", "tiers", "emit", "primitives")


class Fault(Trap):
    """A call of the rules has failed. The machine's registers say which, and how."""


class Failure(NamedTuple):
    error: type[BaseException]
    site: Obstacle | None
    """The user's statement in which it happened."""
    root: int
    """The address of the packed position from which `line` was played."""
    line: list[int]
    entry: int
    hook: int
    argument: int


class Machine(jit.Struct):
    """One thread's registers, constants and arena, all in `words`."""

    address: int
    words: jit.Array = jit.buffer(np.int64)
    reals: jit.Array = jit.buffer(np.float64)
    """The same memory."""
    entries: jit.Array = jit.array(np.int64, len(positions.ENTRIES))
    codes: jit.Array = jit.array(np.int64, MAX_CODES)

    def call(self, entry: int, depth: int, stamp: int, argument: int) -> int:
        result = jit.call_address(int(self.entries[entry]), self.address, depth, stamp, argument)
        if result < 0:
            raise Fault
        return result


class Executable:
    """A program, compiled when a machine is first asked for. It cannot run with `obstacles`."""

    def __init__(
        self, entries: Mapping[str, lower.Entry], samples: Iterable[object], home: Place
    ) -> None:
        self._home = home
        with self._as_compile_error():
            self.program, self.obstacles = lower.lower(entries, samples, home)
        self.source = "\n\n".join(self.program.functions.values())
        """In word-level Python."""
        self._constants = Packer(self.program)
        for constant in self.program.constants:
            self._constants.pack(constant)
        self._state = self._mutable_state()
        self._specialised: list[int] | None = None
        self._idle: list[Machine] = []
        self._leases = threading.local()

    @contextmanager
    def _as_compile_error(self) -> Iterator[None]:
        """Code that the compiler has not foreseen must still run, in the interpreter."""
        try:
            yield
        except Exception as error:
            reason = f"something that the compiler fails on ({type(error).__name__})"
            raise jit.CompileError(reason, [self._home]) from error

    def _mutable_state(self) -> object:
        try:
            return pickle.dumps(self.program.constants)
        except (pickle.PicklingError, TypeError, AttributeError):
            return canonical.fingerprint(self.program.constants)

    def is_current(self) -> bool:
        """Whether all the code and constants that went into it are still as they were."""
        same_names = all(look_up() is found for look_up, found in self.program.bindings)
        return same_names and self._mutable_state() == self._state

    def packed(self, value: object) -> jit.Array:
        """Raises Unpackable if the value holds what the program does not know."""
        packer = Packer(self.program, self._constants)
        packer.pack(value)
        return np.array(packer.words, np.int64)

    def machine(self) -> Machine:
        """This thread's. It goes to another thread once this one has ended."""
        if not hasattr(self._leases, "lease"):
            try:
                leased = self._idle.pop()
            except IndexError:
                with self._as_compile_error():
                    leased = self._new_machine()
            self._leases.lease = _Lease(leased)
            weakref.finalize(self._leases.lease, self._idle.append, leased)
        lease: _Lease = self._leases.lease
        return lease.machine

    def specialise(self, exercise: Callable[[], None]) -> None:
        """Makes the program quick at what `exercise` has this thread's machine do.

        That is done once for a program, and the cache keeps the result. Whatever else the program
        is later given is only slower.
        """
        own, key = self.machine(), f"{self._key}_specialised"

        def write() -> str:
            counts = own.words[ARENA_BYTES // machine.WORD :][: self._baseline.counters.total]
            counts[:] = 0
            exercise()
            return tiers.Specialised(self._baseline, counts, _prefix(key)).text()

        with self._as_compile_error():
            self._specialised = _entry_points(key, write, True)
        own.entries[:] = self._specialised
        vars(self).pop("_baseline", None)

    @cached_property
    def _key(self) -> str:
        from plywise.jit.backend import loader

        text = f"{self.source}{loader.target()}".encode()
        return hashlib.sha256(text + _own_source()).hexdigest()[:32]

    @cached_property
    def _baseline(self) -> tiers.Baseline:
        scope = {name: one for name, one in vars(runtime).items() if isinstance(one, ModuleType)}
        linker = link.Linker(self.source, dict(scope))
        return tiers.Baseline(linker, positions.ENTRIES, _prefix(self._key))

    def _new_machine(self) -> Machine:
        words = np.zeros(ARENA_BYTES // machine.WORD + machine.MAX_COUNTERS, np.int64)
        made = Machine(address=words.ctypes.data, words=words, reals=words.view(np.float64))
        made.entries[:] = self._specialised or _entry_points(
            self._key, lambda: self._baseline.text(), False
        )
        count = len(self.program.constants)
        words[machine.TOP] = made.address + machine.WORD * (machine.REGISTERS + count)
        words[machine.COUNTERS] = made.address + ARENA_BYTES
        words[machine.LIMIT] = words[machine.COUNTERS] - machine.BLOCK_BYTES
        constants = np.array(self._constants.words, np.int64)
        made.call(positions.START, constants.ctypes.data, count, 0)
        return made

    def failure(self, failed: Machine) -> Failure:
        """What went wrong in a machine's last call. The machine then begins afresh."""
        registers = failed.words[: machine.REGISTERS].tolist()
        first = (registers[machine.FRAMES] - failed.address) // machine.WORD
        count = registers[machine.FAILED_DEPTH] + 1
        frames = failed.words[first:][: positions.FRAME_WORDS * count].reshape(count, -1)
        site = registers[machine.SITE]
        failed.words[machine.DEPTH] = -1
        return Failure(
            self.program.failures[registers[machine.FAILURE]],
            self.program.sites[site - 1] if site else None,
            int(frames[0, positions.FRAME_STAMP // machine.WORD]),
            frames[1:, positions.FRAME_MOVE // machine.WORD].tolist(),
            registers[machine.FAILED_ENTRY],
            registers[machine.HOOK] & ~positions.TAKES_MOVE,
            registers[machine.FAILED_ARGUMENT],
        )


class _Lease:
    def __init__(self, leased: Machine) -> None:
        self.machine = leased


_loaded: dict[str, list[int]] = {}


def _entry_points(key: str, write: Callable[[], str], thorough: bool) -> list[int]:
    """`write` gives the module's LLVM code, and is called only if the cache lacks the module."""
    from plywise.jit.frontend import codegen

    with kernels.building:
        if key not in _loaded:
            compiled = disk.read("rules", key)
            if compiled is None:
                with kernels.announced("rules"):
                    compiled = codegen.compiled(write(), thorough)
                disk.write("rules", key, compiled)
            names = [f"{_prefix(key)}{index}" for index in range(len(positions.ENTRIES))]
            _loaded[key] = codegen.addresses(compiled, names)
    return _loaded[key]


def _prefix(key: str) -> str:
    return f"plywise_{key}_"


@cache
def _own_source() -> bytes:
    here = Path(__file__).parent
    late_passes = [here / "passes" / f"{name}.py" for name in _LATE_PASSES]
    files = [
        *sorted(here.glob("runtime/*.py")),
        *late_passes,
        here / "canonical.py",
        here / "codegen.py",
    ]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
