"""Proves the value of a position: from the tables, or by a search that ends in them.

Repetition cannot spoil a proof. The tables count endless play as a draw, a forced win never visits
a position twice, and the generic solver keeps only results that hold on every path.
"""

import time
from dataclasses import dataclass, replace

from plywise.game import Limit, Request, Solution, own_key
from plywise.games.fanorona import endgames
from plywise.games.fanorona.rules import Position
from plywise.search import hooks
from plywise.search.solve import solve
from plywise.search.tables import codes

UNASKED_POSITIONS = 20_000_000
"""The size up to which a proof builds further tables, a stone at a time, when it needs them."""
NODES_BEFORE_BUILDING = 1_000_000


@dataclass(frozen=True)
class FanoronaSolution(Solution):
    stones: int | None = own_key()
    """The most in the endgame tables that the proof used."""


class _StoppedError(Exception):
    pass


def prove(position: Position, request: Request, memory_mb: int | None) -> Solution:
    """`best` is the move's integer."""
    board, tables = position.board, endgames.usual(position.board)
    if request.algorithm != "engine" or request.limit.depth or position.outcome() is not None:
        return solve(position._replace(board=board.having(tables)), request, memory_mb)

    allowed = None if request.limit.unset else request.limit.seconds()
    most_stones = endgames.stones_within(board, UNASKED_POSITIONS)
    nodes, seconds = 0, 0.0
    while True:
        root = position._replace(board=board.having(tables))
        if root.probe()[1] >= 0 and not request.history:
            return replace(_looked_up(root), nodes=nodes, seconds=seconds)
        last = tables.stones >= most_stones
        grant = request.limit.nodes and request.limit.nodes - nodes
        if not last:
            grant = min(grant or NODES_BEFORE_BUILDING, NODES_BEFORE_BUILDING)
        limit = Limit(time=allowed and allowed - seconds, nodes=grant)
        found = solve(root, replace(request, limit=limit), memory_mb)
        nodes, seconds = nodes + found.nodes, seconds + found.seconds
        answer = found.value, found.plies, found.best, nodes, seconds, found.method, found.reason
        found = FanoronaSolution(*answer, found.interrupted, stones=tables.stones)
        spent = request.limit.nodes and nodes >= request.limit.nodes
        if found.value is not None or found.interrupted or last or spent:
            return found

        began = time.perf_counter() - seconds

        def watch(*_: object, began: float = began) -> None:
            if request.stop and request.stop.is_set():
                raise _StoppedError("it was stopped")
            if allowed and time.perf_counter() - began >= allowed:
                raise _StoppedError("it ran out of time")

        try:
            watch()
            tables = endgames.extended(board, tables.stones + 1, progress=watch)
            seconds = time.perf_counter() - began
            watch()
        except (_StoppedError, KeyboardInterrupt) as stop:
            cut = isinstance(stop, KeyboardInterrupt)
            found = replace(found, seconds=time.perf_counter() - began, interrupted=cut)
            return replace(found, reason=str(stop) or "it was stopped")


def _looked_up(position: Position) -> Solution:
    def result_of(move: int) -> int:
        after = position.play(move)
        if (outcome := after.outcome()) is not None:
            return codes.before(codes.of_outcome(outcome * hooks.sign(after)))
        return codes.before(int(after.board.endgames.results[after.number()]))

    best = max(position.moves(), key=result_of)
    code, stones = result_of(best), position.board.endgames.stones
    plies = codes.plies_of(code) or None
    return FanoronaSolution(codes.outcome_of(code), plies, best, 0, 0.0, "tables", stones=stones)
