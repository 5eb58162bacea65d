"""Best-first search of the steps in one turn.

It always extends the chains that have taken most, all of them on a tie, and stops when none of
those can go on. It never looks back, so it misses a large capture that starts with a small one.
"""

from plywise import jit
from plywise.search.steps import Podium, StepSearch, Turn
from plywise.search.trace import DROPPED, GAINED, NO_PARENT


@jit.kernel(allocates=True)
def best_first(start: Turn, podium: Podium) -> None:
    leaders = [(start, podium.visit(NO_PARENT, 0))]
    while len(leaders) > 0:
        longer, most = leaders[:0], 0.0
        for turn, parent in leaders:
            for step in turn.steps():
                if podium.must_stop():
                    return
                child = turn.step(step)
                longer.append((child, podium.visit(parent, step)))
                podium.offer(child)
                most = max(most, child.gain())

        leaders.clear()
        for turn, node in longer:
            leads = turn.gain() == most
            podium.trace.settle(node, GAINED if leads else DROPPED, turn.gain(), turn.gain())
            if leads:
                leaders.append((turn, node))


class BestFirst(StepSearch):
    kernel = best_first
    usual_top = 10
