"""Reviews PGN games on Lichess's scale."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import chess
import chess.pgn

from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.judge import Judgement
from plywise.base.review import Evidence, Problem, ReviewedGame, tally
from plywise.game import Json, Limit, Progress, Request
from plywise.games.chess import lichess, openings
from plywise.games.chess.engine.scores import mate_adjusted, moves_to_mate
from plywise.games.chess.notation.boards import from_board, from_move, to_board
from plywise.games.chess.records import reader, tokens, variations
from plywise.games.chess.records.reader import PgnGame
from plywise.games.chess.review import annotation, errors
from plywise.games.chess.review.judge import ChessJudge, centipawns
from plywise.games.chess.review.results import ReviewedChessGame, ReviewedChessMove
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.search import hooks

SHOWN_PLIES = 8


class ChessReviewer:
    suffix = ".pgn"

    def __init__(self, game: GameType) -> None:
        self._notation = game.notation
        self._judge = ChessJudge(game)

    def recognises(self, text: str) -> Evidence:
        return reader.evidence(text)

    def count(self, text: str) -> int:
        return sum(1 for _ in tokens.split(text))

    def read(
        self, text: str, options: Mapping[str, object] | None = None
    ) -> Iterator[PgnGame | Problem]:
        return reader.read(text)

    def judge(
        self,
        record: PgnGame,
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
    ) -> ReviewedChessGame:
        positions = [from_board(record.start)]
        for move in record.moves:
            last = positions[-1]
            positions.append(last.play(from_move(last, move)) if move else last.null_move())
        request = Request(limit, options=options)
        judgements = self._judgements(positions, record.moves, request, progress)
        scores = _white_scores(positions, judgements)
        moves = [
            _reviewed(positions[ply], judgement, *scores[ply : ply + 2])
            for ply, judgement in enumerate(judgements)
        ]
        game = record.tree()
        moves = list(self._described(record, game, positions, judgements, moves))
        tree, opening = variations.tree_of(game), openings.last_named(record.keys)
        raw, weights = record.raw, lichess.volatilities(scores)
        players = [texts.one_line(raw.tag(side.lower()) or side) for side in self._notation.sides]
        known = [raw.tag(name) or "?" for name in ("event", "date")]
        return ReviewedChessGame(
            positions[0].game_name(),
            players,
            list(moves),
            [
                {"player": name} | _summary(side, moves, weights)
                for side, name in enumerate(players)
            ],
            self._notation.format(positions[-1]),
            ", ".join(texts.one_line(value) for value in known if value.strip("?.")),
            number=record.number,
            result=reader.result_of(raw),
            complete=record.complete,
            date=reader.date_of(raw),
            opening=opening._asdict() if opening else None,
            variations=tree.to_json() if variations.is_annotated(tree) else None,
        )

    def _described(
        self,
        record: PgnGame,
        game: chess.pgn.Game,
        positions: list[Position],
        judgements: list[Judgement | None],
        moves: list[ReviewedChessMove],
    ) -> Iterator[ReviewedChessMove]:
        """The moves with what a coach asks of them."""
        phase = errors.PHASES[0]
        for ply, (node, move) in enumerate(zip(game.mainline(), moves, strict=True)):
            position, judgement, kind = positions[ply], judgements[ply], None
            if judgement and judgement.verdict:
                kind = errors.kind_of(position, *self._judge.lines(position, judgement))
            book = any(map(openings.is_theory, record.keys[ply + 1 : ply + 2]))
            phase = phase if book else errors.phase_of(position, phase)
            yield replace(move, book=book, phase=phase, kind=kind, clock=node.clock())

    def _judgements(
        self,
        positions: list[Position],
        moves: list[chess.Move],
        request: Request,
        progress: Progress | None,
    ) -> list[Judgement | None]:
        """Last move first, so that the TT tells each search how the game went on.

        A null move is no choice, and gets None.
        """
        self._judge.analyst.reset()
        judgements: list[Judgement | None] = []
        for ply, move in reversed(list(enumerate(moves))):
            asked = replace(request, history=positions[max(0, ply - FIFTY_MOVES) : ply])
            judgements.append(
                self._judge.assess(positions[ply], move.uci(), asked) if move else None
            )
            if progress:
                progress("Reviewing", len(judgements), len(moves))
        return judgements[::-1]

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        return {}

    def annotate(self, record: PgnGame, review: ReviewedGame) -> str:
        return annotation.annotated(record.tree(), review)


def _white_scores(positions: list[Position], judgements: list[Judgement | None]) -> list[int]:
    """Before the first move and after each one. After a null move it is the next best move's."""
    scores = [0]
    for position, judgement in zip(positions, judgements, strict=False):
        if judgement is None:
            scores.append(scores[-1])
            continue
        if len(scores) == 1 or judgements[len(scores) - 2] is None:
            scores[-1] = centipawns(judgement.best) * hooks.sign(position)
        scores.append(mate_adjusted(centipawns(judgement.played), 1) * hooks.sign(position))
    if to_board(positions[0]) == chess.Board():
        scores[0] = lichess.START_SCORE
    return scores


def _reviewed(
    position: Position, judgement: Judgement | None, before: int, after: int
) -> ReviewedChessMove:
    """`before` and `after` are White's scores."""
    board, sign = to_board(position), hooks.sign(position)
    line = [str(name) for name in judgement.best.line[:SHOWN_PLIES]] if judgement else []
    centipawn_loss = 0
    if judgement and judgement.loss:
        centipawn_loss = lichess.capped(centipawns(judgement.best)) - lichess.capped(after * sign)
    mate = moves_to_mate(-after * sign)
    return ReviewedChessMove(
        move=judgement.played.move if judgement else chess.Move.null().uci(),
        best=line[0] if line else None,
        loss=judgement.loss if judgement else 0.0,
        verdict=judgement.verdict if judgement else None,
        player=position.player,
        label=reader.numbered(board, judgement.label if judgement else "--"),
        position=board.fen(),
        advantage=round(lichess.win_percent(after) / 50 - 1, 4),
        best_label=judgement.best_label if judgement else "",
        comment=judgement.comment if judgement else "",
        value=after / 100,
        mate=mate and -mate * sign,
        evaluation=lichess.score_label(-after * sign, -sign),
        accuracy=round(lichess.move_accuracy(before * sign, after * sign), 2)
        if judgement
        else None,
        centipawn_loss=centipawn_loss,
        line=line,
        line_label=board.variation_san(map(chess.Move.from_uci, line)),
    )


def _summary(side: int, moves: list[ReviewedChessMove], volatilities: list[float]) -> Json:
    own = [move for move in moves if move.player == side]
    judged = [
        (move.accuracy, weight, move.centipawn_loss)
        for move, weight in zip(moves, volatilities, strict=True)
        if move.player == side and move.accuracy is not None
    ]
    if not judged:
        return {"accuracy": None, "centipawn_loss": None} | tally(own)
    accuracies, weights, losses = zip(*judged, strict=True)
    accuracy = lichess.player_accuracy(accuracies, weights)
    return {"accuracy": round(accuracy, 1), "centipawn_loss": round(fmean(losses), 1)} | tally(own)
