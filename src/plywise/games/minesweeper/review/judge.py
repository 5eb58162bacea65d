"""Judges one click by what could be known before it."""

import math
from dataclasses import dataclass, replace

from plywise.base.judge import Judge, Judgement
from plywise.base.review import Verdict
from plywise.errors import IllegalMoveError
from plywise.game import Candidate, Json, Limit, Request
from plywise.games.minesweeper.advice import advise
from plywise.games.minesweeper.conflicts import nearest_first, odds_of
from plywise.games.minesweeper.play import actions
from plywise.games.minesweeper.play.modes import FAIR, Terms
from plywise.games.minesweeper.proofs.prover import prove
from plywise.games.minesweeper.proofs.steps import Step, chain_to_last
from plywise.games.minesweeper.proofs.wording import on_one_line, step_json
from plywise.games.minesweeper.rules import HIDDEN_SYMBOLS, Cell, Position, label
from plywise.games.minesweeper.solver import Odds, solver_for
from plywise.games.minesweeper.words import percent

FIRST, PROVED, MARK = "first", "proved", "mark"
NEEDLESS, FORCED, KNOWN_MINE = "needless guess", "forced guess", "known mine"
UNPROVED = "unproved"
"""A guess past the work limit, where a safe cell may have been missed."""

PROOF_SECONDS = 1.0
STEPS_IN_COMMENT = 3
MOST_SAFE_CELLS = 500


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
    proof: list[Json] | None = None
    """For a needless guess: the steps that show `best` to be safe."""


class MinesweeperJudge(Judge[Position]):
    """Nobody knows the position after a click, so chances are compared, not lines."""

    usual_limit = Limit()

    def assess(self, position: Position, action: str, request: Request | None = None) -> Judgement:
        verb, cell, _ = actions.parse_action(action, position.size)
        if verb != actions.OPEN or position[cell] not in HIDDEN_SYMBOLS:
            raise IllegalMoveError("name a hidden cell to open")
        terms = Terms.of(self.game, request.options if request else {}, position.size)
        click = judge_opening(position, terms, cell, [cell], self.limited(request))
        best = click.best if click.loss and click.best else cell
        played = self._candidate(position, cell, click.safety or 0.0)
        better = self._candidate(position, best, click.best_safety or 0.0)
        labels = f"open {label(cell)}", f"open {label(best)}"
        return Judgement(played, better, *labels, click.loss, self.verdict_on(click), click.comment)

    def good_moves(self, position: Position, request: Request | None = None) -> list[Candidate]:
        odds, terms = odds_of(position), Terms.of(self.game, {}, position.size)
        cells = odds.safe or [advise(position, odds, terms, self.limited(request)).cell]
        return [self._candidate(position, one, odds.safety(one)) for one in cells[:MOST_SAFE_CELLS]]

    def label(self, position: Position, candidate: Candidate) -> str:
        return f"open {label(divmod(candidate.code, position.size.columns))}"

    def verdict_on(self, click: Click) -> Verdict | None:
        """A needless guess is an error however small its risk."""
        earned = (verdict for verdict, least in self.thresholds.items() if click.loss >= least)
        return next(earned, "inaccuracy" if click.kind == NEEDLESS else None)

    def _candidate(self, position: Position, cell: Cell, safety: float) -> Candidate:
        code = cell[0] * position.size.columns + cell[1]
        action = str(actions.Action(actions.OPEN, cell))
        return Candidate(action, self.notation.format(position), safety, [action], code)


def judge_opening(
    position: Position, terms: Terms, cell: Cell, targets: list[Cell], request: Request
) -> Click:
    """For a click or a chord on `cell`, which would open the `targets`."""
    odds = odds_of(position)
    safety = _safety(position, odds, targets)
    if safety == 1.0:
        return Click(PROVED, "Provably safe.", cell, safety=1.0, best_safety=1.0)
    if safe := odds.safe:
        best = nearest_first(safe, cell)[0]
        proof = _proof(position, odds, best)
        comment = f"A needless guess, {percent(safety)} safe: {label(best)} was provably safe."
        comment = " ".join([comment, *map(on_one_line, proof[-STEPS_IN_COMMENT:])])
        click = Click(NEEDLESS, comment, best, _points(1.0 - safety), safety, 1.0, proof=proof)
    else:
        click = _forced(position, terms, odds, targets, safety, request)
    if safety == 0.0:
        return replace(click, kind=KNOWN_MINE, comment="This opened a provable mine.", loss=100.0)
    return click


def _proof(position: Position, odds: Odds, safe: Cell) -> list[Json]:
    steps: list[Step] = []
    for step in prove(position, odds, PROOF_SECONDS):
        steps.append(step)
        if safe in step.found:
            break
    return [step_json(position, step) for step in chain_to_last(steps)]


def _points(chance: float) -> float:
    return round(100 * max(0.0, chance), 2)


def _safety(position: Position, odds: Odds, targets: list[Cell]) -> float:
    """The chance that all the cells are safe: a chord opens several at once."""
    doubtful = [cell for cell in targets if odds.safety(cell) < 1.0]
    if len(doubtful) <= 1 or not odds.exact:
        return math.prod(map(odds.safety, doubtful))
    return solver_for(position).chance(position, dict.fromkeys(doubtful, False))


def _forced(
    position: Position,
    terms: Terms,
    odds: Odds,
    targets: list[Cell],
    safety: float,
    request: Request,
) -> Click:
    advice = advise(position, odds, terms, request)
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
    if terms.mode == FAIR and safety > 0.0:
        comment = f"A forced guess, {mine}, which fair mode lets succeed."
        return Click(FORCED, comment, targets[0], 0.0, safety, best_safety)
    if targets == [best] or (loss == 0.0 and win is not None):
        comment = f"A forced guess, and the best: {mine}."
    elif loss == 0.0:
        comment = f"A forced guess, {mine}: no riskier than the solver's choice, {label(best)}."
    else:
        comment = f"A forced guess, {mine}; {label(best)} was {theirs}."
    return Click(FORCED, comment, best, loss, safety, best_safety, win, best_win)
