"""The transposition table, which threads share without a lock."""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.search.memory import empty_entries

LOWER, UPPER = 1, 2
EXACT = LOWER | UPPER

_ENTRY = np.dtype([("checksum", "i8"), ("move", "i8"), ("score", "f8"), ("packed", "i8")])
_PROVEN, _DEPTH_SHIFT, _AGE_SHIFT = 4, 8, 24


class TranspositionEntry(NamedTuple):
    """What one search of a position found. Wins are counted from that position."""

    bound: int
    """Whether the score is a LOWER bound, an UPPER one or EXACT. 0 when there is no entry."""
    score: float
    move: int
    depth: int
    proven: bool
    """No estimate went into the score, so it holds at any greater depth."""


class TranspositionTable(jit.Struct):
    """Buckets of two entries: one keeps the deepest recent entry, the other the latest.

    Lockless hashing: an entry's checksum is the key mixed with all its other fields, so that an
    entry torn by two threads matches no key.
    """

    entries: jit.Array = jit.buffer(_ENTRY)
    age: int
    """Counts searches, so that deep entries of earlier ones give way."""

    def bucket(self, key: int) -> int:
        return 2 * jit.shr(jit.shr(jit.mix(key), 32) * (len(self.entries) >> 1), 32)

    def read(self, key: int) -> TranspositionEntry:
        first = self.bucket(key)
        for index in range(first, first + 2):
            slot = self.entries[index]
            move, score, packed = int(slot.move), float(slot.score), int(slot.packed)
            if packed != 0 and slot.checksum == _checksum(key, move, score, packed):
                return TranspositionEntry(
                    packed & EXACT, score, move, _depth(packed), packed & _PROVEN != 0
                )
        return TranspositionEntry(0, 0.0, 0, 0, False)

    def write(self, key: int, entry: TranspositionEntry) -> None:
        index = self.bucket(key)
        first_packed = int(self.entries[index].packed)
        if first_packed >> _AGE_SHIFT == self.age and _depth(first_packed) > entry.depth:
            index += 1
        packed = entry.bound | entry.depth << _DEPTH_SHIFT | self.age << _AGE_SHIFT
        if entry.proven:
            packed |= _PROVEN
        slot = self.entries[index]
        slot.move = entry.move
        slot.score = entry.score
        slot.packed = packed
        slot.checksum = _checksum(key, entry.move, entry.score, packed)


def _depth(packed: int) -> int:
    return packed >> _DEPTH_SHIFT & 0xFFFF


def _checksum(key: int, move: int, score: float, packed: int) -> int:
    return key ^ jit.hash_of(score, move ^ jit.shl(packed, 32))


def new_table(megabytes: int) -> TranspositionTable:
    return TranspositionTable(entries=empty_entries(megabytes, _ENTRY))
