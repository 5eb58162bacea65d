"""Judging whole games, from a file or from the library."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi import Request as Connection
from fastapi.responses import StreamingResponse

from plywise.errors import InputError, LimitError
from plywise.game import Limit, Progress
from plywise.study import review
from plywise.study.review.files import describe
from plywise.web import schemas
from plywise.web.routes.saved import GameId, record_of
from plywise.web.searches import Job, streaming
from plywise.web.services import Shared

MAX_GAMES = 100
DEADLINE_SECONDS = 3600.0
MAX_PROBLEMS = 200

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
        connection, lambda job: _review(upload, Limit(depth), job), DEADLINE_SECONDS
    )


@router.post("/saved/{game_id}/review", responses=_ANSWER)
async def review_saved(
    game_id: GameId, connection: Connection, shared: Shared, depth: MaybeDepth = None
) -> StreamingResponse:
    """As `/review`, for a game in the library."""

    def work(job: Job) -> schemas.ReviewUpdate:
        with shared.referee.borrowed(game_id) as (saved, live):
            session = live.session
            if not saved.played:
                raise InputError("this game has no moves to review yet")
            if session.game.can("reviewer"):
                upload = review.Upload(f"game {game_id}", record_of(saved, session).encode())
                return _review(upload, Limit(depth), job)
            game = review.judge_session(
                live.game, session, saved.players, Limit(depth), _progress(job)
            )
        job.send(schemas.ReviewUpdate(game=game.to_json()))
        return schemas.ReviewUpdate(done=True)

    return await shared.searches.stream(connection, work, DEADLINE_SECONDS)


def _progress(job: Job) -> Progress:
    def report(_: str, done: float, total: float) -> None:
        job.check()
        job.send(schemas.ReviewUpdate(fraction=done / (total or 1)))

    return report


def _review(upload: review.Upload, limit: Limit, job: Job) -> schemas.ReviewUpdate:
    run = review.ReviewRun(upload, limit, {}, _progress(job))
    if run.expected > MAX_GAMES:
        raise LimitError(
            f"{upload.name} has {run.expected:,} games, and this page takes {MAX_GAMES}; "
            "`plywise review` takes any number"
        )
    suffix = next(iter(run.kinds), None)
    for game, annotated in run.games(workers=1, annotate=True):
        job.send(schemas.ReviewUpdate(game=game.to_json(), annotated=annotated, suffix=suffix))
    problems = [describe(problem) for problem in run.problems[:MAX_PROBLEMS]]
    if unlisted := len(run.problems) - len(problems):
        problems.append(f"and {unlisted:,} more")
    return schemas.ReviewUpdate(problems=problems, totals=run.summary().extra, done=True)
