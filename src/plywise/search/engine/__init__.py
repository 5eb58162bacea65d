"""The generic engine, for any game.

`selection` chooses between `montecarlo` and alpha-beta. For that, `driver` runs a request, `root`
deepens, and `pvs` is the compiled search, which uses `table`, `ordering` and `scores`. A game makes
it stronger through `hooks`.
"""

from plywise.search.engine.driver import AlphaBetaEngine
from plywise.search.engine.selection import Engine

__all__ = ["AlphaBetaEngine", "Engine"]
