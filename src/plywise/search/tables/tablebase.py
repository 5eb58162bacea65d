"""Loads a game's tables, building those that are wanted and missing or damaged."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plywise import jit
from plywise.errors import LimitError, StorageError
from plywise.search.tables import files, retrograde
from plywise.search.tables.retrograde import Numbered, Progress, Table

MAX_POSITIONS = 2_500_000_000
"""In all tables together. Building takes up to three bytes of memory for each."""

_log = logging.getLogger(__name__)


def _silent(what: str, done: float, total: float) -> None:
    pass


@dataclass(frozen=True)
class Tablebase:
    path: Path
    title: str
    example: Numbered
    tables: Sequence[Table]
    """All that could be built, in order."""
    advice: str = ""
    """How a user builds more of them."""

    def load(
        self, wanted: int, progress: Progress = _silent, threads: int = 1, must_save: bool = False
    ) -> jit.Array:
        """The results by number, of the first `wanted` tables and of any more that are stored.

        Each table is saved as it is finished, so an interrupted build resumes with the next.
        Unless `must_save`, tables that cannot be saved are used from memory.
        """
        stored = files.read(self.path, self.title, self.tables)
        count = wanted
        while stored.sound[count : count + 1] == [True]:
            count += 1
        size = self.tables[count - 1].stop
        missing = [index for index in range(count) if stored.sound[index : index + 1] != [True]]
        if count < len(stored.sound):
            name = self.tables[count].name
            _log.warning("%s is damaged at the table %s; %s", self.path, name, self.advice)
        if not missing:
            return stored.results[:size]

        try:
            results = np.empty(size, np.int8)
        except MemoryError:
            raise LimitError(f"there is no memory for tables of {size:,} positions") from None
        results[: len(stored.results)] = stored.results[:size]
        del stored  # Windows cannot replace a file while it is mapped.
        for index, next_missing in zip(missing, [*missing[1:], count], strict=True):
            retrograde.analyse(self.example, results, self.tables[index], progress, threads)
            retrograde.verify(self.example, results, self.tables[index], progress, threads)
            try:
                files.write(self.path, self.title, self.tables[:next_missing], results)
            except StorageError:
                if must_save:
                    raise
        return results
