"""The Game protocol, what may be asked of a search, and what a search answers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, Self

from plywise.errors import InputError, LimitError
from plywise.jit import Flag
from plywise.jit.frontend import canonical

CHANCE = -1
"""The value of `player` when dice, not a player, decide what comes next."""

DEFAULT_SECONDS = 1.0
MAX_DEPTH = 200
MAX_THREADS = 256
MAX_HASH_MB = 65536

Json = dict[str, Any]
Progress = Callable[[str, float, float], None]
"""Called with what is being done, how much of it is done, and how much there is."""
MoveName = int | str | list[int]
"""A move as JSON has it: its notation, or the bare integer in a game that names no moves."""


def move_name(move: object) -> MoveName:
    """The name of a move whose game gives it none. An integer stays an integer."""
    if isinstance(move, Integral):
        return int(move)
    if isinstance(move, list):
        return move
    if isinstance(move, str) and not isinstance(move, Enum):
        return (
            move if move and move.isprintable() and move == " ".join(move.split()) else _text(move)
        )
    return _text(move)


def _text(value: object) -> str:
    """As Python writes a value, but the same in every process, and with no runs of spaces."""
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return str(int(value))
    if isinstance(value, str):
        return ascii(str(value)).replace(" ", r"\x20") if "  " in value else repr(str(value))
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_text, value)))}}}"
    if type(value) is tuple:
        return f"({', '.join(map(_text, value))}{',' * (len(value) == 1)})"
    if parts := canonical.attributes(value):
        return f"{type(value).__name__}({', '.join(map(_text, parts.values()))})"
    return type(value).__name__ if " at 0x" in repr(value) else str(value)


class Game(Protocol):
    """An immutable position, as searches see it. `games.custom` wraps a user's class to fit.

    Values are always as player 0 sees them. Moves are signed 64-bit integers. History stays out of
    a position. Weights and tables reach the rules through one field that holds a `jit.Struct`: the
    context, which a search only reads and which is no part of the position's identity.

    `plywise.search.hooks` lists the optional methods and class constants.
    """

    @property
    def player(self) -> int:
        """0, 1 or CHANCE."""

    def moves(self) -> Iterable[int]:
        """The legal moves of a player in an unfinished game."""

    def play(self, move: int) -> Self:
        """The position after a legal move or a chance event."""

    def outcome(self) -> float | None:
        """None until the end; then the score, from -1 to 1 unless the class sets `max_score`."""


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """`value` if it is an integer in the range, else an error that names it."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number: int = value.__index__()
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise LimitError(f"{name} must be at most {most:,}, not {number:,}")
    return number


@dataclass(frozen=True)
class Clock:
    """The mover's clock, in seconds. The opponent's is for engines that ask."""

    remaining: float
    increment: float = 0.0
    moves_to_go: int | None = None
    opponent: float | None = None

    def share(self) -> float:
        """A fair part of the clock for one move, for searches with no time manager of their own."""
        fair = self.remaining / (self.moves_to_go or 25) + 0.8 * self.increment
        return max(0.001, min(fair, self.remaining / 2))


@dataclass(frozen=True)
class Limit:
    """When to stop: at whichever comes first. Depth counts players' moves, not chance events."""

    depth: int | None = None
    time: float | None = None
    nodes: int | None = None
    clock: Clock | None = None
    infinite: bool = False
    """Search until the request's stop flag is set."""

    def __post_init__(self) -> None:
        if self.depth is not None:
            whole_number("depth", self.depth, 1, MAX_DEPTH)
        if self.nodes is not None:
            whole_number("nodes", self.nodes, 1, 2**62)
        if self.time is not None and not (
            isinstance(self.time, int | float) and math.isfinite(self.time) and self.time > 0
        ):
            raise InputError(f"time must be a number of seconds above 0, not {self.time!r}")

    @property
    def unset(self) -> bool:
        return self == Limit()

    def seconds(self) -> float | None:
        """The time allowed, if any. With no limit at all it is about a second."""
        if self.unset:
            return DEFAULT_SECONDS
        allowed = (self.time, self.clock.share() if self.clock else None)
        return min((seconds for seconds in allowed if seconds is not None), default=None)


@dataclass(frozen=True)
class Request:
    """Everything that is asked of one search, but the position."""

    limit: Limit = Limit()
    algorithm: str = "engine"
    top: int | None = None
    """How many of the best moves to value. None leaves it to the game."""
    threads: int = 1
    seed: int | None = None
    level: int | None = None
    """From 1 to the number of the game's levels. None is full strength within the limit."""
    compiled: bool = True
    history: Sequence[Any] = ()
    """The game's earlier positions, oldest first, for repetition."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The game's own options. One that is absent has its declared default."""
    stop: Flag | None = None
    """Another thread sets this to end the search, which then answers with what it has."""
    on_update: Callable[[Any], None] | None = None
    """Called with the answer so far each time the search deepens, perhaps from another thread."""

    def __post_init__(self) -> None:
        whole_number("threads", self.threads, 1, MAX_THREADS)
        if self.top is not None:
            whole_number("top", self.top, 1, 100_000)
        if self.seed is not None:
            whole_number("seed", self.seed, 0, 2**63 - 1)


