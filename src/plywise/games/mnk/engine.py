"""The m,n,k analyst: an engine, a full search for fours at the root, and `rules`."""

import random
import time
from dataclasses import dataclass, replace

import numpy as np

from plywise import jit
from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import MAX_DEPTH, Analysis, Candidate, Limit, Report, Request, own_key
from plywise.games.mnk import RULES, line_counts, threats, tictactoe, vcf
from plywise.games.mnk.geometry import MAX_CELLS
from plywise.games.mnk.gomoku import engine as gomoku
from plywise.games.mnk.gomoku import patterns
from plywise.games.mnk.notation import EMPTY, forbidden_cells, marks_of
from plywise.games.mnk.rules import Position
from plywise.search import hooks
from plywise.search.engine.levels import LEVELS
from plywise.search.findings import Findings, Line

OVERSIGHTS = {1: 0.5, 2: 0.25, 3: 0.06}
"""How often each weak level builds its own lines without a look at the opponent's."""
FULLER_LINE = 100.0
"""How much more such a move values a line for each stone in it."""
MOST_FOURS = 4_000_000
"""The most that each pass of the search at the root tries."""
MOST_INTERPRETED_FOURS = 20_000
FEW_FOURS = 20_000
"""Until a depth takes more than this, the search for fours goes on whatever the time."""
FOURS_TIME_SHARE = 0.2
FOURS_A_SECOND = 500_000
"""For each second allowed, since the time is looked at only between depths."""
FAILURE_SLOTS = 2**16


@dataclass(frozen=True)
class RuleCandidate(Candidate):
    rule: str = own_key()
    reason: str = own_key()


@dataclass(frozen=True)
class RuleAnalysis(Analysis):
    """The answer of the `rules` player."""

    rule: str = own_key()
    reason: str = own_key()


class MnkAnalyst(Analyst):
    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._gomoku = gomoku.GomokuEngine()
        if self.notation.start().game_name() == "tictactoe":
            self.algorithms = (*self.algorithms, "rules")

    def check(self, request: Request) -> None:
        super().check(request)
        rule = RULES[self.notation.start().geometry.rule]
        if (asked := request.options.get("rule", rule)) != rule:
            raise InputError(f"this game is {rule}; for {asked}, name it as in gomoku:15,{asked}")

    def search(self, position: Position, request: Request) -> Analysis:
        seed = None if request.seed is None else jit.hash_of(request.seed, position.key())
        rng = random.Random(seed)
        if request.algorithm == "rules":
            return self._by_rule(position, None if seed is None else rng)
        if request.algorithm != "engine":
            return super().search(position, request)
        if request.level in OVERSIGHTS:
            if rng.random() < OVERSIGHTS[request.level]:
                return self._unsearched(position, _greedy_move(position, rng))
            return super().search(position, request)
        return self._with_vcf(position, request)

    def find(self, position: Position, request: Request) -> Findings:
        """Gomoku has an engine of its own, but the weaker levels are the generic one's."""
        full_strength = request.algorithm == "engine" and request.level not in LEVELS
        if full_strength and gomoku.suits(position.geometry):
            return self._gomoku.search(position, request)
        return super().find(position, request)

    def reset(self) -> None:
        super().reset()
        self._gomoku = gomoku.GomokuEngine()

    def warm(self) -> None:
        start = self.notation.start()
        for level in (None, max(LEVELS)):
            self.analyse(start, Request(Limit(depth=1), level=level))
        if gomoku.suits(start.geometry):
            for rule in range(len(RULES)):  # A Gomocup manager names the rule only with a move.
                patterns.shape_table(rule)
        vcf.find_win.prepare(start, True, 1, 1, np.empty(0, np.int64), np.empty(0, np.int64))

    def hints(self, session: Session, request: Request) -> list[str]:
        position = session.position
        opponent = self.notation.sides[1 - position.player]
        if line_counts.lacking(position.my_lines, 1):
            hints = ["You can complete a line."]
        elif line_counts.lacking(position.their_lines, 1):
            hints = [f"{opponent} is one move from completing a line."]
        elif threats.faces_double(position):
            hints = [f"{opponent} is about to make two threats at once."]
        else:
            hints = []
        return hints + super().hints(session, request)

    def describe(self, position: Position, report: Report) -> str:
        if isinstance(report, RuleAnalysis):
            return f"Rule: {report.rule}, since {report.reason}."
        return super().describe(position, report)

    def _by_rule(self, position: Position, rng: random.Random | None) -> Analysis:
        advice = tictactoe.advise(marks_of(position), position.player)
        cells = sorted(advice.cells)
        found = self._unsearched(position, rng.choice(cells) if rng else cells[0])
        rule, reason = advice.rule, advice.reason
        move = RuleCandidate(**vars(found.moves[0]), rule=rule, reason=reason)
        return RuleAnalysis(found.best, found.value, 1, 1, 0.0, [move], rule=rule, reason=reason)

    def _unsearched(self, position: Position, move: int) -> Analysis:
        after = position.play(move)
        outcome = after.outcome()
        value = hooks.sign(position) * (after.evaluate() if outcome is None else outcome)
        line = Line([move], value, 1 if after.lost else None)
        return self.named(position, Findings([line], 1, 1, 0.0))

    def _with_vcf(self, position: Position, request: Request) -> Analysis:
        """A win by fours is played unless the engine finds one that is as quick."""
        limit = request.limit
        allowed = limit.seconds()
        win, spent = _root_vcf(position, request.compiled, allowed)
        if allowed and not limit.clock:
            limit = replace(limit, time=max(allowed - spent, allowed / 2))
        if win:
            limit = replace(limit, depth=min(len(win), limit.depth or MAX_DEPTH))
        analysis = super().search(position, replace(request, limit=limit))
        moves, leader, plies = analysis.moves, analysis.moves[0], len(win)
        if plies and not (leader.value > 0 and leader.plies and leader.plies <= plies):
            others = [one for one in moves if one.code != win[0]]
            moves = [self.candidate(position, Line(_playable(position, win), 1.0, plies)), *others][
                : len(moves)
            ]
        best, seconds = moves[0], analysis.seconds + spent
        return replace(analysis, best=best.move, value=best.value, moves=moves, seconds=seconds)


