"""Monte Carlo tree search (UCT). It needs no evaluation: random games stand in for one.

Each simulation walks down the tree, adds a node, plays on at random, and tells the nodes on its
path the result. Chance is sampled. A node whose value follows from finished games is marked as
proved and is not sampled again. A "node" in a limit or an answer is one simulation.
"""

import math
from dataclasses import replace

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import CHANCE, Game, Request
from plywise.search import hooks, trace
from plywise.search.control import supervise
from plywise.search.findings import Findings, Line

EXPLORATION = 1.4
"""UCB1's constant, in units of `max_score`, unless the request has the option `exploration`."""
MAX_PATH = 500
MAX_PLAYOUT = 2000
"""A random game that lasts this long is judged by `evaluate`."""
SIMULATIONS_A_DEPTH = 1000
"""What a depth means to a search that has none."""
DEFAULT_HASH_MB = 256
MAX_SIMULATIONS = 2**31 - 1

NODE = np.dtype(
    [
        ("move", np.int64),
        ("value", np.float64),  # the mean result as player 0 sees it, or the proved value
        ("visits", np.int32),
        ("first", np.int32),  # its children lie side by side from here
        ("children", np.int32),
        ("event", np.int32),  # its name in the trace
        ("player", np.int8),
        ("proved", np.bool_),
        ("wins", np.float32),  # for player 0, with draws as halves; only the engine counts them
    ],
    align=True,
)


class Tree(trace.Trace):
    halt: jit.Flag
    exploration: float
    dice: int
    size: int
    """When the nodes are used up, the tree stops growing and the simulations go on."""
    nodes: jit.Array = jit.buffer(NODE)
    room: jit.Array = jit.buffer(np.int64)
    path: jit.Array = jit.array(np.int64, MAX_PATH)

    def below(self, count: int) -> int:
        self.dice += 1
        return jit.shr(jit.mix(self.dice), 32) * count >> 32

    def add(self, move: int) -> None:
        node = self.nodes[self.size]
        node.move, node.value, node.visits, node.children, node.proved = move, 0.0, 0, 0, False
        node.wins = 0.0
        self.size += 1

    def select(self, node: np.record, position: Game) -> int:
        """The child with the best mean plus a bonus for having been tried little (UCB1)."""
        sign = hooks.sign(position)
        weight = self.exploration * hooks.max_score(position) * math.sqrt(math.log(node.visits))
        best, chosen = -math.inf, 0
        for index in range(node.first, node.first + node.children):
            child = self.nodes[index]
            if not child.visits:
                return index
            score = sign * child.value + (0.0 if child.proved else weight / math.sqrt(child.visits))
            if score > best:
                best, chosen = score, index
        return chosen

    def playout_move(self, position: Game, count: int) -> int:
        """One of the first `count` moves in `room`."""
        return int(self.room[self.below(count)])

    def learn(self, length: int, value: float) -> float:
        """Is told each simulation's result, and gives the value to back up its path."""
        return value


@jit.kernel
def simulate(tree: Tree, root: Game, until: int) -> None:
    while tree.nodes[0].visits < until and not tree.nodes[0].proved and not tree.halt.is_set():
        position, length = root, 1
        node = tree.nodes[0]
        while (
            node.visits and not node.proved and length < MAX_PATH and _expand(tree, node, position)
        ):
            if hooks.at_chance(position):
                tree.path[length] = node.first + _throw(tree, position)[0]
            else:
                tree.path[length] = tree.select(node, position)
            node = tree.nodes[tree.path[length]]
            position = position.play(int(node.move))
            length += 1
        if not node.visits:
            parent = tree.nodes[tree.path[length - 2]].event if length > 1 else trace.NO_PARENT
            node.event = tree.visit(parent, node.move, position.player, -math.inf, math.inf)
            node.player, node.proved = position.player, position.outcome() is not None
        value = node.value if node.proved and node.visits else _play_out(tree, position)
        _back_up(tree, length, tree.learn(length, value), hooks.max_score(root))


def _expand(tree: Tree, node: np.record, position: Game) -> bool:
    """Gives a node its children if it has none. False if there is no room for them."""
    if not node.children:
        count = 0
        if hooks.at_chance(position):
            for _ in hooks.chances(position):
                count += 1
        else:
            count = _list(tree, position)
        if tree.size + count > len(tree.nodes):
            return False
        node.first, node.children = tree.size, count
        if hooks.at_chance(position):
            for event, _ in hooks.chances(position):
                tree.add(event)
        else:
            start = tree.below(count)
            for index in range(start, start + count):
                tree.add(tree.room[index - count if index >= count else index])
    return True


def _play_out(tree: Tree, start: Game) -> float:
    position = start
    for _ in range(MAX_PLAYOUT):
        if position.outcome() is not None:
            break
        if hooks.at_chance(position):
            position = position.play(_throw(tree, position)[1])
        else:
            position = position.play(tree.playout_move(position, _list(tree, position)))
    return hooks.estimate(position)


