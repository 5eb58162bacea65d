"""The one judge of a move, for reviews, the tutor, "try it again" and practice."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

from plywise.base.analyst import Analyst
from plywise.base.notation import NotatedGame
from plywise.base.review import Verdict
from plywise.game import CHANCE, MAX_DEPTH, Analysis, Candidate, Game, Limit, Request

P = TypeVar("P")

EXTRA_EFFORT = 4
"""The played move may take this many times the limit's nodes or time to reach the best's depth."""
GOOD_MOVES_ROUNDS = ((8, 1), (48, 3))
"""How many moves are ranked, and at how many times the effort, until one of them is an error."""


@dataclass(frozen=True)
class Judgement:
    played: Candidate
    """Its `line` goes on with the opponent's best answer: the refutation of an error."""
    best: Candidate
    label: str
    best_label: str
    loss: float
    """On the game's own scale."""
    verdict: Verdict | None
    """None for a move that is as good as the best."""
    comment: str


class Judge(Generic[P]):
    """`assess` is the same for every game. A game's `judge` ability overrides the hooks below it.

    By default a loss is in points of winning chances, from 0 to 100, with Lichess's thresholds.
    """

    thresholds: Mapping[Verdict, float] = {"blunder": 15, "mistake": 10, "inaccuracy": 5}
    """The least loss that earns each verdict, the gravest first."""
    decimals = 2
    usual_limit = Limit(nodes=200_000, time=0.5)
    """What an unset limit means, so that a review, the tutor and a retry agree."""
    usual_depth, depth_step = 8, 2
    """About how deep that searches, and how much deeper a second look goes."""

    def __init__(self, game: NotatedGame, analyst: Analyst | None = None) -> None:
        self.game = game
        self.notation = game.notation
        self.analyst: Analyst = analyst or game.ability("analyst")(game)

    def assess(self, position: P, action: str, request: Request | None = None) -> Judgement:
        """Judges an action in an unfinished position. Raises MoveError if it cannot be taken."""
        return self.weigh(position, *self.compare(position, action, self.limited(request)))

    def limited(self, request: Request | None) -> Request:
        request = request or Request()
        return replace(request, limit=self.usual_limit) if request.limit.unset else request

    def deeper(self, limit: Limit) -> Limit:
        """For a second look at a verdict that was reached within `limit`.

        It goes beyond the usual effort too. Only the bounds that `limit` has are raised, since one
        of another kind might stop the search sooner than before.
        """
        usual, generic = self.usual_limit, Judge.usual_limit
        if not (limit.time or limit.nodes) and (limit.depth or 0) < self.usual_depth:
            limit = usual
        depth = limit.depth and max(limit.depth, self.usual_depth) + self.depth_step
        return Limit(
            depth and min(depth, MAX_DEPTH),
            limit.time and EXTRA_EFFORT * max(limit.time, usual.time or generic.time or 0),
            limit.nodes and EXTRA_EFFORT * max(limit.nodes, usual.nodes or generic.nodes or 0),
        )

    def weigh(self, position: P, best: Candidate, played: Candidate) -> Judgement:
        """The judgement on two moves that have been searched as deeply as each other."""
        loss = round(max(0.0, self.loss(best, played)), self.decimals)
        labels = self.label(position, played), self.label(position, best)
        judgement = Judgement(played, best, *labels, loss, self.verdict(loss, best, played), "")
        return replace(judgement, comment=self.comment(position, judgement))

    def compare(self, position: P, action: str, request: Request) -> tuple[Candidate, Candidate]:
        """The best move and the played one, searched equally deep, since values swing with depth.

        Each candidate's `move`, as text, is an action that `assess` takes.
        """
        move = self.notation.parse_move(position, action)
        after = cast(Game, position).play(move)
        # A move that leads to dice is valued from this side of them, free of luck.
        if after.player == CHANCE or request.limit.depth == 1:
            request = replace(request, top=len(self.notation.legal(position)))
        analysis = self.search(position, request)
        best, text = analysis.moves[0], self.notation.format(after)
        name = self.notation.name(position, move)
        for candidate in analysis.moves:
            if candidate.code == move or candidate.position == text:
                line = [name, *candidate.line[1:]]
                return best, replace(candidate, move=name, line=line, code=move)
        limit = request.limit
        if not best.plies and getattr(analysis, "method", None) != "mcts":  # MCTS has no depth.
            limit = Limit(
                max(1, analysis.depth - 1),
                limit.time and EXTRA_EFFORT * limit.time,
                limit.nodes and EXTRA_EFFORT * limit.nodes,
            )
        history = [*request.history, position]
        reply = self.search(after, replace(request, limit=limit, top=None, history=history))
        value = reply.value * self.notation.sign(after) * self.notation.sign(position) + 0.0
        if not reply.moves:
            return best, Candidate(name, text, value, [name], move, 1 if reply.result else None)
        answer = reply.moves[0]
        plies = None if answer.plies is None else answer.plies + 1
        return best, Candidate(name, text, value, [name, *answer.line], move, plies)

    def good_moves(self, position: P, request: Request | None = None) -> list[Candidate]:
        """The best move, then others that are as good. `assess` may accept more than are listed."""
        request, good = self.limited(request), []
        depth, time, nodes = request.limit.depth, request.limit.time, request.limit.nodes
        for top, effort in GOOD_MOVES_ROUNDS:
            limit = Limit(depth, time and effort * time, nodes and effort * nodes)
            moves = self.search(position, replace(request, limit=limit, top=top)).moves
            good = [move for move in moves if not self.weigh(position, moves[0], move).verdict]
            if len(good) < top:
                break
        return good

    def loss(self, best: Candidate, played: Candidate) -> float:
        return 50 * (self.analyst.advantage(best.value) - self.analyst.advantage(played.value))

    def verdict(self, loss: float, best: Candidate, played: Candidate) -> Verdict | None:
        return next((verdict for verdict, least in self.thresholds.items() if loss >= least), None)

    def label(self, position: P, candidate: Candidate) -> str:
        return self.notation.label(position, candidate.code)

    def comment(self, position: P, judgement: Judgement) -> str:
        """In words, what was lost or missed."""
        best, played = judgement.best, judgement.played
        if judgement.verdict and played.plies and played.value < 0:
            return "loses by force"
        wins = judgement.verdict and best.plies and best.value > 0
        return "misses a forced win" if wins else ""

    def search(self, position: P | Game, request: Request) -> Analysis:
        analysis = self.analyst.analyse(position, request)
        if analysis.interrupted:
            raise KeyboardInterrupt
        assert isinstance(analysis, Analysis)
        return analysis


def judge_of(game: NotatedGame, analyst: Analyst | None = None) -> Judge[object]:
    """The game's own judge, or the generic one. Without an analyst it makes its own."""
    judge: Judge[object] = (game.ability("judge") if game.can("judge") else Judge)(game, analyst)
    return judge
