"""Chess positions and moves as text, for a terminal and for the web app."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from plywise.base.notation import Notation
from plywise.errors import IllegalMoveError, PositionError
from plywise.game import Json, Result
from plywise.games.chess.notation import fen, san
from plywise.games.chess.notation.boards import from_move, to_board, to_move
from plywise.games.chess.rules import MATE_IN_PAWNS, Position
from plywise.games.chess.rules.pieces import MIRROR, origin_of, target_of
from plywise.jit import wrap
from plywise.search import hooks

_LIGHT, _DARK, _CHECK = "#c8ab83", "#94704c", "#d9534f"
_INK = {chess.WHITE: "#ffffff", chess.BLACK: "#000000"}


class ChessNotation(Notation[Position]):
    sides = ("White", "Black")
    move_example = "e4, Nf3 or e2e4"

    def start(self) -> Position:
        return self.parse(chess.STARTING_FEN)

    def parse(self, text: str) -> Position:
        return fen.read(text, chess960=self.game.entry.name == "chess960")

    def format(self, position: Position) -> str:
        return to_board(position).fen()

    def check(self, position: Position) -> None:
        try:
            sound = all(field == wrap(field) for field in position) and position == fen.parse(
                self.format(position), bool(position.chess960)
            )
        except (AttributeError, IndexError, TypeError):
            sound = False
        if not sound:
            raise PositionError("these fields make no chess position; read one from a FEN")

    def successors(self, position: Position) -> list[Json]:
        """Also where a draw stands, as other chess programs list them."""
        return [
            {"move": self.name(position, move), "position": self.format(position.play(move))}
            for move in hooks.legal_moves(position)
        ]

    def name(self, position: Position, move: int) -> str:
        return to_move(position, move).uci()

    def label(self, position: Position, move: int) -> str:
        return to_board(position).san(to_move(position, move))

    def parse_move(self, position: Position, text: str) -> int:
        board = to_board(position)
        if not any(board.legal_moves):
            raise IllegalMoveError(f"the game has ended in {self.ending(position)}")
        return from_move(position, san.parse_move(board, text))

    def result(self, position: Position, history: Sequence[Position] = ()) -> Result | None:
        since_irreversible = history[max(0, len(history) - position.halfmoves) :]
        result = super().result(position, since_irreversible)
        return result and replace(result, score=result.score / MATE_IN_PAWNS)

    def counts_points(self) -> bool:
        return False

    def ending(self, position: Position) -> str:
        if position.count_moves() == 0:
            return "checkmate" if position.checkers() else "stalemate"
        return "insufficient material" if position.insufficient_material() else "fifty-move rule"

    def diagram(self, position: Position) -> list[str]:
        return str(to_board(position)).replace(" ", "").splitlines()

    def render(self, position: Position, side: int = 0) -> str:
        board = to_board(position)
        files = range(8) if side == 0 else range(7, -1, -1)
        rows = [
            f" {rank + 1} " + "".join(_cell(board, chess.square(file, rank)) for file in files)
            for rank in reversed(files)
        ]
        return "\n".join([*rows, "   " + "".join(f" {chess.FILE_NAMES[file]} " for file in files)])

    def view(self, position: Position) -> Json:
        board = to_board(position)
        check = _checked_king(board)
        return {
            "fen": board.fen(),
            "pieces": {
                chess.square_name(square): piece.symbol()
                for square, piece in board.piece_map().items()
            },
            "side": position.player,
            "check": None if check is None else chess.square_name(check),
            "diagram": self.diagram(position),
            "moves": [_move_view(position, board, move) for move in self.legal(position)],
        }


def _checked_king(board: chess.Board) -> chess.Square | None:
    return board.king(board.turn) if board.is_check() else None


def _cell(board: chess.Board, square: chess.Square) -> str:
    """Letters, not figurines: they are legible in any font, and tell the sides apart uncoloured."""
    shade = _LIGHT if chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else _DARK
    piece = board.piece_at(square)
    if piece is None:
        return f"[{shade} on {shade}] . [/]"
    ground = _CHECK if square == _checked_king(board) else shade
    return f"[bold {_INK[piece.color]} on {ground}] {piece.symbol()} [/]"


def _move_view(position: Position, board: chess.Board, code: int) -> Json:
    move, mirror = to_move(position, code), MIRROR * position.player
    return {
        "move": move.uci(),
        "label": board.san(move),
        "from": chess.square_name(origin_of(code) ^ mirror),
        "to": chess.square_name(move.to_square),
        "promotion": chess.piece_symbol(move.promotion) if move.promotion else None,
        "rook": chess.square_name(target_of(code) ^ mirror) if board.is_castling(move) else None,
    }
