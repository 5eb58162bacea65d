"""The one Executor on which matches, self-play and reviews run: here, in processes or on Dask.

A job is a function of an importable module, with arguments that pickle. It may be run twice, since
the job of a worker that dies is given to another.
"""

from __future__ import annotations

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, Protocol, TypeVar

from plywise.errors import InputError, LimitError, PlywiseError

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 1024
ATTEMPTS = 3
"""A job that has been running on this many dying workers is taken to be what kills them."""
JOBS_AHEAD = 3
"""Jobs in flight for each worker: enough that none waits, few enough that a long list streams."""
CONNECT_SECONDS = 10
EXIT_SECONDS = 5

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from plywise import jobs; jobs._serve()"
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerError(PlywiseError):
    """Workers cannot be reached, or keep dying."""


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
def pool(workers: int | None = None, scheduler: str | None = None) -> Iterator[Pool]:
    """A Dask cluster, or `workers` processes (one a core by default). One worker is this process.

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
        executor = _InProcess() if workers == 1 else _Processes(workers)
        try:
            yield Pool(executor, workers)
        finally:
            executor.shutdown(cancel_futures=True)
    finally:
        release()


class Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closable)

_idle: list[tuple[Hashable, Any]] = []
_idle_lock = threading.Lock()


@contextmanager
def borrowed(key: Hashable, make: Callable[[], C]) -> Iterator[C]:
    """Something costly, such as an engine, that a worker keeps from one job to the next.

    Only one job has it at a time. It is closed when its pool ends or a job fails with it in hand.
    """
    with _idle_lock:
        place = next((place for place, (held, _) in enumerate(_idle) if held == key), None)
        kept = None if place is None else _idle.pop(place)[1]
    thing: C = make() if kept is None else kept
    try:
        yield thing
    except BaseException:
        thing.close()
        raise
    with _idle_lock:
        _idle.append((key, thing))


def release() -> None:
    """Closes whatever this process keeps for `borrowed` and is not using."""
    with _idle_lock:
        things = [thing for _, thing in _idle]
        _idle.clear()
    for thing in things:
        thing.close()


class _InProcess(Executor):
    """Runs each job as it is submitted."""

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        future: Future[R] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Worker:
    """A fresh interpreter that runs one job at a time.

    Unlike a `multiprocessing` child it never imports the caller's script, which therefore needs no
    main guard. It has a process group of its own, so Ctrl-C reaches the parent alone.
    """

    def __init__(self) -> None:
        self.busy = False
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _BOOT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | dict(os.environ),
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def run(self, job: bytes) -> bytes | None:
        """The pickled outcome, or None if the worker has died."""
        self.busy = True
        try:
            _send(self._process.stdin, job)
            return _receive(self._process.stdout)
        except (OSError, ValueError):
            return None
        finally:
            self.busy = False

    def end(self) -> None:
        """Lets an idle worker leave by itself, then kills what is left, its children included."""
        if not self.busy:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._process.stdin.close()
                self._process.wait(EXIT_SECONDS)
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()


class _Processes(Executor):
    """A thread tends each worker, so the death of one costs a retry of one job and no more."""

    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers, "plywise-jobs")
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        return self._threads.submit(self._run, pickle.dumps((fn, args, kwargs)))

    def _run(self, job: bytes) -> Any:
        thread = threading.get_ident()
        for _ in range(ATTEMPTS):
            with self._lock:
                if self._closed:
                    raise WorkerError("the workers have been stopped")
                if thread not in self._workers:
                    self._workers[thread] = _Worker()
                worker = self._workers[thread]
            if reply := worker.run(job):
                value, error = pickle.loads(reply)
                if error:
                    raise error
                return value
            with self._lock:
                dead = self._workers.pop(thread, None)
            if dead:
                dead.end()
        raise WorkerError(
            f"a worker died {ATTEMPTS} times on one job, perhaps for lack of memory; "
            "try fewer workers"
        )

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait and not cancel_futures, cancel_futures=cancel_futures)
        with self._lock:
            self._closed = True
            workers = list(self._workers.values())
            self._workers.clear()
        for worker in workers:
            worker.end()
        self._threads.shutdown()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return message if size and len(message) == size else None


def _serve() -> None:
    """A worker's life. It ends when the parent closes the pipe or dies, even in mid-job."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a job reads or prints must stay out of the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        while job := _receive(requests):
            waiting.put(job)
        try:
            release()
            sys.stdout.flush()
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send(replies, _outcome(waiting.get()))


def _outcome(job: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(job)
        return pickle.dumps((function(*args, **kwargs), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        try:
            reply = pickle.dumps((None, error))
            pickle.loads(reply)
        except Exception:
            reply = pickle.dumps((None, WorkerError(f"{type(error).__name__}: {error}")))
        return reply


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
