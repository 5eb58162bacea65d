"""Puts the routes, the pages and the guard together."""

import mimetypes
import pkgutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from threading import Event, Thread

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from plywise import jit, text
from plywise.base.game_type import GameType
from plywise.errors import PlywiseError, StorageError
from plywise.study.library import NotFoundError, StaleError
from plywise.study.library.database import default_path
from plywise.web import routes
from plywise.web.guard import Guard
from plywise.web.schemas import Failure
from plywise.web.searches import BusyError, StoppedError
from plywise.web.services import Services

STATIC = Path(__file__).parent / "static"

_STATUS = {
    NotFoundError: 404,
    StoppedError: 408,
    StaleError: 409,
    BusyError: 429,
    StorageError: 507,
}


def create_app(
    featured: GameType | None = None, database: Path | None = None, players: Sequence[str] = ()
) -> FastAPI:
    services = Services(database or default_path(), featured, players)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        closing = Event()
        timekeeper = Thread(target=services.referee.keep_time, args=(closing,), daemon=True)
        timekeeper.start()
        try:
            with jit.on_compile(services.events.on_compile):
                yield
        finally:
            closing.set()
            timekeeper.join()
            services.programs.close()

    app = FastAPI(
        title="Plywise",
        summary="Plays, analyses and reviews games. It answers only on this machine.",
        version=version("plywise"),
        lifespan=lifespan,
        responses={"4XX": {"model": Failure, "description": "What is wrong, and what is right."}},
        # FastAPI's own documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        app.include_router(pkgutil.resolve_name(f"{module.name}:router"), prefix="/api")
    for kind in (PlywiseError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)

    # The Windows registry may call scripts plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_api_route("/", lambda: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.add_middleware(Guard)
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(str(part) for part in first["loc"][1:]) or first["loc"][0]
        status, message = 422, f"{where[:100]}: {first['msg']}"
    else:
        status, message = _STATUS.get(type(error), 400), str(error)
    return JSONResponse({"error": text.printable(message)}, status)