def _list(tree: Tree, position: Game) -> int:
    count = hooks.list_moves(position, tree.room)
    if not count:
        raise RulesError("a position has no moves, but its outcome() is None")
    return count


def _throw(tree: Tree, position: Game) -> tuple[int, int]:
    """A chance event, drawn by its probability, and its place among the others."""
    left, place, drawn = tree.below(2**30) / 2**30, -1, 0
    for event, probability in hooks.chances(position):
        place, drawn, left = place + 1, event, left - probability
        if left < 0:
            break
    if place < 0:
        raise RulesError("player is CHANCE, but chances() yields nothing")
    return place, drawn


def _back_up(tree: Tree, length: int, value: float, win: float) -> None:
    below_proved = False
    for step in range(length - 1, -1, -1):
        node = tree.nodes[tree.path[step]]
        node.visits += 1
        node.value += (value - node.value) / node.visits
        if below_proved and node.player != CHANCE:
            _prove(tree, node, win)
        below_proved = node.proved
        tree.settle(node.event, trace.SAMPLED, node.value, node.visits)


def _prove(tree: Tree, node: np.record, win: float) -> None:
    """One proved win is enough. Anything less needs all the children proved."""
    sign, best, all_proved = 1 - 2 * int(node.player), -math.inf, True
    for index in range(node.first, node.first + node.children):
        if tree.nodes[index].proved:
            best = max(best, sign * tree.nodes[index].value)
        else:
            all_proved = False
    if all_proved or best >= win:
        node.proved, node.value = True, sign * best


def dice_of(request: Request) -> int:
    return int(np.random.default_rng(request.seed).integers(2**62))


class MonteCarlo:
    def __init__(self) -> None:
        self.trace = Tree(halt=jit.Flag())

    def search(self, position: Game, request: Request) -> Findings:
        tree, limit = self.trace, request.limit
        most = limit.nodes or (limit.depth or 0) * SIMULATIONS_A_DEPTH or MAX_SIMULATIONS
        self.begin(position, request, min(most, MAX_SIMULATIONS))
        kept = int(tree.nodes[0].visits)
        most = min(kept + most, MAX_SIMULATIONS)
        run = simulate.prepare(tree, position, 0) if request.compiled else simulate.plain

        def work() -> None:
            batch = SIMULATIONS_A_DEPTH if request.on_update else most
            while kept + batch < most and not (tree.halt.is_set() or tree.nodes[0].proved):
                run(tree, position, kept + batch)
                if request.on_update:
                    request.on_update(self.findings(position, request.top or 1))
                batch *= 2
            run(tree, position, most)

        done = supervise(work, tree.halt, limit.seconds(), request.stop)
        found = self.findings(position, request.top or 1)
        nodes = found.nodes - kept
        return replace(found, nodes=nodes, seconds=done.seconds, interrupted=done.interrupted)

    def begin(self, position: Game, request: Request, simulations: int) -> None:
        tree, width = self.trace, hooks.max_moves(position)
        allowed = request.options.get("hash", DEFAULT_HASH_MB) * 2**20 // NODE.itemsize
        tree.nodes = np.empty(min(allowed, 1 + simulations * (width + 64), 2**31 - 1), NODE)
        tree.room = np.empty(width, np.int64)
        tree.dice, tree.size = dice_of(request), 0
        tree.exploration = request.options.get("exploration", EXPLORATION)
        tree.add(0)

    def findings(self, position: Game, top: int) -> Findings:
        root, sign = self.trace.nodes[0], hooks.sign(position)
        ranked = self._ranked(root, hooks.max_score(position))
        lines = [
            Line(self._line(child, hooks.max_score(position)), sign * float(child.value))
            for child in ranked[:top]
        ] or [Line(hooks.choices(position)[:1], sign * hooks.estimate(position))]
        value = float(root.value) if position.player == CHANCE else None
        return Findings(lines, len(lines[0].moves), int(root.visits), 0.0, value=value)

    def _ranked(self, node: np.record, win: float) -> list[np.record]:
        """The children that were tried: proved wins, then by visits, and proved losses last."""
        sign = -1 if node.player == 1 else 1
        children = self.trace.nodes[node.first : node.first + node.children]

        def standing(child: np.record) -> tuple[float, int]:
            value = sign * child.value
            sure = child.proved and node.player != CHANCE and (node.proved or abs(value) >= win)
            return value if sure else -win * node.proved, child.visits

        return sorted((child for child in children if child.visits), key=standing, reverse=True)

    def _line(self, node: np.record, win: float) -> list[int]:
        line = [int(node.move)]
        while node.player != CHANCE and (ranked := self._ranked(node, win)):
            node = ranked[0]
            line.append(int(node.move))
        return line
