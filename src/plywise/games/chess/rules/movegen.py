"""Generates legal moves only, from the checks, pins and attacked squares of a position.

Every function that writes moves takes `out`, and only counts them when that is None.
"""

from typing import NamedTuple

from plywise import jit
from plywise.games.chess.rules.attacks import (
    EVERYWHERE,
    FILE_A,
    FILE_H,
    RANK_3,
    RANK_8,
    between,
    bishop_attacks,
    diagonals,
    file_of,
    king_attacks,
    knight_attacks,
    our_pawn_attacks,
    rook_attacks,
    straights,
    their_pawn_attacks,
)
from plywise.games.chess.rules.board import Board
from plywise.games.chess.rules.pieces import BISHOP, EMPTY, KNIGHT, QUEEN, ROOK, move_of
from plywise.jit import bit, lowest, popcount, shl, shr, without_lowest

NOISY, QUIET, ALL = 1, 2, 3
"""Kinds of move. Captures and promotions are noisy."""

C1, D1, F1, G1 = 2, 3, 5, 6


class Constraints(NamedTuple):
    """What the safety of the mover's king forbids."""

    attacked: int
    """By the opponent, seeing through our king."""
    evasions: int
    """Where other pieces than the king may land: everywhere, unless in check."""
    diagonal_pins: int
    """The lines from the king to each pinning bishop or queen, the pinner included."""
    straight_pins: int


def attacked_squares(board: Board, occupied: int) -> int:
    """The squares that the opponent attacks."""
    theirs = board.theirs
    attacked = their_pawn_attacks(board.pawns & theirs)
    attacked |= king_attacks(lowest(board.kings & theirs))
    pieces = board.knights & theirs
    while pieces:
        attacked |= knight_attacks(lowest(pieces))
        pieces = without_lowest(pieces)
    pieces = board.diagonal_sliders & theirs
    while pieces:
        attacked |= bishop_attacks(lowest(pieces), occupied)
        pieces = without_lowest(pieces)
    pieces = board.straight_sliders & theirs
    while pieces:
        attacked |= rook_attacks(lowest(pieces), occupied)
        pieces = without_lowest(pieces)
    return attacked


def their_attackers(board: Board, square: int, occupied: int) -> int:
    """The opponent's pieces that attack a square, the king apart."""
    return board.theirs & (
        our_pawn_attacks(bit(square)) & board.pawns
        | knight_attacks(square) & board.knights
        | bishop_attacks(square, occupied) & board.diagonal_sliders
        | rook_attacks(square, occupied) & board.straight_sliders
    )


def _pins(king: int, snipers: int, occupied: int) -> int:
    """Lines with one piece between king and sniper. If that piece is theirs, none of ours is."""
    lines = 0
    while snipers:
        line = between(king, lowest(snipers))
        if popcount(line & occupied) == 1:
            lines |= line | bit(lowest(snipers))
        snipers = without_lowest(snipers)
    return lines


@jit.inline
def constraints_of(board: Board) -> Constraints:
    king, occupied, theirs = board.king, board.occupied, board.theirs
    attacked = attacked_squares(board, occupied ^ bit(king))
    evasions = EVERYWHERE
    if attacked & bit(king):
        checkers = their_attackers(board, king, occupied)
        evasions = 0 if without_lowest(checkers) else checkers | between(king, lowest(checkers))
    return Constraints(
        attacked,
        evasions,
        _pins(king, diagonals(king) & board.diagonal_sliders & theirs, occupied),
        _pins(king, straights(king) & board.straight_sliders & theirs, occupied),
    )


def en_passant_capturers(board: Board) -> int:
    """The pawns that may legally take en passant."""
    victim = shr(board.passant, 8)
    pawns = their_pawn_attacks(board.passant) & board.pawns & board.ours
    legal = 0
    while pawns:
        pawn = bit(lowest(pawns))
        occupied = board.occupied ^ pawn ^ victim ^ board.passant
        if not their_attackers(board, board.king, occupied) & ~victim:
            legal |= pawn
        pawns ^= pawn
    return legal


def castled_squares(king: int, rook: int) -> tuple[int, int]:
    """Where the king and the rook land."""
    return (G1, F1) if rook > king else (C1, D1)


