"""The one Executor on which matches, self-play and reviews run: here, in processes or on Dask.

A job is a function with arguments that cloudpickle takes. It may be run twice, since the job of a
worker that dies is given to another.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from plywise.errors import InputError, LimitError, WorkerError
from plywise.jobs.worker_cache import borrowed, release

__all__ = ["Pool", "borrowed", "cores", "pool", "release"]

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 1024
JOBS_AHEAD = 3
"""Jobs in flight for each worker: enough that none waits, few enough that a long list streams."""
CONNECT_SECONDS = 10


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
    workers: int | None = None, scheduler: str | None = None, *, background: bool = False
) -> Iterator[Pool]:
    """A Dask cluster, or `workers` processes (one a core by default). One worker is this process.

    `background` workers have the lowest priority, so even one of them is a process of its own.
    Leaving the block, for whatever reason, abandons the jobs that have not finished.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    if workers is not None and workers > MAX_WORKERS:
        raise LimitError(f"workers must be at most {MAX_WORKERS:,}, not {workers:,}")
    try:
        if scheduler:
            with _cluster(scheduler) as cluster:
                yield cluster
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


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'plywise[dask]'") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler` and give "
            "its address as tcp://HOST:PORT"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise WorkerError(
                f"the scheduler has no workers; start some with `dask worker {address}`"
            ) from None
        executor = client.get_executor(pure=False)
        try:
            yield Pool(executor, max(1, sum(client.nthreads().values())))
        except distributed.KilledWorker as error:
            raise WorkerError(f"workers of {address} keep dying on one job") from error
        except CancelledError as error:
            raise WorkerError(f"the scheduler at {address} was lost") from error
        finally:
            with suppress(OSError, RuntimeError):
                executor.shutdown(wait=False)
                client.run(release, on_error="ignore")
