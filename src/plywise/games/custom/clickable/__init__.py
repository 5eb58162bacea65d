"""A board to click for a game that is one class, with no code written for it.

A few random games show which parts of `__str__` ever change. `layout` finds the cells among them,
`pieces` what stands on them and whose it is, and `gestures` which cells a person would click for a
move. `view` puts those together for the page. Three optional methods override the guesses:

- `cells(self)`: a dict from (row, column) to the mark there. Fractions shift a cell.
- `gesture(self, move)`: the cells to click for a move, in order, or None for a button.
- `highlights(self)`: cells to single out, such as a winning line.
"""

from plywise.games.custom.clickable.view import clickable_view

__all__ = ["clickable_view"]
