"""The player's own games: importing, finding, reviewing and exporting them, and the insights."""

import io
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Path, Query, Response
from fastapi import Request as Connection
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from plywise.game import Json, Limit
from plywise.study.coach.background import BackgroundReviewer
from plywise.study.coach.collection import Collection
from plywise.study.coach.exporting import Export
from plywise.study.coach.importing import join_played_games, store_files
from plywise.study.coach.insights import errors_behind, insights_of
from plywise.study.coach.reviewing import review_record
from plywise.study.coach.selection import Dimension, Selection
from plywise.study.review import Upload
from plywise.study.review.files import describe
from plywise.web import schemas
from plywise.web.searches import Job, streaming
from plywise.web.services import Services, Shared

MAX_LISTED = 200
MAX_PROBLEMS = 200
REVIEW_SECONDS = 3600.0

RecordId = Annotated[int, Path(ge=0, le=schemas.MAX_INTEGER)]
Listed = Annotated[int, Field(ge=1, le=MAX_LISTED)]


class Search(schemas.Asked):
    """Conditions on the stored games. `plywise library --help` describes the usual ones."""

    game: schemas.Name | None = None
    player: schemas.Name | None = None
    result: schemas.Name | None = None
    since: schemas.Name | None = None
    until: schemas.Name | None = None
    opening: schemas.Name | None = None
    opening_family: schemas.Name | None = None
    event: schemas.Name | None = None
    own: bool = False
    side: Annotated[int, Field(ge=0, le=1)] | None = None
    measure: schemas.Name | None = None
    dimension: Dimension | None = None
    topic: schemas.Name | None = None
    position: Annotated[int, Field(ge=-(2**63), lt=2**63)] | None = None
    id: schemas.Count | None = None

    def selection(self) -> Selection:
        return Selection(**{name: getattr(self, name) for name in Search.model_fields})


class Page(Search):
    count: Listed = 50
    skip: schemas.Count = 0


class Download(Search):
    annotated: bool = False


class Removal(Search):
    total: schemas.Count = Field(description="How many match. If that has changed, none goes.")


class Names(schemas.Asked):
    add: list[schemas.Name] = Field(default_factory=list, max_length=100)
    drop: list[schemas.Name] = Field(default_factory=list, max_length=100)


class Pause(schemas.Asked):
    paused: bool


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    services: Services = app.state.services
    app.state.reviewer = reviewer = BackgroundReviewer(
        Collection(services.database, services.featured),
        lambda: services.events.publish({"coach": True}),
    )
    try:
        yield
    finally:
        await run_in_threadpool(reviewer.close)


async def _reviewer(connection: Connection) -> BackgroundReviewer:
    reviewer: BackgroundReviewer = connection.app.state.reviewer
    return reviewer


async def _collection(shared: Shared) -> Collection:
    return Collection(shared.database, shared.featured)


Background = Annotated[BackgroundReviewer, Depends(_reviewer)]
Games = Annotated[Collection, Depends(_collection)]

router = APIRouter(prefix="/coach", tags=["coach"], lifespan=_lifespan)


@router.get("")
def overview(games: Games, background: Background) -> Json:
    """What the library holds, whose it is, and how the reviews are getting on."""
    join_played_games(games)
    waiting = background.queue.waiting()
    if waiting:
        background.wake()
    return {
        "games": [
            family | {"suggested": [] if family["own"] else games.suggested_names(family["game"])}
            for family in games.families(Selection())
        ],
        "names": games.names(),
        "suggested": games.suggested_names(),
        "waiting": waiting,
        "paused": background.paused,
        "fault": background.fault,
    }


@router.post("/names")
def change_names(names: Names, games: Games, background: Background) -> Json:
    """Says which players are the user. Answers as the overview."""
    games.change_names(names.add, names.drop)
    return overview(games, background)


