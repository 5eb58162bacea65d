"""Positions that belong to no saved game: drawing them, analysing them, trying a move in them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi import Request as Connection
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from plywise.base.entry import GAME_TREE
from plywise.base.foreign import naming_foreign_formats
from plywise.base.game_type import GameType
from plywise.errors import IllegalMoveError, InputError, LimitError
from plywise.game import Game, Limit, Request, Result
from plywise.study.library.live_game import move_in
from plywise.web import lines, schemas
from plywise.web.searches import Job, streaming
from plywise.web.services import Services, Shared, checked_options

router = APIRouter(tags=["analysis"])


@dataclass(frozen=True)
class Reached:
    game: GameType
    position: Game
    history: list[Game]
    steps: list[schemas.Step]

    @property
    def result(self) -> Result | None:
        if not self.game.can(GAME_TREE):
            return None
        return self.game.notation.result(self.position, self.history)

    @property
    def turn(self) -> int | None:
        if not self.game.can(GAME_TREE):
            return 0
        if self.result:
            return None
        return int(self.position.player)


def reach(shared: Services, place: schemas.Place) -> Reached:
    """Reads a request's position and plays its moves, checking each."""
    game = shared.game(place.game)
    notation = game.notation
    if place.moves and not game.can(GAME_TREE):
        raise InputError(f"a {game.name} position hides what a move would show, so it takes none")
    position = notation.read(place.position)
    history: list[Game] = []
    steps: list[schemas.Step] = []
    for name in place.moves:
        if position.outcome() is not None:
            raise IllegalMoveError(f"the game is over after move {len(steps)}")
        move = notation.parse_move(position, name)
        step = lines.step(notation, position, move)
        if steps[-1:] == [step] and position.play(move) == position:
            continue  # Such as "no double", which leaves the position as it is: once says it all.
        steps.append(step)
        history.append(position)
        position = position.play(move)
    return Reached(game, position, history, steps)


@router.post("/board")
def board(place: schemas.Place, shared: Shared) -> schemas.Board:
    """A position as a page draws it, with its legal moves."""
    return _board(reach(shared, place))


@router.post("/board/file", openapi_extra=schemas.FILE_BODY)
async def board_from_file(
    game: Annotated[schemas.Name, Query()],
    connection: Connection,
    shared: Shared,
    name: schemas.FileName = "the file",
) -> schemas.Board:
    """As `/board`, for the position in a file."""
    data = await connection.body()
    found = await run_in_threadpool(shared.game, game)
    return await run_in_threadpool(
        lambda: _board(Reached(found, position_in(found, name, data), [], []))
    )


def position_in(game: GameType, name: str, data: bytes) -> Game:
    with naming_foreign_formats(name, data):
        if len(data) > schemas.MAX_POSITION_LENGTH:
            raise LimitError(f"a position's file is at most {schemas.MAX_POSITION_LENGTH:,} bytes")
        position: Game = game.notation.read_file(data)
    return position


def _board(reached: Reached) -> schemas.Board:
    notation = reached.game.notation
    last = None
    if reached.steps:
        step = reached.steps[-1]
        last = move_in(notation.view(reached.history[-1]), step.move, step.player)
    return schemas.Board(
        position=notation.format(reached.position),
        view=notation.view(reached.position),
        last=last,
        turn=reached.turn,
        result=schemas.Ending.of(reached.result),
        steps=reached.steps,
    )


@router.post("/analyse", responses=streaming(schemas.AnalysisUpdate))
async def analyse(
    asked: schemas.AnalysisRequest, connection: Connection, shared: Shared
) -> StreamingResponse:
    """One line of JSON each time the search deepens. Closing the connection stops the search."""

    def work(job: Job) -> schemas.AnalysisUpdate:
        reached = reach(shared, asked)
        position = reached.position
        with shared.searches.analyst(reached.game) as analyst:
            request = Request(
                Limit(depth=asked.depth, time=asked.seconds),
                algorithm=asked.algorithm,
                top=asked.top,
                history=reached.history,
                options=checked_options(reached.game, "analyse", asked.options),
                stop=job.stop,
                on_update=lambda found: job.send(lines.update(analyst, position, found, False)),
            )
            return lines.update(analyst, position, analyst.analyse(position, request), True)

    return await shared.searches.stream(connection, work)


@router.post("/judge")
async def judge(
    attempt: schemas.Attempt, connection: Connection, shared: Shared
) -> schemas.Judgement:
    """How a move compares with the best one."""

    def work(_: Job) -> schemas.Judgement:
        reached = reach(shared, attempt)
        game = reached.game
        if reached.result or not (game.can(GAME_TREE) or game.can("judge")):
            raise InputError("only a move in an unfinished game can be judged")
        with shared.searches.analyst(game) as analyst:
            return lines.judge(analyst, reached.position, reached.history, attempt.move)

    return await shared.searches.answer(connection, work)
