"""The transposition table, which threads share without a lock.

An entry is two words: its facts, and the position's key xor those facts. One that two threads have
torn matches no key. Four entries make a bucket, which is one cache line.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.engine.scores import NO_SCORE
from plywise.games.chess.pieces import NO_MOVE
from plywise.jit import shl, shr
from plywise.search.memory import empty_entries

LOWER, UPPER = 1, 2
EXACT = LOWER | UPPER

_ENTRY = np.dtype([("seal", "i8"), ("facts", "i8")])
_WAYS = 4
_AGES = 32
_PLIES_AN_AGE = 4
"""In choosing what to overwrite, an entry loses this much depth for each search since its own."""
_KEPT_LEAD = 4
"""A position's entry survives a bound from a search that was shallower by this much."""


class Record(NamedTuple):
    """What a search of a position found. Mates are counted from that position."""

    move: int
    score: int
    estimate: int
    """The evaluation, or NO_SCORE."""
    depth: int
    bound: int
    """LOWER, UPPER or EXACT; 0 if there is no score."""
    principal: bool
    """Whether the position has been on a best line."""

    def settles(self, score: int, threshold: int) -> bool:
        """Whether the bound proves on which side of a threshold the true score is."""
        return self.bound & (LOWER if score >= threshold else UPPER) != 0


def _packed(record: Record, age: int) -> int:
    flags = record.bound | int(record.principal) << 2 | age << 3
    scores = (record.score & 0xFFFF) << 16 | (record.estimate & 0xFFFF) << 32
    return record.move | scores | record.depth << 48 | shl(flags, 56)


def _unpacked(facts: int) -> Record:
    score, estimate = shl(facts, 32) >> 48, shl(facts, 16) >> 48
    depth, flags = facts >> 48 & 0xFF, facts >> 56
    return Record(facts & 0xFFFF, score, estimate, depth, flags & EXACT, flags & 4 != 0)


def _age_of(facts: int) -> int:
    return shr(facts, 59)


class Table(jit.Struct):
    entries: jit.Array = jit.buffer(_ENTRY)
    age: int

    def bucket(self, key: int) -> int:
        return _WAYS * shr(shr(key, 32) * (len(self.entries) // _WAYS), 32)

    def prefetch(self, key: int) -> None:
        jit.prefetch(self.entries, self.bucket(key))

    def read(self, key: int) -> Record:
        first = self.bucket(key)
        for way in range(_WAYS):
            entry = self.entries[first + way]
            facts = int(entry.facts)
            if entry.seal ^ facts == key:
                return _unpacked(facts)
        return Record(NO_MOVE, 0, NO_SCORE, 0, 0, False)

    def write(self, key: int, record: Record) -> None:
        first = self.bucket(key)
        chosen, least = first, 1 << 30
        for index in range(first, first + _WAYS):
            facts = int(self.entries[index].facts)
            old, searches = _unpacked(facts), self.age - _age_of(facts) & _AGES - 1
            if self.entries[index].seal ^ facts == key:
                if (
                    record.bound != EXACT
                    and not searches
                    and old.depth >= record.depth + _KEPT_LEAD
                ):
                    return
                record = record._replace(move=record.move or old.move)
                chosen = index
                break
            worth = old.depth - _PLIES_AN_AGE * searches if facts else -(1 << 20)
            if worth < least:
                chosen, least = index, worth
        facts = _packed(record, self.age)
        self.entries[chosen].seal, self.entries[chosen].facts = key ^ facts, facts

    def begin_search(self) -> None:
        self.age = (self.age + 1) % _AGES

    def clear(self) -> None:
        self.entries.view(np.int64, np.ndarray).fill(0)
        self.age = 0

    def permille_used(self) -> int:
        """By the present search, judging by the first thousand entries."""
        facts = self.entries[:1000].view(np.uint64, np.ndarray)[1::2]
        return int(np.count_nonzero((facts != 0) & (facts >> 59 == self.age)))


def new_table(megabytes: int) -> Table:
    return Table(entries=empty_entries(megabytes, _ENTRY))
