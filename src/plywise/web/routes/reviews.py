"""Judging whole games, from a file or from the library, while the caller listens."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi import Request as Connection
from fastapi.responses import StreamingResponse

from plywise.errors import InputError
from plywise.game import Limit
from plywise.study import review
from plywise.web import schemas
from plywise.web.searches import Job, streaming
from plywise.web.services import Services, Shared
from plywise.web.upload_reviews import conclusion_of

DEADLINE_SECONDS = 3600.0

MaybeDepth = Annotated[schemas.Depth | None, Query(description="For each position.")]

router = APIRouter(tags=["review"])
_ANSWER = streaming(schemas.ReviewUpdate)


@router.post("/review", responses=_ANSWER, openapi_extra=schemas.FILE_BODY)
async def review_file(
    connection: Connection,
    shared: Shared,
    name: Annotated[schemas.Name, Query(description="Only for messages.")] = "the file",
    depth: MaybeDepth = None,
) -> StreamingResponse:
    """Progress, then each game as it is judged. Closing the connection stops the review."""
    upload = review.Upload(name, await connection.body())
    return await shared.searches.stream(
        connection, lambda job: _review(shared, upload, Limit(depth), job), DEADLINE_SECONDS
    )


@router.post("/saved/{game_id}/review", responses=_ANSWER)
async def review_saved(
    game_id: schemas.GameId, connection: Connection, shared: Shared, depth: MaybeDepth = None
) -> StreamingResponse:
    """As `/review`, for a game in the library."""

    def work(job: Job) -> schemas.ReviewUpdate:
        return _review(shared, upload_of(shared, game_id), Limit(depth), job)

    return await shared.searches.stream(connection, work, DEADLINE_SECONDS)


def upload_of(shared: Services, game_id: int) -> review.Upload:
    """A saved game's record, to be reviewed like any file."""
    with shared.referee.borrowed(game_id) as (saved, live):
        if not saved.played:
            raise InputError("this game has no moves to review yet")
        return review.Upload(f"game {game_id}", live.record(saved).encode())


def _review(
    shared: Services, upload: review.Upload, limit: Limit, job: Job
) -> schemas.ReviewUpdate:
    def progress(_: str, done: float, total: float) -> None:
        job.check()
        job.send(schemas.ReviewUpdate(fraction=done / (total or 1)))

    run = shared.upload_reviews.run_of(upload, limit, progress)
    suffix = next(iter(run.kinds), None)
    for game, annotated in run.games(workers=1, annotate=True):
        job.send(schemas.ReviewUpdate(game=game.to_json(), annotated=annotated, suffix=suffix))
    return schemas.ReviewUpdate(**conclusion_of(run), done=True)
