"""The answer to the analysis of a position."""

from dataclasses import dataclass, field

import numpy as np
from rich.markup import escape

from plywise.game import Json, Result
from plywise.games.minesweeper import display, words
from plywise.games.minesweeper.advice import Advice
from plywise.games.minesweeper.proofs.wording import spelled
from plywise.games.minesweeper.rules import Cell, label
from plywise.games.minesweeper.solver import Odds

USUAL_CANDIDATES = 8


@dataclass(frozen=True)
class MinesweeperReport:
    """Cells are [row, column], from 0 at the top left."""

    probabilities: list[list[float | None]] = field(repr=False)
    exact: bool
    safe: list[list[int]]
    mines: list[list[int]]
    wrong_flags: list[list[int]]
    best: list[int] | None
    reason: str
    candidates: list[Json]
    seconds: float
    result: Result | None = None
    proof: list[Json] | None = field(default=None, repr=False)
    hints: list[Json] | None = field(default=None, repr=False)
    interrupted: bool = False

    def to_json(self) -> Json:
        answer = dict(vars(self), result=self.result and self.result.to_json())
        del answer["interrupted"]
        return {key: value for key, value in answer.items() if value is not None or key == "best"}


def probabilities(odds: Odds) -> list[list[float | None]]:
    table = np.full(odds.risk.shape, None)
    np.copyto(table, odds.risk, where=odds.risk >= 0.0)
    rows: list[list[float | None]] = table.tolist()
    return rows


def candidates(odds: Odds, advice: Advice, count: int) -> list[Json]:
    """The chosen cell, then the others by their chance of winning if known, else by safety."""
    risks = odds.risk.ravel()
    possible = np.flatnonzero(risks < 1.0)
    safest = possible[risks[possible].argsort(kind="stable")[:count]].tolist()
    winners = sorted(advice.wins, key=lambda cell: (-advice.wins[cell], odds.risk[cell], cell))
    ranked = [advice.cell, *winners, *(divmod(index, odds.risk.shape[1]) for index in safest)]
    return [
        {"cell": list(cell), "safety": odds.safety(cell), "win": advice.wins.get(cell)}
        for cell in list(dict.fromkeys(ranked))[:count]
    ]


def describe(grid: list[str], report: MinesweeperReport) -> str:
    """The report for a terminal, as Rich markup."""
    if report.result or report.best is None:
        return f"{display.draw(grid)}\nThe game is won: {report.reason}."
    safe, mines, best = _cells(report.safe), _cells(report.mines), _cells([report.best])[0]
    marks = dict.fromkeys(safe, ("o", "bold green")) | dict.fromkeys(mines, ("*", "bold red"))
    marks[best] = ("@", "bold black on green")
    lines = [
        display.draw(grid, marks),
        "[dim]@ best, o safe, * mine; cells are (row,column)[/]",
        f"[bold]Best: {label(best)}[/], because {report.reason}.",
        f"Safe: {words.named_cells(safe) or 'none'}",
        f"Mines: {words.named_cells(mines) or 'none'}",
    ]
    if report.wrong_flags:
        lines.append(f"[yellow]Wrong flags: {words.named_cells(_cells(report.wrong_flags))}[/]")
    if not report.exact:
        lines.append("[yellow]Past the work limit: the chances are estimates, not exact.[/]")
    if not safe:
        lines += ["", *_table(report.candidates)]
    for number, step in enumerate(report.proof or (), 1):
        lines += ["", f"[bold]{number}. {step['rule'].capitalize()}[/]", escape(spelled(step))]
    return "\n".join(lines)


def _cells(pairs: list[list[int]]) -> list[Cell]:
    return [(row, column) for row, column in pairs]


def _table(rows: list[Json]) -> list[str]:
    known = any(row["win"] is not None for row in rows)
    lines = [f"[bold]{'Cell':<10}{'Safety':>11}{'Wins' if known else '':>11}[/]"]
    for row in rows:
        win = "" if row["win"] is None else words.percent(row["win"])
        lines.append(f"{label(row['cell']):<10}{words.percent(row['safety']):>11}{win:>11}")
    return lines
