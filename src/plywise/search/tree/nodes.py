"""The nodes that are shown: as much of a recording as fits, with the branches that were cut."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, Protocol, TypeVar

from plywise.game import CHANCE, Game, Json
from plywise.search import hooks, trace
from plywise.search.tree.literal import LiteralNode
from plywise.search.tree.recording import Recording
from plywise.search.tree.ucb import Terms

Kind = Literal["max", "min", "chance", "step", "passes"]
Bound = Literal["exact", "lower", "upper"]
State = TypeVar("State")
KINDS: dict[int, Kind] = {0: "max", 1: "min", CHANCE: "chance"}


@dataclass(eq=False)
class Node:
    kind: Kind
    label: str = ""
    """Of the move that leads here."""
    probability: float | None = None
    diagram: list[str] = field(default_factory=list)
    leaf: bool = False
    """Whether its value came from the position itself."""
    order: int | None = None
    """Its place among the visits, from 1."""
    value: float | None = None
    """As MAX sees it. For a step, the stones taken so far."""
    bound: Bound = "exact"
    alpha: float = -math.inf
    beta: float = math.inf
    """The window in which it was searched."""
    note: str = ""
    ucb: Terms | None = None
    """In Monte Carlo search, how its parent would rate it for one more simulation."""
    cut: bool = False
    """Never visited, because it could not matter."""
    chosen: bool = False
    folded: int = 0
    """How many visited nodes below it are not shown."""
    children: list[Node] = field(default_factory=list)
    parent: Node | None = field(default=None, repr=False)
    id: int = 0
    event: int | None = field(default=None, repr=False)

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    @property
    def windowed(self) -> bool:
        return worth_showing(self.alpha, self.beta)

    @property
    def shown_value(self) -> str:
        return "" if self.value is None else SIGNS[self.bound] + number(self.value)

    @property
    def ucb_lines(self) -> list[str]:
        if self.ucb is None:
            return []
        mean, bonus, score = (
            f"{term:.2f}".replace("-", "−") for term in (*self.ucb, self.ucb.score)
        )
        return [f"Q {mean} + U {bonus}", f"UCB {score}"]

    def to_json(self) -> Json:
        skipped = ("children", "parent", "event", "alpha", "beta", "ucb")
        ucb = {"ucb": self.ucb._asdict() | {"score": self.ucb.score}} if self.ucb else {}
        return {key: value for key, value in vars(self).items() if key not in skipped} | {
            "parent": self.parent and self.parent.id,
            "children": [child.id for child in self.children],
            "alpha": finite(self.alpha),
            "beta": finite(self.beta),
            **ucb,
        }


SIGNS = {"exact": "", "lower": "≥", "upper": "≤"}


def worth_showing(alpha: float, beta: float) -> bool:
    """Not a window that is wide open, nor the null window of a whole pass."""
    return (math.isfinite(alpha) or math.isfinite(beta)) and math.nextafter(alpha, beta) != beta


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def number(value: float) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    digits = 3 if abs(value) < 10 else 2
    return f"{round(value, digits) + 0.0:.10g}".replace("-", "−")


def bound_of(value: float, alpha: float, beta: float) -> Bound:
    """What a result in a window says about the true value."""
    return "upper" if value <= alpha else "lower" if value >= beta else "exact"


class NodeSource(Protocol[State]):
    """Replays the moves of a trace, to label its nodes. A state is a position or part of a turn."""

    root: State

    def follow(self, state: State, move: int) -> State: ...

    def branches(self, state: State) -> list[tuple[int, float | None]]:
        """Every move from a state, with its probability if it is a chance event."""

    def node(self, before: State, move: int | None, state: State) -> Node: ...


class GameNodes:
    """The nodes of a search over whole moves. `names` is the game's notation, if it has one."""

    def __init__(self, root: Game, names: Any = None) -> None:
        self.root = root
        self._names = names

    def follow(self, state: Game, move: int) -> Game:
        return state.play(move)

    def branches(self, state: Game) -> list[tuple[int, float | None]]:
        if state.outcome() is not None:
            return []
        if state.player == CHANCE:
            return [(event, float(chance)) for event, chance in hooks.chances(state)]
        return [(move, None) for move in hooks.legal_moves(state)]

    def node(self, before: Game, move: int | None, state: Game) -> Node:
        if self._names is None:
            return Node(KINDS[state.player])
        label = "" if move is None else self._names.label(before, move)
        return Node(KINDS[state.player], label, diagram=self._names.diagram(state))


class TurnNodes:
    """The nodes inside one turn. `names` has `partial(position, steps)`."""

    root: tuple[int, ...] = ()

    def __init__(self, position: Game, names: Any) -> None:
        self._partial = partial(names.partial, position)

    def follow(self, state: tuple[int, ...], move: int) -> tuple[int, ...]:
        return (*state, move)

    def branches(self, state: tuple[int, ...]) -> list[tuple[int, float | None]]:
        return []

    def node(self, before: tuple[int, ...], move: int | None, state: tuple[int, ...]) -> Node:
        label, diagram = self._partial(list(state))
        return Node("step", label, diagram=diagram)


