"""What is known of positions, in a table that starts tiny and doubles up to a limit.

So an easy proof clears almost no memory and stays in the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit

INFINITE = 2**16 - 1
FOREVER = 2**20 - 1


class Record(NamedTuple):
    """How near the attacker is to a goal."""

    proof: int
    """How hard a win looks to prove, from 0, proved, to INFINITE."""
    disproof: int
    """The same for showing that there is no win."""
    plies: int
    """If `won`, the win takes at most this many moves. If not, there is none within so many."""

    @property
    def won(self) -> bool:
        return self.proof == 0

    def settles(self, depth: int) -> bool:
        """Whether it tells if there is a win within `depth` moves."""
        return self.plies <= depth if self.won else self.plies >= depth


def won_in(plies: int) -> Record:
    return Record(0, INFINITE, min(plies, FOREVER))


def no_win_within(plies: int) -> Record:
    return Record(INFINITE, 0, FOREVER) if plies >= FOREVER else Record(1, 1, plies)


WAYS = 4
BUCKET_BYTES = 16 * WAYS
_FIRST_BUCKETS = 256
_KEY, _NOTES = 0, 1
_DISPROOF_SHIFT, _PLIES_SHIFT, _WORK_SHIFT = 16, 32, 52


class Table(jit.Struct):
    """A bucket is one cache line. When it is full, the record that took least work gives way."""

    entries: jit.Array = jit.buffer(np.int64, 3)
    """By bucket and way, a key and its notes: the record and the work, or 0 if vacant."""
    buckets: int
    """How many are in use: a power of two."""
    used: int

    def prefetch(self, key: int) -> None:
        jit.prefetch(self.entries, key & self.buckets - 1)

    def read(self, key: int) -> Record:
        bucket = key & self.buckets - 1
        for way in range(WAYS):
            notes = int(self.entries[bucket, way, _NOTES])
            if self.entries[bucket, way, _KEY] == key and notes != 0:
                disproof = notes >> _DISPROOF_SHIFT & INFINITE
                return Record(notes & INFINITE, disproof, notes >> _PLIES_SHIFT & FOREVER)
        return no_win_within(0)

    def write(self, key: int, record: Record, nodes: int) -> None:
        bucket, chosen = key & self.buckets - 1, 0
        work = jit.highest(nodes + 1) + 1
        for way in range(WAYS):
            notes = int(self.entries[bucket, way, _NOTES])
            if self.entries[bucket, way, _KEY] == key:
                chosen, work = way, max(work, notes >> _WORK_SHIFT)
                break
            if notes < self.entries[bucket, chosen, _NOTES]:
                chosen = way
        self.used += int(self.entries[bucket, chosen, _NOTES] == 0)
        self.entries[bucket, chosen, _KEY] = key
        self.entries[bucket, chosen, _NOTES] = (
            record.proof
            | record.disproof << _DISPROOF_SHIFT
            | record.plies << _PLIES_SHIFT
            | work << _WORK_SHIFT
        )
        if 2 * self.used > WAYS * self.buckets and self.buckets < len(self.entries):
            self.double()

    def double(self) -> None:
        """One more bit of each key now counts, so an entry stays or moves to its bucket's twin."""
        half = self.buckets
        self.buckets = 2 * half
        for bucket in range(half):
            for way in range(WAYS):
                key, notes = self.entries[bucket, way, _KEY], self.entries[bucket, way, _NOTES]
                moves = key & half != 0
                self.entries[bucket + half, way, _KEY] = key
                self.entries[bucket + half, way, _NOTES] = notes if moves else 0
                self.entries[bucket, way, _NOTES] = 0 if moves else notes


def new_table(memory_mb: int) -> Table:
    """An empty table that may grow to the largest power of two within the memory."""
    size = 2 ** jit.highest(memory_mb * 2**20)
    memory = np.empty(size + BUCKET_BYTES, np.uint8)
    start = -memory.ctypes.data % BUCKET_BYTES
    entries = memory[start : start + size].view(np.int64).reshape(-1, WAYS, 2)
    entries[:_FIRST_BUCKETS] = 0
    return Table(entries=entries, buckets=_FIRST_BUCKETS)
