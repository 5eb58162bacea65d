"""Shows what a search really did.

`recording` reads a search's trace, `nodes` unfolds as much of it as can be shown, `steps` tells it
in sentences, and `svg` and `dot` draw it. `typed` makes a game of a tree that someone has typed.
"""
