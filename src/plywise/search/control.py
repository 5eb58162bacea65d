"""Runs a search off the calling thread, so that time limits, Ctrl-C and stop flags reach it."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from plywise.jit import Flag

T = TypeVar("T")

STACK_BYTES = 128 * 2**20
"""Compiled searches keep scratch arrays on the stack, and macOS gives a thread only 512 KB."""
POLL_SECONDS = 0.005

_starting = threading.Lock()
overdue: set[int | None] = set()
"""The threads that have been told to halt, and are being waited for."""


@dataclass(frozen=True)
class Run(Generic[T]):
    value: T
    seconds: float
    interrupted: bool
    """Whether Ctrl-C ended it."""


def supervise(
    work: Callable[[], T],
    halt: Flag,
    seconds: float | None = None,
    stop: Flag | None = None,
    helpers: Sequence[Callable[[], object]] = (),
) -> Run[T]:
    """Run `work` and any helpers, each on a thread. All must return soon after `halt` is set.

    `halt` is set when the time is up, when the caller's `stop` is set, at Ctrl-C, and when `work`
    returns. Compile first (`Kernel.prepare`), or the compiler's time is counted and cannot be cut.
    """
    values: list[T] = []
    errors: list[BaseException] = []
    begun, done = threading.Event(), threading.Event()
    threads: list[threading.Thread] = []

    def guarded(task: Callable[[], object], main: bool) -> None:
        # A thread that Ctrl-C caught half started is never joined, so it must do nothing.
        begun.wait()
        if threading.current_thread() not in threads:
            return
        try:
            task()
        except BaseException as error:
            errors.append(error)
            halt.set()
        finally:
            if main:
                done.set()

    halt.clear()
    started = time.perf_counter()
    deadline = started + (float("inf") if seconds is None else seconds)
    interrupted = False
    try:
        threads.append(_start(lambda: guarded(lambda: values.append(work()), True)))
        threads.extend(_start(lambda task=task: guarded(task, False)) for task in helpers)
        begun.set()
        while not done.wait(max(0.0, min(POLL_SECONDS, deadline - time.perf_counter()))):
            if time.perf_counter() >= deadline or (stop is not None and stop.is_set()):
                break
    except KeyboardInterrupt:
        interrupted = True
    finally:
        halt.set()
        begun.set()
    overdue.update(thread.ident for thread in threads)
    for thread in threads:
        thread.join()
        overdue.discard(thread.ident)
    if errors:
        raise errors[0]
    if not values:
        raise KeyboardInterrupt
    return Run(values[0], time.perf_counter() - started, interrupted)


def _start(target: Callable[..., None]) -> threading.Thread:
    with _starting:
        usual = threading.stack_size(STACK_BYTES)
        try:
            thread = threading.Thread(target=target, name="plywise-search", daemon=True)
            thread.start()
        finally:
            threading.stack_size(usual)
    return thread
