"""Playing a saved game: moves, holds, and the engine, the tutor and hints."""

import time
from collections import defaultdict
from threading import Lock

from fastapi import APIRouter
from fastapi import Request as Connection

from plywise.base.entry import GAME_TREE
from plywise.errors import IllegalMoveError, MoveError
from plywise.game import Json, Limit, Request
from plywise.study.library import Hold, LiveGame, SavedGame, StaleError
from plywise.web import lines, schemas, seats
from plywise.web.referee import check_not_held
from plywise.web.schemas import GameId
from plywise.web.searches import Job
from plywise.web.services import Services, Shared

HINT_SECONDS = 0.5
LEAST_REPLY_SECONDS = 0.45
"""An engine that answered sooner would leave no time to see the move before."""
READING_SECONDS = 1.5
"""The same, after something that nobody chose, such as the end of a game in a match."""

router = APIRouter(prefix="/saved/{game_id}", tags=["saved games"])

_advancing: defaultdict[int, Lock] = defaultdict(Lock)


@router.post("/actions")
def act(game_id: GameId, asked: schemas.Act, shared: Shared) -> schemas.GameState:
    """Plays a person's move, `resign`, or `timeout`. It is on disk before the answer is sent."""
    return shared.referee.play(game_id, asked)


@router.post("/seek")
def seek(game_id: GameId, asked: schemas.Seek, shared: Shared) -> schemas.GameState:
    """Undoes or redoes actions until `played` of them stand."""
    return shared.referee.seek(game_id, asked.revision, asked.played)


@router.post("/pause")
def pause(game_id: GameId, asked: schemas.Pause, shared: Shared) -> schemas.GameState:
    """Stops the engines and the clocks in every tab, or lets play go on after any hold."""
    return shared.referee.hold(game_id, None, Hold("pause") if asked.paused else None)


@router.post("/advance")
async def advance(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.GameState:
    """Lets the tutor look or an engine move, if either is due, and gives the game after that.

    Every tab may ask at once: the work is done a single time.
    """

    def work(job: Job) -> schemas.GameState:
        with _advancing[game_id]:
            try:
                saved, live = shared.referee.take(game_id, asked.revision)
                if saved.hold == Hold("tutor"):
                    return shared.referee.hold(game_id, saved.revision, _warning(shared, live))
                if not (saved.hold or saved.result or live.person_to_move):
                    return _engine_move(shared, saved, live, job, _reply_seconds(live))
            except StaleError:
                pass
        return shared.referee.state(game_id)

    return await shared.searches.answer(connection, work)


@router.post("/engine")
async def engine_move(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.GameState:
    """Has the engine whose turn it is play its move, unless the game is held."""

    def work(job: Job) -> schemas.GameState:
        saved, live = shared.referee.take(game_id, asked.revision)
        _check_unfinished(saved)
        check_not_held(saved)
        if live.person_to_move:
            raise IllegalMoveError("it is not an engine's turn")
        return _engine_move(shared, saved, live, job, 0.0)

    return await shared.searches.answer(connection, work)


@router.post("/hint")
async def hint(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.Hint:
    """Help for the player to move."""

    def work(job: Job) -> schemas.Hint:
        with shared.referee.borrowed(game_id, asked.revision) as (saved, live):
            _check_unfinished(saved)
            shared.referee.note_help(saved, "hint")
            request = Request(Limit(time=HINT_SECONDS), options=live.setup.options, stop=job.stop)
            with shared.searches.analyst(live.game) as analyst:
                steps = analyst.hints(live.session, request)
            return schemas.Hint(steps=steps, move=_named_in(steps[-1], live.session.view()))

    return await shared.searches.answer(connection, work)


@router.post("/helped", status_code=204)
def note_help(game_id: GameId, asked: schemas.Helped, shared: Shared) -> None:
    """Notes that the player has looked at an analysis of a game that has no opponent."""
    shared.referee.note_help(shared.library.load(game_id)[0], asked.by)


@router.post("/tutor")
async def tutor(
    game_id: GameId, asked: schemas.AtRevision, connection: Connection, shared: Shared
) -> schemas.Judgement | None:
    """Judges the last action, or answers null if that was not a move on the board."""

    def work(_job: Job) -> schemas.Judgement | None:
        with shared.referee.borrowed(game_id, asked.revision) as (_, live):
            return _judge_last(shared, live)

    return await shared.searches.answer(connection, work)


def _check_unfinished(saved: SavedGame) -> None:
    if saved.result:
        raise IllegalMoveError("the game is over")


def _reply_seconds(live: LiveGame) -> float:
    notes = live.session.view().get("log")
    fresh = notes and notes[-1]["after"] == len(live.session.steps)
    return READING_SECONDS if fresh else LEAST_REPLY_SECONDS


def _engine_move(
    shared: Services, saved: SavedGame, live: LiveGame, job: Job, least_seconds: float
) -> schemas.GameState:
    """The wait comes before the move is saved, so that it is on nobody's clock."""
    due = time.monotonic() + least_seconds
    move = seats.choose(shared, saved.id, live, job)
    time.sleep(max(0.0, due - time.monotonic()))
    job.check()
    return shared.referee.act(saved, live, move.action, move.seconds, remark=move.remark)


def _judge_last(shared: Services, live: LiveGame) -> schemas.Judgement | None:
    steps = live.session.steps
    if not steps or not live.game.can(GAME_TREE):
        return None
    before = live.session.replayed(len(steps) - 1)
    try:
        with shared.searches.analyst(live.game) as analyst:
            return lines.judge(analyst, before.position, before.history, steps[-1].action)
    except MoveError:
        return None


def _warning(shared: Services, live: LiveGame) -> Hold | None:
    judgement = _judge_last(shared, live)
    if judgement and judgement.verdict == "blunder":
        return Hold("warning", judgement.model_dump())
    return None


def _named_in(sentence: str, view: Json) -> str | None:
    """The move that a hint's last step names, so that the board can point at it."""
    words = f" {sentence.rstrip('.')} "
    named = {move["label"]: str(move["move"]) for move in view.get("moves", ())}
    labels = [label for label in named if f" {label} " in words]
    return named[max(labels, key=len)] if labels else None
