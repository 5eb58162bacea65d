"""Listens on this machine only, and opens the page."""

import errno
import os
import socket
import sys
import threading
import webbrowser
from types import FrameType

import uvicorn
from fastapi import FastAPI

from plywise.errors import InputError
from plywise.web.services import Services

HOST = "127.0.0.1"
DEFAULT_PORT = 8642
SPARE_PORTS = 20
CLOSING_SECONDS = 2
MAX_SOCKET_MESSAGE_BYTES = 1024


def listen(port: int | None) -> socket.socket:
    """A socket on the port asked for; with none, on the first free one from the usual port up."""
    choices = [*range(DEFAULT_PORT, DEFAULT_PORT + SPARE_PORTS), 0] if port is None else [port]
    for choice in choices:
        try:
            return socket.create_server((HOST, choice))
        except OSError as error:
            taken = error.errno == errno.EADDRINUSE
            fault = "is already in use" if taken else f"cannot be used ({error.strerror})"
    raise InputError(f"port {choice} {fault}; choose another, or leave --port out for a free one")


def open_browser(address: str) -> None:
    """Does nothing where there is no screen, since a text browser would take over the terminal."""
    screen = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if screen or sys.platform in ("win32", "darwin"):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        self._services: Services = app.state.services
        config = uvicorn.Config(
            app,
            log_level="warning",
            proxy_headers=False,
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            timeout_graceful_shutdown=CLOSING_SECONDS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._services.searches.close()
        super().handle_exit(sig, frame)
