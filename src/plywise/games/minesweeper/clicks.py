"""Judges one click by what could be known before it."""

import math
from dataclasses import dataclass, replace

from plywise.base.review import Verdict
from plywise.base.verdicts import verdict_of
from plywise.game import Request
from plywise.games.minesweeper import actions
from plywise.games.minesweeper.actions import Action
from plywise.games.minesweeper.advice import advise
from plywise.games.minesweeper.conflicts import nearest_first, odds_of
from plywise.games.minesweeper.modes import FAIR
from plywise.games.minesweeper.rules import FLAG, Cell, Position, label
from plywise.games.minesweeper.session import MinesweeperSession
from plywise.games.minesweeper.solver import Odds, solver_for
from plywise.games.minesweeper.words import percent

FIRST, PROVED, MARK = "first", "proved", "mark"
NEEDLESS, FORCED, KNOWN_MINE = "needless guess", "forced guess", "known mine"
UNPROVED = "unproved"
"""A guess past the work limit, where a safe cell may have been missed."""


@dataclass(frozen=True)
class Click:
    kind: str
    comment: str
    best: Cell | None = None
    loss: float = 0.0
    """In points of the chance of winning where that is known, and otherwise of surviving."""
    safety: float | None = None
    best_safety: float | None = None
    win: float | None = None
    best_win: float | None = None

    @property
    def verdict(self) -> Verdict | None:
        return verdict_of(self.loss) or ("inaccuracy" if self.kind == NEEDLESS else None)


def judge(session: MinesweeperSession, action: Action, request: Request) -> Click:
    """For an action that the session is about to take."""
    position, cell = session.position, action.cell
    if action.verb not in (actions.OPEN, actions.CHORD):
        flags = action.verb == actions.FLAG and position[cell] != FLAG
        wrong = flags and odds_of(position).safety(cell) == 1.0
        return Click(MARK, "A wrong flag: the cell was provably safe." if wrong else "")
    if session.field is None:
        return Click(FIRST, "The first click is always safe.", cell, safety=1.0, best_safety=1.0)
    odds, targets = odds_of(position), session.targets(action.verb, cell)
    safety = _safety(position, odds, targets)
    if safety == 1.0:
        return Click(PROVED, "Provably safe.", cell, safety=1.0, best_safety=1.0)
    if safe := odds.safe:
        best = nearest_first(safe, cell)[0]
        comment = f"A needless guess, {percent(safety)} safe: {label(best)} was provably safe."
        click = Click(NEEDLESS, comment, best, _points(1.0 - safety), safety, 1.0)
    else:
        click = _forced(session, odds, targets, safety, request)
    if safety == 0.0:
        return replace(click, kind=KNOWN_MINE, comment="This opened a provable mine.", loss=100.0)
    return click


def _points(chance: float) -> float:
    return round(100 * max(0.0, chance), 2)


def _safety(position: Position, odds: Odds, targets: list[Cell]) -> float:
    """The chance that all the cells are safe: a chord opens several at once."""
    doubtful = [cell for cell in targets if odds.safety(cell) < 1.0]
    if len(doubtful) <= 1 or not odds.exact:
        return math.prod(map(odds.safety, doubtful))
    return solver_for(position).chance(position, dict.fromkeys(doubtful, False))


def _forced(
    session: MinesweeperSession, odds: Odds, targets: list[Cell], safety: float, request: Request
) -> Click:
    advice = advise(session.position, odds, session.terms, request)
    if advice.interrupted:
        raise KeyboardInterrupt
    best, best_safety = advice.cell, odds.safety(advice.cell)
    win, best_win = (
        advice.wins.get(targets[0]) if len(targets) == 1 else None,
        advice.wins.get(best),
    )
    mine, theirs = f"{percent(safety)} safe", f"{percent(best_safety)} safe"
    loss = _points(best_safety - safety)
    if win is not None and best_win is not None:
        mine, theirs = (
            f"{mine} and winning {percent(win)}",
            f"{theirs} and winning {percent(best_win)}",
        )
        loss = _points(best_win - win)
    if not odds.exact:
        comment = f"Past the work limit: no safe cell was found, and this was about {mine}."
        return Click(UNPROVED, comment, best, 0.0, safety, best_safety)
    if session.terms.mode == FAIR and safety > 0.0:
        comment = f"A forced guess, {mine}, which fair mode lets succeed."
        return Click(FORCED, comment, targets[0], 0.0, safety, best_safety)
    if targets == [best] or (loss == 0.0 and win is not None):
        comment = f"A forced guess, and the best: {mine}."
    elif loss == 0.0:
        comment = f"A forced guess, {mine}: no riskier than the solver's choice, {label(best)}."
    else:
        comment = f"A forced guess, {mine}; {label(best)} was {theirs}."
    return Click(FORCED, comment, best, loss, safety, best_safety, win, best_win)
