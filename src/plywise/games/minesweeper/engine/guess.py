"""Chooses a guess when no cell is certain to be safe. It sees only what a player sees."""

import math

import numpy as np

from plywise import jit
from plywise.games.minesweeper.engine import endgame as endgames
from plywise.games.minesweeper.engine.endgame import MOST_SPOTS, Endgame, new_endgame
from plywise.games.minesweeper.engine.fifty_fifty import NO_CELL, unavoidable, weigh_threats
from plywise.games.minesweeper.engine.lookahead import CEILING, outlook
from plywise.games.minesweeper.odds.board import DIRECTIONS, HIDDEN, propagate
from plywise.games.minesweeper.odds.counting import count
from plywise.games.minesweeper.odds.frontier import INTERIOR
from plywise.games.minesweeper.odds.survey import Survey, new_survey
from plywise.games.minesweeper.odds.trellis import COUNTED
from plywise.jit import Array

# Why a cell was chosen.
SAFEST, FIFTY_FIFTY, ENCLOSED, ENDGAME, LOOKAHEAD = range(5)

LOOKAHEAD_WORK = 10_000_000
"""Once the counts for one guess have taken this many steps, the best cell so far stands."""
RELIEF = 0.9
"""The share of a 50/50's risk that counts as saved by a guess which would prevent it."""
SAME_RISK = 1e-13
TIE = 1e-9
"""Scores this close are equal, so that rounding, which varies by machine, decides nothing."""

_CANDIDATE = np.dtype([("cell", np.int64), ("kind", np.int64), ("bound", np.float64)])


class Guesser(jit.Struct):
    survey: Survey
    endgame: Endgame
    looks_ahead: bool
    """False to take the safest cell."""
    most_layouts: int
    """With no more layouts than this, the whole tree is searched, for at most `budget` steps."""
    budget: int
    reason: int
    candidates: Array = jit.buffer(_CANDIDATE)
    relief: Array = jit.buffer(np.float64)
    sides: Array = jit.buffer(np.int8)
    chain: Array = jit.buffer(np.int32)


def new_guesser(rows: int, columns: int) -> Guesser:
    survey = new_survey(rows, columns)
    size = len(survey.risk)
    return Guesser(
        survey=survey,
        endgame=new_endgame(),
        candidates=np.zeros(size, _CANDIDATE),
        relief=np.zeros(size),
        sides=np.zeros(size, np.int8),
        chain=np.zeros(size, np.int32),
    )


@jit.kernel
def guess(guesser: Guesser, status: int) -> int:
    """The cell to open on a surveyed board that has HIDDEN cells and no safe one."""
    survey, board, counter = guesser.survey, guesser.survey.board, guesser.survey.counter
    guesser.reason = SAFEST
    propagate(board)
    if not guesser.looks_ahead or status != COUNTED or count(counter, board) != COUNTED:
        return _safest(survey)
    guesser.reason, cell = FIFTY_FIFTY, unavoidable(board, guesser.sides, guesser.chain)
    if cell == NO_CELL:
        guesser.reason, cell = ENCLOSED, _best_enclosed(guesser)
    if cell == NO_CELL and _list_endgame(guesser):
        guesser.reason, cell = ENDGAME, _searched(guesser.endgame, False)
    if cell != NO_CELL:
        return cell
    log_layouts, work_limit = counter.log_layouts, counter.work + LOOKAHEAD_WORK
    candidate_count = _list_candidates(guesser)
    guesser.reason, cell = (
        FIFTY_FIFTY,
        weigh_threats(survey, log_layouts, guesser.relief, work_limit),
    )
    if cell == NO_CELL:
        guesser.reason, cell = LOOKAHEAD, _best_outlook(guesser, candidate_count, log_layouts)
    if cell == NO_CELL:
        guesser.reason, cell = SAFEST, _safest(survey)
    return cell


def _safest(survey: Survey) -> int:
    """Of equally safe cells, the one with the fewest hidden neighbours."""
    board, best, least = survey.board, NO_CELL, math.inf
    for cell in range(len(board.shown)):
        if board.shown[cell] == HIDDEN:
            risk = survey.risk[cell] + 1e-12 * jit.popcount(int(board.around[cell]))
            if risk < least - 1e-13:
                best, least = cell, risk
    return best


def _searched(endgame: Endgame, every_spot: bool) -> int:
    spot = endgames.search(endgame, every_spot)
    return NO_CELL if spot < 0 else int(endgame.cells[spot])


