"""Adds up the games of a tournament into a table."""

from __future__ import annotations

import itertools
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from plywise import paths
from plywise.arena import statistics
from plywise.arena.fixtures import Played
from plywise.arena.statistics import Interval
from plywise.arena.tournaments import ratings, reports
from plywise.arena.tournaments.table import Forfeit, Row, Standings
from plywise.errors import InputError
from plywise.game import Json

Pairing = tuple[int, ...]
"""The numbers of two players, or of one in a game for one."""


@dataclass(frozen=True, kw_only=True)
class TournamentResult(Standings):
    def to_json(self) -> Json:
        answer = asdict(self)
        for row in answer["table"]:
            row["interval"] = list(row["interval"])
        return answer

    def to_csv(self) -> str:
        """The table and the cross table, with no cell that a spreadsheet would run."""
        return reports.csv_text(self)

    def to_html(self) -> str:
        """One page that needs no other file."""
        return reports.html_page(self)

    def save(self, file: str | Path) -> None:
        """Writes CSV, HTML or JSON, by the file's suffix."""
        path = Path(file)
        writers = {
            ".csv": self.to_csv,
            ".html": self.to_html,
            ".json": self._json_text,
        }
        write = writers.get(path.suffix.lower())
        if write is None:
            raise InputError(f"{path} should end in .csv, .html or .json")
        paths.write_atomically(path, write())

    def _json_text(self) -> str:
        return json.dumps(self.to_json())

    def _repr_html_(self) -> str:
        return reports.html_page(self, fragment=True)


def tabulate(
    names: Sequence[str], games: Mapping[Pairing, Sequence[Played]], solo: bool
) -> tuple[list[Row], list[Forfeit]]:
    """The rows, best first, and the forfeits. Each pairing's games come in order."""
    scores: list[list[float]] = [[] for _ in names]
    against: list[dict[str, list[int]]] = [{} for _ in names]
    forfeits: list[Forfeit] = []
    for pairing, played in games.items():
        for who, other, sign in zip(pairing, pairing[::-1], (1, -1), strict=False):
            own = [sign * game.score for game in played]
            scores[who] += own
            if own and not solo:
                against[who][names[other]] = _record(own)
        for game in played:
            if game.forfeiter is not None:
                player, opponent = (
                    names[pairing[game.forfeiter]],
                    names[pairing[game.forfeiter - 1]],
                )
                forfeits.append(
                    Forfeit(
                        player,
                        None if solo else opponent,
                        game.number + 1,
                        game.reason,
                        game.traceback,
                    )
                )
    forfeited = Counter(forfeit.player for forfeit in forfeits)
    rated: Sequence[tuple[float | None, Interval]]
    if solo:
        rated = [
            (None, statistics.wilson(_record(own)[0] / max(1, len(own)), len(own)))
            for own in scores
        ]
    else:
        rated = ratings.fit(len(names), _samples(games))
    rows = []
    for name, own, (elo, interval), met in zip(names, scores, rated, against, strict=True):
        (wins, draws, losses), count = _record(own), max(1, len(own))
        row = Row(
            player=name,
            score=(wins + draws / 2 * (not solo)) / count,
            elo=elo,
            interval=interval,
            forfeits=forfeited[name],
            games=len(own),
            wins=wins,
            draws=draws,
            losses=losses,
            mean=sum(own) / count + 0.0,
            against=met,
        )
        rows.append(row)
    rows.sort(key=lambda row: (-(row.mean if row.elo is None else row.elo), -row.score, row.player))
    return rows, forfeits


def _record(scores: Sequence[float]) -> list[int]:
    """Wins, draws and losses."""
    wins, losses = sum(score > 0 for score in scores), sum(score < 0 for score in scores)
    return [wins, len(scores) - wins - losses, losses]


def _samples(games: Mapping[Pairing, Sequence[Played]]) -> list[ratings.Sample]:
    samples = []
    for (first, second), played in games.items():
        for _, pair in itertools.groupby(played, lambda game: game.number // 2):
            wins, draws, losses = _record([game.score for game in pair])
            samples.append(ratings.Sample(first, second, wins + draws + losses, wins + draws / 2))
    return samples
