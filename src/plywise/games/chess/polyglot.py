"""Reads and writes Polyglot opening books."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import chess
import chess.polyglot

from plywise.errors import InputError
from plywise.games.chess.notation.boards import from_move, to_board
from plywise.games.chess.rules import Position

MAX_WEIGHT = 2**16 - 1
_ENTRY = chess.polyglot.ENTRY_STRUCT
_SPOT_CHECKS = 64


def book_moves(path: Path, position: Position) -> dict[int, int]:
    """The legal moves that a book gives for a position, with their weights, all above 0."""
    try:
        with chess.polyglot.open_reader(path.expanduser()) as book:
            keys = [book[at].key for at in range(0, len(book), len(book) // _SPOT_CHECKS + 1)]
            entries = [one for board in _boards(position) for one in book.find_all(board)]
    except OSError as error:
        if error.strerror:
            raise InputError(f"cannot read the book {path}: {error.strerror}") from error
        raise _no_book(path) from error
    if not keys or keys != sorted(keys):
        raise _no_book(path)
    return {from_move(position, entry.move): entry.weight for entry in entries}


def _boards(position: Position) -> Iterator[chess.Board]:
    """The position under each key that it may have.

    Polyglot hashes the en passant file even if the capture is illegal, when a Position forgets it.
    """
    yield to_board(position)
    if position.halfmoves == 0 and not position.passant:
        for square in chess.SquareSet(chess.BB_RANK_3 if position.player else chess.BB_RANK_6):
            board = to_board(position)
            board.ep_square = square
            if board.has_pseudo_legal_en_passant() and not board.has_legal_en_passant():
                if not board.status() & chess.STATUS_INVALID_EP_SQUARE:
                    yield board


def _no_book(path: Path) -> InputError:
    return InputError(f"{path} is no Polyglot book; `plywise book` builds one from PGN files")


def entry_of(board: chess.Board, move: chess.Move) -> tuple[int, int]:
    """A position's key and a move's code. Castling is the king taking its rook."""
    target = move.to_square
    if board.is_castling(move) and not board.chess960:
        target = move.from_square & 56 | (7 if board.is_kingside_castling(move) else 0)
    promotion = move.promotion - 1 if move.promotion else 0
    return chess.polyglot.zobrist_hash(board), target | move.from_square << 6 | promotion << 12


def encoded(weights: Mapping[tuple[int, int], int]) -> bytes:
    """A book of entries. A position's weights are scaled down together if one would not fit."""
    heaviest: dict[int, int] = {}
    for (key, _), weight in weights.items():
        heaviest[key] = max(heaviest.get(key, MAX_WEIGHT), weight)
    rows = sorted((key, -weight, move) for (key, move), weight in weights.items())
    return b"".join(
        _ENTRY.pack(key, move, max(1, -weight * MAX_WEIGHT // heaviest[key]), 0)
        for key, weight, move in rows
    )
