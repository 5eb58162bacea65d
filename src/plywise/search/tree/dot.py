"""Writes a tree for Graphviz."""

from plywise import text
from plywise.search.tree.nodes import Node, number

_SHAPES = {"max": "triangle", "min": "invtriangle", "chance": "circle"}


def write(root: Node, caption: str) -> str:
    lines = [
        "digraph search {",
        f"  graph [label={_quoted(caption)}, labelloc=t, ordering=out];",
        '  node [fontname="monospace"];',
    ]
    for node in root.walk():
        folded = f"+{node.folded:,} nodes" if node.folded else ""
        kind = node.kind.upper() if node.diagram and not node.leaf and node.kind in _SHAPES else ""
        words = filter(
            None, [kind, *node.diagram, node.shown_value, node.note, *node.ucb_lines, folded]
        )
        shape = "box" if node.leaf or node.diagram else _SHAPES.get(node.kind, "box")
        style = ", style=dashed, color=gray" if node.cut else ", penwidth=3" * node.chosen
        label = _quoted("\n".join(words))
        lines.append(f"  n{node.id} [label={label}, shape={shape}{style}];")
        if node.parent:
            odds = "" if node.probability is None else number(node.probability)
            label = _quoted(" ".join(filter(None, (node.label, odds))))
            lines.append(f"  n{node.parent.id} -> n{node.id} [label={label}{style}];")
    return "\n".join([*lines, "}", ""])


def _quoted(words: str) -> str:
    escaped = text.printable(words).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + escaped.replace("\n", "\\n") + '"'
