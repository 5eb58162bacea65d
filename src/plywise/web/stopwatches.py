"""How long the present turn of each timed game has taken. The page only displays it."""

from dataclasses import dataclass
from threading import Lock
from time import monotonic

from plywise.study.library import Library, SavedGame

LONGEST_SECONDS = 86_400
"""A turn with no limit is counted up to here, so that an abandoned game ends by costing nothing."""


@dataclass(frozen=True)
class _Stopwatch:
    revision: int
    origin: float
    """When it would have read zero, had it never stopped."""
    limit: float

    def read(self) -> float:
        return min(monotonic() - self.origin, self.limit)


class Stopwatches:
    """They run in memory and are stored every tick, so time with the server down is not charged."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = Lock()
        self._running: dict[int, _Stopwatch] = {}

    def run(self, saved: SavedGame, limit: float | None) -> None:
        """Times a game's present turn, going on from what was stored, unless it does already."""
        limit = LONGEST_SECONDS if limit is None else limit
        with self._lock:
            known = self._running.get(saved.id)
            if not known or known.revision < saved.revision:
                self._running[saved.id] = _Stopwatch(
                    saved.revision, monotonic() - saved.spent, limit
                )

    def elapsed(self, saved: SavedGame) -> float:
        watch = self._running.get(saved.id)
        return watch.read() if watch and watch.revision == saved.revision else saved.spent

    def tick(self) -> list[int]:
        """Stores every reading, and returns the games whose turn has reached its limit."""
        with self._lock:
            running = dict(self._running)
        if not running:
            return []
        readings = [(key, watch.revision, watch.read()) for key, watch in running.items()]
        outdated = self._library.note_spent(readings)
        ended = [key for key, _, seconds in readings if seconds >= running[key].limit]
        with self._lock:
            for key in {*outdated, *ended}:
                if self._running.get(key) is running[key]:
                    del self._running[key]
        return [key for key in ended if key not in outdated]
