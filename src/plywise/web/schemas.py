"""What the API takes and gives. Every bound on a request is stated here."""

from typing import Annotated, Literal

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict, Field

from plywise.base.review import Verdict
from plywise.game import MAX_DEPTH, Json, MoveName, Result

MAX_SEARCH_SECONDS = 60
MAX_LINES = 20
MAX_TREE_DEPTH = 12
MAX_MOVES = 2_000
MAX_POSITION_LENGTH = 100_000
MAX_INTEGER = 2**53 - 1
"""The largest that JavaScript holds exactly."""
DAY = 86_400

Name = Annotated[str, Field(max_length=1_000)]
PositionText = Annotated[str, Field(max_length=MAX_POSITION_LENGTH)]
Count = Annotated[int, Field(ge=0, le=MAX_INTEGER)]
Strict = Annotated[bool, Query(description="Answer 422 if only a part can be read.")]
GameId = Annotated[int, Path(ge=0, le=MAX_INTEGER)]
FileName = Annotated[Name, Query(description="Only for messages.")]
Depth = Annotated[int, Field(ge=1, le=MAX_DEPTH)]
Seconds = Annotated[float, Field(ge=0.01, le=MAX_SEARCH_SECONDS)]
Options = Annotated[dict[Name, bool | int | float | Name], Field(max_length=50)]

