"""The nodes that are shown: as much of a recording as fits, with the branches that were cut."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from plywise.game import CHANCE, Json
from plywise.search import hooks, trace
from plywise.search.tree.recording import Recording

Kind = Literal["max", "min", "chance", "step", "passes"]
Bound = Literal["exact", "lower", "upper"]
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

    def to_json(self) -> Json:
        skipped = ("children", "parent", "event", "alpha", "beta")
        return {key: value for key, value in vars(self).items() if key not in skipped} | {
            "parent": self.parent and self.parent.id,
            "children": [child.id for child in self.children],
            "alpha": finite(self.alpha),
            "beta": finite(self.beta),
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


class Scenery(Protocol):
    """Puts names and pictures to the integers of a trace. A place is whatever it needs."""

    root: Any
    whole: bool
    """Whether what lies below a cut branch is shown too."""

    def follow(self, place: Any, move: int) -> Any: ...

    def branches(self, place: Any) -> list[tuple[int, float | None]]:
        """Every move from a place, with its probability if it is a chance event."""

    def node(self, before: Any, move: int | None, place: Any) -> Node: ...


class Positions:
    """The scenery of a game. `names` has `label(position, move)` and `diagram(position)`."""

    whole = False

    def __init__(self, root: Any, names: Any) -> None:
        self.root = root
        self._names = names

    def follow(self, place: Any, move: int) -> Any:
        return place.play(move)

    def branches(self, place: Any) -> list[tuple[int, float | None]]:
        if place.outcome() is not None:
            return []
        if place.player == CHANCE:
            return [(event, float(chance)) for event, chance in hooks.chances(place)]
        return [(move, None) for move in hooks.legal_moves(place)]

    def node(self, before: Any, move: int | None, place: Any) -> Node:
        label = "" if move is None else self._names.label(before, move)
        return Node(KINDS[place.player], label, diagram=self._names.diagram(place))


class Steps:
    """The scenery inside one turn. `names` has `partial(position, steps)`."""

    whole = False
    root: tuple[int, ...] = ()

    def __init__(self, position: Any, names: Any) -> None:
        self._position = position
        self._names = names

    def follow(self, place: Any, move: int) -> Any:
        return (*place, move)

    def branches(self, place: Any) -> list[tuple[int, float | None]]:
        return []

    def node(self, before: Any, move: int | None, place: Any) -> Node:
        label, diagram = self._names.partial(self._position, list(place))
        return Node("step", label, diagram=diagram)


class Unfolder:
    """Opens the chosen line, then level after level, while no more than `most` nodes show.

    A node with over `widest` children shows its first ones and the chosen one.
    """

    def __init__(
        self, recording: Recording, scenery: Scenery, chosen: set[int], most: int, widest: int
    ) -> None:
        self._widest = widest
        self._recording = recording
        self._scenery = scenery
        self._chosen = chosen
        self._room = most
        self._closed: list[tuple[bool, int, int, Node, Any]] = []

    def unfold(self) -> Node:
        place = self._scenery.root
        roots = [self._visited(None, event, place, 0) for event in self._recording.roots]
        root = roots[0]
        if len(roots) > 1:
            root = Node("passes", children=roots, chosen=True, value=roots[-1].value)
            for count, one in enumerate(roots, 1):
                sign = ">" if count > 1 and roots[count - 2].value == one.alpha else "≥"
                one.parent, one.label = root, f"pass {count}: {sign} {number(one.beta)}?"
        while self._closed:
            *_, level, event, node, place = heapq.heappop(self._closed)
            children = self._recording.children(event)
            if min(len(children), self._widest) <= self._room or node is root:
                self._open(node, place, children, level + 1)
            elif not node.chosen:
                self._room = 0  # A later node that happens to fit would make the level ragged.
        for index, node in reversed(list(enumerate(root.walk()))):
            node.id = index
            # Whatever the window, a value is exact if nothing below was cut or left in doubt.
            known = [not one.cut and one.bound == "exact" for one in node.children]
            if known and all(known) and not node.folded:
                node.bound = "exact"
        return root

    def _open(self, node: Node, place: Any, events: list[int], level: int) -> None:
        node.folded = 0
        unvisited = self._scenery.branches(place)
        odds = dict(unvisited)
        shown = set(sorted(events, key=lambda event: event not in self._chosen)[: self._widest])
        for event in events:
            move = int(self._recording.events[event]["move"])
            if (move, odds.get(move)) in unvisited:
                unvisited.remove((move, odds.get(move)))
            if event not in shown:
                node.folded += 1 + self._recording.below(event)
                continue
            child = self._visited(place, event, self._scenery.follow(place, move), level)
            child.parent, child.probability = node, odds.get(move)
            node.children.append(child)
        assert node.event is not None
        last = self._recording.last_word(node.event)
        if last is not None and last["what"] in (trace.CUT_OFF, trace.PROBED):
            node.children += [self._cut(node, place, *branch) for branch in unvisited]

    def _visited(self, before: Any, event: int, place: Any, level: int) -> Node:
        recording = self._recording
        visit = recording.events[event]
        node = self._scenery.node(before, int(visit["move"]) if level else None, place)
        node.event, node.order, node.chosen = event, recording.order(event), event in self._chosen
        node.alpha, node.beta = recording.window(event)
        node.folded = recording.below(event)
        if (last := recording.last_word(event)) is not None:
            _settle(node, int(last["what"]), float(last["first"]), float(last["second"]))
        self._room -= 1
        if node.folded:
            heapq.heappush(self._closed, (not node.chosen, level, event, node, place))
        return node

    def _cut(self, parent: Node, before: Any, move: int, probability: float | None) -> Node:
        place = self._scenery.follow(before, move)
        node = self._scenery.node(before, move, place)
        node.parent, node.probability, node.cut = parent, probability, True
        if self._scenery.whole and (self._room > 0 or place.outcome() is not None):
            self._room -= 1
            node.value = place.outcome()
            node.leaf = node.value is not None
            node.children = [self._cut(node, place, *one) for one in self._scenery.branches(place)]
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
        last = recording.last_word(node)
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
        visit, last = recording.events[root], recording.last_word(root)
        if last is not None and (last["first"] >= visit["second"]) == (visit["player"] == 0):
            return root
    return recording.roots[-1]
