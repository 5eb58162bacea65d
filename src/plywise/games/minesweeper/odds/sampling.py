"""Draws one of the layouts that fit a board, each equally likely, by retracing the count."""

import math

from plywise import jit
from plywise.games.minesweeper.odds.board import HIDDEN, MINE, propagate, take_stock
from plywise.games.minesweeper.odds.counting import NONE, Counter, count
from plywise.games.minesweeper.odds.frontier import INTERIOR
from plywise.games.minesweeper.odds.survey import Survey
from plywise.games.minesweeper.odds.trellis import CHOOSE, COUNTED, IMPOSSIBLE
from plywise.jit import Array
from plywise.jit.luck import Luck


@jit.kernel
def draw_layout(survey: Survey, mines: int, luck: Luck, mined: Array) -> int:
    """Fills in `mined` for the board in `shown`, if it returns COUNTED."""
    board, counter = survey.board, survey.counter
    board.left, board.has_total = mines, True
    take_stock(board)
    status = count(counter, board) if propagate(board) else IMPOSSIBLE
    if status != COUNTED:
        return status
    frontier, room, inner_mines = counter.frontier, counter.interior, _share_out(counter, luck)
    for cell in range(len(mined)):
        if board.shown[cell] != HIDDEN:
            mined[cell] = board.shown[cell] == MINE
        elif frontier.group_of[cell] == INTERIOR:
            mined[cell] = luck.below(room) < inner_mines
            inner_mines -= mined[cell]
            room -= 1
        else:
            group = frontier.groups[frontier.group_of[cell]]
            mined[cell] = luck.below(group.size) < group.drawn
            group.drawn -= mined[cell]
            group.size -= 1
    return COUNTED


def _share_out(counter: Counter, luck: Luck) -> int:
    """Sets how many mines each group has `drawn`, and returns how many the interior has."""
    joint, span = counter.joint, counter.span
    extra = _pick(counter.logs, luck, joint, joint + span, 1, span)
    inner_mines = counter.spare - extra
    for index in range(counter.component_count - 1, -1, -1):
        part, own = counter.components[index], 0
        if part.width > 1:
            least, most = max(0, extra - part.span + 1), min(extra, part.width - 1)
            left, right = part.logs + least, part.before + extra - least
            own = least + _pick(counter.logs, luck, left, right, -1, most - least + 1)
        _retrace(counter, luck, part.begin, part.end, part.low + own)
        extra -= own
    return inner_mines


def _pick(logs: Array, luck: Luck, left: int, right: int, step: int, length: int) -> int:
    """An index into two runs of logarithms, in proportion to their product (Gumbel's trick)."""
    chosen, top = 0, NONE
    for index in range(length):
        score = logs[left + index] + logs[right + index * step]
        score -= math.log(-math.log(luck.fraction()))
        if score > top:
            chosen, top = index, score
    return chosen


def _retrace(counter: Counter, luck: Luck, begin: int, end: int, mines: int) -> None:
    """Walks from a component's last state to its first, along edges chosen by their ways."""
    trellis, frontier = counter.trellis, counter.frontier
    state = trellis.edges[trellis.first_edge[end] - 1].target
    for step in range(end - 1, begin - 1, -1):
        group = frontier.groups[frontier.order[step]]
        chosen, total = 0, 0.0
        for index in range(trellis.first_edge[step], trellis.first_edge[step + 1]):
            edge = trellis.edges[index]
            source, before = trellis.states[edge.source], mines - edge.mines
            if edge.target == state and source.low <= before <= source.high:
                ways = trellis.forward[source.offset + before - source.low]
                ways *= CHOOSE[group.size, edge.mines]
                total += ways
                if ways > 0.0 and luck.fraction() * total <= ways:
                    chosen = index
        state, group.drawn = trellis.edges[chosen].source, trellis.edges[chosen].mines
        mines -= group.drawn