@router.post("/pause")
def pause(asked: Pause, games: Games, background: Background) -> Json:
    """Stops or resumes the reviews. Answers as the overview."""
    background.pause(asked.paused)
    return overview(games, background)


@router.post("/import", openapi_extra=schemas.FILE_BODY)
async def import_file(
    connection: Connection,
    games: Games,
    background: Background,
    name: Annotated[schemas.Name, Query()] = "the file",
) -> Json:
    """Stores a file's games. They are then reviewed in the background."""
    upload = Upload(name, await connection.body())
    stored = await run_in_threadpool(store_files, games, upload, Limit(), {}, background=True)
    background.wake()
    problems = [describe(problem) for problem in stored.problems[:MAX_PROBLEMS]]
    if unlisted := len(stored.problems) - len(problems):
        problems.append(f"and {unlisted:,} more")
    return {"added": stored.added, "duplicates": stored.duplicates, "problems": problems}


@router.get("/games")
def list_games(page: Annotated[Page, Query()], games: Games) -> Json:
    """A page of the games that match, newest first, and their `total`."""
    found = games.search(page.selection(), page.count, page.skip)
    return {"total": games.count(page.selection()), "games": [one.to_json() for one in found]}


@router.delete("/games", status_code=204)
def delete_games(asked: Annotated[Removal, Query()], games: Games) -> None:
    """Deletes the games that match for good, with their reviews and puzzles."""
    games.remove(asked.selection(), asked.total)


@router.get("/games/{record}")
def show_game(record: RecordId, games: Games) -> Json:
    """The `game`, and its `review` with the `engine` and `effort` that made it, if it has one."""
    stored = games.review(record)
    return {"game": games.find(record).to_json()} | (stored._asdict() if stored else {})


@router.delete("/games/{record}", status_code=204)
def delete_game(record: RecordId, games: Games) -> None:
    """Deletes a game for good, with its review and puzzles."""
    games.find(record)
    games.remove(Selection(id=record))


@router.post("/games/{record}/review", responses=streaming(schemas.ReviewUpdate))
async def review_now(
    record: RecordId, connection: Connection, shared: Shared, background: Background
) -> StreamingResponse:
    """Reviews a game ahead of the queue, or if it has its review, one step deeper."""

    def work(job: Job) -> schemas.ReviewUpdate:
        def progress(what: str, done: float, total: float) -> None:
            job.check()
            job.send(schemas.ReviewUpdate(fraction=done / (total or 1)))

        queue = background.queue
        if not background.collection.find(record).waiting:
            queue.redo(Selection(id=record), Limit())
        queue.finish(review_record(queue.job(record), progress))
        return schemas.ReviewUpdate(done=True)

    return await shared.searches.stream(connection, work, REVIEW_SECONDS)


@router.post("/redo")
def redo(search: Annotated[Search, Query()], background: Background) -> Json:
    """Queues the games that match, to be reviewed one step deeper."""
    queued = background.queue.redo(search.selection(), Limit())
    background.wake()
    return {"queued": queued}


@router.get("/export", response_class=Response)
def export(asked: Annotated[Download, Query()], games: Games) -> Response:
    """The games that match, in their own format; those of several games as a zip archive."""
    chosen, file = Export(games, asked.selection(), asked.annotated), io.BytesIO()
    chosen.write(file, chosen.name)
    headers = {"content-disposition": f'attachment; filename="{chosen.name}"'}
    return Response(file.getvalue(), media_type="application/octet-stream", headers=headers)


@router.get("/insights")
def insights(search: Annotated[Search, Query()], games: Games, shared: Shared) -> Json:
    """As `plywise insights GAME --json`."""
    game = shared.game(search.game or "chess")
    return insights_of(games, game, search.selection()).to_json()


@router.get("/errors")
def errors(page: Annotated[Page, Query()], games: Games) -> list[Json]:
    """The user's errors in the games that match, and in the `topic` if one is given."""
    return errors_behind(games, replace(page.selection(), own=True), page.count, page.skip)
