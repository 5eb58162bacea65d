"""A tree literal, such as `[[3, 12], [2, 4]]`, as a game that the real searches play.

A number is a leaf and a list is a choice, MAX's and MIN's by turns. A chance node is
`{0.3: child, 0.7: child}`, `[(0.3, child), (0.7, child)]`, or with equal odds
`chance(child, child)`.
"""

from __future__ import annotations

import ast
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Real

from plywise import text as texts
from plywise.errors import InputError, LimitError
from plywise.game import CHANCE, whole_number

MAX_NODES = 20_000
MAX_HEIGHT = 60
MAX_TEXT = 500_000
MAX_VALUE = 1e9
ORDERS = ("given", "best", "worst")
_EXAMPLE = "write nested lists, as in [[3,12,8],[2,4,6]], and chance as {0.5: [1,2], 0.5: 3}"


@dataclass(frozen=True, eq=False)
class LiteralNode:
    """A node with all that lies below it. It is a position of the Game protocol."""

    player: int
    value: float
    """A leaf's own, or else the expectiminimax value, by which moves are put in order."""
    children: tuple[LiteralNode, ...] = ()
    odds: tuple[float, ...] = ()
    score_range: tuple[float, float] = (0.0, 0.0)
    """Read at the root: the bounds that Star1 and Star2 may assume."""

    @property
    def max_score(self) -> float:
        """Past every leaf, so that none is taken for a win that ends the search."""
        return max(map(abs, self.score_range)) + 1

    @property
    def max_moves(self) -> int:
        return max([len(self.children), *(child.max_moves for child in self.children)])

    def moves(self) -> range:
        return range(len(self.children))

    def chances(self) -> Iterator[tuple[int, float]]:
        return enumerate(self.odds)

    def play(self, move: int) -> LiteralNode:
        return self.children[move]

    def outcome(self) -> float | None:
        return None if self.children else self.value

    def key(self) -> int:
        return id(self)

    def leaves(self) -> list[float]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self.value]

    def height(self) -> int:
        return 1 + max((child.height() for child in self.children), default=-1)

    def __str__(self) -> str:
        if self.odds:
            pairs = zip(self.odds, self.children, strict=True)
            return "{" + ",".join(f"{odds:.12g}:{child}" for odds, child in pairs) + "}"
        return f"[{','.join(map(str, self.children))}]" if self.children else f"{self.value:.12g}"


def is_literal(tree: object) -> bool:
    if isinstance(tree, str):
        return texts.one_line(tree).lower().startswith(("[", "{", "chance("))
    return type(tree) in (list, dict) or isinstance(tree, LiteralNode)


def read(tree: object, first: int = 0, bounds: tuple[float, float] | None = None) -> LiteralNode:
    """From text or from Python's lists. `first` is the player who chooses first."""
    if isinstance(tree, str | LiteralNode):
        tree = _parse(str(tree))
    root = _Reader().branch(tree, first, 0)
    if not root.children:
        raise InputError(f"a tree needs at least one branch; {_EXAMPLE}")
    low, high = min(root.leaves()), max(root.leaves())
    if bounds and not -MAX_VALUE <= bounds[0] <= low <= high <= bounds[1] <= MAX_VALUE:
        raise InputError(f"the bounds must hold every leaf, and those run from {low:g} to {high:g}")
    return replace(root, score_range=bounds or (low, high))


def _parse(text: str) -> object:
    if len(text) > MAX_TEXT:
        raise LimitError(f"a typed tree is at most {MAX_TEXT:,} characters long")
    tidy = texts.one_line(text).lower().replace("−", "-")
    try:
        return _plain(ast.parse(tidy, mode="eval").body)
    except InputError:
        raise
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise LimitError(f"a typed tree is at most {MAX_HEIGHT} levels deep") from None
        place = f" at character {error.offset}" if error.offset else ""
        raise InputError(f"the tree cannot be read{place} ({error.msg}); {_EXAMPLE}") from None
    except (ValueError, RecursionError, MemoryError, ArithmeticError):
        raise InputError(f"the tree cannot be read; {_EXAMPLE}") from None


