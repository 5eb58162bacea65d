"""Reads a move in SAN or UCI as people type it, and says why one cannot be played."""

import re
from contextlib import suppress
from typing import NamedTuple

import chess

from plywise import text as texts
from plywise.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError

_STANDARD = re.compile("(?:[KQRBN][a-h]?x?|[a-h]x)?[a-h][1-8][+#]?")
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞‐‑–—−×", "KQRBNKQRBN-----x", "♙♟ ")
_DECORATION = re.compile(r"^[0-9]+\.+|(?:e\.?p\.?|[+#!?]){1,8}$")
_CASTLING = re.compile("[o0]-?[o0](-?[o0])?", re.I)
_SQUARES = r"([a-h])?([1-8])?[-x:]?([a-h][1-8])(?:[=/(]?([nbrqkp])\)?)?"
_WITH_PIECE = re.compile("([pnbrqk])" + _SQUARES, re.I | re.A)
_WITHOUT_PIECE = re.compile("()" + _SQUARES, re.I | re.A)


class _Reading(NamedTuple):
    """What a text says about a move."""

    piece: chess.PieceType | None
    origins: chess.Bitboard
    target: chess.Square
    promotion: chess.PieceType | None


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """The legal move that a text names. Letter case decides only between bishop and b-file."""
    if _STANDARD.fullmatch(text):
        with suppress(ValueError):
            return board.parse_san(text)  # Quicker, for the many moves of a large file.
    typed = texts.one_line(text)
    bare = _DECORATION.sub("", typed.translate(_FIGURINES))
    if castling := _CASTLING.fullmatch(bare):
        return _castle(board, typed, kingside=not castling[1])
    patterns = (_WITH_PIECE, _WITHOUT_PIECE) if bare[:1] == "B" else (_WITHOUT_PIECE, _WITH_PIECE)
    readings = [_reading(found) for pattern in patterns if (found := pattern.fullmatch(bare))]
    if not readings:
        raise MalformedMoveError(
            f"{texts.quoted(typed)} is no chess move; write one like e4, Nf3, O-O, e8=Q or e2e4"
        )
    for reading in readings:
        fitting = _fitting(board, reading)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            choices = " or ".join(sorted(board.san(move) for move in fitting))
            raise AmbiguousMoveError(f"{texts.quoted(typed)} could be {choices}")
    raise IllegalMoveError(f"{typed} is illegal: {_objection(board, readings[0])}")


def _piece_type(letter: str | None) -> chess.PieceType | None:
    return chess.PIECE_SYMBOLS.index(letter.lower()) if letter else None


def _reading(found: re.Match[str]) -> _Reading:
    letter, file, rank, target, promotion = found.groups()
    piece = _piece_type(letter) or (None if file and rank else chess.PAWN)
    if piece == chess.PAWN:
        file = file or target[0]
    origins = chess.BB_FILES[chess.parse_file(file.lower())] if file else chess.BB_ALL
    origins &= chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL
    return _Reading(piece, origins, chess.parse_square(target.lower()), _piece_type(promotion))


def _movers(board: chess.Board, reading: _Reading) -> chess.Bitboard:
    if reading.piece is None:
        return reading.origins & board.occupied_co[board.turn]
    return reading.origins & board.pieces_mask(reading.piece, board.turn)


def _fitting(board: chess.Board, reading: _Reading) -> list[chess.Move]:
    legal = list(board.generate_legal_moves(_movers(board, reading)))
    exact = [
        move
        for move in legal
        if move.to_square == reading.target and reading.promotion in (None, move.promotion)
    ]
    wing = _castling_wing(board, reading)
    return exact or [
        move
        for move in legal
        if board.is_castling(move) and board.is_kingside_castling(move) == wing
    ]


def _castling_wing(board: chess.Board, reading: _Reading) -> bool | None:
    """True or False if the king is sent to castle short or long, to its square or its rook's."""
    kings = _movers(board, reading) & board.kings & chess.BB_BACKRANKS
    king, target = chess.lsb(kings), reading.target
    if not kings or reading.promotion or king // 8 != target // 8:
        return None
    onto_rook = board.pieces_mask(chess.ROOK, board.turn) & chess.BB_SQUARES[target]
    if onto_rook:
        return target > king if board.castling_rights & onto_rook else None
    if target % 8 in (chess.FILE_C, chess.FILE_G) and abs(target - king) > 1:
        return target % 8 == chess.FILE_G
    return None


