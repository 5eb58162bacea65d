"""The transposition table (TT), which threads share without a lock.

A slot is two words: the packed entry, and the position's key xor that entry (Hyatt's lockless
hashing), so one that two threads have torn matches no key. Four slots make a bucket of one cache
line.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.engine.scores import NO_SCORE
from plywise.games.chess.rules.pieces import NO_MOVE
from plywise.jit import shl, shr
from plywise.search.memory import empty_entries

LOWER, UPPER = 1, 2
EXACT = LOWER | UPPER

_SLOT = np.dtype([("checksum", "i8"), ("packed", "i8")])
_BUCKET_SIZE = 4
_GENERATIONS = 32
_AGING_PLIES = 4
"""In choosing what to overwrite, an entry loses this much depth for each search since its own."""
_DEPTH_PREFERENCE = 4
"""A position's entry survives a bound from a search that was shallower by this much."""


class TranspositionEntry(NamedTuple):
    """What a search of a position found. Mates are counted from that position."""

    move: int
    score: int
    static_eval: int
    """Before correction history is applied, or NO_SCORE."""
    depth: int
    bound: int
    """LOWER, UPPER or EXACT; 0 if there is no score."""
    was_pv: bool
    """Whether the position has ever been a PV node."""

    def bound_holds(self, score: int, threshold: int) -> bool:
        """Whether the bound proves on which side of a threshold the true score is."""
        return self.bound & (LOWER if score >= threshold else UPPER) != 0


def _packed(entry: TranspositionEntry, generation: int) -> int:
    flags = entry.bound | int(entry.was_pv) << 2 | generation << 3
    scores = (entry.score & 0xFFFF) << 16 | (entry.static_eval & 0xFFFF) << 32
    return entry.move | scores | entry.depth << 48 | shl(flags, 56)


def _unpacked(data: int) -> TranspositionEntry:
    score, static_eval = shl(data, 32) >> 48, shl(data, 16) >> 48
    depth, flags = data >> 48 & 0xFF, data >> 56
    return TranspositionEntry(
        data & 0xFFFF, score, static_eval, depth, flags & EXACT, flags & 4 != 0
    )


def _generation_of(data: int) -> int:
    return shr(data, 59)


class TranspositionTable(jit.Struct):
    entries: jit.Array = jit.buffer(_SLOT)
    generation: int

    def bucket(self, key: int) -> int:
        return _BUCKET_SIZE * shr(shr(key, 32) * (len(self.entries) // _BUCKET_SIZE), 32)

    def prefetch(self, key: int) -> None:
        jit.prefetch(self.entries, self.bucket(key))

    def probe(self, key: int) -> TranspositionEntry:
        first = self.bucket(key)
        for index in range(first, first + _BUCKET_SIZE):
            data = int(self.entries[index].packed)
            if self.entries[index].checksum ^ data == key:
                return _unpacked(data)
        return TranspositionEntry(NO_MOVE, 0, NO_SCORE, 0, 0, False)

    def store(self, key: int, entry: TranspositionEntry) -> None:
        first = self.bucket(key)
        chosen, least = first, 1 << 30
        for index in range(first, first + _BUCKET_SIZE):
            data = int(self.entries[index].packed)
            old, searches = (
                _unpacked(data),
                self.generation - _generation_of(data) & _GENERATIONS - 1,
            )
            if self.entries[index].checksum ^ data == key:
                if (
                    entry.bound != EXACT
                    and not searches
                    and old.depth >= entry.depth + _DEPTH_PREFERENCE
                ):
                    return
                entry = entry._replace(move=entry.move or old.move)
                chosen = index
                break
            priority = old.depth - _AGING_PLIES * searches if data else -(1 << 20)
            if priority < least:
                chosen, least = index, priority
        data = _packed(entry, self.generation)
        self.entries[chosen].checksum, self.entries[chosen].packed = key ^ data, data

    def new_search(self) -> None:
        self.generation = (self.generation + 1) % _GENERATIONS

    def clear(self) -> None:
        self.entries.view(np.int64, np.ndarray).fill(0)
        self.generation = 0

    def hashfull(self) -> int:
        """Permille of the first thousand slots that the present search has written."""
        data = self.entries[:1000].view(np.uint64, np.ndarray)[1::2]
        return int(np.count_nonzero((data != 0) & (data >> 59 == self.generation)))


def new_transposition_table(megabytes: int) -> TranspositionTable:
    return TranspositionTable(entries=empty_entries(megabytes, _SLOT))
