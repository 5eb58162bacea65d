"""The player called `engine`: it chooses the search that suits what a game offers."""

from collections.abc import Callable
from dataclasses import replace

from plywise.game import CHANCE, Game, Limit, Request
from plywise.search import hooks
from plywise.search.engine import levels
from plywise.search.engine.driver import AlphaBetaEngine, drawing_keys
from plywise.search.engine.montecarlo import MonteCarloEngine
from plywise.search.engine.worker import Worker
from plywise.search.findings import Findings

ALPHA_BETA, LEARNED, MCTS = "alpha-beta", "learned", "mcts"
PROVING_SHARE = 0.1
"""Of the time, for the alpha-beta search that comes before MCTS."""
PROVING_SECONDS = 0.5
"""For that search, when only a stop flag ends the whole."""
SIMULATIONS_A_DEPTH = 250


class Engine:
    """Alpha-beta on a learned evaluation or the game's own. Without either, MCTS.

    MCTS is slow to see short forced lines, so a brief alpha-beta search goes first. That answers if
    it proves the result, and otherwise tells MCTS which moves lose. The depth reported is its.
    """

    def __init__(self, learned: Callable[..., Worker] | None = None) -> None:
        self.learned = learned
        self._alpha_beta = AlphaBetaEngine(learned or Worker)
        self._monte_carlo = MonteCarloEngine()

    def search(self, position: Game, request: Request) -> Findings:
        if self.learned:
            return _signed(LEARNED, self._alpha_beta.search, position, request)
        if hooks.has(position, "evaluate") or hooks.has(position, "engine_evaluate"):
            return _signed(ALPHA_BETA, self._alpha_beta.search, position, request)

        level, limit = levels.LEVELS.get(request.level or 0), request.limit
        seconds = limit.seconds()
        proof = self._prove(position, request, level)
        best = proof.lines[0]
        if proof.proved or best.plies is not None or proof.interrupted:
            proof = replace(proof, lines=proof.lines[: request.top or 1], method=ALPHA_BETA)
            if request.on_update:
                request.on_update(proof)
            return proof

        known = {line.moves[0]: line.value for line in proof.lines if line.plies is not None}
        if drawing := set(drawing_keys(position, request)):
            moves = hooks.choices(position)
            known |= {move: 0.0 for move in moves if hooks.key(position.play(move)) in drawing}
        self._monte_carlo.known = {} if position.player == CHANCE else known
        by_level = level.simulations if level else None
        counts = limit.nodes, by_level, SIMULATIONS_A_DEPTH * (limit.depth or 0)
        rest = Limit(
            time=seconds and max(seconds - proof.seconds, seconds / 2),
            nodes=min(filter(None, counts), default=None),
            infinite=limit.infinite,
        )
        asked = replace(request, limit=rest, level=request.level if level else None)
        if report := request.on_update:
            asked = replace(asked, on_update=lambda one: report(replace(one, depth=proof.depth)))
        found = _signed(MCTS, self._monte_carlo.search, position, asked)
        return replace(found, depth=proof.depth, seconds=proof.seconds + found.seconds)

    def _prove(self, position: Game, request: Request, level: levels.Level | None) -> Findings:
        """With no depth asked for, it values every move, so as to find all that lose."""
        limit, seconds = request.limit, request.limit.seconds()
        depth = min(filter(None, (limit.depth, level.depth if level else None)), default=None)
        if seconds:
            seconds *= 5 * PROVING_SHARE if limit.depth else PROVING_SHARE
        elif not (limit.depth or limit.nodes):
            seconds = PROVING_SECONDS
        top = request.top if limit.depth else hooks.max_moves(position)
        brief = Limit(depth=depth, time=seconds, nodes=limit.nodes)
        asked = replace(request, limit=brief, top=top, level=None, on_update=None)
        return self._alpha_beta.search(position, asked)


def _signed(
    method: str, search: Callable[[Game, Request], Findings], position: Game, request: Request
) -> Findings:
    """Runs a search, and names the method in all that it reports."""
    if report := request.on_update:
        request = replace(request, on_update=lambda found: report(replace(found, method=method)))
    return replace(search(position, request), method=method)
