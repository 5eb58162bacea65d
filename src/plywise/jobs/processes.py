"""An Executor on loky's processes that survives the death of any of them."""

from __future__ import annotations

import os
import pickle
import re
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar, cast

import loky
import psutil

from plywise.errors import WorkerError
from plywise.jobs import pickling
from plywise.jobs.lifetime import ONE_THREAD, exit_with, how_it_ended
from plywise.jobs.worker_cache import release

R = TypeVar("R")

ATTEMPTS = 3
"""A job that has been running on this many dying workers is taken to be what kills them."""
EXIT_SECONDS = 5

_EXIT_CODE = re.compile(r"\{\w+\((-?\d+)\)")
"""As loky reports it, which it does not on Windows: {SIGSEGV(-11)}."""
_ENVIRONMENT = {
    **ONE_THREAD,
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # An engine's growing tables are no leak.
    "PYTHONFAULTHANDLER": "",
}


class LocalProcesses(Executor):
    """A loky pool fails all its jobs when one worker dies, so each worker is a pool of its own."""

    def __init__(self, workers: int, background: bool) -> None:
        self._threads = ThreadPoolExecutor(workers, "plywise-jobs")
        self._workers: dict[int, loky.ProcessPoolExecutor] = {}
        self._busy: set[int] = set()
        self._lock, self._stopping = threading.Lock(), threading.Lock()
        self._closed = False
        self._settings = {"initializer": _begin, "initargs": (os.getpid(), background)}

    def submit(self, fn: Callable[..., R], /, *args: object, **kwargs: object) -> Future[R]:
        job = pickling.dumps((fn, args, kwargs))  # Now, before the caller can change them.
        return cast("Future[R]", self._threads.submit(self._run, job))

    def _run(self, job: bytes) -> object:
        thread = threading.get_ident()
        for _ in range(ATTEMPTS):
            try:
                with self._lock:
                    if self._closed:
                        raise WorkerError("the workers have been stopped")
                    if thread not in self._workers:
                        self._workers[thread] = loky.ProcessPoolExecutor(
                            1, env=_ENVIRONMENT | dict(os.environ), **self._settings
                        )
                    self._busy.add(thread)
                    future = self._workers[thread].submit(_call, job)
                return future.result()
            except loky.BrokenProcessPool as error:
                self._workers.pop(thread, None)
                code = _EXIT_CODE.search(str(error))
            finally:
                self._busy.discard(thread)
        last = f"; the last time it {how_it_ended(int(code[1]))}" if code else ""
        raise WorkerError(f"a worker died {ATTEMPTS} times on one job{last}")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Any thread may call it, any number of times. Each returns once the workers are gone."""
        self._threads.shutdown(wait and not cancel_futures, cancel_futures=cancel_futures)
        with self._stopping:
            with self._lock:
                already, self._closed = self._closed, True
            if not already:
                _stop(dict(self._workers), set(self._busy))
        self._threads.shutdown()


def _stop(workers: dict[int, loky.ProcessPoolExecutor], busy: set[int]) -> None:
    """Lets idle workers close their engines, then kills them all, their children included."""
    with suppress(loky.BrokenProcessPool):
        wait([workers[idle].submit(release) for idle in workers.keys() - busy], EXIT_SECONDS)
    for worker in workers.values():
        worker.shutdown(kill_workers=True)


def _call(job: bytes) -> object:
    function, args, kwargs = pickle.loads(job)
    return function(*args, **kwargs)


def _begin(parent: int, background: bool) -> None:
    """Ctrl-C is for the parent alone, and so is standard output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if background:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    threading.Thread(target=exit_with, args=(parent,), daemon=True).start()
