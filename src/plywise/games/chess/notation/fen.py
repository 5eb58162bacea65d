"""Reads FEN and EPD, and refuses any position that the rules are not defined on.

A check that no last move could have given is let through if two pieces at most give it: the rules
are well defined there, and published perft suites hold such positions.
"""

import re
from contextlib import suppress
from urllib.parse import unquote_plus

import chess

from plywise import text as texts
from plywise.errors import PositionError
from plywise.games.chess.notation.boards import from_board
from plywise.games.chess.rules import Position

MAX_COUNTER = 100_000
CHESS960_STARTS = 960

_SIDES = {"w": chess.WHITE, "white": chess.WHITE, "b": chess.BLACK, "black": chess.BLACK}
_FULL_SET = {chess.KNIGHT: 2, chess.BISHOP: 2, chess.ROOK: 2, chess.QUEEN: 1}
_WRAPPED = re.compile(r"""(?:\[\s*fen\s+|(?:position\s+)?fen:?\s+)?["']?(.*?)["']?\]?""", re.I)
_OPERATION = re.compile(r"[;A-Za-z]")
_COUNTER_OPERATION = re.compile(r"(?:^|;)\s*(hmvc|fmvn) ([^;]*)")
_DASHES = str.maketrans("–—−", "---")
_NO_MOVES = "give the position alone, without a list of moves"
_URL = re.compile(r"https?://\S+|(?:www\.)?(?:lichess\.org|chess\.com)/\S+")
_EMBEDDED = re.compile(
    r"""(?<![^\W_])(?:[1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8}\s+[wb]
    (?: \s+(?:-|[KQA-Hkqa-h]{1,4})\s+(?:-|[a-h][36])(?![\w-])
        (?:\s+[0-9]+\s+[0-9]+)?+(?![ \t]*-?[0-9]++(?![.…]))
      | (?=[ \t]*(?:$|[.,;)\]"'`])) )""",
    re.VERBOSE | re.MULTILINE,
)


def read(text: str, chess960: bool) -> Position:
    """The one position in a pasted text: a sentence, a link, PGN tags or an engine's output."""
    plain = _URL.sub(lambda url: unquote_plus(url[0]).replace("_", " "), text).translate(_DASHES)
    found = list(_EMBEDDED.finditer(plain))
    fens = list(dict.fromkeys(texts.one_line(one[0]) for one in found))
    if len(fens) > 1:
        raise PositionError(f"the text holds {len(fens):,} different positions; give one")
    try:
        return parse(text, chess960)
    except PositionError:
        if not found:
            raise
    if re.match(r"\s+moves\s+[a-h][1-8]", plain[found[0].end() :]):
        raise PositionError(_NO_MOVES)
    return parse(fens[0], chess960)


def parse_tag(text: str, chess960: bool) -> Position:
    """A game's FEN tag, which programs often write with castling rights that do not fit it.

    With all the men on the board, those mean Chess960 without its Variant tag. Otherwise they are
    left over from a position editor, and are dropped.
    """
    with suppress(ValueError):
        board = chess.Board(text, chess960=chess960)
        rights, usable = board.castling_rights, board.clean_castling_rights()
        if rights != usable and board.occupied.bit_count() == 32:
            shuffled = chess.Board(text, chess960=True)
            if shuffled.pawns == chess.BB_RANK_2 | chess.BB_RANK_7 and shuffled.is_valid():
                return parse(text, chess960=True)
        if rights != usable and set(text.split()[2]) <= set("KQkq"):
            return parse(board.fen(), chess960)
    return parse(text, chess960)


