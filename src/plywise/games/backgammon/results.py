"""What backgammon adds to the results of an analysis and of a review."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from plywise.base.review import ReviewedGame, ReviewedMove
from plywise.game import Analysis, Candidate, own_key

NamedChances = dict[str, float]
"""`win`, `win_gammon`, `win_backgammon`, and the same for `lose`."""

CubeDecision = TypedDict(
    "CubeDecision",
    {
        "no_double": float,
        "take": float,
        "pass": float,
        "action": str,
        "chances": NamedChances,
        "margins": NotRequired[dict[str, float]],
        "loss": NotRequired[float],
        "counted": NotRequired[bool],
    },
)
"""As the player on roll sees it.

After a rollout, `margins` has half the 95% interval of `no_double` and of `take`. Beside a reviewed
play, `loss` and `counted` are those of not doubling first.
"""


class RolloutResult(TypedDict):
    games: int
    interval: list[float]
    turns: int | None
    """After which each game was cut short."""


class ListedMove(TypedDict):
    move: str
    value: float
    depth: int
    judge: str
    chances: NamedChances


@dataclass(frozen=True)
class BackgammonCandidate(Candidate):
    depth: int = own_key()
    judge: str = own_key()
    """What gave the value: "depth 3", "truncated rollout" or "rollout"."""
    chances: NamedChances = own_key()
    rollout: RolloutResult | None = own_key()


@dataclass(frozen=True)
class BackgammonAnalysis(Analysis):
    chances: NamedChances = own_key()
    """Of whoever must decide, after the best move."""
    xgid: str = own_key()
    match_chance: float | None = own_key()
    cube: CubeDecision | None = own_key()


@dataclass(frozen=True)
class ReviewedDecision(ReviewedMove):
    kind: Literal["play", "cube"] = own_key()
    event: int = own_key()
    """Its place among the record's events. A missed double shares that of the play after it."""
    counted: bool = own_key()
    """Whether the PR counts it as a decision."""
    judge: str = own_key()
    """What gave the verdict, or found none: "depth 3" or "truncated rollout", say."""
    phase: str = own_key()
    error: str | None = own_key()
    """For a cube action with a verdict: "missed double", "wrong take" and the like."""
    illegal: bool | None = own_key()
    dice: list[int] | None = own_key()
    luck: float | None = own_key()
    cube: CubeDecision | None = own_key()
    xgid: str = own_key()
    pips: list[int] = own_key()
    position_label: str = own_key()
    evaluation: str = own_key()
    value: float = own_key()
    rank: int | None = own_key(always=True)
    candidates: list[ListedMove] = own_key()


@dataclass(frozen=True)
class ReviewedBackgammonGame(ReviewedGame):
    length: int = own_key()
    score_before: list[int] = own_key()
    winner: int | None = own_key(always=True)
    points: int = own_key()
    date: str | None = own_key()
    reading: str | None = own_key()
    """Which way a file was read, where that was in doubt."""
