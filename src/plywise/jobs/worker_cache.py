"""Costly things that a worker keeps from one job to the next."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar, cast


class Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closable)

_idle: list[tuple[Hashable, Closable]] = []
_idle_lock = threading.Lock()


@contextmanager
def borrowed(key: Hashable, make: Callable[[], C], most: int | None = None) -> Iterator[C]:
    """Something costly, such as an engine, that a worker keeps from one job to the next.

    Only one job has it at a time. It is closed when its pool ends or a job fails with it in hand,
    or when `most` idle things have been used more recently.
    """
    with _idle_lock:
        place = next((place for place, (held, _) in enumerate(_idle) if held == key), None)
        cached = None if place is None else _idle.pop(place)[1]
    thing = make() if cached is None else cast(C, cached)
    try:
        yield thing
    except BaseException:
        thing.close()
        raise
    with _idle_lock:
        _idle.append((key, thing))
        stale = [_idle.pop(0)[1] for _ in range(len(_idle) - (most or len(_idle)))]
    for old in stale:
        old.close()


def release() -> None:
    """Closes whatever this process keeps for `borrowed` and is not using."""
    with _idle_lock:
        things = [thing for _, thing in _idle]
        _idle.clear()
    for thing in things:
        thing.close()
