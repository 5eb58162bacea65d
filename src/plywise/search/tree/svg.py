"""Lays a tree out and draws it. Shapes and dashes carry the meaning; colour only repeats it."""

from __future__ import annotations

from dataclasses import dataclass, field

from plywise.search.tree import pictures
from plywise.search.tree.nodes import Node, number
from plywise.search.tree.pictures import FAINT, INK, PAPER, element, label, text_width

MARGIN = 24.0
HEADER = 72.0
GAP = 10.0
"""Between neighbours."""
EDGE = 58.0
"""From the foot of one row to the top of the next."""
VALUE, SMALL = 14.0, 10.0
"""Font sizes."""
STRIP = 20.0
"""The height of the value under a board."""
MOST_STUBS = 3
"""More cut moves than this, side by side, are drawn as one."""
CHOSEN, CUT, SOFT, GREY = "#047857", "#b91c1c", "#52606d", "#7b8794"
FILLS = {
    "max": "#dbeafe",
    "min": "#ffedd5",
    "chance": "#ede9fe",
    "step": "#e4e7eb",
    "passes": PAPER,
}


@dataclass(eq=False)
class Box:
    node: Node
    width: float
    height: float
    board: pictures.Picture | None = None
    children: list[Box] = field(default_factory=list)
    x: float = 0.0
    """Of the middle, from its parent's middle and then, once placed, from the left."""
    top: float = 0.0

    @property
    def footnotes(self) -> list[str]:
        node = self.node
        return [
            *filter(None, [node.note, *node.ucb_lines, f"+{node.folded:,}" * bool(node.folded)])
        ]


def draw(root: Node, title: str, caption: str, expands_cuts: bool) -> str:
    """With `expands_cuts`, cut branches are drawn in full. Otherwise they are stubs."""
    top = _boxed(root, expands_cuts)
    lefts, rights = zip(*_arrange(top), strict=True)
    legend = _legend(root)
    extent = max(rights) - min(lefts)
    width = 2 * MARGIN + max(extent, legend.width, text_width(title, 19.5), text_width(caption, 12))
    top.x = (width - extent) / 2 - min(lefts)
    row, level = [top], HEADER
    edges: list[str] = []
    shapes: list[str] = []
    while row:
        for box in row:
            box.top = level
            for child in box.children:
                child.x += box.x
        noted = [box.top + box.height + 12 * len(box.footnotes) + 4 for box in row if box.footnotes]
        level = max([box.top + box.height for box in row] + noted) + EDGE
        for box in row:
            edges += [_edge(box, child, max(noted, default=0.0), level) for child in box.children]
            shapes.append(_shape(box))
        row = [child for box in row for child in box.children]
    foot = level - EDGE + 36
    heading = [
        label(title, MARGIN, 26, 18, text_anchor="start", font_weight="bold"),
        label(caption, MARGIN, 48, 12, text_anchor="start", fill=SOFT),
        element("g", legend.markup, transform=f"translate({MARGIN} {foot:.1f})"),
    ]
    return (
        pictures.document(width, foot + MARGIN, title, "\n".join(heading + edges + shapes)) + "\n"
    )


def span(root: Node) -> float:
    """How wide a game's tree would be drawn."""
    lefts, rights = zip(*_arrange(_boxed(root, False)), strict=True)
    return float(max(rights) - min(lefts))


def _boxed(node: Node, expands_cuts: bool) -> Box:
    value = text_width(node.shown_value, VALUE)
    if node.cut and not expands_cuts:
        return Box(node, 14, 14)
    if node.diagram:
        board = pictures.board(node.diagram)
        box = Box(node, max(board.width + 8, value + 22), board.height + 8 + STRIP, board)
    elif node.leaf or node.kind == "passes":
        box = Box(node, max(30.0, value + 12), 30)
    else:
        side = max(44.0, value + 14) if node.kind == "chance" else max(58.0, 1.45 * value + 16)
        box = Box(node, side, side if node.kind == "chance" else 46)
    visible = node.children
    stubs = [child for child in visible if child.cut and not expands_cuts]
    if len(stubs) > MOST_STUBS:
        merged = Node(stubs[0].kind, f"{len(stubs)} moves", cut=True, parent=node)
        visible = [child for child in visible if not child.cut] + [merged]
    box.children = [_boxed(child, expands_cuts) for child in visible]
    return box


