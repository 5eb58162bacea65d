"""Teaching the engine a game by self-play."""

from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from plywise import text
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json
from plywise.games.custom.training import RulesTrainer
from plywise.web import schemas
from plywise.web.services import Services, Shared
from plywise.web.teaching import Teacher

MAX_MINUTES = 600

router = APIRouter(tags=["teaching"])
GameName = Annotated[schemas.Name, Query()]
_teachers: WeakKeyDictionary[Services, Teacher] = WeakKeyDictionary()


class NewLesson(schemas.Asked):
    game: schemas.Name
    minutes: float = Field(ge=0.01, le=MAX_MINUTES, description="Of CPU time, beyond those spent.")


class Teaching(BaseModel):
    weights: Literal["none", "stale", "in use", "not offered"]
    minutes: float = Field(default=0, description="Of CPU time, spent on these rules so far.")
    result: Json | None = Field(default=None, description="Of the last run that was finished.")
    running: bool = False
    doing: str = ""
    done: float = Field(default=0, description="The share of this lesson.")
    error: str | None = None


@router.get("/teaching")
def teaching(game: GameName, shared: Shared) -> Teaching:
    """What the engine has learned of a game, and how any lesson is going."""
    found = shared.game(game)
    if not found.can("trained_engine"):
        return Teaching(weights="not offered")
    lesson = _teacher(shared).lesson(found)
    running = bool(lesson and lesson.running)  # Asked first, so that an end comes with its result.
    trainer = RulesTrainer(found)
    installed = trainer.installed
    state = Teaching(
        weights="in use" if installed.current() else "stale" if installed.stale() else "none",
        minutes=trainer.minutes_spent(),
        result=trainer.result(trainer.usual_folder()),
        running=running,
    )
    if lesson:
        state.doing, state.done, state.error = lesson.doing, lesson.done, lesson.error
    return state


@router.post("/teaching")
def begin_lesson(asked: NewLesson, shared: Shared) -> Teaching:
    """Starts or continues the training. It goes on when the page is closed."""
    _teacher(shared).begin(_teachable(shared, asked.game), asked.minutes)
    return teaching(asked.game, shared)


@router.delete("/teaching")
def stop_lesson(game: GameName, shared: Shared) -> Teaching:
    """Stops after the jobs in hand. The next lesson goes on from there."""
    if lesson := _teacher(shared).lesson(shared.game(game)):
        lesson.stopping = True
    return teaching(game, shared)


@router.get("/teaching/curve.svg", response_class=Response)
def learning_curve(game: GameName, shared: Shared) -> Response:
    path = RulesTrainer(_teachable(shared, game)).usual_folder() / "curve.svg"
    return Response(text.read_bytes(path), media_type="image/svg+xml")


def _teacher(shared: Services) -> Teacher:
    return _teachers.setdefault(shared, Teacher())


def _teachable(shared: Services, name: str) -> GameType:
    game = shared.game(name)
    if not game.can("trained_engine"):
        raise InputError(f"{game.name} cannot be taught from the page")
    return game
