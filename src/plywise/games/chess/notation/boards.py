"""Converts positions and moves to and from python-chess."""

import hashlib
import struct
from collections.abc import Iterable

import chess

from plywise.games.chess.rules import Position, pieces
from plywise.games.chess.rules.movegen import castled_squares
from plywise.games.chess.rules.pieces import MIRROR, move_of, origin_of, promotion_of, target_of
from plywise.jit import bit, byteswap, lowest, wrap

_UNSIGNED = 2**64 - 1
_KEY_FIELDS = struct.Struct("<8QBB")
_TYPES = {code: chess.PIECE_SYMBOLS.index(pieces.LETTERS[code]) for code in range(1, 7)}
_CODES = {piece_type: code for code, piece_type in _TYPES.items()}


def from_board(board: chess.Board) -> Position:
    """The position on a board that is known to be sound. `fen.parse` is for any other."""
    seen = wrap if board.turn == chess.WHITE else byteswap
    return Position(
        ours=seen(board.occupied_co[board.turn]),
        low=seen(board.pawns | board.knights | board.kings),
        middle=seen(board.bishops | board.knights | board.queens),
        high=seen(board.rooks | board.kings | board.queens),
        castling=seen(board.clean_castling_rights()),
        passant=0 if board.ep_square is None else seen(1 << board.ep_square),
        player=int(board.turn == chess.BLACK),
        halfmoves=board.halfmove_clock,
        fullmove=board.fullmove_number,
        chess960=int(board.chess960),
    ).without_illegal_en_passant()


def to_board(position: Position) -> chess.Board:
    def seen(squares: int) -> int:
        return (byteswap(squares) if position.player else int(squares)) & _UNSIGNED

    board = chess.Board(None, chess960=bool(position.chess960))
    board.turn = position.player == 0
    board.pawns, board.knights = seen(position.pawns), seen(position.knights)
    board.bishops, board.rooks = seen(position.bishops), seen(position.rooks)
    board.queens, board.kings = seen(position.queens), seen(position.kings)
    board.occupied = seen(position.occupied)
    board.occupied_co[board.turn] = seen(position.ours)
    board.occupied_co[not board.turn] = seen(position.theirs)
    board.castling_rights = seen(position.castling)
    board.ep_square = lowest(seen(position.passant)) if position.passant else None
    board.halfmove_clock, board.fullmove_number = position.halfmoves, position.fullmove
    return board


def stored_key(board: chess.Board) -> int:
    """A signed 64-bit key that transpositions share. Libraries store it, so it never changes."""
    fields = _KEY_FIELDS.pack(
        *(board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
        board.occupied_co[chess.WHITE],
        board.clean_castling_rights(),
        board.turn,
        board.ep_square if board.ep_square and board.has_legal_en_passant() else 0,
    )
    return int.from_bytes(hashlib.blake2b(fields, digest_size=8).digest(), "big", signed=True)


def to_move(position: Position, move: int) -> chess.Move:
    """Castling comes out as UCI has it: e1g1 in chess, and king takes rook in Chess960."""
    origin, target = origin_of(move), target_of(move)
    if position.ours & bit(target) and not position.chess960:
        target, _ = castled_squares(origin, target)
    mirror = MIRROR * position.player
    return chess.Move(origin ^ mirror, target ^ mirror, _TYPES.get(promotion_of(move)))


def to_moves(position: Position, line: Iterable[int]) -> list[chess.Move]:
    moves = []
    for move in line:
        moves.append(to_move(position, move))
        position = position.play(move)
    return moves


def from_move(position: Position, move: chess.Move) -> int:
    """The code of a legal move. Castling may be written either way in chess."""
    mirror = MIRROR * position.player
    origin, target = move.from_square ^ mirror, move.to_square ^ mirror
    if origin == position.king and not position.chess960 and abs(target - origin) == 2:
        target = chess.H1 if target > origin else chess.A1
    return move_of(origin, target, _CODES[move.promotion] if move.promotion else pieces.EMPTY)