def _arrange(box: Box) -> list[tuple[float, float]]:
    """Packs the subtrees as close as their outlines allow. Returns this one's, row by row."""
    outline: list[tuple[float, float]] = []
    for child in box.children:
        own = _arrange(child)
        rows = zip(outline, own, strict=False)
        child.x = max((one[1] + GAP - two[0] for one, two in rows), default=0.0)
        moved = [(left + child.x, right + child.x) for left, right in own]
        shared = [(one[0], two[1]) for one, two in zip(outline, moved, strict=False)]
        outline = shared + outline[len(shared) :] + moved[len(shared) :]
    middle = (box.children[0].x + box.children[-1].x) / 2 if box.children else 0.0
    for child in box.children:
        child.x -= middle
    words = [*box.footnotes, _edge_words(box.node)]
    half = max(box.width, *(text_width(one, SMALL) for one in words)) / 2
    aside = text_width(max(_window(box.node), key=len, default=""), SMALL)
    return [(-half, max(half, box.width / 2 + aside + 2))] + [
        (left - middle, right - middle) for left, right in outline
    ]


def _window(node: Node) -> list[str]:
    if not node.windowed or node.leaf or node.folded:
        return []
    return [f"α {number(node.alpha)}", f"β {number(node.beta)}"]


def _edge_words(node: Node) -> str:
    if node.probability is None:
        return node.label
    odds = number(node.probability)
    return f"{node.label} ({odds})" if node.label else odds


def _look(node: Node, width: float = 1.2) -> dict[str, object]:
    if node.cut:
        return {"stroke": FAINT, "stroke_width": width, "stroke_dasharray": "4 3"}
    return {"stroke": CHOSEN if node.chosen else INK, "stroke_width": 3 if node.chosen else width}


def _edge(parent: Box, child: Box, clear: float, top: float) -> str:
    """Edges fan out from `clear`, below all the words of the parent's row, and come down straight,
    which leaves each label room above its own node.
    """
    foot = parent.top + parent.height + (12 * len(parent.footnotes) + 4) * bool(parent.footnotes)
    start, words = max(foot, clear), _edge_words(child.node)
    knee = top - (20 if words else 0)
    path = f"M{parent.x:.1f} {foot:.1f}V{start:.1f}L{child.x:.1f} {knee:.1f}V{top:.1f}"
    parts = [element("path", d=path, fill="none", **_look(child.node, 1))]
    if child.node.cut and not parent.node.cut:
        parts.append(_cut_mark((parent.x + 3 * child.x) / 4, (start + 3 * knee) / 4))
    if words:
        width = text_width(words, SMALL)
        parts += [
            element("rect", x=child.x - width / 2, y=top - 17, width=width, height=12, fill=PAPER),
            label(words, child.x, top - 11, SMALL, fill=GREY if child.node.cut else INK),
        ]
    return "".join(parts)


def _cut_mark(x: float, y: float) -> str:
    path = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0-8l-8 8"
    return element("path", d=path, stroke=CUT, stroke_width=2, stroke_linecap="round")


def _outline(kind: str, x: float, top: float, width: float, height: float, **look: object) -> str:
    left, right, foot = x - width / 2, x + width / 2, top + height
    if kind == "chance":
        return element("circle", cx=x, cy=top + height / 2, r=height / 2, **look)
    if kind in ("max", "min"):
        tip, base = (top, foot) if kind == "max" else (foot, top)
        corners = f"{x:.1f},{tip:.1f} {right:.1f},{base:.1f} {left:.1f},{base:.1f}"
        return element("polygon", points=corners, stroke_linejoin="round", **look)
    return element("rect", x=left, y=top, width=width, height=height, rx=4, **look)


