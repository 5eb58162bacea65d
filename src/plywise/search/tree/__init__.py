"""Shows what a search really did.

`recording` reads a search's trace, `nodes` unfolds as much of it as can be shown, `steps`
narrates it, `svg` and `dot` draw it, and `rendering` turns the SVG into PNG or PDF. `literal` makes
a game of a tree of nested lists.
"""