def _plain(node: ast.expr | None) -> object:
    match node:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=ast.Constant() as operand):
            return _number(_plain(operand)) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=ast.Constant() as top, op=ast.Div(), right=ast.Constant() as bottom):
            return _number(_plain(top)) / _number(_plain(bottom))
        case ast.List(elts=items):
            return [_plain(item) for item in items]
        case ast.Tuple(elts=items):
            return tuple(_plain(item) for item in items)
        case ast.Dict(keys=odds, values=items):
            return [(_plain(one), _plain(item)) for one, item in zip(odds, items, strict=True)]
        case ast.Call(func=ast.Name(id="chance"), args=items, keywords=[]):
            return [(1 / len(items), _plain(item)) for item in items]
    place = f" at character {node.col_offset + 1}" if node else ""
    raise InputError(f"the tree holds something that is no number or list{place}; {_EXAMPLE}")


class _Reader:
    def __init__(self) -> None:
        self._count = 0

    def branch(self, tree: object, player: int, level: int) -> LiteralNode:
        self._count += 1
        if self._count > MAX_NODES or level > MAX_HEIGHT:
            raise LimitError(
                f"a typed tree has at most {MAX_NODES:,} nodes and {MAX_HEIGHT} levels"
            )
        if not isinstance(tree, list | dict):
            return LiteralNode(player, _number(tree))
        items = list(tree.items()) if isinstance(tree, dict) else tree
        if not items:
            raise InputError("a node has no children; put a number in place of the empty list")
        if not all(isinstance(item, tuple) and len(item) == 2 for item in items):
            return choice(player, [self.branch(item, 1 - player, level + 1) for item in items])
        odds = tuple(_number(one) for one, _ in items)
        if min(odds) <= 0 or abs(math.fsum(odds) - 1) > 1e-9:
            raise InputError(
                f"a chance node's probabilities ({', '.join(f'{one:g}' for one in odds[:12])}) "
                "must be above 0 and sum to 1; a fraction such as 1/3 will do"
            )
        children = tuple(self.branch(item, player, level + 1) for _, item in items)
        mean = sum(one * child.value for one, child in zip(odds, children, strict=True))
        return LiteralNode(CHANCE, mean, children, odds)


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{texts.quoted(str(value))} is no number or list; {_EXAMPLE}")
    if not -MAX_VALUE <= value <= MAX_VALUE:  # type: ignore[operator]
        raise InputError(f"a number in a tree must lie within ±{MAX_VALUE:,.0f}")
    return float(value)


def choice(player: int, children: list[LiteralNode]) -> LiteralNode:
    best = max if player == 0 else min
    return LiteralNode(player, best(child.value for child in children), tuple(children))


def reordered(branch: LiteralNode, order: str) -> LiteralNode:
    """With each player's best move first, or last. Chance events keep their order."""
    if order not in ORDERS:
        raise InputError(f"order must be one of {', '.join(ORDERS)}, not {texts.quoted(order)}")
    children = [reordered(child, order) for child in branch.children]
    if order != "given" and branch.player != CHANCE:
        children.sort(key=lambda one: one.value, reverse=(branch.player == 0) == (order == "best"))
    return replace(branch, children=tuple(children))


def exercise(seed: int = 0, *, depth: int = 3, degree: int = 3, chance: bool = False) -> str:
    """A random tree, as text. With `chance`, a coin or a die follows each of MAX's moves."""
    rng = random.Random(whole_number("seed", seed, 0, 2**63 - 1))
    whole_number("depth", depth, 1, 20)
    whole_number("degree", degree, 2, 20)
    if degree**depth * (2 ** ((depth + 1) // 2) if chance else 1) > MAX_NODES // 2:
        raise LimitError(
            f"an exercise has at most {MAX_NODES // 2:,} leaves; lower depth or degree"
        )

    def grown(level: int) -> object:
        if level == depth:
            return rng.randint(-9, 20)
        if chance and level % 2 == 0:
            odds = [rng.choice((0.5, 0.5, 0.25, 0.75)) for _ in range(degree)]
            return [[(one, grown(level + 1)), (1 - one, grown(level + 1))] for one in odds]
        return [grown(level + 1) for _ in range(degree)]

    return str(read(grown(0)))