def _castling_rooks(board: Board, attacked: int) -> int:
    """The rooks with which the mover may castle now."""
    king = board.king
    rooks = board.castling & board.ours
    legal = 0
    while rooks:
        rook = lowest(rooks)
        rooks = without_lowest(rooks)
        king_to, rook_to = castled_squares(king, rook)
        others = board.occupied ^ bit(king) ^ bit(rook)
        walk = between(king, king_to) | bit(king_to) | bit(king)
        if (walk | between(rook, rook_to) | bit(rook_to)) & others or walk & attacked:
            continue
        # In Chess960 the rook may have been shielding the king's new square.
        exposed = rook_attacks(king_to, others | bit(rook_to))
        if not exposed & board.straight_sliders & board.theirs:
            legal |= bit(rook)
    return legal


def _add(out: jit.Array | None, count: int, origin: int, targets: int) -> int:
    if out is None:
        return count + popcount(targets)
    while targets:
        out[count] = move_of(origin, lowest(targets), EMPTY)
        count += 1
        targets = without_lowest(targets)
    return count


def _add_pawn_steps(out: jit.Array | None, count: int, step: int, targets: int) -> int:
    if out is None:
        return count + popcount(targets) + 3 * popcount(targets & RANK_8)
    while targets:
        target = lowest(targets)
        if target >= 56:
            out[count] = move_of(target - step, target, QUEEN)
            out[count + 1] = move_of(target - step, target, KNIGHT)
            out[count + 2] = move_of(target - step, target, ROOK)
            out[count + 3] = move_of(target - step, target, BISHOP)
            count += 4
        else:
            out[count] = move_of(target - step, target, EMPTY)
            count += 1
        targets = without_lowest(targets)
    return count


@jit.inline
def _pawn_moves(
    board: Board, limits: Constraints, pawns: int, kinds: int, out: jit.Array | None
) -> int:
    _, evasions, diagonal_pins, straight_pins = limits
    empty = ~board.occupied
    held = diagonal_pins | straight_pins & ~file_of(board.king)
    pushed = shl(pawns & ~held, 8) & empty
    count = 0
    if kinds & NOISY:
        free = pawns & ~straight_pins & ~diagonal_pins
        pinned = pawns & diagonal_pins
        left = shl(free & ~FILE_A, 7) | shl(pinned & ~FILE_A, 7) & diagonal_pins
        right = shl(free & ~FILE_H, 9) | shl(pinned & ~FILE_H, 9) & diagonal_pins
        count = _add_pawn_steps(out, count, 7, left & board.theirs & evasions)
        count = _add_pawn_steps(out, count, 9, right & board.theirs & evasions)
        count = _add_pawn_steps(out, count, 8, pushed & RANK_8 & evasions)
        capturers = en_passant_capturers(board) & pawns if board.passant else 0
        while capturers:
            count = _add(out, count, lowest(capturers), board.passant)
            capturers = without_lowest(capturers)
    if kinds & QUIET:
        count = _add_pawn_steps(out, count, 8, pushed & ~RANK_8 & evasions)
        count = _add_pawn_steps(out, count, 16, shl(pushed & RANK_3, 8) & empty & evasions)
    return count


@jit.inline
def generate(
    board: Board, limits: Constraints, origins: int, kinds: int, out: jit.Array | None
) -> int:
    """Writes the legal moves of some kinds from some squares, and returns their number."""
    attacked, evasions, diagonal_pins, straight_pins = limits
    occupied, movers = board.occupied, board.ours & origins
    wanted = (board.theirs if kinds & NOISY else 0) | (~occupied if kinds & QUIET else 0)
    allowed = wanted & evasions
    count = _pawn_moves(board, limits, board.pawns & movers, kinds, out)

    pieces = board.knights & movers & ~diagonal_pins & ~straight_pins
    while pieces:
        count = _add(out, count, lowest(pieces), knight_attacks(lowest(pieces)) & allowed)
        pieces = without_lowest(pieces)
    pieces = board.diagonal_sliders & movers & ~straight_pins
    while pieces:
        origin = lowest(pieces)
        room = diagonal_pins if diagonal_pins & bit(origin) else EVERYWHERE
        count = _add(out, count, origin, bishop_attacks(origin, occupied) & allowed & room)
        pieces = without_lowest(pieces)
    pieces = board.straight_sliders & movers & ~diagonal_pins
    while pieces:
        origin = lowest(pieces)
        room = straight_pins if straight_pins & bit(origin) else EVERYWHERE
        count = _add(out, count, origin, rook_attacks(origin, occupied) & allowed & room)
        pieces = without_lowest(pieces)

    if board.kings & movers:
        targets = king_attacks(board.king) & wanted & ~attacked
        if kinds & QUIET and board.castling & board.ours:
            targets |= _castling_rooks(board, attacked)
        count = _add(out, count, board.king, targets)
    return count
