"""Judges a chess move as Lichess does: by the winning chances lost, or by its rules for mates."""

from dataclasses import replace

from plywise.base.judge import EXTRA_EFFORT, Judge, Judgement
from plywise.base.review import Verdict
from plywise.game import Analysis, Candidate, Limit, Request
from plywise.games.chess import lichess
from plywise.games.chess.engine.root import PrincipalVariation
from plywise.games.chess.engine.scores import is_mate
from plywise.games.chess.review import remarks
from plywise.games.chess.rules import Position


def centipawns(candidate: Candidate) -> int:
    return round(100 * candidate.value)


class ChessJudge(Judge[Position]):
    usual_limit = Limit(nodes=200_000)
    usual_depth = 14

    def compare(
        self, position: Position, action: str, request: Request
    ) -> tuple[Candidate, Candidate]:
        """The played move is searched alone, from the same root, to the depth of the best."""
        move = self.notation.parse_move(position, action)
        analysis = self.search(position, request)
        best, limit = analysis.moves[0], request.limit
        if move == best.code:
            return best, best
        if best.plies is None:
            limit = Limit(
                max(1, analysis.depth),
                limit.time and EXTRA_EFFORT * limit.time,
                limit.nodes and EXTRA_EFFORT * limit.nodes,
            )
        options = {**request.options, "searchmoves": self.notation.name(position, move)}
        return best, self.search(position, replace(request, limit=limit, options=options)).moves[0]

    def search(self, position: object, request: Request) -> Analysis:
        """Also where a draw could have been claimed, since recorded games play on from there."""
        analysis = self.analyst.search(position, request)
        if analysis.interrupted:
            raise KeyboardInterrupt
        return analysis

    def verdict(self, loss: float, best: Candidate, played: Candidate) -> Verdict | None:
        scores = centipawns(best), centipawns(played)
        if any(map(is_mate, scores)):
            return lichess.mate_verdict(*scores)
        return super().verdict(loss, best, played)

    def comment(self, position: Position, judgement: Judgement) -> str:
        if not judgement.verdict:
            return ""
        best, played = self.lines(position, judgement)
        return (
            remarks.on_mates(best, played)
            or remarks.on_draw(position, played)
            or remarks.on_material(position, best, played)
        )

    def lines(self, position: Position, judgement: Judgement) -> list[PrincipalVariation]:
        """The best move's and the played move's, as the engine has them."""
        lines = []
        for candidate in (judgement.best, judgement.played):
            reached, moves = position, []
            for name in candidate.line:
                moves.append(self.notation.parse_move(reached, str(name)))
                reached = reached.play(moves[-1])
            lines.append(PrincipalVariation(centipawns(candidate), moves, 0))
        return lines
