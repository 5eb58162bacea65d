"""Runs searches beside the server: a few at a time, for a bounded time, while someone listens."""

import asyncio
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar, cast

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.errors import PlywiseError
from plywise.game import Json
from plywise.jit import Flag
from plywise.web.schemas import Failure

T = TypeVar("T")

MAX_RUNNING = 4
MAX_WAITING = 12
MAX_BACKGROUND = 3
MAX_IDLE_ANALYSTS = 4
DEADLINE_SECONDS = 600.0
"""The last resort. It leaves room for a first compile."""
LISTEN_SECONDS = 0.1
LINES = "application/x-ndjson"


def streaming(line: type[BaseModel]) -> dict[int | str, Json]:
    """What OpenAPI says of a streamed answer."""
    return {200: {"model": line, "content": {LINES: {}}, "description": "One object a line."}}


class BusyError(PlywiseError):
    """Too many searches are running and waiting."""


class StoppedError(PlywiseError):
    """A search was ended before it had an answer."""


@dataclass(frozen=True)
class Job:
    """What a piece of work is given."""

    stop: Flag
    send: Callable[[object], None]
    """Passes on a partial answer, from any thread."""
    seconds: float
    """After which `stop` is set, whatever the work's own limits."""

    def check(self) -> None:
        if self.stop.is_set():
            raise StoppedError("the search was stopped before it had finished")


@dataclass(frozen=True)
class _End:
    error: BaseException | None = None


class Searches:
    def __init__(self) -> None:
        self._slots = threading.Semaphore(MAX_RUNNING)
        self._background_slots = threading.Semaphore(MAX_BACKGROUND)
        self._lock = threading.Lock()
        self._closing = False
        self.count = 0
        """How many are running or waiting."""
        self._idle: list[Analyst] = []

    def close(self) -> None:
        """Ends every request that is waiting for a search. Safe in a signal handler."""
        self._closing = True

    @contextmanager
    def analyst(self, game: GameType) -> Iterator[Analyst]:
        """Lends an analyst, for choice one whose tables already know this game."""
        with self._lock:
            idle = next((each for each in reversed(self._idle) if each.game is game), None)
            if idle:
                self._idle.remove(idle)
        analyst = idle or game.analyst()
        try:
            yield analyst
        finally:
            with self._lock:
                self._idle.append(analyst)
                if len(self._idle) > MAX_IDLE_ANALYSTS:
                    self._idle.pop(0).close()

    def background(self, work: Callable[[Job], None], seconds: float) -> Job:
        """Starts work that no request waits for. It never takes a search's slot."""

        def run() -> None:
            with suppress(StoppedError), self._slot(job, self._background_slots):
                work(job)

        job = Job(Flag(), lambda _: None, seconds)
        threading.Thread(target=run, daemon=True).start()
        return job

    async def answer(
        self, request: Request, work: Callable[[Job], T], seconds: float = DEADLINE_SECONDS
    ) -> T:
        """What `work` returns."""
        return [item async for item in self._items(request, work, seconds)][-1]

    async def stream(
        self, request: Request, work: Callable[[Job], BaseModel], seconds: float = DEADLINE_SECONDS
    ) -> StreamingResponse:
        """What `work` sends and then returns, as one JSON object a line.

        An error before the first line is an ordinary error response; a later one is the last line.
        """
        items = self._items(request, work, seconds)
        first = await anext(items)

        async def lines() -> AsyncIterator[str]:
            async with aclosing(items):
                yield first.model_dump_json() + "\n"
                try:
                    async for item in items:
                        yield item.model_dump_json() + "\n"
                except PlywiseError as error:
                    yield Failure(error=str(error)).model_dump_json() + "\n"

        return StreamingResponse(lines(), media_type=LINES)

    async def _items(
        self, request: Request, work: Callable[[Job], T], seconds: float
    ) -> AsyncGenerator[T, None]:
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[object] = asyncio.Queue()

        def send(item: object) -> None:
            with suppress(RuntimeError):  # The loop has closed, since the server is ending.
                loop.call_soon_threadsafe(queue.put_nowait, item)

        job = Job(Flag(), send, seconds)
        self._start(job, work)
        try:
            while not (self._closing or await request.is_disconnected()):
                try:
                    item = await asyncio.wait_for(queue.get(), LISTEN_SECONDS)
                except TimeoutError:
                    continue
                if not isinstance(item, _End):
                    yield cast(T, item)
                elif item.error:
                    raise item.error
                else:
                    return
            raise StoppedError("the page or the server has closed")
        finally:
            job.stop.set()

    def _start(self, job: Job, work: Callable[[Job], object]) -> None:
        with self._lock:
            if self.count >= MAX_RUNNING + MAX_WAITING:
                raise BusyError("too many searches are running; close a tab or wait a moment")
            self.count += 1
        # A daemon, because a compile cannot be stopped and must not keep Ctrl-C waiting.
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()

    def _run(self, job: Job, work: Callable[[Job], object]) -> None:
        end = _End()
        try:
            with self._slot(job, self._slots):
                job.send(work(job))
        except KeyboardInterrupt:
            end = _End(StoppedError("the search was stopped before it had finished"))
        except Exception as error:
            end = _End(error)
        finally:
            with self._lock:
                self.count -= 1
            job.send(end)

    @contextmanager
    def _slot(self, job: Job, slots: threading.Semaphore) -> Iterator[None]:
        while not slots.acquire(timeout=LISTEN_SECONDS):
            job.check()
        deadline = threading.Timer(job.seconds, job.stop.set)
        deadline.daemon = True
        try:
            deadline.start()
            job.check()
            yield
        finally:
            deadline.cancel()
            slots.release()
