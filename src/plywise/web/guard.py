"""Keeps other sites, and bodies of any size, away from the API."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8 * 2**20
LOCAL_HOSTS = ("127.0.0.1", "localhost")

_TOO_LARGE = (
    f"an upload may be at most {MAX_BODY_BYTES // 2**20} MB; `plywise review` takes larger files"
)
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
        if length.isdecimal() and float(length) > MAX_BODY_BYTES:
            return await JSONResponse({"error": _TOO_LARGE}, 413)(scope, receive, send)
        return await self.app(scope, _counted(receive), _with_headers(send))


def _counted(receive: Receive) -> Receive:
    """A chunked body declares no length, so it is measured as it comes."""
    total = 0

    async def counting() -> Message:
        nonlocal total
        message = await receive()
        total += len(message.get("body", b""))
        if total > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return sending
