"""Retrograde analysis of games too large to store their moves, into tables of one byte a position.

`retrograde` has the hooks and the analysis, `codes` says what a byte means, `files` stores tables,
and `tablebase` loads what is stored and builds what is not.
"""
