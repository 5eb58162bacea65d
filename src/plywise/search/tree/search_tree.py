"""The tree of one search, as programs and notebooks get it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plywise import paths
from plywise.errors import InputError
from plywise.game import Json, MoveName, whole_number
from plywise.search.tree import dot, steps, svg
from plywise.search.tree.literal import LiteralNode
from plywise.search.tree.nodes import Node, NodeSource, TreeBuilder, number
from plywise.search.tree.recording import Recording

FORMAT, FORMAT_WITH_UCB = 1, 2
"""The second adds `ucb` to the nodes of a Monte Carlo search. Other trees keep the first."""
DRAWN_NODES = (120, 80, 60, 45, 35, 25, 18)
"""A game's tree is drawn with the first of these that fits a slide."""
DRAWN_CHILDREN = 9
SLIDE_WIDTH = 2000
DRAWN_LITERAL_NODES = 400
LISTED_NODES = 5000
MAX_LISTED_NODES = 100_000
SUFFIXES = (".svg", ".png", ".pdf", ".dot", ".json")
TITLES = {
    "minimax": "Minimax",
    "alphabeta": "Alpha-beta",
    "expectiminimax": "Expectiminimax",
    "star1": "Star1",
    "star2": "Star2",
    "mtdf": "MTD(f)",
    "expectimax": "Expectimax",
    "bestfirst": "Best-first",
    "branch-and-bound": "Branch and bound",
    "mcts": "Monte Carlo tree search",
}
"""The algorithms that keep a trace."""


@dataclass(eq=False)
class SearchTree:
    """Values in a tree are as MAX, the first player, sees them.

    Each method takes `max_nodes`, past which the deeper levels are folded away.
    """

    algorithm: str
    value: float
    best: MoveName | None
    summary: Json
    recording: Recording = field(repr=False)
    source: NodeSource[Any] = field(repr=False)
    chosen: set[int] = field(repr=False)
    subject: str = ""

    def root(self, max_nodes: int | None = None, blank: bool = False) -> Node:
        """The nodes, from the root. `blank` leaves only what an exercise gives away."""
        most = LISTED_NODES if max_nodes is None else max_nodes
        return self._unfolded(whole_number("max-nodes", most, 1, MAX_LISTED_NODES), most, blank)

    def _unfolded(self, most: int, widest: int, blank: bool) -> Node:
        chosen = set() if blank else self.chosen
        root = TreeBuilder(self.recording, self.source, chosen, most, widest).build()
        for node in root.walk() if blank else ():
            node.value, node.bound = node.value if node.leaf else None, "exact"
            node.order, node.ucb, node.note, node.cut = None, None, "", False
            node.alpha, node.beta = Node.alpha, Node.beta
        return root

    def to_json(self, max_nodes: int | None = None, blank: bool = False) -> Json:
        root = self.root(max_nodes, blank)
        nodes = [node.to_json() for node in root.walk()]
        version = FORMAT_WITH_UCB if any("ucb" in node for node in nodes) else FORMAT
        answer = {
            "format": version,
            "folded": sum(node["folded"] for node in nodes),
            "nodes": nodes,
        }
        if blank:
            return answer
        narrated = [step.to_json() for step in steps.narrate(self.recording, root)]
        keys = ("algorithm", "value", "best", "summary")
        return {key: getattr(self, key) for key in keys} | answer | {"steps": narrated}

    def svg(self, max_nodes: int | None = None, blank: bool = False) -> str:
        root = self._drawn(max_nodes, blank)
        return svg.draw(
            root, *self._captions(root, blank), isinstance(self.source.root, LiteralNode)
        )

    def png(self, max_nodes: int | None = None, blank: bool = False) -> bytes:
        from plywise.search.tree.rendering import render

        return render(self.svg(max_nodes, blank), "png")

    def pdf(self, max_nodes: int | None = None, blank: bool = False) -> bytes:
        from plywise.search.tree.rendering import render

        return render(self.svg(max_nodes, blank), "pdf")

    def dot(self, max_nodes: int | None = None, blank: bool = False) -> str:
        root = self._drawn(max_nodes, blank)
        return dot.write(root, "\n".join(filter(None, self._captions(root, blank))))

    def save(
        self, file: str | os.PathLike[str], max_nodes: int | None = None, blank: bool = False
    ) -> None:
        """Writes .svg, .png, .pdf, .dot or .json, by the file's extension."""
        suffix = checked_suffix(file)
        if suffix == ".json":
            content: str | bytes = json.dumps(self.to_json(max_nodes, blank)) + "\n"
        else:
            content = getattr(self, suffix[1:])(max_nodes, blank)
        paths.write_atomically(Path(file), content)

    def folded(self, max_nodes: int | None = None) -> int:
        """How many visited nodes a drawing leaves out."""
        return sum(node.folded for node in self._drawn(max_nodes, False).walk())

    def _drawn(self, max_nodes: int | None, blank: bool) -> Node:
        if max_nodes is not None or isinstance(self.source.root, LiteralNode):
            return self.root(DRAWN_LITERAL_NODES if max_nodes is None else max_nodes, blank)
        for most in DRAWN_NODES:
            root = self._unfolded(most, DRAWN_CHILDREN, blank)
            if svg.span(root) <= SLIDE_WIDTH:
                break
        return root

    def _captions(self, root: Node, blank: bool) -> tuple[str, str]:
        counts = self.summary
        words = [f"value {number(self.value)}", f"{counts['nodes']:,} nodes visited"]
        if counts.get("saved"):
            change = f"{abs(counts['saving']):.0%} {'fewer' if counts['saved'] > 0 else 'more'}"
            words[-1] += f", {change} than {counts['baseline']} ({counts['minimax_nodes']:,})"
        if ucb := self.recording.ucb:
            bonus = f"{number(ucb.constant)} √(ln N / n)"
            words.append(f"UCB = Q + U, with Q the mean for the side choosing and U = {bonus}")
        words = [] if blank else words
        if folded := sum(node.folded for node in root.walk()):
            words.append(f"folded: {folded:,} nodes are not drawn")
        title = "Find the value of the root" if blank else TITLES[self.algorithm]
        return title + (f": {self.subject}" if self.subject else ""), " · ".join(words)

    def _repr_svg_(self) -> str:
        return self.svg()


def checked_suffix(file: str | os.PathLike[str]) -> str:
    suffix = Path(file).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"cannot tell what to write in {file}; end its name in .svg, .png, .pdf, .dot or .json"
        )
    return suffix
