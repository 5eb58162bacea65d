"""Sorts errors into the kinds that a coach would name, and positions into phases."""

import chess

from plywise.games.chess.engine.root import PrincipalVariation
from plywise.games.chess.engine.scores import MATE_FOUND
from plywise.games.chess.engine.see import see_at_least
from plywise.games.chess.notation.boards import to_board, to_move
from plywise.games.chess.review.remarks import LEAST_MATERIAL, material_swing
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import RANK_1, RANK_8
from plywise.games.chess.rules.pieces import PAWN
from plywise.jit import popcount

PHASES = ("opening", "middlegame", "endgame")
MIDDLEGAME_PIECES, ENDGAME_PIECES = 10, 6
"""Of both sides, without pawns and kings. The counts and the back-rank rule are Lichess's."""
LAST_OPENING_MOVE = 15
_EXCHANGE = 200
"""The least that a capture must win for its victim to count as a hung piece."""
_RANKS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def phase_of(position: Position, earlier: str = PHASES[0]) -> str:
    """A game never goes back to a phase before the `earlier` one."""
    pieces = popcount(position.non_pawns)
    at_home = min(popcount(position.ours & RANK_1), popcount(position.theirs & RANK_8))
    developed = pieces <= MIDDLEGAME_PIECES or at_home < 4 or position.fullmove > LAST_OPENING_MOVE
    return PHASES[max(2 if pieces <= ENDGAME_PIECES else int(developed), PHASES.index(earlier))]


def kind_of(position: Position, best: PrincipalVariation, played: PrincipalVariation) -> str | None:
    """Of an error. One that loses neither a mate nor material has no kind."""
    if played.score <= -MATE_FOUND < best.score:
        return "allowed mate"
    if best.score >= MATE_FOUND > played.score:
        return "missed mate"
    swing = material_swing(position, best, played)
    if swing is None:
        return None
    best_net, played_net = swing
    if played_net <= -LEAST_MATERIAL and len(played.moves) > 1:
        after, reply = position.play(played.moves[0]), played.moves[1]
        if after.victim(reply) > PAWN and see_at_least(after, reply, _EXCHANGE):
            return "hung piece"
        if _is_fork(after, reply):
            return "allowed fork"
    if best_net >= max(LEAST_MATERIAL, -played_net):
        move = best.moves[0]
        if position.victim(move) > PAWN and see_at_least(position, move, _EXCHANGE):
            return "missed capture"
        if _is_fork(position, move):
            return "missed fork"
        return "missed capture" if see_at_least(position, move, 1) else "missed tactic"
    return "lost material" if played_net <= -LEAST_MATERIAL else None


def _is_fork(position: Position, code: int) -> bool:
    """Whether the moved piece attacks two of: the king, a greater piece, an undefended piece."""
    square, board = to_move(position, code).to_square, to_board(position.play(code))
    rank = _RANKS.get(board.piece_type_at(square) or chess.KING, 10)
    targets = board.attacks_mask(square) & board.occupied_co[board.turn] & ~board.pawns
    threats = [
        _RANKS.get(board.piece_type_at(target) or chess.KING, 11) > rank
        or not board.is_attacked_by(board.turn, target)
        for target in chess.scan_forward(targets)
    ]
    return sum(threats) >= 2
