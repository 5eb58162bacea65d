"""The generic engine, for any game.

`driver` runs a request, `root` deepens, and `pvs` is the compiled search, which uses `table`,
`ordering` and `scores`. A game makes it stronger through `hooks`.
"""

from plywise.search.engine.driver import AlphaBetaEngine

__all__ = ["AlphaBetaEngine"]
