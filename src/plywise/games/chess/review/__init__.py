"""Judges the moves of PGN games on Lichess's scale."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

import chess

from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.review import Problem, ReviewedGame, ReviewedMove
from plywise.base.verdicts import tally, verdict_of
from plywise.game import Json, Limit, Progress, Request
from plywise.games.chess import lichess
from plywise.games.chess.engine.driver import Searcher, SearchTask
from plywise.games.chess.engine.root import PrincipalVariation
from plywise.games.chess.engine.scores import MATE, mate_adjusted, moves_to_mate
from plywise.games.chess.notation.boards import from_board, from_move, to_board, to_moves
from plywise.games.chess.records import reader, tokens
from plywise.games.chess.records.reader import Record
from plywise.games.chess.review import annotation, remarks
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.games.chess.rules.pieces import NO_MOVE
from plywise.search import hooks

USUAL_LIMIT = Limit(nodes=200_000)
SHOWN_PLIES = 8
MOST_CENTIPAWNS = 1000
"""For the average loss in centipawns, a larger lead counts as this."""


class ChessReviewer:
    suffix = ".pgn"

    def __init__(self, game: GameType) -> None:
        self._notation = game.notation
        self._engine = Searcher()

    def recognises(self, text: str) -> bool:
        return tokens.looks_like_pgn(text)

    def count(self, text: str) -> int:
        return sum(1 for _ in tokens.split(text))

    def read(self, text: str) -> Iterator[Record | Problem]:
        return reader.read(text)

    def judge(
        self,
        record: Record,
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        positions, codes = [from_board(record.start)], []
        for move in record.moves:
            codes.append(from_move(positions[-1], move) if move else NO_MOVE)
            positions.append(positions[-1].play(codes[-1]) if move else positions[-1].null_move())
        lines = self._best_lines(
            positions, USUAL_LIMIT if limit.unset else limit, options, progress
        )
        moves = [
            _judged(positions[ply], move, codes[ply], lines[ply], lines[ply + 1])
            for ply, move in enumerate(record.moves)
        ]
        raw = record.raw
        players = [texts.one_line(raw.tag(side.lower()) or side) for side in self._notation.sides]
        known = [raw.tag(name) or "?" for name in ("event", "date")]
        return ReviewedGame(
            positions[0].game_name(),
            players,
            moves,
            [_summary(name, side, moves) for side, name in enumerate(players)],
            self._notation.format(positions[-1]),
            ", ".join(texts.one_line(value) for value in known if value.strip("?.")),
            extra={
                "number": record.number,
                "result": reader.result_of(raw),
                "complete": record.complete,
            },
        )

    def _best_lines(
        self,
        positions: list[Position],
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None,
    ) -> list[PrincipalVariation]:
        """Last position first, so that the table tells each search how the game went on."""
        self._engine.reset()
        lines: list[PrincipalVariation] = []
        for ply, position in reversed(list(enumerate(positions))):
            history = positions[max(0, ply - FIFTY_MOVES) : ply]
            if not lines and (ending := self._notation.result(position, history)):
                lines.append(PrincipalVariation(-MATE if ending.score else 0, [], 0))
            elif moves := hooks.legal_moves(position):
                request = Request(limit, history=history, options=options)
                result = self._engine.think(SearchTask(position, moves, request))
                if result.interrupted:
                    raise KeyboardInterrupt
                lines.append(result.lines[0])
            else:
                lines.append(PrincipalVariation(0, [], 0))  # Stalemate, left by a null move.
            if progress:
                progress("Reviewing", len(lines), len(positions))
        return lines[::-1]

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        return {}

    def annotate(self, record: Record, review: ReviewedGame) -> str:
        return annotation.annotated(record.tree(), review)


def _judged(
    position: Position,
    move: chess.Move,
    code: int,
    best: PrincipalVariation,
    reply: PrincipalVariation,
) -> ReviewedMove:
    """The engine's own choice loses nothing, and a null move is no choice at all."""
    played = PrincipalVariation(mate_adjusted(-reply.score, -1), [code, *reply.moves], reply.depth)
    chosen = not move or code == best.moves[0]
    drop = lichess.win_percent(best.score) - lichess.win_percent(played.score)
    loss = 0.0 if chosen else round(max(0.0, drop), 2)
    verdict = verdict_of(loss)
    comment = "" if chosen else remarks.on_mates(best, played)
    if verdict and not comment:
        comment = _on_draw(position.play(code), reply) or remarks.on_material(
            position, best, played
        )

    board, line = to_board(position), to_moves(position, best.moves[:SHOWN_PLIES])
    for_white = -reply.score * hooks.sign(position)
    lead = [max(-MOST_CENTIPAWNS, min(one.score, MOST_CENTIPAWNS)) for one in (best, played)]
    mate = moves_to_mate(reply.score)
    return ReviewedMove(
        move=move.uci(),
        best=line[0].uci() if line else None,
        loss=loss,
        verdict=verdict,
        player=position.player,
        label=reader.numbered(board, board.san(move)),
        position=board.fen(),
        advantage=round(lichess.win_percent(for_white) / 50 - 1, 4),
        best_label=board.san(line[0]) if line else "",
        comment=comment,
        extra={
            "value": for_white / 100,
            "mate": mate and -mate * hooks.sign(position),
            "evaluation": lichess.score_label(reply.score, -hooks.sign(position)),
            "accuracy": round(lichess.accuracy(loss), 2) if move else None,
            "centipawn_loss": max(0, lead[0] - lead[1]) if loss else 0,
            "line": [step.uci() for step in line],
            "line_label": board.variation_san(line),
        },
    )


def _on_draw(after: Position, reply: PrincipalVariation) -> str:
    if reply.moves or reply.score:
        return ""
    return "gives stalemate" if after.count_moves() == 0 else "allows a draw"


def _summary(name: str, side: int, moves: list[ReviewedMove]) -> Json:
    own = [move for move in moves if move.player == side]
    judged = [move.extra for move in own if move.extra["accuracy"] is not None]
    means = {
        key: round(fmean(move[key] for move in judged), 1) if judged else None
        for key in ("accuracy", "centipawn_loss")
    }
    return {"player": name} | means | tally(own)
