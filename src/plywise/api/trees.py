"""Records a search, on a game's position or on a typed tree, for drawing."""

from __future__ import annotations

import pkgutil
from dataclasses import replace
from typing import Any

from plywise import games, text
from plywise.api.positions import require_tree
from plywise.base.entry import GENERIC_OPTIONS, checked_options
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import CHANCE, Game, Json, Limit, Request
from plywise.games.custom import evaluation, fallback, loading
from plywise.search import hooks, mcts
from plywise.search.algorithms import ALGORITHMS
from plywise.search.expectiminimax import full_tree_nodes
from plywise.search.findings import Findings
from plywise.search.tree import literal
from plywise.search.tree.literal import LiteralNode, exercise
from plywise.search.tree.nodes import GameNodes, TurnNodes, chosen_events
from plywise.search.tree.recording import Recording
from plywise.search.tree.search_tree import TITLES, SearchTree
from plywise.search.tree.ucb import Ucb1

__all__ = ["TITLES", "TRACED", "SearchTree", "compare_orders", "exercise", "record", "tree"]

TRACED = tuple(TITLES)
STEPWISE = ("bestfirst", "branch-and-bound")
USUAL_DEPTH = 2
USUAL_SIMULATIONS = 40
BASELINE_NODES = {True: 50_000_000, False: 500_000}
"""The most that minimax may visit for the comparison, compiled and interpreted."""
BASELINE_SECONDS = 5.0


def tree(
    game: object,
    position: object = None,
    *,
    algorithm: str = "alphabeta",
    depth: int | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    order: str = "given",
    first: str = "max",
    bounds: tuple[float, float] | None = None,
    compiled: bool = True,
    evaluate: evaluation.Evaluation | str | None = None,
    **options: object,
) -> SearchTree:
    """What a search does on a position, or on a tree such as `[[3, 12, 8], [2, 4, 6]]`.

    `nodes` is the number of simulations for "mcts". `order` ("given", "best" or "worst"), `first`
    ("max" or "min") and `bounds` (for Star1 and Star2) apply to typed trees. `evaluate`, a function
    or "FILE.py:NAME", stands for a game's estimate.
    """
    request = Request(Limit(depth, nodes=nodes), algorithm, seed=seed, compiled=compiled)
    if literal.is_literal(game):
        if position is not None or depth is not None or evaluate is not None:
            raise InputError(
                "a typed tree is searched to its leaves: it takes no position, depth or evaluation"
            )
        taken = [option for option in GENERIC_OPTIONS if "tree" in option.commands]
        request = replace(request, options=checked_options("a typed tree", taken, options))
        return _record_literal(_read(game, order, first, bounds), request)
    if (order, first, bounds) != ("given", "max", None):
        raise InputError(
            "order, first and bounds apply only to a typed tree, such as [[3,12],[2,4]]"
        )
    found, position = games.resolve(game, position)
    request = replace(request, options=found.options("tree", options))
    if evaluate is None:
        return record(found, position, request)
    function = evaluation.read_evaluation(found, algorithm, evaluate)
    evaluation.check_gives_numbers(found, function)
    if found.position_class:
        own = found.notation.own_position(position)
        return record(*games.resolve(loading.with_evaluation(found, function), own), request)
    searched = evaluation.evaluated_position(position, function)
    with loading.blaming_rules():  # A tree that can be drawn is too small to repay compiling.
        return record(found, position, replace(request, compiled=False), searched)


def record(
    game: GameType, position: Game, request: Request, searched: Game | None = None
) -> SearchTree:
    """`request.stop` ends the search with KeyboardInterrupt.

    `searched` is the same position with another evaluation, to be searched in its place.
    """
    require_tree(game)
    request, notation = _checked(request, USUAL_DEPTH), game.notation
    if result := notation.result(position):
        raise InputError(f"the game is over ({result.reason}), so there is nothing to search")

    def work(compiled: bool) -> SearchTree:
        found, recording, summary = _search(
            position if searched is None else searched, replace(request, compiled=compiled)
        )
        stepwise, line = request.algorithm in STEPWISE, found.lines[0]
        limit = request.limit
        subject = "one turn" if stepwise else f"depth {limit.depth}"
        subject = f"{found.nodes:,} simulations" if limit.nodes and not stepwise else subject
        return SearchTree(
            request.algorithm,
            line.value if stepwise else _value(position, found),
            None if position.player == CHANCE else notation.name(position, line.moves[0]),
            summary,
            recording,
            (TurnNodes if stepwise else GameNodes)(position, notation),
            chosen_events(recording, None if stepwise else line.moves),
            f"{game.entry.title}, {subject}",
        )

    return fallback.guarded(game, position, request.compiled, work)


