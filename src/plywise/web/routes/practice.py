"""Practising one's own errors, and exploring one's own openings."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi import Request as Connection
from pydantic import Field

from plywise.base.entry import GAME_TREE
from plywise.errors import InputError
from plywise.game import Json
from plywise.study.coach.explorer import explore
from plywise.study.coach.practice import Practice
from plywise.study.coach.selection import Selection
from plywise.web import schemas
from plywise.web.routes.analysis import reach
from plywise.web.routes.coach import Games, RecordId, Search
from plywise.web.searches import Job
from plywise.web.services import Shared

READY_PUZZLES = 3

router = APIRouter(prefix="/coach", tags=["coach"])


class Answer(schemas.Asked):
    move: schemas.Name | None = Field(None, description="Null gives up.")


class Explored(schemas.Place):
    side: Annotated[int, Field(ge=0, le=1)] | None = Field(None, description="The user's.")


@router.post("/practice")
async def next_puzzle(
    search: Annotated[Search, Query()], connection: Connection, shared: Shared, games: Games
) -> Json:
    """The `puzzle` that is due next, without its answers, or null; and how many there are."""

    def work(job: Job) -> Json:
        practice = Practice(games, search.selection())
        if not practice.due(1):
            practice.prepare(1, stop=job.stop)
        due = [puzzle.to_json() for puzzle in practice.due(1)]
        asked = [{key: one[key] for key in one if not key.startswith("answer")} for one in due]
        return {"puzzle": next(iter(asked), None)} | practice.counts()

    return await shared.searches.answer(connection, work)


@router.post("/practice/prepare")
async def prepare(
    search: Annotated[Search, Query()], connection: Connection, shared: Shared, games: Games
) -> Json:
    """Confirms the next few errors, so that they are ready when the present puzzle is solved."""

    def work(job: Job) -> Json:
        practice = Practice(games, search.selection())
        practice.prepare(READY_PUZZLES, stop=job.stop)
        return practice.counts()

    return await shared.searches.answer(connection, work)


@router.post("/puzzles/{number}/answer")
async def answer(
    number: RecordId, asked: Answer, connection: Connection, shared: Shared, games: Games
) -> Json:
    """The `attempt`, judged; and once the puzzle is solved or given up, its `answers`."""

    def work(job: Job) -> Json:
        practice = Practice(games, Selection())
        puzzle = practice.find(number)
        if asked.move is None:
            attempt = practice.give_up(puzzle)
        else:
            attempt = practice.answer(puzzle, asked.move, job.stop)
        job.check()
        over = attempt.correct or asked.move is None
        return {"attempt": attempt.to_json()} | (practice.find(number).to_json() if over else {})

    return await shared.searches.answer(connection, work)


@router.post("/explorer")
def explorer(place: Explored, shared: Shared, games: Games) -> Json:
    """What was played from a position in the user's own games, and with what results."""
    reached = reach(shared, place)
    if not reached.game.can(GAME_TREE):
        raise InputError(f"{reached.game.name} has no openings to explore")
    return explore(games, reached.game, reached.position, reached.history, place.side)
