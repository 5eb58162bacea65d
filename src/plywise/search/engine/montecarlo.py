"""The engine's Monte Carlo tree search, for a game with no evaluation.

It adds three things to the textbook search of `plywise.search.mcts`:

- Move-average sampling (MAST: Finnsson and Björnsson, 2008). Moves that did well anywhere are
  preferred in playouts, and give a new node its first estimate. That misleads where the same few
  moves recur all through a game, as Kalah's pits do, so there it is left out.
- Exploration in proportion to the spread of the results, so that it suits any scale of scores.
- The subtree of the position that was reached is kept from the last search.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from plywise import jit
from plywise.game import Game, Request
from plywise.jit.bits import GOLDEN
from plywise.search import hooks, mcts
from plywise.search.findings import Findings, Line
from plywise.search.mcts import MAX_PATH, MAX_PLAYOUT, NODE, MonteCarlo, Tree

EXPLORATION, UNGUIDED_EXPLORATION = 0.75, 1.3
"""In standard deviations of a playout's result, with the moves' averages and without."""
MOST_REPEATS = 0.5
"""Averages are used while at most this share of plies repeat a move of their simulation."""
PLAYOUT_CANDIDATES = 3
"""A playout takes the move with the best average among this many random ones."""
MOVE_MEMORY = 500
"""A move's average follows about this many of its latest results."""
DISCOUNT = 1e-4
"""For each move of a simulation. Where all playouts lose, the longest one is then the best."""
_MOST_FOLLOWED = 12
"""Plies from one search to the next, for the tree to be kept."""
_MOVE_BITS = 13
_AVERAGE = np.dtype([("gain", np.float32), ("results", np.float32), ("last_played", np.int32)])


class GuidedTree(Tree):
    simulations: int
    mean: float
    variance: float
    """Of the latest results."""
    all_plies: int
    repeats: int
    """The plies of all simulations, and those whose player had made that move before in theirs."""
    averages: jit.Array = jit.array(_AVERAGE, 2, 2**_MOVE_BITS)
    """By player and hashed move: how far the results of games with it were above the mean."""
    played: jit.Array = jit.array(np.int32, MAX_PATH + MAX_PLAYOUT, 2)
    plies: int
    """The player and hashed move of each ply of the simulation so far, and their number."""
    spare: jit.Array = jit.buffer(NODE)
    """Where the subtree that is kept is copied to."""

    def is_guided(self) -> bool:
        return self.repeats <= MOST_REPEATS * self.all_plies

    def select(self, node: np.record, position: Game) -> int:
        """UCB1, in which a move's average counts as one visit, so that not all need be tried."""
        sign, player, win = hooks.sign(position), position.player, hooks.max_score(position)
        spread = math.sqrt(self.variance) + 1e-9 * win
        guided = self.is_guided()
        exploration = EXPLORATION if guided else UNGUIDED_EXPLORATION
        weight = exploration * spread * math.sqrt(math.log(node.visits + 1))
        best, chosen = -math.inf, int(node.first)
        for index in range(node.first, node.first + node.children):
            child = self.nodes[index]
            score = sign * child.value
            if not child.proved:
                gain = self.averages[player, _slot(int(child.move))].gain if guided else 0.0
                prior = sign * node.value + gain
                share = 1 / (child.visits + 1)
                score += (prior - score) * share + weight * math.sqrt(share)
            elif abs(score) >= win:
                score *= math.inf
            if score > best:
                best, chosen = score, index
        self._note(player, int(self.nodes[chosen].move))
        return chosen

    def playout_move(self, position: Game, count: int) -> int:
        best, chosen = -math.inf, 0
        for _ in range(PLAYOUT_CANDIDATES if self.is_guided() else 1):
            move = int(self.room[self.below(count)])
            gain = self.averages[position.player, _slot(move)].gain
            if gain > best:
                best, chosen = gain, move
        self._note(position.player, chosen)
        return chosen

    def _note(self, player: int, move: int) -> None:
        self.played[self.plies, 0], self.played[self.plies, 1] = player, _slot(move)
        self.plies += 1

    def learn(self, length: int, value: float) -> float:
        for step in range(length):
            self.nodes[self.path[step]].wins += 1.0 if value > 0 else 0.0 if value < 0 else 0.5
        if not self.nodes[self.path[length - 1]].proved:
            value *= 1 - DISCOUNT * self.plies
        self.simulations += 1
        rate, surprise = 1 / min(self.simulations, MOVE_MEMORY), value - self.mean
        self.mean += rate * surprise
        self.variance += rate * (surprise * surprise - self.variance)
        for ply in range(self.plies):
            player = self.played[ply, 0]
            average = self.averages[player, self.played[ply, 1]]
            average.results = min(average.results + 1, MOVE_MEMORY)
            average.gain += ((1 - 2 * player) * surprise - average.gain) / (average.results + 2)
            self.repeats += average.last_played == self.simulations
            average.last_played = self.simulations
        self.all_plies += self.plies
        self.plies = 0
        return value


