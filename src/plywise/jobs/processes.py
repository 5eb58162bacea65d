"""An Executor on local processes that survives the death of any of them."""

from __future__ import annotations

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import (
    Executor,
    Future,
    ThreadPoolExecutor,
)
from contextlib import suppress
from typing import IO, Any, TypeVar

from plywise.errors import WorkerError
from plywise.jobs.kept import release

R = TypeVar("R")

ATTEMPTS = 3
"""A job that has been running on this many dying workers is taken to be what kills them."""
EXIT_SECONDS = 5

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; import plywise.jobs.processes as p; p._serve()"
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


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


class Processes(Executor):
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