@jit.kernel
def search_whole(guesser: Guesser, every_spot: bool) -> int:
    """The best cell of a surveyed board, by a search of its whole tree, or NO_CELL if too large."""
    survey, endgame = guesser.survey, guesser.endgame
    propagate(survey.board)
    if count(survey.counter, survey.board) != COUNTED or not _list_endgame(guesser):
        return NO_CELL
    return _searched(endgame, every_spot)


def _list_endgame(guesser: Guesser) -> bool:
    """After a count, lists the layouts of the whole board. False if there are too many."""
    board, counter, endgame = guesser.survey.board, guesser.survey.counter, guesser.endgame
    if board.undecided > MOST_SPOTS or counter.log_layouts > math.log(guesser.most_layouts + 0.5):
        return False
    endgame.spot_count = 0
    _add_spots(guesser, 0, counter.frontier.group_count)
    for cell in range(len(board.shown)):
        interior = board.shown[cell] == HIDDEN and counter.frontier.group_of[cell] == INTERIOR
        if interior and not endgames.add_spot(endgame, cell):
            return False
    for index in range(board.unopened_count):
        cell = board.unopened[index]
        if board.around[cell] != 0 and not endgames.add_spot(endgame, cell):
            return False
    return endgames.list_layouts(endgame, board, board.left, guesser.budget)


def _add_spots(guesser: Guesser, begin: int, end: int) -> bool:
    """Adds the cells of the groups `order[begin:end]`."""
    board, frontier = guesser.survey.board, guesser.survey.counter.frontier
    for step in range(begin, end):
        group = frontier.order[step]
        number = frontier.clues[frontier.group_clues[group, 0]].cell
        for direction in range(DIRECTIONS):
            cell = number + board.offsets[direction]
            if frontier.group_of[cell] == group and not endgames.add_spot(guesser.endgame, cell):
                return False
    return True


def _best_enclosed(guesser: Guesser) -> int:
    """The best guess in a component that nothing else can shed light on: a game of its own."""
    board, counter, endgame = guesser.survey.board, guesser.survey.counter, guesser.endgame
    for index in range(counter.component_count):
        part = counter.components[index]
        endgame.spot_count = 0
        if (
            part.width == 1
            and counter.trellis.forward[part.ways] <= guesser.most_layouts
            and _add_spots(guesser, part.begin, part.end)
            and endgames.is_enclosed(endgame, board)
            and endgames.list_layouts(endgame, board, part.low, guesser.budget)
        ):
            return _searched(endgame, False)
    return NO_CELL


def _list_candidates(guesser: Guesser) -> int:
    """Cells of one kind lie in the same group and see the same groups, so they score alike."""
    board, frontier, listed = guesser.survey.board, guesser.survey.counter.frontier, 0
    for cell in range(len(board.shown)):
        if board.shown[cell] == HIDDEN:
            kind = jit.mix(-3 - frontier.group_of[cell])
            for direction in range(DIRECTIONS):
                if board.around[cell] >> direction & 1:
                    group = frontier.group_of[cell + board.offsets[direction]]
                    kind = jit.add(kind, jit.mix(int(group) + 1))
            guesser.candidates[listed].cell, guesser.candidates[listed].kind = cell, kind
            listed += 1
    return listed


def _best_outlook(guesser: Guesser, candidate_count: int, log_layouts: float) -> int:
    """Scores the candidates, most promising first, until no other can beat the best."""
    survey, candidates = guesser.survey, guesser.candidates
    for index in range(candidate_count):
        cell = candidates[index].cell
        crowding = 100 * TIE * jit.popcount(int(survey.board.around[cell]))
        candidates[index].bound = 1.0 - survey.risk[cell] + RELIEF * guesser.relief[cell] - crowding
    best, best_score, work_limit = NO_CELL, 0.0, survey.counter.work + LOOKAHEAD_WORK
    while survey.counter.work < work_limit and not guesser.endgame.halt.is_set():
        top = 0
        for index in range(candidate_count):
            if candidates[index].bound > candidates[top].bound + TIE:
                top = index
        cell, kind, bound = candidates[top].cell, candidates[top].kind, candidates[top].bound
        if bound * CEILING <= best_score:
            break
        for index in range(candidate_count):
            if candidates[index].kind == kind:
                candidates[index].bound = 0.0
        boost = bound / (1.0 - survey.risk[cell])
        score = boost * outlook(survey, cell, log_layouts, best_score / boost)
        if score > best_score + TIE:
            best, best_score = cell, score
    return best
