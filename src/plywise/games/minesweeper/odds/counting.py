"""Exact probabilities: joins the components and the interior under the total of mines.

A large board has far more layouts than a float can hold, so this part works in logarithms, where
"no layout" is exactly minus infinity.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import Board
from plywise.games.minesweeper.odds.frontier import (
    INTERIOR,
    Frontier,
    arrange,
    gather,
    new_frontier,
)
from plywise.games.minesweeper.odds.trellis import (
    COUNTED,
    IMPOSSIBLE,
    LEAST_WEIGHT,
    TOO_HARD,
    Trellis,
    new_trellis,
    share,
    sweep,
    sweep_back,
)
from plywise.jit import Array

MOST_LOGS = 1 << 22
NONE = -math.inf

_COMPONENT = np.dtype(
    [
        (name, np.int64)
        for name in ("begin", "end", "low", "width", "ways", "logs", "before", "span")
    ]
)


class Counter(jit.Struct):
    frontier: Frontier
    trellis: Trellis
    components: Array = jit.buffer(_COMPONENT)
    """Each is `order[begin:end]` and holds from `low` mines, in `width` different amounts.

    Its ways for each amount start at `ways` in the trellis and at `logs` in `logs`. The joint ways
    of the components before it, for each of `span` amounts, start at `before` in `logs`.
    """
    component_count: int
    logs: Array = jit.buffer(np.float64)
    joint: int
    """Where the joint ways of all the components start in `logs`. The interior's follow them."""
    span: int
    spare: int
    """The mines left over when every component holds as few as it can."""
    log_factorials: Array = jit.buffer(np.float64)
    log_layouts: float
    interior: int
    interior_risk: float
    work: int
    """Grows with every count, by about the number of steps taken."""


def new_counter(size: int) -> Counter:
    return Counter(
        frontier=new_frontier(size),
        trellis=new_trellis(size),
        components=np.zeros(size, _COMPONENT),
        logs=np.empty(MOST_LOGS, np.float64),
        log_factorials=np.array([math.lgamma(n + 1) for n in range(size)]),
    )


def count(counter: Counter, board: Board) -> int:
    """Sets `log_layouts`, and returns COUNTED, IMPOSSIBLE or TOO_HARD."""
    frontier, trellis = counter.frontier, counter.trellis
    if not gather(frontier, board):
        return IMPOSSIBLE
    counter.interior = board.undecided - frontier.cell_count
    counter.component_count = trellis.state_count = trellis.weight_count = 0
    begin, status = 0, COUNTED
    for start in range(frontier.clue_count):
        if status == COUNTED and frontier.clues[start].rest > 0:
            end = arrange(frontier, board.stride, start, begin)
            status = sweep(trellis, frontier, begin, end)
            last = trellis.states[trellis.state_count - 1]
            component = counter.components[counter.component_count]
            component.begin, component.end, component.ways = begin, end, last.offset
            component.low, component.width = last.low, last.high - last.low + 1
            counter.component_count += 1
            begin = end
    counter.work += frontier.cell_count + frontier.tried_groups
    counter.work += trellis.state_count + trellis.weight_count // 4
    if status != COUNTED or not board.has_total:
        return status
    return _join(counter, board)


def _join(counter: Counter, board: Board) -> int:
    logs, forward = counter.logs, counter.trellis.forward
    logs[0] = fixed = 0.0
    joint, span, spare = 0, 1, board.left
    for index in range(counter.component_count):
        part = counter.components[index]
        spare -= part.low
        if part.width == 1:
            fixed += math.log(forward[part.ways])
            continue
        part.before, part.span, part.logs = joint, span, joint + span
        joint, span = part.logs + part.width, span + part.width - 1
        if joint + 2 * span > MOST_LOGS:
            return TOO_HARD
        for extra in range(part.width):
            ways = forward[part.ways + extra]
            logs[part.logs + extra] = math.log(ways) if ways > 0.0 else NONE
        for extra in range(span):
            least, most = max(0, extra - part.span + 1), min(extra, part.width - 1)
            logs[joint + extra] = _log_dot(
                logs, part.logs + least, part.before + extra - least, -1, most - least + 1
            )
    counter.joint, counter.span, counter.spare = joint, span, spare
    counter.work += joint
    for extra in range(span):
        logs[joint + span + extra] = _log_choose(counter, counter.interior, spare - extra)
    counter.log_layouts = fixed + _log_dot(logs, joint, joint + span, 1, span)
    return IMPOSSIBLE if counter.log_layouts == NONE else COUNTED


def weigh(counter: Counter, board: Board) -> None:
    """After a successful `count`, works out the risk of every group and of the interior."""
    trellis = counter.trellis
    counter.interior_risk = _interior_risk(counter) if board.has_total else 0.5
    for index in range(counter.component_count - 1, -1, -1):
        part = counter.components[index]
        if board.has_total and part.width > 1:
            _weigh_amounts(counter, index)
        else:
            for extra in range(part.width):
                trellis.backward[part.ways + extra] = 1.0
        sweep_back(trellis, counter.frontier, part.begin, part.end)


def risk_of(counter: Counter, cell: int) -> float:
    """After `weigh`, the chance of a mine in a HIDDEN cell."""
    group = counter.frontier.group_of[cell]
    return (
        counter.interior_risk if group == INTERIOR else float(counter.frontier.groups[group].risk)
    )


def _interior_risk(counter: Counter) -> float:
    logs, joint, span = counter.logs, counter.joint, counter.span
    top = NONE
    for extra in range(span):
        top = max(top, logs[joint + extra] + logs[joint + span + extra])
    mined = clear = 0.0
    for extra in range(span):
        weight = _weight(logs[joint + extra] + logs[joint + span + extra], top)
        mined += weight * (counter.spare - extra)
        clear += weight * (counter.interior - counter.spare + extra)
    return share(mined, clear)


def _weigh_amounts(counter: Counter, index: int) -> None:
    """Weighs each amount of mines in a component by the ways of everything else.

    `logs[after:]` holds the ways of all that follows it, for each amount used up to there. It is
    left holding the same for the component before.
    """
    logs, backward, part = counter.logs, counter.trellis.backward, counter.components[index]
    after, top = counter.joint + counter.span, NONE
    for extra in range(part.width):
        outside = NONE
        if logs[part.logs + extra] != NONE:
            outside = _log_dot(logs, part.before, after + extra, 1, part.span)
        backward[part.ways + extra] = outside
        top = max(top, outside)
    for extra in range(part.width):
        backward[part.ways + extra] = _weight(backward[part.ways + extra], top)
    for extra in range(part.span):
        logs[after + extra] = _log_dot(logs, part.logs, after + extra, 1, part.width)


def _weight(log: float, top: float) -> float:
    return 0.0 if log == NONE else max(math.exp(log - top), LEAST_WEIGHT)


def _log_dot(logs: Array, left: int, right: int, step: int, length: int) -> float:
    """The sum of the products of two runs of numbers, all as logarithms."""
    top = NONE
    for index in range(length):
        top = max(top, logs[left + index] + logs[right + index * step])
    if length == 1 or top == NONE:
        return top
    total = 0.0
    for index in range(length):
        total += math.exp(logs[left + index] + logs[right + index * step] - top)
    return top + math.log(total)


def _log_choose(counter: Counter, cells: int, mines: int) -> float:
    if mines < 0 or mines > cells:
        return NONE
    factorials = counter.log_factorials
    return float(factorials[cells] - factorials[mines] - factorials[cells - mines])
