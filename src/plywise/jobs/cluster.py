"""Runs jobs on a Dask cluster, which by itself would wait in silence for workers that are gone."""

from __future__ import annotations

import logging
import pkgutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from plywise.errors import InputError, WorkerError
from plywise.jobs.worker_cache import release

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 8
POLL_SECONDS = 1.0
SILENT_SECONDS = 5.0
"""Workers send a heartbeat about twice a second. After this long without any, the user is told."""
PATIENCE_SECONDS = 60.0
"""How long a cluster that has lost all its workers is given to get one back."""

_VERSION = "plywise:__version__"
"""Asked for with a function of the standard library, which runs where Plywise is missing."""


@contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[tuple[Executor, int]]:
    """The cluster's executor and its number of threads. Its faults become one-line errors."""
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
    with _quiet_logs(), client:
        watchdog = _Watchdog(client, address, say)
        threads = watchdog.check_cluster()
        executor = client.get_executor(pure=False)
        threading.Thread(target=watchdog.run, daemon=True).start()
        try:
            yield executor, threads
        except distributed.KilledWorker as error:
            raise watchdog.fault or WorkerError(
                f"workers of {address} keep dying on one job; their logs say why"
            ) from error
        except Exception as error:
            if watchdog.fault:
                raise watchdog.fault from None
            if isinstance(error, CancelledError) or client.status != "running":
                raise WorkerError(f"the scheduler at {address} was lost") from error
            raise
        finally:
            watchdog.done.set()
            with suppress(OSError, RuntimeError):
                executor.shutdown(wait=False)
                if not watchdog.fault:
                    client.run(release, on_error="ignore", callback_timeout=CONNECT_SECONDS)


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs a traceback for each job that is lost or cancelled, which we report in a line."""
    loggers = [logging.getLogger(name) for name in ("distributed.client", "tornado.application")]
    levels = [logger.level for logger in loggers]
    try:
        for logger in loggers:
            logger.setLevel(logging.CRITICAL)
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


class _Watchdog:
    """Says what is awaited, and closes the client, which cancels the jobs, if waiting is futile."""

    def __init__(self, client: Client, address: str, say: Callable[[str], None]) -> None:
        self.fault: WorkerError | None = None
        self.done = threading.Event()
        self._client, self._address, self._say = client, address, say
        self._checked: set[str] = set()
        self._advice = f"start one with `dask worker {address}`"

    def check_cluster(self) -> int:
        """Refuses a cluster that could never finish a job, and counts its threads."""
        try:
            version = self._client.run_on_scheduler(pkgutil.resolve_name, _VERSION)
        except ImportError as error:
            version = error
        _require_plywise(f"the scheduler at {self._address}", version)
        if not self._client.nthreads():
            self._say(f"Waiting {CONNECT_SECONDS} s for a worker; {self._advice}.")
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise WorkerError(f"the scheduler has no workers; {self._advice}") from None
        threads = self._client.nthreads()
        self._check_workers(threads)
        return max(1, int(sum(threads.values())))

    def _check_workers(self, workers: Iterable[str]) -> None:
        if new := sorted(set(workers) - self._checked):
            with suppress(TimeoutError):
                versions = self._client.run(
                    pkgutil.resolve_name,
                    _VERSION,
                    workers=new,
                    on_error="return",
                    callback_timeout=SILENT_SECONDS,
                )
                for worker, version in versions.items():
                    if not isinstance(version, OSError):  # It has died meanwhile.
                        _require_plywise(f"the worker at {worker}", version)
                        self._checked.add(worker)

    def run(self) -> None:
        try:
            self._watch()
        except WorkerError as error:
            self.fault = error
            self._client.close()
        except Exception:
            return  # The client has closed or lost its scheduler, and the jobs are cancelled.

    def _watch(self) -> None:
        heard, latest, told = time.monotonic(), 0.0, False
        while not self.done.wait(POLL_SECONDS):
            workers = self._workers()
            heartbeat = max(workers.values(), default=0.0)
            if heartbeat > latest:
                if told:
                    self._say("A worker is back.")
                heard, latest, told = time.monotonic(), heartbeat, False
                self._check_workers(workers)
            silence = time.monotonic() - heard
            if not told and (not workers or silence > SILENT_SECONDS):
                told = True
                self._say(f"Waiting for a worker, since none answers; {self._advice}.")
            if not workers and silence > PATIENCE_SECONDS:
                raise WorkerError(
                    f"the scheduler has had no workers for {PATIENCE_SECONDS:g} s; {self._advice}"
                )

    def _workers(self) -> dict[str, float]:
        """Each worker's address, and the time of its last heartbeat."""
        client = self._client
        identity = client.sync(client.scheduler.identity, n_workers=-1)
        return {address: one["last_seen"] for address, one in identity["workers"].items()}


def _require_plywise(who: str, version: object) -> None:
    ours = pkgutil.resolve_name(_VERSION)
    if version != ours:
        has = f"has Plywise {version}" if isinstance(version, str) else "cannot import Plywise"
        raise WorkerError(f"{who} {has}; install Plywise {ours} there and start it again")
