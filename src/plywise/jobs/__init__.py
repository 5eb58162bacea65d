"""The one Executor on which matches, self-play and reviews run: here, in processes or on Dask.

A job is a function with arguments that cloudpickle takes. It may be run twice, since the job of a
worker that dies is given to another.
"""

from __future__ import annotations

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from plywise.errors import InputError, LimitError
from plywise.jobs import cluster
from plywise.jobs.worker_cache import borrowed, release

__all__ = ["Pool", "borrowed", "cores", "pool", "release"]

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 1024
JOBS_AHEAD = 3
"""Jobs in flight for each worker: enough that none waits, few enough that a long list streams."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pool:
    executor: Executor
    workers: int

    def stream(
        self, job: Callable[[T], R], items: Iterable[T], ordered: bool = False
    ) -> Iterator[R]:
        """`job(item)` for each item, as they finish or in order. Items are drawn only as needed."""
        running: deque[Future[R]] = deque()

        def finished() -> R:
            awaited = [running[0]] if ordered else running
            # On Windows only a wait with a timeout lets Ctrl-C through.
            while not (done := wait(awaited, 0.5, FIRST_COMPLETED).done):
                pass
            future = next(future for future in running if future in done)
            running.remove(future)
            return future.result()

        try:
            for item in items:
                running.append(self.executor.submit(job, item))
                while running and (running[0].done() or len(running) >= JOBS_AHEAD * self.workers):
                    yield finished()
            while running:
                yield finished()
        finally:
            for future in running:
                future.cancel()


def cores() -> int:
    """How many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def pool(
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    background: bool = False,
    say: Callable[[str], None] | None = None,
) -> Iterator[Pool]:
    """A Dask cluster, or `workers` processes (one a core by default). One worker is this process.

    `background` workers have the lowest priority, so even one of them is a process of its own.
    `say` is told when a cluster has no worker left; by default that is logged as a warning.
    Leaving the block, for whatever reason, abandons the jobs that have not finished.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    if workers is not None and workers > MAX_WORKERS:
        raise LimitError(f"workers must be at most {MAX_WORKERS:,}, not {workers:,}")
    try:
        if scheduler:
            with cluster.connect(scheduler, say or _log.warning) as (remote, threads):
                yield Pool(remote, threads)
            return
        workers = workers or cores()
        executor: Executor = _InProcess()
        if workers > 1 or background:
            from plywise.jobs.processes import LocalProcesses

            executor = LocalProcesses(workers, background)
        try:
            yield Pool(executor, workers)
        finally:
            executor.shutdown(cancel_futures=True)
    finally:
        release()


class _InProcess(Executor):
    """Runs each job as it is submitted."""

    def submit(self, fn: Callable[..., R], /, *args: object, **kwargs: object) -> Future[R]:
        future: Future[R] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future
