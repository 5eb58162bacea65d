"""Keeps the library reviewed for as long as the web app runs, on the time that play leaves over."""

from __future__ import annotations

import threading
import time
import traceback
from collections.abc import Callable

from plywise import jobs
from plywise.errors import PlywiseError
from plywise.study.coach.collection import Collection
from plywise.study.coach.importing import join_played_games
from plywise.study.coach.reviewing import ReviewQueue

LOOK_SECONDS = 10.0
"""How often it looks for games that were finished in the app or stored by a command."""
REPORT_SECONDS = 1.0
STOP_SECONDS = 5.0


class BackgroundReviewer:
    def __init__(self, collection: Collection, changed: Callable[[], None]) -> None:
        """`changed` is called, from another thread, as reviews are made."""
        self.collection = collection
        self.queue = ReviewQueue(collection)
        self.paused = False
        self.fault: str | None = None
        """What paused it, if the user did not."""
        self._changed = changed
        self._cut_short = False
        self._closed = threading.Event()
        self._pool: jobs.Pool | None = None
        self._reported = 0.0
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._run, name="plywise-coach", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def pause(self, paused: bool) -> None:
        self.paused, self.fault = paused, None
        if paused and (pool := self._pool):
            self._cut_short = True
            # This ends the reviews in hand, and with them the thread's wait.
            pool.executor.shutdown(cancel_futures=True)
        self.wake()

    def close(self) -> None:
        self._closed.set()
        self.pause(True)
        self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        while not self._closed.is_set():
            self._woken.wait(LOOK_SECONDS)
            self._woken.clear()
            if self.paused:
                continue
            try:
                join_played_games(self.collection)
                if waiting := self.queue.waiting():
                    self._review(min(waiting, jobs.cores()))
            except Exception as error:
                if not self._cut_short:
                    self._stopped_by(error)
            finally:
                self._pool, self._cut_short = None, False

    def _review(self, workers: int) -> None:
        with jobs.pool(workers, background=True) as pool:
            self._pool = pool
            if not self.paused:
                self.queue.work(pool, self._progress)
        self._changed()
        self._closed.wait(REPORT_SECONDS)  # What still waits is in another process's hands.

    def _progress(self, what: str, done: float, total: float) -> None:
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self._reported = time.monotonic()
            join_played_games(self.collection)
            self._changed()

    def _stopped_by(self, error: Exception) -> None:
        if not isinstance(error, PlywiseError):
            traceback.print_exception(error)
        self.paused, self.fault = True, str(error)
        self._changed()
