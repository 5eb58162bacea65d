"""Reads the games of a PGN text. Every word is used, kept as a comment, or reported."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import chess
import chess.pgn

from plywise import text as texts
from plywise.base.review import Problem
from plywise.errors import IllegalMoveError, InputError, MoveError, PositionError
from plywise.games.chess.notation import fen, san
from plywise.games.chess.notation.boards import to_board
from plywise.games.chess.records import tokens
from plywise.games.chess.records.tokens import RawGame, Token
from plywise.games.chess.session import tag_value

_STANDARD = (
    "",
    "?",
    "standard",
    "chess",
    "normal",
    "classical",
    "fromposition",
    "wild/0",
    "wild/1",
)
_SHUFFLED = ("chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "wild/fr")
_NULL_MOVES = ("--", "z0", "0000", "@@@@", "null", "pass")
_GLYPHS = {
    **{"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "=": 10, "~": 13, "∞": 13},
    **{"+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16},
    **{"-/+": 17, "∓": 17, "+-": 18, "-+": 19, "N": 146},
}
_CHECK_MARKS = ("+", "++", "#")
_ROSTER = {name.lower(): name for name in (*chess.pgn.TAG_ROSTER, "FEN", "SetUp", "Variant")}


@dataclass(frozen=True)
class Record:
    """One game's main line, as far as it is legal. A tree is too deep to pickle."""

    raw: RawGame
    number: int
    start: chess.Board
    moves: list[chess.Move]
    complete: bool

    def tree(self) -> chess.pgn.Game:
        """The whole game, with its comments and variations."""
        return _Parser(self.raw, self.number, self.start).game


def read(text: str) -> Iterator[Record | Problem]:
    for number, raw in enumerate(tokens.split(text), 1):
        try:
            start = _start(raw)
        except InputError as error:
            yield Problem(f"game {number}: {error}", number, raw.line)
            continue
        parser = _Parser(raw, number, start)
        yield from parser.problems
        moves = list(parser.game.mainline_moves())
        if moves or not parser.problems:
            yield Record(raw, number, start, moves, parser.complete)


def result_of(raw: RawGame) -> str:
    """ "1-0", "0-1", "1/2-1/2" or "*", from the end of the moves or else from the tag."""
    marks = [token.text for token in raw.tokens[-2:] if token.kind == "result"]
    for mark in (*marks, raw.tag("result") or ""):
        digits = re.sub("[^0-9½]", "", mark)
        if digits in ("10", "01"):
            return "-".join(digits)
        if digits in ("1212", "12", "½½", "0505"):
            return "1/2-1/2"
    return "*"


def _start(raw: RawGame) -> chess.Board:
    named = raw.tag("variant") or ""
    variant = re.sub("[ _-]", "", named.lower())
    if variant not in _STANDARD + _SHUFFLED:
        raise InputError(
            f"the variant {texts.quoted(named)} is not played here; chess and Chess960 are"
        )
    for token in raw.tokens:
        if token.kind == "bad_tag" and re.match(r"\[\s*(fen|variant)\b", token.text, re.IGNORECASE):
            raise InputError(f'{texts.quoted(token.text)} is no tag; write it as [Name "value"]')
    if not (setup := raw.tag("fen")):
        return chess.Board(chess960=variant in _SHUFFLED)
    try:
        return to_board(fen.parse(setup, chess960=variant in _SHUFFLED))
    except PositionError as error:
        raise PositionError(f"its FEN tag is wrong: {error}") from None


def numbered(board: chess.Board, move: str) -> str:
    return f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'} {move}"


@dataclass
class _Line:
    """The main line, or a variation that is open."""

    node: chess.pgn.GameNode
    board: chess.Board
    begun: bool = False
    waiting: list[str] = field(default_factory=list)
    """Comments that come before its first move."""


