"""Proves the values of positions, in any game.

`driver` chooses among four methods. `alphabeta` and `proof_number` answer the yes-or-no questions
(`goal`) that `prover` asks, and share a `table`. `retrograde` and `value_iteration` work backwards
over the `graph` of all positions. A game makes them quicker through `hooks`.
"""

from plywise.search.solve.driver import DEFAULT_MEMORY_MB, MAX_MEMORY_MB, METHODS, solve

__all__ = ["DEFAULT_MEMORY_MB", "MAX_MEMORY_MB", "METHODS", "solve"]