def _castle(board: chess.Board, typed: str, kingside: bool) -> chess.Move:
    for move in board.generate_castling_moves():
        if board.is_kingside_castling(move) == kingside:
            return move
    raise IllegalMoveError(f"{typed} is illegal: {_castling_objection(board, kingside)}")


def _castling_objection(board: chess.Board, kingside: bool) -> str:
    king = chess.lsb(board.pieces_mask(chess.KING, board.turn))
    rights = board.clean_castling_rights() & board.occupied_co[board.turn]
    rook = next((rook for rook in chess.scan_forward(rights) if (rook > king) == kingside), None)
    if rook is None:
        return "the king or that rook has moved, so the right to castle is lost"
    if board.is_check():
        return "the king cannot castle out of check"
    king_to, rook_to = (king // 8 * 8 + file for file in ((6, 5) if kingside else (2, 3)))
    crossed = chess.between(king, king_to) | chess.between(rook, rook_to)
    needed = chess.SquareSet(crossed) | chess.SquareSet([king_to, rook_to])
    for square in needed:
        if square not in (king, rook) and board.piece_at(square):
            return f"{_named(board, square)} is in the way"
    return "the king cannot castle through or into check"


def _named(board: chess.Board, square: chess.Square) -> str:
    piece = chess.piece_name(board.piece_type_at(square) or chess.PAWN)
    return f"the {piece} on {chess.square_name(square)}"


def _objection(board: chess.Board, reading: _Reading) -> str:
    side = chess.COLOR_NAMES[board.turn].title()
    target = chess.square_name(reading.target)
    piece = chess.piece_name(reading.piece) if reading.piece else "piece"
    movers = list(chess.scan_forward(_movers(board, reading)))
    if not movers:
        if reading.origins.bit_count() == 1:
            return f"{side} has no {piece} on {chess.square_name(chess.lsb(reading.origins))}"
        return f"{side} has no {piece} that can move to {target}"
    if (wing := _castling_wing(board, reading)) is not None:
        return _castling_objection(board, wing)
    if board.color_at(reading.target) == board.turn:
        return f"{_named(board, reading.target)} is {side}'s own"
    mask = chess.BB_SQUARES[reading.target]
    for move in board.generate_pseudo_legal_moves(_movers(board, reading), mask):
        if board.is_legal(move):
            return "only a pawn on the last rank promotes, to a queen, rook, bishop or knight"
        return _danger(board, move)
    if len(movers) > 1:
        return f"no {piece} can move to {target}"
    return _obstacle(board, movers[0], reading.target)


def _danger(board: chess.Board, move: chess.Move) -> str:
    """Why a move that the piece could make is forbidden."""
    after = board.copy(stack=False)
    after.push(move)
    king = chess.lsb(after.pieces_mask(chess.KING, board.turn))
    attacker = chess.lsb(after.attackers_mask(after.turn, king))
    if king == move.to_square:
        return f"the king would be in check from {_named(after, attacker)}"
    if board.checkers_mask() & chess.BB_SQUARES[attacker]:
        return f"the king is in check from {_named(after, attacker)}"
    return f"{_named(board, move.from_square)} is pinned to the king by {_named(after, attacker)}"


def _obstacle(board: chess.Board, origin: chess.Square, target: chess.Square) -> str:
    """Why a piece cannot reach a square."""
    alone = chess.Board(None)
    alone.turn = board.turn
    alone.set_piece_at(origin, board.piece_at(origin))
    mask = chess.BB_SQUARES[target]
    if any(alone.generate_pseudo_legal_moves(to_mask=mask)):
        blocker = chess.lsb(chess.between(origin, target) & board.occupied or mask)
        return f"{_named(board, blocker)} is in the way"
    if alone.attacks_mask(origin) & mask:
        return f"there is nothing for the pawn to take on {chess.square_name(target)}"
    return f"{_named(board, origin)} cannot move to {chess.square_name(target)}"
