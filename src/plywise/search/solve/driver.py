"""Chooses the methods for a game, shares the effort among them, and words the answer."""

from dataclasses import replace

from plywise import jit
from plywise.errors import InputError, LimitError
from plywise.game import Game, Request, Solution, whole_number
from plywise.search import hooks
from plywise.search.solve import retrograde, value_iteration
from plywise.search.solve.attempt import Attempt, Proof, Unproved
from plywise.search.solve.effort import NO_LIMIT, ending, identity
from plywise.search.solve.graph import Graph, explore, new_graph
from plywise.search.solve.hooks import proof_moves
from plywise.search.solve.prover import Prover

AUTOMATIC = "engine"
METHODS = ("alphabeta", "proof-number", "retrograde", "value-iteration")
ALPHABETA, PROOF_NUMBER, RETROGRADE, VALUE_ITERATION = METHODS
DEFAULT_MEMORY_MB = 1024
MAX_MEMORY_MB = 2**20

FIRST_TURN = 200_000
"""Nodes for the first method's first turn. Every later round is twice the one before."""
PROOF_NUMBER_SHARE = 0.5
LENGTH_NODES = 1_000_000
"""For finding the length of a win, or as many again as the proof took if that is more."""
INTERPRETED_SHARE = 0.02


def solve(position: Game, request: Request, memory_mb: int | None = None) -> Solution:
    """Proves the value for the side to move, or says why it could not.

    `request.algorithm` is one of METHODS, or "engine" to have them chosen. There is no limit on
    time or nodes but the request's. `best` is the move's integer.
    """
    memory_mb = DEFAULT_MEMORY_MB if memory_mb is None else memory_mb
    attempt = Attempt(position, request, whole_number("memory", memory_mb, 1, MAX_MEMORY_MB))
    solver = _Solver(attempt, _method_for(position, request))
    outcome = ending(attempt.effort, position)
    if outcome is not None:
        value = hooks.sign(position) * outcome + 0.0
        return Solution(value, 0, None, 0, 0.0, solver.method, "the game is over")
    try:
        proof = solver.prove()
    except MemoryError:
        raise LimitError(f"there are not {memory_mb:,} MB of memory; set a lower limit") from None
    except (Unproved, KeyboardInterrupt) as stop:
        cut = attempt.interrupted or isinstance(stop, KeyboardInterrupt)
        work = attempt.effort.nodes, attempt.seconds, solver.method
        return Solution(None, None, None, *work, str(stop) or "it was stopped", cut)
    work = attempt.effort.nodes, attempt.seconds, solver.method
    answer = proof.value, proof.plies, proof.best
    solution = Solution(*answer, *work, None, attempt.interrupted)
    return replace(solution, error=proof.error, win_probability=proof.win_probability)


def _method_for(position: Game, request: Request) -> str:
    method = request.algorithm
    if method not in (AUTOMATIC, *METHODS):
        raise InputError(f"solve has no method {method!r}; choose from {', '.join(METHODS)}")
    if request.limit.depth is not None:
        raise InputError("a proof goes to the end of the game, so solve takes no depth")
    if not jit.has(position, "chances"):
        return method
    if method not in (AUTOMATIC, VALUE_ITERATION):
        raise InputError(f"{method} cannot solve a game with chance; use {VALUE_ITERATION}")
    return VALUE_ITERATION


class _Solver:
    def __init__(self, attempt: Attempt, method: str) -> None:
        self.attempt = attempt
        self.automatic = method == AUTOMATIC
        self.method = ALPHABETA if self.automatic else method
        """The one at work, and so at the end the one that finished the proof."""
        self._share = 1.0 if attempt.request.compiled else INTERPRETED_SHARE

    def prove(self) -> Proof:
        attempt = self.attempt
        if self.method in (ALPHABETA, PROOF_NUMBER):
            return self._in_turns(Prover(attempt))
        graph = self._graph(NO_LIMIT, attempt.memory_mb)
        if graph is None:
            raise Unproved(f"the positions do not fit in {attempt.memory_mb:,} MB")
        if self.method == RETROGRADE:
            return retrograde.analyse(attempt, graph)
        return value_iteration.iterate(attempt, graph)

    def _in_turns(self, prover: Prover) -> Proof:
        """No method is best for all games, so they take ever longer turns until one has a proof."""
        attempt, nodes = self.attempt, int(FIRST_TURN * self._share)
        methods = [ALPHABETA, RETROGRADE, PROOF_NUMBER] if self.automatic else [self.method]
        while methods:
            for self.method in list(methods):
                if self.method == RETROGRADE:
                    if not prover.looping:
                        continue
                    # The graph starts afresh each turn, and in the memory that the table leaves.
                    if graph := self._graph(4 * nodes, attempt.memory_mb - prover.memory_mb):
                        return retrograde.analyse(attempt, graph)
                    if attempt.effort.nodes < attempt.effort.node_limit:
                        methods.remove(RETROGRADE)
                    continue
                if self.method == ALPHABETA:
                    prover.by_alphabeta(nodes)
                else:
                    prover.by_proof_number(int(nodes * PROOF_NUMBER_SHARE))
                if prover.solved:
                    return prover.proof(max(int(LENGTH_NODES * self._share), attempt.effort.nodes))
                attempt.check()
                if prover.stuck:
                    methods.remove(self.method)
            nodes *= 2
        needs = f"more than {attempt.memory_mb:,} MB" if self.automatic else "to be used"
        raise Unproved(f"play can go on and on, and for that {RETROGRADE} needs {needs}")

    def _graph(self, nodes: int, memory_mb: int) -> Graph | None:
        """The graph of all positions, or None if there are too many for the nodes or the memory."""
        attempt = self.attempt
        attempt.grant(nodes)
        if memory_mb < 1:
            return None
        graph = new_graph(attempt.root, attempt.effort, memory_mb, attempt.request.compiled)
        arguments = graph, attempt.root, identity, proof_moves
        build = attempt.ready(explore, *arguments)
        if attempt.run(lambda: build(*arguments)):
            return graph
        attempt.check()
        return None
