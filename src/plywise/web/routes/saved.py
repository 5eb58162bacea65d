"""Saved games: starting, playing, listing, exporting and deleting them."""

import re
import secrets
import time
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from fastapi import Request as Connection

from plywise.base.entry import GAME_TREE
from plywise.base.session import Session
from plywise.errors import IllegalMoveError, InputError, MoveError
from plywise.game import Clock, Json, Limit, Request
from plywise.study.library import LiveGame, SavedGame, Seat, Setup, TimeControl
from plywise.web import lines, referee, schemas
from plywise.web.searches import Job
from plywise.web.services import Shared, checked_options

HINT_SECONDS = 0.5
MAX_LISTED = 500

GameId = Annotated[int, Path(ge=0, le=schemas.MAX_INTEGER)]

router = APIRouter(prefix="/saved", tags=["saved games"])


@router.get("")
def list_saved(
    shared: Shared,
    count: Annotated[int, Query(ge=1, le=MAX_LISTED)] = 50,
    skip: Annotated[schemas.Count, Query()] = 0,
) -> list[schemas.GameSummary]:
    """The games last played, latest first."""
    return [referee.summary(saved) for saved in shared.library.recent(count, skip)]


@router.post("", status_code=201)
def start_game(new: schemas.NewGame, shared: Shared) -> schemas.GameState:
    """Starts a game and saves it."""
    game = shared.game(new.game)
    if len(new.seats) != game.entry.players:
        raise InputError(f"{game.name} seats {game.entry.players}, not {len(new.seats)}")
    with shared.searches.analyst(game) as analyst:
        for seat in new.seats:
            analyst.check(Request(algorithm=seat.algorithm, level=seat.level))
    setup = Setup(
        game=game.name,
        seats=tuple(Seat(**dict(seat)) for seat in new.seats),
        seed=secrets.randbelow(schemas.MAX_INTEGER) if new.seed is None else new.seed,
        start=new.start,
        options=checked_options(game, "play", new.options),
        clock=TimeControl(**dict(new.clock)) if new.clock else None,
        tutor=new.tutor,
    )
    return shared.referee.create(setup)


@router.get("/{game_id}")
def show_game(
    game_id: GameId, shared: Shared, at: Annotated[schemas.Count | None, Query()] = None
) -> schemas.GameState:
    """The game as it stands, or as it stood after `at` actions."""
    return shared.referee.state(game_id, at)


@router.delete("/{game_id}", status_code=204)
def delete_game(game_id: GameId, shared: Shared) -> None:
    """Deletes a game for good."""
    shared.library.delete(game_id)


@router.post("/{game_id}/actions")
def act(game_id: GameId, asked: schemas.Act, shared: Shared) -> schemas.GameState:
    """Plays a move, `resign`, or `timeout`. It is on disk before the answer is sent."""
    saved, live = shared.referee.take(game_id, asked.revision)
    return shared.referee.act(saved, live, asked.action, asked.seconds)


@router.post("/{game_id}/seek")
def seek(game_id: GameId, asked: schemas.Seek, shared: Shared) -> schemas.GameState:
    """Undoes or redoes actions until `played` of them stand."""
    return shared.referee.seek(game_id, asked.revision, asked.played)


@router.post("/{game_id}/engine")
async def engine_move(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.GameState:
    """Has the engine whose turn it is play its move."""

    def work(job: Job) -> schemas.GameState:
        saved, live = shared.referee.take(game_id, asked.revision)
        seat = live.setup.seats[_mover(live)]
        if seat.kind != "engine":
            raise IllegalMoveError("it is not an engine's turn")
        request = replace(
            _request(live, job, Limit(depth=seat.depth, time=seat.seconds, clock=_clock(live))),
            algorithm=seat.algorithm,
            level=seat.level,
        )
        began = time.monotonic() - shared.events.compile_seconds
        with shared.searches.analyst(live.game) as analyst:
            action = analyst.choose(live.session, request)
        seconds = time.monotonic() - shared.events.compile_seconds - began
        job.check()
        # Loading compiled code and building tables are no part of an engine's thinking time.
        thought = max(0.0, min(seconds, request.limit.seconds() or seconds))
        return shared.referee.act(saved, live, action, thought)

    return await shared.searches.answer(connection, work)


@router.post("/{game_id}/hint")
async def hint(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.Hint:
    """Help for the player to move."""

    def work(job: Job) -> schemas.Hint:
        with shared.referee.borrowed(game_id, asked.revision) as (_, live):
            _mover(live)
            session = live.session
            with shared.searches.analyst(live.game) as analyst:
                steps = analyst.hints(session, _request(live, job, Limit(time=HINT_SECONDS)))
            return schemas.Hint(steps=steps, move=_named_in(steps[-1], session.view()))

    return await shared.searches.answer(connection, work)


@router.post("/{game_id}/tutor")
async def tutor(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.Judgement | None:
    """Judges the last action, or answers null if that was not a move on the board."""

    def work(_job: Job) -> schemas.Judgement | None:
        with shared.referee.borrowed(game_id, asked.revision) as (_, live):
            steps, game = live.session.steps, live.game
            if not steps or not game.can(GAME_TREE):
                return None
            before, action = live.session.replayed(len(steps) - 1), steps[-1].action
        try:
            with shared.searches.analyst(game) as analyst:
                return lines.judge(analyst, before, action)
        except MoveError:
            return None

    return await shared.searches.answer(connection, work)


@router.get("/{game_id}/export", response_class=Response)
def export(game_id: GameId, shared: Shared) -> Response:
    """The game in its own file format."""
    with shared.referee.borrowed(game_id) as (saved, live):
        session = live.session
        record = record_of(saved, session)
    stem = re.sub(r"[^A-Za-z0-9]+", "-", session.game.entry.title).strip("-").lower() or "game"
    headers = {"content-disposition": f'attachment; filename="{stem}-{saved.id}{session.suffix}"'}
    return Response(record, media_type="text/plain", headers=headers)


def record_of(saved: SavedGame, session: Session) -> str:
    if not session.game.can(GAME_TREE) and not saved.result:
        raise InputError("the record would show what is still hidden; finish the game first")
    return session.record(saved.players)


def _mover(live: LiveGame) -> int:
    if live.session.result():
        raise IllegalMoveError("the game is over")
    return live.session.turn


def _clock(live: LiveGame) -> Clock | None:
    if not (live.clocks and live.setup.clock):
        return None
    return Clock(live.clocks[live.session.turn], live.setup.clock.increment)


def _request(live: LiveGame, job: Job, limit: Limit) -> Request:
    return Request(limit, options=live.setup.options, stop=job.stop)


def _named_in(sentence: str, view: Json) -> str | None:
    """The move that a hint's last step names, so that the board can point at it."""
    words = f" {sentence.rstrip('.')} "
    named = {move["label"]: str(move["move"]) for move in view.get("moves", ())}
    labels = [label for label in named if f" {label} " in words]
    return named[max(labels, key=len)] if labels else None
