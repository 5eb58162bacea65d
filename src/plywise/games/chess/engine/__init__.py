"""The tuned search for chess. Its files, from the top down:

- `player`: narrows the choice by book or tablebase, and is what callers use.
- `driver`, `timing`, `levels`: threads, limits, the clock and weaker play.
- `root`: iterative deepening and several lines.
- `pvs`, `quiescence`, `selectivity`: the compiled search.
- `picker`, `exchange`, `history`, `table`, `worker`: move ordering and memory.
- `scores`, `tuning`: the scale and the tuned numbers.
"""