def parse(text: str, chess960: bool) -> Position:
    """The position in a FEN or EPD. Castling rights given as files make it Chess960."""
    line = texts.one_line(text).translate(_DASHES)
    if wrapped := _WRAPPED.fullmatch(line):
        line = wrapped[1]
    if line.lower() in ("start", "startpos"):
        line = chess.STARTING_FEN
    if chess960 and re.fullmatch("[0-9]{1,4}", line):
        return numbered_start(int(line))
    head, semicolon, tail = line.partition(";")
    fields = head.split()
    if len(fields) < 2:
        raise PositionError(
            f"{texts.quoted(line)} is no FEN, which gives the board, the side to move, castling "
            f"rights and the en passant square: {chess.STARTING_FEN}"
        )
    placement, side, castling, passant, *rest = fields + ["-"] * (4 - len(fields))
    board = chess.Board(None, chess960=chess960)
    _place(board, placement)
    if side.lower() not in _SIDES:
        raise PositionError(f"the side to move must be w or b, not {texts.quoted(side)}")
    board.turn = _SIDES[side.lower()]
    _check_material(board)
    _check_checks(board)
    _grant_castling(board, castling)
    _set_en_passant(board, passant)
    _set_counters(board, " ".join(rest) + semicolon + tail)
    return from_board(board)


def numbered_start(number: int) -> Position:
    """A Chess960 start by its standard number. 518 is the start of chess."""
    if not 0 <= number < CHESS960_STARTS:
        raise PositionError(f"Chess960 starts are numbered from 0 to 959, not {number}")
    return from_board(chess.Board.from_chess960_pos(number))


def _colour(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].title()


def _place(board: chess.Board, placement: str) -> None:
    rows = placement.removesuffix("/").split("/")
    if len(rows) != 8:
        raise PositionError(f"the board must have 8 ranks separated by /, not {len(rows)}")
    for rank, row in zip(range(8, 0, -1), rows, strict=True):
        where = f"rank {rank} ({texts.quoted(row)})"
        if stray := re.search("[^1-8pnbrqkPNBRQK]", row):
            raise PositionError(
                f"{where} has {stray[0]!r}; use PNBRQK, pnbrqk, and 1 to 8 for empty squares"
            )
        width = sum(int(symbol) if symbol.isdigit() else 1 for symbol in row)
        if width != 8:
            raise PositionError(f"{where} has {width} squares; it must have 8")
        square = 8 * (rank - 1)
        for symbol in row:
            if not symbol.isdigit():
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
            square += int(symbol) if symbol.isdigit() else 1


def _check_material(board: chess.Board) -> None:
    for side in chess.COLORS:
        count = {kind: board.pieces_mask(kind, side).bit_count() for kind in chess.PIECE_TYPES}
        if count[chess.KING] != 1:
            kings = f"{count[chess.KING]} kings" if count[chess.KING] else "no king"
            raise PositionError(f"{_colour(side)} has {kings}; each side must have one")
        if count[chess.PAWN] > 8:
            raise PositionError(f"{_colour(side)} has {count[chess.PAWN]} pawns; the most is 8")
        promoted = sum(max(0, count[kind] - usual) for kind, usual in _FULL_SET.items())
        if count[chess.PAWN] + promoted > 8:
            raise PositionError(
                f"{_colour(side)} has too many pieces: {count[chess.PAWN]} pawns and {promoted} "
                "that must have been promoted, where 8 in all is the most"
            )
    if stranded := board.pawns & chess.BB_BACKRANKS:
        square = chess.square_name(chess.lsb(stranded))
        raise PositionError(f"there is a pawn on {square}; pawns stand on ranks 2 to 7")


def _check_checks(board: chess.Board) -> None:
    mover, other = _colour(board.turn), _colour(not board.turn)
    if board.attacks_mask(chess.lsb(board.kings)) & board.kings:
        raise PositionError("the kings stand next to each other; they must be a square apart")
    if board.was_into_check():
        raise PositionError(f"{other} is in check, so it cannot be {mover}'s move")
    if (checkers := board.checkers_mask().bit_count()) > 2:
        raise PositionError(f"{mover} is in check from {checkers} pieces; the most is 2")


