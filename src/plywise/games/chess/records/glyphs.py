"""The signs that annotators write beside a move, and their numeric annotation glyphs (NAGs)."""

import re

BEFORE_A_MOVE = {"∆": 140, "Δ": 140, "∇": 141, "⌓": 142, "≥": 142, ">=": 142, "≤": 143, "<=": 143}
BEFORE_A_MOVE |= {"RR": 145}
"""With the idea, aimed against, better is, worse is, and ChessBase's editorial remark."""
AFTER_A_MOVE = {
    **{"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "~": 13, "∞": 13},
    **{"+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16},
    **{"-/+": 17, "∓": 17, "+-": 18, "-+": 19, "+--": 20, "--+": 21, "⨀": 22, "⊙": 22, "○": 26},
    **{"⟳": 32, "↑": 36, "→": 40, "=/∞": 44, "=∞": 44, "©": 44, "⇆": 132, "⇄": 132, "⊕": 138},
    **{"N": 146, "TN": 146, "D": 201},
}
CHECK_MARKS = ("+", "++", "#", "†", "‡", "ch", "mate")

_SIGNS = sorted([*BEFORE_A_MOVE, *AFTER_A_MOVE, *CHECK_MARKS], key=len, reverse=True)
_DASHES = "‐‑‒–—―−"


def _either(signs: list[str]) -> str:
    return "|".join(re.escape(sign).replace(r"\-", f"[-{_DASHES}]") for sign in signs)


SYMBOLS = "".join(sign for sign in _SIGNS if len(sign) == 1 and not sign.isascii())
"""Those that can be no part of a move."""
_APART = r"(?![^\s(){$!?,])"
PATTERN = rf"[{SYMBOLS}]|(?:{_either(_SIGNS)}){_APART}"
_ASSESSMENTS = [sign for sign in _SIGNS if sign[0] in "+-=~" and sign not in CHECK_MARKS]
SUFFIX = rf"(?<=[1-8+\#O0QRBN])(?:{_either(_ASSESSMENTS)}){_APART}|(?<=[2-7])N{_APART}"
"""An assessment, or the sign of a novelty, that is written against its move."""


def code_of(sign: str) -> int | None:
    if sign[0] == "$":
        return int(sign[1:])
    sign = re.sub(f"[{_DASHES}]", "-", sign)
    return AFTER_A_MOVE.get(sign) or BEFORE_A_MOVE.get(sign)
