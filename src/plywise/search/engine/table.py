"""The transposition table, which threads share without a lock."""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.search.memory import empty_entries

LOWER, UPPER = 1, 2
EXACT = LOWER | UPPER

_ENTRY = np.dtype([("seal", "i8"), ("move", "i8"), ("score", "f8"), ("notes", "i8")])
_PROVEN, _DEPTH_SHIFT, _AGE_SHIFT = 4, 8, 24


class Record(NamedTuple):
    """What one search of a position found. Wins are counted from that position."""

    bound: int
    """Whether the score is a LOWER bound, an UPPER one or EXACT. 0 when there is no record."""
    score: float
    move: int
    depth: int
    proven: bool
    """No estimate went into the score, so it holds at any greater depth."""


class Table(jit.Struct):
    """Buckets of two entries: one keeps the deepest recent record, the other the latest.

    An entry's seal is the key mixed with all its other fields, so that an entry torn by two
    threads matches no key.
    """

    entries: jit.Array = jit.buffer(_ENTRY)
    age: int
    """Counts searches, so that deep records of earlier ones give way."""

    def bucket(self, key: int) -> int:
        return 2 * jit.shr(jit.shr(jit.mix(key), 32) * (len(self.entries) >> 1), 32)

    def read(self, key: int) -> Record:
        first = self.bucket(key)
        for index in range(first, first + 2):
            entry = self.entries[index]
            move, score, notes = int(entry.move), float(entry.score), int(entry.notes)
            if notes != 0 and entry.seal == _seal(key, move, score, notes):
                return Record(notes & EXACT, score, move, _depth(notes), notes & _PROVEN != 0)
        return Record(0, 0.0, 0, 0, False)

    def write(self, key: int, record: Record) -> None:
        index = self.bucket(key)
        kept = int(self.entries[index].notes)
        if kept >> _AGE_SHIFT == self.age and _depth(kept) > record.depth:
            index += 1
        notes = record.bound | record.depth << _DEPTH_SHIFT | self.age << _AGE_SHIFT
        if record.proven:
            notes |= _PROVEN
        entry = self.entries[index]
        entry.move = record.move
        entry.score = record.score
        entry.notes = notes
        entry.seal = _seal(key, record.move, record.score, notes)


def _depth(notes: int) -> int:
    return notes >> _DEPTH_SHIFT & 0xFFFF


def _seal(key: int, move: int, score: float, notes: int) -> int:
    return key ^ jit.hash_of(score, move ^ jit.shl(notes, 32))


def new_table(megabytes: int) -> Table:
    return Table(entries=empty_entries(megabytes, _ENTRY))
