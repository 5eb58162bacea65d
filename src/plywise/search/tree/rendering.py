"""Renders one of our SVG drawings as PNG or PDF.

Typst does the work. It is one wheel that needs no system library, keeps a PDF's text as text, and
brings a font with Greek letters and chess pieces for machines that have none.
"""

from functools import cache
from typing import Literal
from xml.etree import ElementTree

import typst

from plywise.errors import LimitError
from plywise.search.tree.pictures import FONT

MAX_ELEMENTS = 30_000
PIXELS_A_UNIT = 2.0
MAX_SIDE = 14_400
"""In points or pixels: the largest page that PDF allows. A wider tree is scaled down."""
MAX_PIXELS = 50_000_000
POINTS_AN_INCH = 72

_BUNDLED_FONT = "'DejaVu Sans Mono'"
_PAGE = b"""
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.drawing), format: "svg", width: float(sys.inputs.width) * 1pt)
"""
"""The drawing goes in as data, so no word of a user's game is ever read as markup."""


def render(drawing: str, kind: Literal["png", "pdf"]) -> bytes:
    root = ElementTree.fromstring(drawing)
    if sum(1 for _ in root.iter()) > MAX_ELEMENTS:
        raise LimitError(f"the tree is too large for {kind.upper()}; lower max-nodes, or use SVG")
    width, height = float(root.attrib["width"]), float(root.attrib["height"])
    wanted = 1.0 if kind == "pdf" else min(PIXELS_A_UNIT, (MAX_PIXELS / width / height) ** 0.5)
    scale = min(wanted, MAX_SIDE / max(width, height))
    for family, instead in ((FONT, f"{FONT}, {_BUNDLED_FONT}"), ("monospace", _BUNDLED_FONT)):
        drawing = drawing.replace(f'font-family="{family}"', f'font-family="{instead}"')
    inputs = {"drawing": drawing, "width": str(scale * width)}
    return typst.compile(
        _PAGE, font_paths=_fonts(), format=kind, ppi=POINTS_AN_INCH, sys_inputs=inputs
    )


@cache
def _fonts() -> typst.Fonts:
    """Finding the system's fonts can take a second."""
    return typst.Fonts()