def _grant_castling(board: chess.Board, rights: str) -> None:
    if rights == "-":
        return
    if not re.fullmatch("[KQA-Hkqa-h]{1,4}", rights) or len(set(rights)) < len(rights):
        raise PositionError(
            "castling rights must be -, letters from KQkq or the rooks' files, "
            f"not {texts.quoted(rights)}"
        )
    by_file = not set(rights) <= set("KQkq")
    wings = set()
    for right in rights:
        side = right.isupper()
        king, rook = _castling_pair(board, right)
        if (side, rook > king) in wings:
            raise PositionError(f"{rights} lets {_colour(side)} castle twice on one wing")
        wings.add((side, rook > king))
        if king % 8 != chess.FILE_E or rook % 8 not in (chess.FILE_A, chess.FILE_H):
            if not (board.chess960 or by_file):
                raise PositionError(
                    f"the castling right {right} needs {_colour(side)}'s king and rook on their "
                    "first squares; remove it, or choose the game chess960"
                )
            board.chess960 = True
        board.castling_rights |= chess.BB_SQUARES[rook]


def _castling_pair(board: chess.Board, right: str) -> tuple[int, int]:
    """The king and the rook that a castling right names. K and Q name the outermost rooks."""
    side, letter = right.isupper(), right.lower()
    home = chess.BB_RANK_1 if side == chess.WHITE else chess.BB_RANK_8
    king = chess.lsb(board.pieces_mask(chess.KING, side))
    rooks = list(chess.scan_forward(board.pieces_mask(chess.ROOK, side) & home))
    if letter == "k":
        rooks = [rook for rook in reversed(rooks) if rook > king]
    elif letter == "q":
        rooks = [rook for rook in rooks if rook < king]
    else:
        rooks = [rook for rook in rooks if chess.FILE_NAMES[rook % 8] == letter]
    if not (rooks and chess.BB_SQUARES[king] & home):
        raise PositionError(
            f"the castling right {right} needs {_colour(side)}'s king and rook on their first "
            "squares; remove it"
        )
    return king, rooks[0]


def _set_en_passant(board: chess.Board, name: str) -> None:
    if name == "-":
        return
    rank, forward = ("6", 8) if board.turn == chess.WHITE else ("3", -8)
    if not re.fullmatch(f"[a-hA-H]{rank}", name):
        raise PositionError(
            f"with {_colour(board.turn)} to move the en passant square must be - or on rank "
            f"{rank}, not {texts.quoted(name)}"
        )
    square = chess.parse_square(name.lower())
    pawn = chess.Piece(chess.PAWN, not board.turn)
    crossed = chess.BB_SQUARES[square] | chess.BB_SQUARES[square + forward]
    if board.piece_at(square - forward) != pawn or board.occupied & crossed:
        raise PositionError(f"no pawn has just passed {name}; the en passant square should be -")
    board.ep_square = square


def _set_counters(board: chess.Board, rest: str) -> None:
    """Reads FEN's two counters, or EPD's hmvc and fmvn. Other operations are passed over."""
    operation = _OPERATION.search(rest)
    split = operation.start() if operation else len(rest)
    numbers, operations = rest[:split].split(), rest[split:]
    if len(numbers) > 2 or (operations and not re.search("[ ;]", operations)):
        raise PositionError(
            f"after the en passant square come two move counters or EPD operations, not "
            f"{texts.quoted(rest)}"
        )
    if re.match(r"moves\b", operations):
        raise PositionError(_NO_MOVES)
    counters = dict(zip(("hmvc", "fmvn"), numbers, strict=False))
    counters.update(_COUNTER_OPERATION.findall(operations))
    board.halfmove_clock = _counter("halfmove clock", counters.get("hmvc", "0"))
    board.fullmove_number = max(1, _counter("move number", counters.get("fmvn", "1")))


def _counter(name: str, digits: str) -> int:
    if not re.fullmatch("[0-9]{1,9} ?", digits) or int(digits) > MAX_COUNTER:
        raise PositionError(
            f"the {name} must be a whole number from 0 to {MAX_COUNTER:,}, "
            f"not {texts.quoted(digits)}"
        )
    return int(digits)