FILE_BODY = {
    "requestBody": {
        "description": "A file's bytes, in any encoding.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Asked(BaseModel):
    """A request body. A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Failure(BaseModel):
    error: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    compiling: bool
    searches: int = Field(description="How many are running or waiting.")


class OptionInfo(BaseModel):
    name: str
    kind: str
    default: bool | int | float | str | None
    help: str
    commands: list[str]
    choices: list[str]
    bounds: tuple[float, float] | None


class GameInfo(BaseModel):
    name: str
    title: str
    sample: str
    argument: str = Field(description="What may follow a colon in the name.")
    players: int
    game_tree: bool = Field(description="Whether nothing is hidden, so that it can be searched.")
    opponent: bool
    levels: list[str]
    ratings: list[int] = Field(default=[], description="The approximate Elo of the first levels.")
    options: list[OptionInfo]
    view: str
    built_in: bool


class Catalogue(BaseModel):
    games: list[GameInfo]
    traced: dict[str, str] = Field(description="Algorithms whose trees can be drawn, by name.")
    players: list[str] = Field(description="Those named with `plywise serve --player`.")
    featured: str | None = Field(description="The game named on the command line.")
    notice: str | None = Field(description="Why games are not being kept, if they are not.")


class GameDetails(GameInfo):
    family: str = Field(description="The name without its argument.")
    sides: list[str]
    algorithms: list[str] = Field(description="Those that can play this game.")
    with_depth: list[str] = Field(description="Those of them that search to a given depth.")
    variations: bool = Field(description="Whether an analysis can be read from a file and written.")
    chance: bool = Field(description="Whether dice or the like decide some moves.")
    move_example: str
    about: str = Field(description="The docstring of a user's class.")


class Ending(BaseModel):
    score: float = Field(description="As the first player sees it.")
    winner: int | None
    reason: str

    @classmethod
    def of(cls, result: Result | None) -> "Ending | None":
        return cls(**result.to_json()) if result else None


class Step(BaseModel):
    player: int = Field(description="0, 1, or -1 for chance.")
    move: str
    label: str


class Place(Asked):
    """A position: the one reached by playing `moves` from `position`, or from the usual start."""

    game: Name
    position: PositionText | None = None
    moves: list[Name] = Field(default=[], max_length=MAX_MOVES)


class Board(BaseModel):
    position: str
    view: Json = Field(description="What the game's board view draws, with the legal moves.")
    last: Json | None = Field(description="The last move as the view listed it, with its `player`.")
    turn: int | None = Field(description="0, 1, -1 for chance, or null when the game is over.")
    result: Ending | None
    steps: list[Step]


class AnalysisRequest(Place):
    algorithm: Name = "engine"
    top: int = Field(default=3, ge=1, le=MAX_LINES)
    depth: Depth | None = None
    seconds: Seconds = 10
    options: Options = {}


class Line(BaseModel):
    steps: list[Step]
    value: str = Field(description="For people, as the side to move sees it.")
    first_value: str = Field(description="The same, as the first player sees it.")
    note: str = Field(default="", description="What the value rests on, such as visits.")
    advantage: float = Field(description="From -1 to 1, as the first player sees it.")


class AnalysisUpdate(BaseModel):
    done: bool
    report: Json = Field(description="As `plywise analyse --json` gives it.")
    lines: list[Line] = Field(description="One for each of the report's moves.")
    advantage: float | None
    note: str = Field(default="", description="Which method answered, and why.")
    side: int | None = Field(default=None, description="Whose `value` the lines give.")


class Attempt(Place):
    move: Name


class Judgement(BaseModel):
    label: str
    best: str
    best_label: str
    loss: float = Field(description="On the scale of the game's reviews.")
    verdict: Verdict | None
    comment: str = ""


class SeatChoice(Asked):
    kind: Literal["human", "engine"] = "human"
    algorithm: Name = "engine"
    level: int | None = Field(default=None, ge=1, le=100)
    depth: Depth | None = None
    seconds: Seconds = 1
    player: Name | None = Field(default=None, description="One of the catalogue's `players`.")


class ClockChoice(Asked):
    initial: float = Field(ge=1, le=DAY)
    increment: float = Field(default=0, ge=0, le=600)


class NewGame(Asked):
    game: Name
    seats: list[SeatChoice] = Field(min_length=1, max_length=2)
    start: PositionText | None = None
    seed: Count | None = Field(default=None, description="Never sent back before the game ends.")
    options: Options = {}
    clock: ClockChoice | None = None
    tutor: bool = False


class GameSummary(BaseModel):
    id: int
    revision: int
    game: str
    players: list[str]
    played: int = Field(description="How many actions stand.")
    result: Ending | None
    helped: list[str] = Field(description="The help used in a game without an opponent.")
    updated: float = Field(description="Seconds since 1970.")


class GameState(GameSummary, Board):
    """`steps` has the undone actions too. The board is the one after `shown` actions."""

    setup: NewGame
    shown: int
    events: list[str] = Field(description="What nobody chose: dice, a forced pass.")
    clocks: list[float] | None = Field(description="The seconds left when the turn began.")
    seconds: float = Field(description="The time taken over the actions shown.")
    elapsed: float = Field(description="The seconds that the present turn has taken, if timed.")
    timer: float | None = Field(description="The whole time, in a game against the timer.")
    running: bool = Field(description="Whether `elapsed` and `timer` are counting up.")
    hold: Literal["pause", "tutor", "warning"] | None = Field(description="Why nobody may move.")
    warning: Judgement | None
    traceback: str = Field(description="Of a program that has forfeited the game.")


class AtRevision(Asked):
    revision: Count = Field(description="If the game has changed since, the answer is 409.")


class Act(AtRevision):
    action: Name
    seconds: float = Field(
        default=0, ge=0, le=DAY, description="Counts only if it exceeds the server's own time."
    )
    hold_for_tutor: bool = Field(
        default=False, description="With a tutor, hold the game until `/advance` has judged this."
    )


class Pause(Asked):
    paused: bool


class Helped(Asked):
    by: Literal["hint", "analysis"]


class Again(Asked):
    same_board: bool = Field(default=False, description="The same mines, or the same dice.")


class Seek(AtRevision):
    played: Count


class Hint(BaseModel):
    steps: list[str] = Field(description="Each gives more away than the last.")
    move: str | None


class ReviewUpdate(BaseModel):
    """Progress, or a judged game. The last line has `done` set, and the problems and totals."""

    fraction: float | None = None
    game: Json | None = Field(default=None, description="As `plywise review --json` gives it.")
    annotated: str | None = None
    suffix: str | None = None
    problems: list[str] = []
    totals: Json = {}
    done: bool = False


class TreeRequest(Asked):
    """Give a game, with a position and a depth if need be, or a typed tree."""

    game: Name | None = None
    position: PositionText | None = None
    typed: PositionText | None = Field(default=None, examples=["[[3,12,8],[2,4,6],[14,5,2]]"])
    algorithm: Name = "alphabeta"
    depth: int | None = Field(default=None, ge=1, le=MAX_TREE_DEPTH)
    order: Literal["given", "best", "worst"] = Field(
        default="given", description="Of the moves in a typed tree."
    )


class Picture(BaseModel):
    width: float
    height: float
    svg: str


class Tree(BaseModel):
    """As `plywise tree` writes it in JSON. A node's `picture` is an index into `pictures`."""

    algorithm: str
    value: float
    best: MoveName | None
    summary: Json
    folded: int
    nodes: list[Json]
    steps: list[Json]
    pictures: list[Picture]
