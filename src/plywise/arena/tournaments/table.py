"""What a tournament has shown, as plain data."""

from __future__ import annotations

from dataclasses import dataclass

from plywise.arena.statistics import Interval


@dataclass(frozen=True, kw_only=True)
class Row:
    """One player's line. `row["elo"]` works too, as on the JSON."""

    player: str
    score: float
    """Its share of its games, a draw counting half. In a game for one, its win rate."""
    elo: float | None
    """Against the field's mean of 0. None in a game for one."""
    interval: Interval
    """Holds `elo`, or else the win rate, with 95% confidence."""
    forfeits: int
    games: int
    wins: int
    draws: int
    losses: int
    mean: float
    """Its mean result, which in a game for points is points a game."""
    against: dict[str, list[int]]
    """Its wins, draws and losses against each opponent."""

    def __getitem__(self, key: str) -> object:
        return vars(self)[key]

    def taken_from(self, opponent: str) -> float | None:
        """Its cell of the cross table: wins, and half the draws. None if the two have not met."""
        record = self.against.get(opponent)
        return None if record is None else record[0] + record[1] / 2


@dataclass(frozen=True)
class Forfeit:
    player: str
    opponent: str | None
    game: int
    """From 1, within their pairing."""
    reason: str
    traceback: str


@dataclass(frozen=True, kw_only=True)
class Standings:
    game: str
    format: str
    """One of "round robin", "gauntlet" and "solo"."""
    table: list[Row]
    """Best first."""
    forfeits: list[Forfeit]
    games: int
    """Played in all."""
    games_a_pairing: int
    counts_points: bool
    seed: int
    seconds: float
    resumed: int
    """How many of the games an earlier run had played."""
    output: str | None
    """The file that holds the games."""
    interrupted: bool

    def forfeits_by_cause(self) -> list[list[Forfeit]]:
        """Grouped by player, kind and traceback, in the table's order."""
        groups: dict[tuple[str, str, str], list[Forfeit]] = {}
        for one in self.forfeits:
            frames = one.traceback.rpartition("\n")[0]
            groups.setdefault((one.player, one.reason.partition(":")[0], frames), []).append(one)
        rank = {row.player: place for place, row in enumerate(self.table)}
        return sorted(groups.values(), key=lambda group: rank[group[0].player])
