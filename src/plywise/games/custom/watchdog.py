"""Breaks out of an endless loop in interpreted rules, which no flag would reach."""

import ctypes
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from plywise.games.custom import positions
from plywise.games.custom.blame import EndlessLoop
from plywise.search import control

PATIENCE = 20.0
"""The seconds of processor time that one call of the rules may take."""
LATE_PATIENCE = 1.0
"""The same, once the time limit has passed or Ctrl-C has been pressed."""
POLL_SECONDS = 0.1


@contextmanager
def watching(seconds: float | None = None) -> Iterator[None]:
    """Within the block, a call of the rules that takes too long raises EndlessLoop."""
    done = threading.Event()
    deadline = time.perf_counter() + (float("inf") if seconds is None else seconds)
    threading.Thread(
        target=_watch, args=(done, deadline, threading.get_ident()), daemon=True
    ).start()
    try:
        yield
    finally:
        done.set()


def _watch(done: threading.Event, deadline: float, caller: int) -> None:
    calls: dict[int, tuple[FrameType, float]] = {}
    while not done.wait(POLL_SECONDS):
        now, earlier, calls = time.process_time(), calls, {}
        for thread, frame in sys._current_frames().items():
            if (call := _call_of_rules(frame)) is None:
                continue
            first, since = earlier.get(thread, (call, now))
            since = since if first is call else now
            late = thread in control.overdue or (
                thread == caller and time.perf_counter() > deadline
            )
            if now - since > (LATE_PATIENCE if late else PATIENCE):
                error = ctypes.py_object(EndlessLoop)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error)
            else:
                calls[thread] = call, since


def _call_of_rules(frame: FrameType | None) -> FrameType | None:
    """The outermost frame through which a thread has entered a user's rules, if it has."""
    outermost = None
    while frame:
        if frame.f_code is positions.Position.play.__code__:  # Shared by all that call the rules.
            outermost = frame
        frame = frame.f_back
    return outermost