def _shape(box: Box) -> str:
    node, left, foot = box.node, box.x - box.width / 2, box.top + box.height
    fill = PAPER if node.cut or node.leaf or box.board else FILLS[node.kind]
    kind = "leaf" if node.leaf or box.board else node.kind
    parts = [_outline(kind, box.x, box.top, box.width, box.height, fill=fill, **_look(node))]
    x, y = box.x, box.top + box.height * {"max": 0.72, "min": 0.28}.get(kind, 0.5)
    if box.board:
        corner = f"translate({box.x - box.board.width / 2:.1f} {box.top + 4:.1f})"
        parts.append(element("g", box.board.markup, transform=corner))
        y = foot - STRIP / 2 - 1
        if not node.leaf:
            strip = {"fill": FILLS[node.kind], "stroke": "none"}
            parts.append(_outline("", x, foot - STRIP, box.width - 3, STRIP - 1.5, **strip))
        if not node.leaf and node.kind != "step":
            parts.append(_outline(node.kind, left + 9, y - 4, 9, 8, fill=INK))
            x += 6
    parts.append(label(node.shown_value, x, y, VALUE, fill=FAINT if node.cut else INK))
    aside = {"fill": SOFT, "text_anchor": "start"}
    edge = box.x + box.width * (0.36 if kind == "max" else 0.5) + 3
    for at, words in enumerate(_window(node)):
        parts.append(
            label(words, edge, box.top + (16 if kind == "min" else 6) + 12 * at, SMALL, **aside)
        )
    for at, words in enumerate(box.footnotes):
        parts.append(label(words, box.x, foot + 8 + 12 * at, SMALL, fill=SOFT))
    if node.order:
        parts.append(_order(box, kind))
    return element("g", "".join(parts), **{"class": f"node {node.kind}{' cut' * node.cut}"})


def _order(box: Box, kind: str) -> str:
    """Placed where no edge runs."""
    words, left = str(box.node.order), box.x - box.width / 2
    if box.board:
        return label(words, left + 1, box.top - 5, 8, fill=GREY, text_anchor="start")
    if kind == "leaf":
        return label(words, box.x, box.top + box.height + 8 + 12 * len(box.footnotes), 8, fill=GREY)
    x = left - 2 if kind == "chance" else box.x - box.width / 4 - 5
    return label(words, x, box.top + box.height / 2, 8, fill=GREY, text_anchor="end")


def _legend(root: Node) -> pictures.Picture:
    nodes = list(root.walk())
    kinds = {node.kind for node in nodes if not node.leaf}
    keys = [
        (_outline(kind, 8, -7, 16, 14, fill=FILLS[kind], stroke=INK), words)
        for kind, words in (("max", "MAX"), ("min", "MIN"), ("chance", "chance"))
        if kind in kinds
    ]
    if any(node.chosen for node in nodes):
        keys.append((element("path", d="M0 0h16", stroke=CHOSEN, stroke_width=3), "chosen line"))
    if any(node.cut for node in nodes):
        keys.append((_cut_mark(8, 0), "cut"))
    if root.order or root.kind == "passes":
        keys.append((label("1", 8, 0, 9, fill=GREY), "order of visits"))
    if any(node.folded for node in nodes):
        keys.append((label("+n", 8, 0, SMALL, fill=SOFT), "nodes folded away"))
    parts, x = [], 0.0
    for sign, words in keys:
        key = sign + label(words, 22, 0, 11, text_anchor="start", fill=SOFT)
        parts.append(element("g", key, transform=f"translate({x:.1f} 0)"))
        x += 36 + text_width(words, 10.5)
    return pictures.Picture(x, 16, "".join(parts))
