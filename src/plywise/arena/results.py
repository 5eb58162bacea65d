"""Adds up the games of a match."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass
from typing import NamedTuple

from plywise.arena import statistics
from plywise.arena.fixtures import Played
from plywise.arena.plans import Plan
from plywise.arena.statistics import Interval, PairedMean
from plywise.game import Json
from plywise.search import hooks


@dataclass(frozen=True, kw_only=True)
class _Outcome:
    game: str
    players: list[str]
    games: int
    wins: int
    draws: int
    losses: int
    interval: Interval
    """Holds the headline figure with 95% confidence."""
    endings: dict[str, int]
    forfeits: list[Json]
    """Each with `game` (from 1), `player` (0 for A), `reason` and an agent's `traceback`."""
    seed: int
    output: str | None = None
    """The file that holds the games."""
    seconds: float = 0.0
    resumed: int = 0
    """How many of the games an earlier run had played."""
    interrupted: bool = False

    def to_json(self) -> Json:
        return {
            key: list(one) if isinstance(one, tuple) else one for key, one in asdict(self).items()
        }


@dataclass(frozen=True, kw_only=True)
class MatchResult(_Outcome):
    """As A, the first of `players`, sees it."""

    elo: float
    unit: str
    """Of `interval`: "elo", or "points" in a game that is played for points."""
    score: float
    """A's share of the games, a draw counting half."""
    points: float
    """A's mean result, a plain win counting 1 and a loss -1."""
    sprt: Json | None
    """`elo0`, `elo1`, `llr`, `bound` and `verdict`: "H1", "H0" or None while undecided.

    A test of points a game also has `points0` and `points1`.
    """
    opening_plies: int


@dataclass(frozen=True, kw_only=True)
class SoloResult(_Outcome):
    """How a player did at a game for one player."""

    win_rate: float
    """The share of games that ended with a score above 0. `interval` is for this."""
    mean: float
    """The mean score."""
    mean_interval: Interval
    setting: Json
    elo: None = None


class Hypotheses(NamedTuple):
    """The two leads that a sequential test tells apart."""

    low: float
    high: float
    unit: str
    """Either "elo", or "points" a game."""


class Tally:
    """Takes the games in the order of their numbers, so it never depends on the workers."""

    def __init__(self, plan: Plan, sprt: Hypotheses | None) -> None:
        self._plan = plan
        self._sprt = sprt
        self._shares = PairedMean()
        self._points = PairedMean()
        self._signs: Counter[int] = Counter()
        self._endings: Counter[str] = Counter()
        self._forfeits: list[Json] = []
        game = plan.game
        self._setting = game.autoplay().setting(plan.options) if game.can("autoplay") else {}
        self._for_points = not plan.solo and game.notation.counts_points()
        self._max_score = hooks.max_score(game.notation.start())

    @property
    def count(self) -> int:
        return self._shares.count

    def add(self, played: Played) -> None:
        sign = (played.score > 0) - (played.score < 0)
        self._signs[sign] += 1
        self._shares.add((sign + 1) / 2)
        self._points.add(played.score)
        self._for_points |= abs(played.score) > 1
        self._endings[played.reason.partition(":")[0]] += 1
        if played.forfeiter is not None:
            self._forfeits.append(
                {
                    "game": played.number + 1,
                    "player": played.forfeiter,
                    "reason": played.reason,
                    "traceback": played.traceback,
                }
            )

    @property
    def decided(self) -> bool:
        test = self._test()
        return test is not None and test["verdict"] is not None

    def _test(self) -> Json | None:
        if self._sprt is None:
            return None
        low, high, unit = self._sprt
        test: Json = {"elo0": None, "elo1": None, f"{unit}0": low, f"{unit}1": high}
        if unit == "elo" and not self._for_points:
            llr = statistics.log_likelihood_ratio(self._shares, low, high)
        else:
            if unit == "elo":
                low, high = (statistics.points_of(elo, self._points) for elo in (low, high))
            llr = statistics.points_log_likelihood_ratio(self._points, low, high, self._max_score)
            test |= {"points0": low, "points1": high}
        verdict = None
        if self.count % 2 == 0 and abs(llr) >= statistics.SPRT_BOUND:
            verdict = "H1" if llr > 0 else "H0"
        return test | {"llr": llr, "bound": statistics.SPRT_BOUND, "verdict": verdict}

    def result(self) -> MatchResult | SoloResult:
        plan, share = self._plan, self._shares.mean
        common: Json = {
            "game": plan.game.name,
            "players": [contender.name for contender in plan.contenders],
            "games": self.count,
            "wins": self._signs[1],
            "draws": self._signs[0],
            "losses": self._signs[-1],
            "seed": plan.seed,
            "endings": dict(self._endings.most_common()),
            "forfeits": list(self._forfeits),
        }
        if plan.solo:
            (low, high), most = self._points.interval(), max(self._max_score, self._points.largest)
            rate = self._signs[1] / max(1, self.count)
            return SoloResult(
                **common,
                win_rate=rate,
                interval=statistics.wilson(rate, self.count),
                mean=self._points.mean,
                mean_interval=(max(low, -most), min(high, most)),
                setting=self._setting,
            )
        elo, interval = statistics.elo(self._shares)
        return MatchResult(
            **common,
            elo=elo,
            interval=self._points.interval() if self._for_points else interval,
            unit="points" if self._for_points else "elo",
            score=share,
            points=self._points.mean,
            sprt=self._test(),
            opening_plies=plan.opening_plies,
        )