class _Parser:
    def __init__(self, raw: RawGame, number: int, start: chess.Board) -> None:
        self.game = chess.pgn.Game()
        self.problems: list[Problem] = []
        self.complete = True
        self._number = number
        for name, value in raw.tags.items():
            if re.fullmatch("[A-Za-z0-9][A-Za-z0-9_]*", name):
                self.game.headers[_ROSTER.get(name.lower(), name)] = tag_value(value)
        self.game.setup(start)
        self.game.headers["Result"] = result_of(raw)
        self._lines = [_Line(self.game, start.copy())]
        self._tokens = raw.tokens
        self._place = 0
        while self._place < len(self._tokens):
            self._place += 1
            self._take(self._tokens[self._place - 1])
        if len(self._lines) > 1:
            self._report(raw.tokens[-1], "a variation is never closed, so its moves are not judged")

    def _report(self, token: Token, message: str) -> None:
        self.problems.append(Problem(f"game {self._number}: {message}", self._number, token.line))

    def _take(self, token: Token) -> None:
        line = self._lines[-1]
        if token.kind == "word":
            self._play(token)
        elif token.kind == "comment":
            self._comment(token.text[1:].removesuffix("}"))
        elif token.kind == "glyph":
            self._glyph(token.text)
        elif token.kind == "open":
            self._open()
        elif token.kind == "close" and len(self._lines) > 1:
            self._lines.pop()
            self._lines[-1].node.comments += line.waiting
        elif token.kind == "close":
            self._report(token, "a ) closes no variation")
        elif token.kind == "open_comment":
            self._report(
                token, "a comment is never closed with }, so any moves in it are not judged"
            )
            self._comment(token.text[1:])
        elif token.kind == "bad_tag":
            self._report(token, f'{texts.quoted(token.text)} is no tag; write it as [Name "value"]')
            self._comment(token.text)

    def _comment(self, words: str) -> None:
        line = self._lines[-1]
        if words := texts.printable(words.strip()):
            opening = len(self._lines) > 1 and not line.begun
            (line.waiting if opening else line.node.comments).append(words)

    def _glyph(self, mark: str) -> None:
        code = int(mark[1:]) if mark[0] == "$" else _GLYPHS.get(mark)
        if code is not None and self._lines[-1].begun:
            self._lines[-1].node.nags.add(code)
        elif mark not in _CHECK_MARKS:
            self._comment(mark)

    def _open(self) -> None:
        """A variation replaces the move before it, or if there is none the move to come."""
        line = self._lines[-1]
        board = line.board.copy(stack=1)
        if line.begun and line.node.parent:
            board.pop()
            self._lines.append(_Line(line.node.parent, board))
        else:
            self._comment(f"({self._skip_line(nested=True)})")
            self._place += 1

    def _play(self, token: Token) -> None:
        line = self._lines[-1]
        try:
            move = _move(line.board, token.text)
        except MoveError as error:
            self._abandon(token, error)
            return
        line.node = line.node.add_variation(move, starting_comment=line.waiting)
        line.board.push(move)
        line.begun, line.waiting = True, []

    def _abandon(self, token: Token, error: MoveError) -> None:
        """Keeps the rest of a line as a comment, since its moves have no position to stand on."""
        board, nested = self._lines[-1].board, len(self._lines) > 1
        self._place -= 1
        self._comment(self._skip_line(nested))
        where = f"move {board.fullmove_number} of {chess.COLOR_NAMES[board.turn].title()}"
        if nested:
            self._report(token, f"{where}, in a variation: {error}")
        else:
            self.complete = False
            self._report(token, f"{where}: {error}; the game is read only up to there")

    def _skip_line(self, nested: bool) -> str:
        """Passes over the tokens up to the end of the present line, and returns their text."""
        first, depth = self._place, 0
        while self._place < len(self._tokens):
            kind = self._tokens[self._place].kind
            depth += (kind == "open") - (kind == "close")
            if nested and depth < 0:
                break
            self._place += 1
        return " ".join(token.text for token in self._tokens[first : self._place])


def _move(board: chess.Board, word: str) -> chess.Move:
    if word.lower() not in _NULL_MOVES:
        return san.parse_move(board, word)
    if board.is_check():
        raise IllegalMoveError("a null move is illegal in check")
    return chess.Move.null()
