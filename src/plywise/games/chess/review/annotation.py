"""Writes a review into its game as PGN, beside the comments and variations that it came with."""

import chess
import chess.pgn

from plywise.base.review import ReviewedGame
from plywise.games.chess.records import writer
from plywise.games.chess.review.results import ReviewedChessMove

_GLYPHS = {
    "inaccuracy": chess.pgn.NAG_DUBIOUS_MOVE,
    "mistake": chess.pgn.NAG_MISTAKE,
    "blunder": chess.pgn.NAG_BLUNDER,
}
_MOVE_GLYPHS = frozenset(range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1))


def annotated(game: chess.pgn.Game, review: ReviewedGame) -> str:
    game.headers.setdefault("Annotator", "Plywise")
    for side, summary in zip(("White", "Black"), review.summary, strict=True):
        if summary["accuracy"] is not None:
            game.headers[f"{side}Accuracy"] = str(summary["accuracy"])
    for node, move in zip(list(game.mainline()), review.moves, strict=True):
        assert isinstance(move, ReviewedChessMove)
        _annotate(node, move)
    return writer.exported(game)


def _annotate(node: chess.pgn.ChildNode, move: ReviewedChessMove) -> None:
    """An evaluation or a glyph that the move already has stands."""
    notes = []
    if move.mate != 0 and not any("[%eval " in comment for comment in node.comments):
        notes.append(f"[%eval {f'#{move.mate}' if move.mate else f'{move.value:.2f}'}]")
    if move.verdict or move.comment:
        judgement = ": ".join(filter(None, (move.verdict, move.comment)))
        notes.append(f"{judgement[0].upper()}{judgement[1:]}. {move.best_label} was best.")
        line = [chess.Move.from_uci(name) for name in move.line]
        if not node.parent.has_variation(line[0]):
            node.parent.add_line(line)
    if move.verdict and not node.nags & _MOVE_GLYPHS:
        node.nags.add(_GLYPHS[move.verdict])
    if notes and not any(comment.endswith(notes[-1]) for comment in node.comments):
        node.comments.append(" ".join(notes))
