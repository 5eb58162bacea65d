"""Branch and bound over the steps in one turn.

It goes depth first and drops a chain whose upper bound cannot beat the best found so far. The bound
is never too low, so the largest capture is always found.
"""

from plywise import jit
from plywise.search.steps import Podium, StepSearch, Turn
from plywise.search.trace import DROPPED, GAINED, NO_PARENT


@jit.kernel
def branch_and_bound(start: Turn, podium: Podium) -> None:
    branch(start, podium, podium.visit(NO_PARENT, 0))


def branch(turn: Turn, podium: Podium, parent: int) -> None:
    for step in turn.steps():
        if podium.must_stop():
            return
        child, node = turn.step(step), podium.visit(parent, step)
        bound = child.bound()
        if bound <= podium.to_beat():
            podium.trace.settle(node, DROPPED, child.gain(), bound)
        else:
            podium.trace.settle(node, GAINED, child.gain(), bound)
            podium.offer(child)
            branch(child, podium, node)


class BranchAndBound(StepSearch):
    kernel = branch_and_bound
    usual_top = 1