def _root_vcf(position: Position, compiled: bool, allowed: float | None) -> tuple[list[int], float]:
    """The moves of a win, if any, and the seconds taken. Linked fours are tried before all."""
    if line_counts.lacking(position.my_lines, 1) or not line_counts.lacking(position.my_lines, 2):
        return [], 0.0
    line, failures = np.empty(MAX_CELLS, np.int64), np.zeros(FAILURE_SLOTS, np.int64)
    kernel = vcf.find_win
    find_win = kernel.prepare(position, True, 1, 1, line, failures) if compiled else kernel.plain
    started = time.perf_counter()
    most = MOST_FOURS if compiled else MOST_INTERPRETED_FOURS
    most = min(most, max(FEW_FOURS, int(FOURS_A_SECOND * allowed))) if allowed else most
    win: list[int] = []
    for linked in (True, False):
        left = most
        for depth in range(1, len(win) // 2 if win else MAX_CELLS):
            plies, tried, deeper = find_win(position, linked, depth, left, line, failures)
            left -= tried
            if plies:
                win = line[:plies].tolist()
            late = allowed and time.perf_counter() - started > FOURS_TIME_SHARE * allowed
            if plies or not deeper or left <= 0 or (late and tried > FEW_FOURS):
                break
    return win, time.perf_counter() - started


def _playable(position: Position, line: list[int]) -> list[int]:
    """A line up to the block, if any, that renju forbids."""
    for ply, move in enumerate(line):
        if position.foul(move):
            return line[:ply]
        position = position.play(move)
    return line


def _greedy_move(position: Position, rng: random.Random) -> int:
    """The cell that does most for the mover's own lines."""
    marks = np.array(list(marks_of(position)))
    lines = position.geometry.line_cells
    lines = lines[(marks[lines] != "OX"[position.player]).all(axis=1)]
    held = (marks[lines] != EMPTY).sum(axis=1, keepdims=True)
    scores = np.zeros(len(marks))
    np.add.at(scores, lines, FULLER_LINE**held)
    scores[marks != EMPTY] = scores[forbidden_cells(position)] = -1
    return int(rng.choice(np.flatnonzero(scores == scores.max()).tolist()))