class TreeBuilder(Generic[State]):
    """Opens the chosen line, then level after level, while no more than `most` nodes show.

    A node with over `widest` children shows its first ones and the chosen one.
    """

    def __init__(
        self,
        recording: Recording,
        source: NodeSource[State],
        chosen: set[int],
        most: int,
        widest: int,
    ) -> None:
        self._widest = widest
        self._recording = recording
        self._source = source
        self._chosen = chosen
        self._room = most
        self._closed: list[tuple[bool, int, int, Node, State]] = []

    def build(self) -> Node:
        state = self._source.root
        roots = [self._visited(state, event, state, 0) for event in self._recording.roots]
        root = roots[0]
        if len(roots) > 1:
            root = Node("passes", children=roots, chosen=True, value=roots[-1].value)
            for count, one in enumerate(roots, 1):
                sign = ">" if count > 1 and roots[count - 2].value == one.alpha else "≥"
                one.parent, one.label = root, f"pass {count}: {sign} {number(one.beta)}?"
        while self._closed:
            *_, level, event, node, state = heapq.heappop(self._closed)
            children = self._recording.children(event)
            if min(len(children), self._widest) <= self._room or node is root:
                self._open(node, state, children, level + 1)
            elif not node.chosen:
                self._room = 0  # A later node that fits would make the level ragged.
        for index, node in reversed(list(enumerate(root.walk()))):
            node.id = index
            # Whatever the window, a value is exact if nothing below was cut or left in doubt.
            known = [not one.cut and one.bound == "exact" for one in node.children]
            if known and all(known) and not node.folded:
                node.bound = "exact"
        return root

    def _open(self, node: Node, state: State, events: list[int], level: int) -> None:
        node.folded = 0
        unvisited = self._source.branches(state)
        odds = dict(unvisited)
        visible = set(sorted(events, key=lambda event: event not in self._chosen)[: self._widest])
        for event in events:
            move = int(self._recording.events[event]["move"])
            if (move, odds.get(move)) in unvisited:
                unvisited.remove((move, odds.get(move)))
            if event not in visible:
                node.folded += 1 + self._recording.below(event)
                continue
            child = self._visited(state, event, self._source.follow(state, move), level)
            child.parent, child.probability = node, odds.get(move)
            child.ucb = self._ucb(node, event)
            node.children.append(child)
        assert node.event is not None
        last = self._recording.final_event(node.event)
        if last is not None and last["what"] in (trace.CUT_OFF, trace.PROBED):
            node.children += [self._cut(node, state, *branch) for branch in unvisited]

    def _ucb(self, parent: Node, event: int) -> Terms | None:
        recording = self._recording
        if recording.ucb is None or parent.event is None or parent.kind == "chance":
            return None
        own, above = recording.final_event(event), recording.final_event(parent.event)
        if own is None or above is None:
            return None
        mean = float(own["first"]) * (1 if parent.kind == "max" else -1)
        return recording.ucb.terms(
            mean, own["second"], above["second"], event in recording.ucb.proved
        )

    def _visited(self, before: State, event: int, state: State, level: int) -> Node:
        recording = self._recording
        visit = recording.events[event]
        node = self._source.node(before, int(visit["move"]) if level else None, state)
        node.event, node.order, node.chosen = event, recording.order(event), event in self._chosen
        node.alpha, node.beta = recording.window(event)
        node.folded = recording.below(event)
        if (last := recording.final_event(event)) is not None:
            _settle(node, int(last["what"]), float(last["first"]), float(last["second"]))
        self._room -= 1
        if node.folded:
            heapq.heappush(self._closed, (not node.chosen, level, event, node, state))
        return node

    def _cut(self, parent: Node, before: State, move: int, probability: float | None) -> Node:
        """A literal's cut branch is shown in full, and a game's as a stub."""
        state = self._source.follow(before, move)
        node = self._source.node(before, move, state)
        node.parent, node.probability, node.cut = parent, probability, True
        if isinstance(state, LiteralNode) and (self._room > 0 or not state.children):
            self._room -= 1
            node.value, node.leaf = state.outcome(), not state.children
            node.children = [self._cut(node, state, *one) for one in self._source.branches(state)]
        return node


def _settle(node: Node, how: int, value: float, second: float) -> None:
    node.value, node.leaf = value, how in (trace.OUTCOME, trace.ESTIMATE)
    if how == trace.SAMPLED:
        node.note = f"{second:,.0f} {'visit' if second == 1 else 'visits'}"
    elif how in (trace.GAINED, trace.DROPPED):
        limit = f"at most {number(second)}" if second > value else ""
        node.note = ", ".join(filter(None, (limit, "dropped" if how == trace.DROPPED else "")))
    elif how == trace.PROBED:
        node.bound, node.note = "lower" if node.kind == "max" else "upper", "probed"
    elif not node.leaf:
        node.bound = bound_of(value, node.alpha, node.beta)
        node.note = "recalled" if how == trace.RECALLED else ""


def chosen_events(recording: Recording, line: list[int] | None) -> set[int]:
    """The nodes of the best line, through every chance event. None means the largest gain."""
    events = recording.events

    def value(node: int) -> float | None:
        last = recording.final_event(node)
        return None if last is None else float(last["first"])

    if line is None:
        best = max(recording.visits.tolist(), key=lambda node: (value(node) or 0.0, -node))
        path = set()
        while best != trace.NO_PARENT:
            path.add(best)
            best = int(events[best]["node"])
        return path
    chosen: set[int] = set()
    waiting = [(_deciding_root(recording), line)]
    while waiting:
        node, ahead = waiting.pop()
        chosen.add(node)
        children = recording.children(node)
        if events[node]["player"] == CHANCE:
            waiting += [(child, []) for child in children]
            continue
        if ahead:
            picks = [child for child in children if events[child]["move"] == ahead[0]]
        else:
            picks = [child for child in children if value(child) == value(node)]
        waiting += [(child, ahead[1:]) for child in picks[:1]]
    return chosen


def _deciding_root(recording: Recording) -> int:
    """Of the passes of MTD(f), the last one that the mover won."""
    for root in reversed(recording.roots):
        visit, last = recording.events[root], recording.final_event(root)
        if last is not None and (last["first"] >= visit["second"]) == (visit["player"] == 0):
            return root
    return recording.roots[-1]
