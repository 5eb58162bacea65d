"""The m,n,k analyst: the generic engine, a full search for fours at the root, and `rules`."""

from __future__ import annotations

import random
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from plywise import jit
from plywise.base.analyst import Analyst
from plywise.game import MAX_DEPTH, Analysis, Request
from plywise.games.mnk import fours, tally, threats, tictactoe
from plywise.games.mnk.geometry import MAX_CELLS
from plywise.games.mnk.notation import EMPTY, marks_of
from plywise.games.mnk.rules import Position
from plywise.search import hooks
from plywise.search.findings import Findings, Line

if TYPE_CHECKING:
    from plywise.base.game_type import GameType
    from plywise.base.session import Session

OVERSIGHTS = {1: 0.5, 2: 0.25, 3: 0.06}
"""How often each weak level builds its own lines without a look at the opponent's."""
FULLER_LINE = 100.0
"""How much more such a move values a line for each stone in it."""
MOST_FOURS = 4_000_000
"""The most that each pass of the search at the root tries."""
MOST_INTERPRETED_FOURS = 20_000
FEW_FOURS = 20_000
"""Until a depth takes more than this, the search for fours goes on whatever the time."""
FOURS_TIME_SHARE = 0.5
FAILURE_SLOTS = 2**16


class MnkAnalyst(Analyst):
    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        if self.notation.start().game_name() == "tictactoe":
            self.algorithms = (*self.algorithms, "rules")

    def search(self, position: Position, request: Request) -> Analysis:
        seed = None if request.seed is None else jit.hash_of(request.seed, position.key())
        chance = random.Random(seed)
        if request.algorithm == "rules":
            return self._by_rule(position, None if seed is None else chance)
        if request.algorithm != "engine":
            return super().search(position, request)
        if request.level in OVERSIGHTS:
            if chance.random() < OVERSIGHTS[request.level]:
                return self._unsearched(position, _self_absorbed(position, chance))
            return super().search(position, request)
        return self._with_fours(position, request)

    def hints(self, session: Session, request: Request) -> list[str]:
        position = session.position
        rival = self.notation.sides[1 - position.player]
        if tally.lacking(position.my_lines, 1):
            nudges = ["You can complete a line."]
        elif tally.lacking(position.their_lines, 1):
            nudges = [f"{rival} is one move from completing a line."]
        elif threats.faces_double(position):
            nudges = [f"{rival} is about to make two threats at once."]
        else:
            nudges = []
        return nudges + super().hints(session, request)

    def describe(self, position: Position, report: Any) -> str:
        return f"Rule: {report.rule}, since {report.reason}." if "rule" in report.extra else ""

    def _by_rule(self, position: Position, chance: random.Random | None) -> Analysis:
        advice = tictactoe.advise(marks_of(position), position.player)
        cells = sorted(advice.cells)
        analysis = self._unsearched(position, chance.choice(cells) if chance else cells[0])
        extra = {"rule": advice.rule, "reason": advice.reason}
        return replace(analysis, moves=[replace(analysis.moves[0], extra=extra)], extra=extra)

    def _unsearched(self, position: Position, move: int) -> Analysis:
        after = position.play(move)
        outcome = after.outcome()
        value = hooks.sign(position) * (after.evaluate() if outcome is None else outcome)
        return self.named(
            position, Findings([Line([move], value, 1 if after.lost else None)], 1, 1, 0.0)
        )

    def _with_fours(self, position: Position, request: Request) -> Analysis:
        """A win by fours is played unless the engine finds one that is as quick."""
        limit = request.limit
        allowed = limit.seconds()
        found = _seek_fours(position, request.compiled, allowed)
        if allowed and not limit.clock:
            limit = replace(limit, time=max(allowed - found.seconds, allowed * FOURS_TIME_SHARE))
        if found.line:
            limit = replace(limit, depth=min(len(found.line), limit.depth or MAX_DEPTH))
        analysis = super().search(position, replace(request, limit=limit))
        moves, leader, plies = analysis.moves, analysis.moves[0], len(found.line)
        if plies and not (leader.value > 0 and leader.plies and leader.plies <= plies):
            others = [one for one in moves if one.code != found.line[0]]
            moves = [self.candidate(position, Line(found.line, 1.0, plies)), *others][: len(moves)]
        seconds = analysis.seconds + found.seconds
        return replace(
            analysis, best=moves[0].move, value=moves[0].value, moves=moves, seconds=seconds
        )


class _Fours(NamedTuple):
    line: list[int]
    """The moves of a win, or none."""
    seconds: float


def _seek_fours(position: Position, compiled: bool, allowed: float | None) -> _Fours:
    """Seeks a win of linked fours and then a shorter one of any fours, each by deepening."""
    if tally.lacking(position.my_lines, 1) or not tally.lacking(position.my_lines, 2):
        return _Fours([], 0.0)
    line, failures = np.empty(MAX_CELLS, np.int64), np.zeros(FAILURE_SLOTS, np.int64)
    seek = (
        fours.seek.prepare(position, True, 1, 1, line, failures) if compiled else fours.seek.plain
    )
    started = time.perf_counter()
    win: list[int] = []
    for linked in (True, False):
        left = MOST_FOURS if compiled else MOST_INTERPRETED_FOURS
        for depth in range(1, len(win) // 2 if win else MAX_CELLS):
            plies, tried, deeper = seek(position, linked, depth, left, line, failures)
            left -= tried
            if plies:
                win = line[:plies].tolist()
            late = allowed and time.perf_counter() - started > FOURS_TIME_SHARE * allowed
            if plies or not deeper or left <= 0 or (late and tried > FEW_FOURS):
                break
    return _Fours(win, time.perf_counter() - started)


def _self_absorbed(position: Position, chance: random.Random) -> int:
    """The cell that does most for the mover's own lines."""
    marks = np.array(list(marks_of(position)))
    lines = position.geometry.line_cells
    lines = lines[(marks[lines] != "OX"[position.player]).all(axis=1)]
    held = (marks[lines] != EMPTY).sum(axis=1, keepdims=True)
    worths = np.zeros(len(marks))
    np.add.at(worths, lines, FULLER_LINE**held)
    worths[marks != EMPTY] = -1
    return int(chance.choice(np.flatnonzero(worths == worths.max()).tolist()))
