"""Rollouts of chosen plays or of a cube decision, reported as their intervals narrow."""

import time

from fastapi import APIRouter
from fastapi import Request as Connection
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from plywise.errors import InputError
from plywise.game import Json, Report, Request
from plywise.web import schemas
from plywise.web.routes.analysis import reach
from plywise.web.searches import Job, streaming
from plywise.web.services import Shared

router = APIRouter(tags=["analysis"])

MAX_GAMES = 46_656
MAX_PLAYS = 10
MAX_SECONDS = 1800
UPDATE_SECONDS = 0.2


class RolloutRequest(schemas.Place):
    plays: list[schemas.Name] = Field(
        default=[],
        max_length=MAX_PLAYS,
        description="Without any, the plays near the best, or before the roll the cube.",
    )
    games: int = Field(default=1296, ge=2, le=MAX_GAMES)
    truncate: int | None = Field(default=None, description="The turns after which a game is cut.")
    seed: schemas.Count = 0


class RolloutUpdate(BaseModel):
    done: bool
    games: int = Field(description="Played so far from each play.")
    side: int = Field(description="Whose equities the report's `moves` give.")
    report: Json = Field(description="As `plywise analyse --rollout --json` gives it.")


@router.post("/rollout", responses=streaming(RolloutUpdate))
async def rollout(
    asked: RolloutRequest, connection: Connection, shared: Shared
) -> StreamingResponse:
    """One line of JSON every few dozen games. Closing the connection stops the rollout."""

    def work(job: Job) -> RolloutUpdate:
        reached = reach(shared, asked)
        game, position = reached.game, reached.position
        options = {
            "rollout": asked.games,
            "truncate": asked.truncate,
            "plays": ";".join(asked.plays),
        }
        options = game.options("analyse", options)
        if reached.result:
            raise InputError("the game is over, so there is nothing to roll out")
        side, due = int(game.notation.sign(position) < 0), 0.0

        def update(report: Report, done: bool) -> RolloutUpdate:
            found = report.to_json()
            games = found["moves"][0].get("rollout", {}).get("games", 0)
            return RolloutUpdate(done=done, games=games, side=side, report=found)

        def tell(report: Report) -> None:
            nonlocal due
            if time.monotonic() >= due and (so_far := update(report, False)).games:
                job.send(so_far)
                due = time.monotonic() + UPDATE_SECONDS

        request = Request(seed=asked.seed, options=options, stop=job.stop, on_update=tell)
        with shared.searches.analyst(game) as analyst:
            return update(analyst.analyse(position, request), True)

    return await shared.searches.stream(connection, work, MAX_SECONDS)
