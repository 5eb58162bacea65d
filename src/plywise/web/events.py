"""What the server tells every open page unasked: a first compile, or a change in the library.

An event's first key is its topic.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from plywise.game import Json


class Events:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: list[Callable[[Json], None]] = []
        self._compiles = 0
        self._compile_began = 0.0
        self.compile_seconds = 0.0
        """The total so far, so that an engine's clock can be spared it."""

    @property
    def compiling(self) -> bool:
        return self._compiles > 0

    def on_compile(self, _kernel: str, begins: bool) -> None:
        with self._lock:
            if self._compiles:
                self.compile_seconds += time.monotonic() - self._compile_began
            self._compile_began = time.monotonic()
            self._compiles += 1 if begins else -1
        self.publish({"compiling": self.compiling})

    def publish(self, event: Json) -> None:
        """May be called from any thread."""
        for listener in list(self._listeners):
            listener(event)

    async def serve(self, socket: WebSocket) -> None:
        """Sends events until the page goes."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Json] = asyncio.Queue()

        def listener(event: Json) -> None:
            with suppress(RuntimeError):  # The loop has closed, since the server is ending.
                loop.call_soon_threadsafe(queue.put_nowait, event)

        async def forward() -> None:
            with suppress(WebSocketDisconnect, RuntimeError):
                while True:
                    await socket.send_json(await queue.get())

        await socket.accept()
        self._listeners.append(listener)
        listener({"compiling": self.compiling})
        sender = asyncio.create_task(forward())
        try:
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            self._listeners.remove(listener)
            sender.cancel()