@dataclass(frozen=True)
class Result:
    """How a game ended."""

    score: float
    """As player 0 sees it: 1, 0 or -1, or points in a game that counts them."""
    reason: str
    """For people: "checkmate", "threefold repetition"."""

    @property
    def winner(self) -> int | None:
        return None if self.score == 0 else int(self.score < 0)

    def to_json(self) -> Json:
        return {"score": self.score, "winner": self.winner, "reason": self.reason}


class Report(Protocol):
    """The answer of any game's analysis."""

    @property
    def best(self) -> MoveName | None: ...

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C cut the search short."""

    def to_json(self) -> Json: ...


def own_key(*, always: bool = False) -> Any:
    """Declares a field that a game adds to a result. JSON has it unless it is None, or `always`."""
    return field(default=None, kw_only=True, metadata={"own_key": True, "always": always})


@dataclass(frozen=True)
class Extensible:
    """A result to which a game's subclass adds fields, each declared with `own_key`."""

    extra: Json = field(default_factory=dict, kw_only=True)
    """The game's own JSON keys: those fields, and any that a program passed here."""

    def __post_init__(self) -> None:
        own = {
            one.name: getattr(self, one.name)
            for one in fields(self)
            if "own_key" in one.metadata
            and (one.metadata["always"] or getattr(self, one.name) is not None)
        }
        object.__setattr__(self, "extra", self.extra | own)

    if not TYPE_CHECKING:  # A type checker is to see the declared fields and nothing else.

        def __getattr__(self, name: str) -> object:
            try:
                return self.__dict__["extra"][name]
            except KeyError:
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}") from None


@dataclass(frozen=True)
class Candidate(Extensible):
    """One move, with its value for the side that makes it."""

    move: MoveName
    position: str
    value: float
    line: list[MoveName]
    """The expected play, starting with this move."""
    code: int
    """The integer that `play` takes."""
    plies: int | None = None
    """Moves to the end of the game, where the search has found a forced win or loss."""

    def to_json(self) -> Json:
        keys = ("move", "position", "value", "line", "plies")
        names = {"move": move_name(self.move), "line": list(map(move_name, self.line))}
        return {key: getattr(self, key) for key in keys} | names | self.extra


@dataclass(frozen=True)
class Analysis(Extensible):
    """What a search found. Values are for the side to move."""

    best: MoveName | None
    value: float
    depth: int
    nodes: int
    seconds: float
    """Without start-up and compiling."""
    moves: list[Candidate]
    result: Result | None = None
    """Set, with no best move, when the game is already over."""
    interrupted: bool = False
    compiled: bool | None = own_key()
    """Whether the search ran compiled."""
    expectiminimax_nodes: int | None = own_key()
    """What Star1 or Star2, limited by depth alone, is compared with."""
    nodes_saved: int | None = own_key()

    def to_json(self) -> Json:
        answer = {key: getattr(self, key) for key in ("best", "value", "depth", "nodes", "seconds")}
        if self.best is not None or (self.moves and self.moves[0].move is None):
            answer["best"] = move_name(self.best)
        answer["moves"] = [candidate.to_json() for candidate in self.moves]
        if self.result:
            answer["result"] = self.result.to_json()
        return answer | self.extra


@dataclass(frozen=True)
class Solution(Extensible):
    """What was proved. `value` is for the side to move, and None if nothing was."""

    value: float | None
    plies: int | None
    best: MoveName | None
    nodes: int
    seconds: float
    method: str
    reason: str | None = None
    """Why there is no proof, or how the game has already ended."""
    interrupted: bool = False
    compiled: bool | None = own_key()
    none_is_a_move: bool = field(default=False, kw_only=True, repr=False)
    """Whether a `best` of None is a move of a user's game."""
    error: float | None = own_key()
    """In a game with chance, the most by which `value` can be out."""
    win_probability: float | None = own_key()
    """Likewise, if every game ends in a win or a loss."""

    def to_json(self) -> Json:
        keys = ("value", "plies", "best", "nodes", "seconds", "method", "reason")
        best = move_name(self.best) if self.best is not None or self.none_is_a_move else None
        return {key: getattr(self, key) for key in keys} | {"best": best} | self.extra
