"""The tuned search for chess. Its files, from the top down:

- `player`, `syzygy`: narrows the root moves by book or tablebase, and is what callers use.
- `driver`, `timeman`, `levels`: Lazy SMP threads, limits, time management and weaker play.
- `root`: iterative deepening and MultiPV.
- `pvs`, `quiescence`, `pruning`: the compiled search.
- `movepick`, `see`, `history`, `transposition`, `worker`: move ordering and the search's state.
- `scores`, `tuning`: the scale and the tuned numbers.
"""
