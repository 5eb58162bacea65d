"""Reviews that are kept: they go on when the page is left, and are there when it comes back."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response
from fastapi import Request as Connection
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from plywise.errors import InputError
from plywise.game import Json
from plywise.study import review
from plywise.web import schemas
from plywise.web.downloads import attachment
from plywise.web.routes.reviews import upload_of
from plywise.web.services import Services, Shared

LISTED = 8

UploadId = Annotated[str, Path(pattern="^[0-9a-f]{1,64}$")]

router = APIRouter(tags=["review"])


class UploadState(BaseModel):
    id: str
    name: str
    expected: int = Field(description="About how many games the file holds.")
    games: list[Json] = Field(description="The players, title and result of each judged game.")
    fraction: float | None = Field(description="How far the review has come, while it runs.")
    done: bool
    problems: list[str] = []
    totals: Json = {}
    error: str | None = None


def _state(shared: Services, upload_id: str) -> UploadState:
    # In this order, a review that ends in between is never seen as neither running nor done.
    fraction = shared.upload_reviews.fraction(upload_id)
    upload = shared.uploads.load(upload_id)
    return UploadState(
        id=upload.id,
        name=upload.name,
        expected=max(upload.expected, len(upload.headings)),
        games=upload.headings,
        fraction=fraction,
        done=upload.conclusion is not None,
        **upload.conclusion or {},
    )


def _begin(shared: Services, upload: review.Upload) -> UploadState:
    return start_review(shared.upload_reviews.add(upload), shared)


@router.get("/uploads")
def list_uploads(shared: Shared) -> list[Json]:
    """The `id`, `name` and `expected` games of the files last reviewed."""
    return shared.uploads.recent(LISTED)


@router.post("/uploads", status_code=201, openapi_extra=schemas.FILE_BODY)
async def upload_file(
    connection: Connection,
    shared: Shared,
    name: schemas.FileName = "the file",
    strict: schemas.Strict = False,
) -> UploadState:
    """Stores a file and starts its review."""
    upload = review.Upload(name, await connection.body())
    if strict and (problem := await run_in_threadpool(shared.upload_reviews.flaw_in, upload)):
        raise HTTPException(422, problem)
    return await run_in_threadpool(_begin, shared, upload)


@router.post("/saved/{game_id}/upload", status_code=201)
def upload_saved(game_id: schemas.GameId, shared: Shared) -> UploadState:
    """As `/uploads`, for a game in the library."""
    return _begin(shared, upload_of(shared, game_id))


@router.get("/uploads/{upload_id}")
def show_upload(upload_id: UploadId, shared: Shared) -> UploadState:
    return _state(shared, upload_id)


@router.post("/uploads/{upload_id}/start")
def start_review(upload_id: UploadId, shared: Shared) -> UploadState:
    """Runs a review that was stopped, or that the server's end cut short."""
    shared.upload_reviews.start(upload_id)
    return _state(shared, upload_id)


@router.post("/uploads/{upload_id}/stop")
def stop_review(upload_id: UploadId, shared: Shared) -> UploadState:
    shared.upload_reviews.stop(upload_id)
    return _state(shared, upload_id)


@router.get("/uploads/{upload_id}/games/{number}")
def show_judged_game(upload_id: UploadId, number: schemas.GameId, shared: Shared) -> Json:
    """A game, counted from 0, as `plywise review --json` gives it."""
    return shared.uploads.game(upload_id, number)


@router.get("/uploads/{upload_id}/file", response_class=Response)
def original_file(upload_id: UploadId, shared: Shared) -> Response:
    """The bytes that were uploaded."""
    return Response(shared.uploads.data(upload_id), media_type="application/octet-stream")


@router.get("/uploads/{upload_id}/export", response_class=Response)
def export_review(upload_id: UploadId, shared: Shared) -> Response:
    """Every game with its judgements written in. It is refused until all are judged."""
    upload = shared.uploads.load(upload_id)
    if not upload.conclusion:
        raise InputError(f"only {len(upload.headings)} of {upload.expected} games are judged yet")
    stem = f"{PurePath(upload.name).stem}-reviewed"
    return attachment(stem, upload.suffix, shared.uploads.annotated(upload_id))
