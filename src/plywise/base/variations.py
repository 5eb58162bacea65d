"""A tree of variations: the moves tried from one position, with their comments."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Protocol, Self

from plywise.base.review import Problem
from plywise.errors import InputError
from plywise.game import Json

VARIATIONS = "variations"
"""The ability of a game that has a `VariationFormat`."""
ROOT = 0


@dataclass(frozen=True)
class MoveNode:
    parent: int = -1
    """An index into the tree's nodes, lower than this node's own. The root has none."""
    move: str = ""
    """As `Notation.name` gives it."""
    label: str = ""
    player: int = 0
    comment: str = ""
    starting_comment: str = ""
    """Stands before the move, at the start of a variation."""
    glyphs: Sequence[int] = ()
    """PGN's numeric annotation glyphs."""


@dataclass
class MoveTree:
    """A flat list, since a long game is deeper than JSON and pickle can nest.

    The first node is the root. Of a node's children, the first in the list is its main line.
    """

    game: str
    start: str | None = None
    nodes: list[MoveNode] = field(default_factory=lambda: [MoveNode()])
    tags: dict[str, str] = field(default_factory=dict)
    """Those of the file that it came from, to be written back."""

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(**{**fields, "nodes": [MoveNode(**node) for node in fields["nodes"]]})

    def to_json(self) -> Json:
        return asdict(self)

    def child(self, parent: int, move: str) -> int | None:
        later = range(parent + 1, len(self.nodes))
        return next(
            (i for i in later if self.nodes[i].parent == parent and self.nodes[i].move == move),
            None,
        )

    def find(self, moves: Sequence[str]) -> int:
        """The node that these moves lead to."""
        index = ROOT
        for move in moves:
            child = self.child(index, move)
            if child is None:
                raise InputError("that move is no longer in this analysis")
            index = child
        return index

    def add(self, node: MoveNode) -> int:
        """Adds a move as its parent's last variation, unless it is there already."""
        if (known := self.child(node.parent, node.move)) is not None:
            return known
        self.nodes.append(node)
        return len(self.nodes) - 1

    def comment(self, index: int, words: str) -> None:
        self.nodes[index] = replace(self.nodes[index], comment=words)

    def promote(self, index: int, to_main_line: bool = False) -> None:
        """Puts a node's variation first at its nearest branch, or at every branch above it."""
        children = self._children()
        while index != ROOT:
            siblings = children[self.nodes[index].parent]
            if siblings[0] != index:
                siblings.remove(index)
                siblings.insert(0, index)
                if not to_main_line:
                    break
            index = self.nodes[index].parent
        self._rebuild(children)

    def delete(self, index: int) -> None:
        """Removes a move and all that follows it."""
        if index == ROOT:
            raise InputError("the starting position cannot be deleted")
        children = self._children()
        children[self.nodes[index].parent].remove(index)
        self._rebuild(children)

    def _children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes[1:], 1):
            children[node.parent].append(index)
        return children

    def _rebuild(self, children: list[list[int]]) -> None:
        """Lists the nodes again, depth first, which renumbers them."""
        nodes: list[MoveNode] = []
        waiting = [(ROOT, -1)]
        while waiting:
            index, parent = waiting.pop()
            waiting += [(child, len(nodes)) for child in reversed(children[index])]
            nodes.append(replace(self.nodes[index], parent=parent))
        self.nodes = nodes


class VariationFormat(Protocol):
    """A file format that holds variations, as PGN does."""

    suffix: str

    def read(self, text: str) -> Iterator[MoveTree | Problem]:
        """A tree for each game in the text, and nothing if the text is not in this format."""

    def write(self, tree: MoveTree) -> str: ...
