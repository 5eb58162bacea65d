"""The rules of chess and Chess960, as an immutable position."""

from __future__ import annotations

from collections.abc import Iterable

from plywise import games, jit
from plywise.games.chess.rules import material, movegen
from plywise.games.chess.rules.attacks import EVERYWHERE, LIGHT_SQUARES, RANK_1
from plywise.games.chess.rules.board import Board
from plywise.games.chess.rules.pieces import (
    KING,
    MAX_MOVES,
    PAWN,
    ROOK,
    origin_of,
    promotion_of,
    target_of,
)
from plywise.jit import bit, byteswap, mix, popcount, shr
from plywise.search import hooks

MATE_IN_PAWNS = 320.0
FIFTY_MOVES = 100

_LOW_SALT, _MIDDLE_SALT, _HIGH_SALT, _RIGHTS_SALT, _CLOCK_SALT = (mix(seed) for seed in range(5))
_PLAYER_BIT = 24
"""A square that can hold neither a castling rook nor an en passant target."""


class Position(Board):
    """A board with the rules, and the hooks of the Game protocol."""

    __slots__ = ()

    max_score = MATE_IN_PAWNS
    max_moves = MAX_MOVES
    repetitions = 3
    textbook_depth = 3
    perft_ignores_outcome = True

    def checkers(self) -> int:
        return movegen.their_attackers(self, self.king, self.occupied)

    def list_moves(self, out: jit.Array) -> int:
        return movegen.generate(self, movegen.constraints_of(self), EVERYWHERE, movegen.ALL, out)

    def count_moves(self) -> int:
        return movegen.generate(self, movegen.constraints_of(self), EVERYWHERE, movegen.ALL, None)

    def moves(self) -> Iterable[int]:
        return hooks.legal_moves(self)

    def null_move(self) -> Position:
        """The same board with the other side to move."""
        return Position(
            byteswap(self.theirs),
            byteswap(self.low),
            byteswap(self.middle),
            byteswap(self.high),
            byteswap(self.castling),
            0,
            1 - self.player,
            self.halfmoves + 1,
            self.fullmove + self.player,
            self.chess960,
        )

    def play(self, move: int) -> Position:
        origin, target = bit(origin_of(move)), bit(target_of(move))
        piece = self.piece_on(origin_of(move))
        theirs = self.theirs
        emptied = origin | target
        castling = self.castling & ~emptied
        halfmoves = 0 if theirs & target else self.halfmoves + 1
        passant = castled_rook = 0
        if piece == PAWN:
            halfmoves = 0
            piece = promotion_of(move) if promotion_of(move) else PAWN
            emptied |= shr(target & self.passant, 8)
            passant = shr(target, 8) if shr(target, 16) == origin else 0
        elif piece == KING:
            castling &= ~RANK_1
            if self.ours & target:
                king_to, rook_to = movegen.castled_squares(origin_of(move), target_of(move))
                target, castled_rook = bit(king_to), bit(rook_to)
        after = Position(
            byteswap(theirs & ~emptied),
            byteswap(self.low & ~emptied | (target if piece & 1 else 0)),
            byteswap(self.middle & ~emptied | (target if piece & 2 else 0)),
            byteswap(self.high & ~emptied | (target if piece & ROOK else 0) | castled_rook),
            byteswap(castling),
            byteswap(passant),
            1 - self.player,
            halfmoves,
            self.fullmove + self.player,
            self.chess960,
        )
        return after.without_illegal_en_passant() if passant else after

    def without_illegal_en_passant(self) -> Position:
        """Drops an en passant square with no legal capture, since repetition ignores it."""
        passant = self.passant if movegen.en_passant_capturers(self) else 0
        return Position(
            self.ours,
            self.low,
            self.middle,
            self.high,
            self.castling,
            passant,
            self.player,
            self.halfmoves,
            self.fullmove,
            self.chess960,
        )

    def insufficient_material(self) -> bool:
        """Whether no series of moves can mate: one knight at most, or bishops on one colour."""
        if self.pawns | self.straight_sliders:
            return False
        if self.knights:
            return popcount(self.non_pawns) == 1
        return self.bishops & LIGHT_SQUARES == 0 or self.bishops & ~LIGHT_SQUARES == 0

    def outcome(self) -> float | None:
        if self.count_moves() == 0:
            mated = MATE_IN_PAWNS if self.player else -MATE_IN_PAWNS
            return mated if self.checkers() else 0.0
        if self.halfmoves >= FIFTY_MOVES or self.insufficient_material():
            return 0.0
        return None

    def key(self) -> int:
        """Equal for positions that count as repeated, so the move counters are left out."""
        rights = self.castling | self.passant | self.player << _PLAYER_BIT
        return (
            mix(self.ours)
            ^ mix(self.low ^ _LOW_SALT)
            ^ mix(self.middle ^ _MIDDLE_SALT)
            ^ mix(self.high ^ _HIGH_SALT)
            ^ mix(rights ^ _RIGHTS_SALT)
        )

    def symmetric_key(self) -> int:
        """For proofs, in which the fifty-move count can change the value."""
        return self.key() ^ mix(self.halfmoves + _CLOCK_SALT)

    def evaluate(self) -> float:
        value = material.evaluate(self, self.null_move())
        return -value if self.player else value

    def gain(self, move: int) -> float:
        return material.gain(self, move)

    def priority(self, move: int) -> float:
        return material.priority(self, move)

    def game_name(self) -> str:
        return "chess960" if self.chess960 else "chess"

    def _repr_svg_(self) -> str:
        return games.of(self).notation.svg(self)


def position_from(fields: jit.Array) -> Position:
    """From a row of an array, as positions are stored and handed to compiled code in bulk."""
    ours, low, middle, high, castling, passant, player, halfmoves, fullmove, chess960 = jit.numbers(
        fields
    )
    return Position(
        ours, low, middle, high, castling, passant, player, halfmoves, fullmove, chess960
    )