def _slot(move: int) -> int:
    return jit.shr(jit.mul(move, GOLDEN), 64 - _MOVE_BITS)


@jit.kernel
def _find_child(tree: GuidedTree, parent: int, position: Game, key: int) -> int:
    """The node of the position with that key among a node's children, or 0."""
    node = tree.nodes[parent]
    for index in range(node.first, node.first + node.children):
        child = tree.nodes[index]
        if child.children and hooks.key(position.play(int(child.move))) == key:
            return index
    return 0


@jit.kernel
def _copy_subtree(tree: GuidedTree, root: int) -> None:
    """Copies it breadth first to the start of `spare`, as Cheney's garbage collector does."""
    tree.spare[0] = tree.nodes[root]
    copied, size = 0, 1
    while copied < size:
        node = tree.spare[copied]
        for child in range(node.children):
            tree.spare[size + child] = tree.nodes[node.first + child]
        node.first = size
        copied, size = copied + 1, size + int(node.children)
    tree.size = size


class MonteCarloEngine(MonteCarlo):
    def __init__(self) -> None:
        self.tree = self.trace = GuidedTree(halt=jit.Flag())
        self.known: Mapping[int, float] = {}
        """Root moves whose values, for the mover, are already proved."""
        self._root: tuple[type, int] | None = None

    def begin(self, position: Game, request: Request, simulations: int) -> None:
        tree = self.tree
        room = request.options.get("hash", mcts.DEFAULT_HASH_MB) * 2**19 // NODE.itemsize
        if len(tree.nodes) != room:
            tree.nodes, tree.spare, self._root = np.empty(room, NODE), np.empty(room, NODE), None
        tree.room, tree.plies = np.empty(hooks.max_moves(position), np.int64), 0
        tree.dice = mcts.dice_of(request)
        if not self._keep_subtree(position, request):
            tree.size = tree.simulations = tree.all_plies = tree.repeats = 0
            tree.averages[:] = 0
            tree.add(0)
        self._root = type(position), hooks.key(position)
        if self.known:
            self._mark_known(position, request)

    def _keep_subtree(self, position: Game, request: Request) -> bool:
        """Follows the game's history from the last root. A level starts afresh, to stay weak."""
        tree, index = self.tree, 0
        line = [*request.history[-_MOST_FOLLOWED:], position]
        roots = [(type(one), hooks.key(one)) for one in line]
        if request.level or self._root not in roots:
            return False
        find = _find_child if request.compiled else _find_child.plain
        for parent, child in pairwise(line[len(roots) - 1 - roots[::-1].index(self._root) :]):
            if not (index := find(tree, index, parent, hooks.key(child))):
                return False
        _copy_subtree(tree, index)
        tree.nodes, tree.spare = np.asarray(tree.spare), np.asarray(tree.nodes)
        # If it is proved, the first simulation shows that again, and from its children.
        tree.nodes[0].proved = False
        return True

    def _mark_known(self, position: Game, request: Request) -> None:
        tree, root = self.tree, self.tree.nodes[0]
        tree.halt.clear()
        (mcts.simulate if request.compiled else mcts.simulate.plain)(tree, position, 2)
        for child in tree.nodes[root.first : root.first + root.children]:
            if child.move in self.known:
                child.value = hooks.sign(position) * self.known[child.move]
                child.proved, child.visits = True, max(1, child.visits)

    def findings(self, position: Game, top: int) -> Findings:
        found, root = super().findings(position, top), self.tree.nodes[0]
        children = self.tree.nodes[root.first : root.first + root.children]
        by_move = dict(zip(children["move"].tolist(), range(len(children)), strict=True))

        def counted(lines: list[Line]) -> Iterable[Line]:
            for line in lines:
                child = children[by_move[line.moves[0]]]
                wins = float(child.wins) / max(1, int(child.visits))
                wins = 1 - wins if position.player == 1 else wins
                if child.proved:
                    wins = (1 + float(np.sign(line.value))) / 2
                yield replace(
                    line, visits=int(child.visits), win_rate=wins, proved=bool(child.proved)
                )

        return replace(found, lines=list(counted(found.lines)) if by_move else found.lines)