def record_literal(
    written: object, algorithm: str = "alphabeta", order: str = "given"
) -> SearchTree:
    return _record_literal(_read(written, order, "max", None), Request(algorithm=algorithm))


def compare_orders(written: object, *, algorithm: str = "alphabeta", **settings: Any) -> Json:
    """The summary of a typed tree's search under the best, the given and the worst move order."""
    if not literal.is_literal(written):
        raise InputError("move orders are compared on a typed tree, such as [[3,12],[2,4]]")
    return {
        order: tree(written, algorithm=algorithm, order=order, **settings).summary
        for order in ("best", "given", "worst")
    }


def _read(
    written: object, order: str, first: str, bounds: tuple[float, float] | None
) -> LiteralNode:
    if first.lower() not in ("max", "min"):
        raise InputError(f"first must be max or min, not {text.quoted(first)}")
    root = literal.read(written, int(first.lower() == "min"), bounds)
    return literal.reordered(root, order.lower())


def _record_literal(root: LiteralNode, request: Request) -> SearchTree:
    request = _checked(replace(request, compiled=False), root.height())
    if request.algorithm in STEPWISE:
        raise InputError(f"{request.algorithm} searches the steps of a turn, as in fanorona")
    found, recording, summary = _search(root, request)
    line, source = found.lines[0].moves, GameNodes(root)
    best = None if root.player == CHANCE else line[0] + 1
    value, chosen = _value(root, found), chosen_events(recording, line)
    return SearchTree(request.algorithm, value, best, summary, recording, source, chosen)


def _checked(request: Request, usual_depth: int) -> Request:
    """A tree is one search, so only one limit applies."""
    algorithm, limit = request.algorithm.strip().lower(), request.limit
    if algorithm not in TRACED:
        raise InputError(f"{text.quoted(algorithm)} cannot be drawn; choose {', '.join(TRACED)}")
    if algorithm == "mcts":
        limit = Limit(nodes=limit.nodes or USUAL_SIMULATIONS * (limit.depth or 1))
    elif limit.nodes:
        raise InputError(f"a tree of {algorithm} is limited by its depth; nodes are for mcts")
    else:
        limit = Limit(limit.depth or usual_depth)
    return replace(request, algorithm=algorithm, limit=limit, top=None, seed=request.seed or 0)


def _search(position: Game, request: Request) -> tuple[Findings, Recording, Json]:
    searcher = pkgutil.resolve_name(ALGORITHMS[request.algorithm])()
    searcher.trace.record()
    found: Findings = searcher.search(position, request)
    if found.interrupted or (request.stop and request.stop.is_set()):
        raise KeyboardInterrupt
    recording = Recording(searcher.trace, _ucb(searcher.trace, position))
    summary = recording.summary()
    full: int | None = None
    if request.algorithm in ("minimax", "expectiminimax", "expectimax"):
        full = summary["nodes"]
    elif request.limit.depth and request.algorithm not in STEPWISE:
        most, depth = BASELINE_NODES[request.compiled], request.limit.depth
        full = full_tree_nodes(position, depth, most, request.compiled, BASELINE_SECONDS)
    chancy = (recording.events["player"][recording.visits] == CHANCE).any()
    saved = None if full is None else full - summary["nodes"]
    summary |= {"baseline": "expectiminimax" if chancy else "minimax", "minimax_nodes": full}
    return found, recording, summary | {"saved": saved, "saving": full and (saved or 0) / full}


def _ucb(log: object, position: Game) -> Ucb1 | None:
    if not isinstance(log, mcts.Tree):
        return None
    nodes = log.nodes[: log.size]
    proved = frozenset(nodes["event"][nodes["proved"]].tolist())
    return Ucb1(log.exploration * hooks.max_score(position), proved)


def _value(position: Game, found: Findings) -> float:
    value = found.lines[0].value if found.value is None else found.value
    return hooks.sign(position) * value + 0.0
