"""Keeps other sites, and bodies of any size, away from the API."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plywise import text

MAX_BODY_BYTES = 8 * 2**20
LOCAL_HOSTS = ("127.0.0.1", "localhost")

LARGER_BODIES = {"/api/coach/import": text.MAX_FILE_BYTES}

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}
_POLICY_VIOLATION = 1008


def _is_local(host: str) -> bool:
    name, colon, port = host.lower().partition(":")
    return name in LOCAL_HOSTS and (not colon or port.isdecimal())


def _refusal(headers: Headers, path: str) -> str | None:
    """Checking Host defeats DNS rebinding; checking Origin, requests by another site's page."""
    host = headers.get("host", "")
    if not _is_local(host):
        return "Plywise answers only at 127.0.0.1 or localhost"
    origin = headers.get("origin", f"http://{host}")
    # A browser sends no Origin for an image or a script, but it does say where the page is from.
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if origin.lower() != f"http://{host}".lower() or (foreign and path.startswith("/api/")):
        return "Plywise answers only its own page"
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        refusal = _refusal(headers, scope["path"])
        if scope["type"] == "websocket":
            if refusal:
                return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return await self.app(scope, receive, send)
        if refusal:
            return await JSONResponse({"error": refusal}, 403)(scope, receive, send)
        length = headers.get("content-length", "")
        most = LARGER_BODIES.get(scope["path"], MAX_BODY_BYTES)
        if length.isdecimal() and float(length) > most:
            return await JSONResponse({"error": _too_large(most)}, 413)(scope, receive, send)
        return await self.app(scope, _counted(receive, most), _with_headers(send))


def _too_large(most: int) -> str:
    return f"an upload may be at most {most // 2**20} MB; `plywise review` takes larger files"


def _counted(receive: Receive, most: int) -> Receive:
    """A chunked body declares no length, so it is measured as it comes."""
    total = 0

    async def counting() -> Message:
        nonlocal total
        message = await receive()
        total += len(message.get("body", b""))
        if total > most:
            raise HTTPException(413, _too_large(most))
        return message

    return counting


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return sending
