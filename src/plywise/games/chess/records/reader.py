"""Reads the games of a PGN text. Every word is used, kept as a comment, or reported."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import chess
import chess.pgn

from plywise import text as texts
from plywise.base.coaching import iso_date
from plywise.base.review import Evidence, Problem
from plywise.errors import IllegalMoveError, InputError, LimitError, MoveError, PositionError
from plywise.games.chess.notation import fen, san
from plywise.games.chess.notation.boards import stored_key, to_board
from plywise.games.chess.records import glyphs, languages, tokens
from plywise.games.chess.records.languages import ENGLISH
from plywise.games.chess.records.tokens import RawGame, Token
from plywise.games.chess.records.writer import set_tags

_STANDARD = re.compile(
    "|\\?|standard|normal|classical|orthodox|regular|rapid|blitz|bullet|lightning|untimed|thematic"
    "|(from|custom|setup)?position|setup|odds(/.*)?|handicap|shuffle|nocastl(e|ing)|wild/[0-4]"
)
"""Variant tags, without spaces and the word "chess", that change at most the starting position."""
_CHESS960 = re.compile("960.*|fischerr?andom.*|d?frc|freestyle|wild/fr")
_NULL_MOVES = ("--", "z0", "0000", "@@@@", "null", "pass", "<>")
_KNOWN_TAGS = ("event", "white", "black", "result", "fen", "variant")
_GAMES_SAMPLED = 20
KEYED_PLIES = 50


@dataclass(frozen=True)
class PgnGame:
    """One game's main line, as far as it is legal. A tree is too deep to pickle."""

    raw: RawGame
    number: int
    start: chess.Board
    moves: list[chess.Move]
    complete: bool
    language: str
    keys: list[int]
    """The `stored_key` of the start, and of the position after each of the first KEYED_PLIES."""

    def tree(self) -> chess.pgn.Game:
        """The whole game, with its comments and variations."""
        return _Parser(self.raw, self.number, self.start, self.language).game


def evidence(text: str) -> Evidence:
    """How plainly one of the first games is chess, by its tags and its moves."""
    try:
        games = islice(tokens.split(text[:100_000]), _GAMES_SAMPLED)
        return max(map(_evidence, games), default=Evidence.NONE)
    except LimitError:
        return Evidence.WEAK  # Reading it will say what is wrong.


def _evidence(raw: RawGame) -> Evidence:
    """Games that name squares as chess does can look alike, so moves in prose must be legal."""
    tagged = any(raw.tag(name) is not None for name in _KNOWN_TAGS)
    if not raw.main_line or not tokens.MOVE.match(raw.main_line[0]):
        return Evidence.WEAK if tagged else Evidence.NONE
    if tagged:
        return Evidence.CERTAIN
    opening = RawGame(raw.line, main_line=raw.main_line[:1])
    choices = languages.candidates(opening.main_line) or [ENGLISH]
    legal = max(len(_main_line(opening, chess.Board(), one)) for one in choices)
    return Evidence.WEAK if legal or not raw.after_prose else Evidence.NONE


def read(text: str) -> Iterator[PgnGame | Problem]:
    language = ENGLISH
    for number, raw in enumerate(tokens.split(text), 1):
        try:
            start = _start(raw)
            language = _language(raw, start, language)
        except InputError as error:
            yield Problem(f"game {number}: {error}", number, raw.line)
            continue
        parser = _Parser(raw, number, start, language)
        yield from parser.problems
        moves = list(parser.game.mainline_moves())
        if moves or not parser.problems:
            yield PgnGame(raw, number, start, moves, parser.complete, language, parser.keys)


def _language(raw: RawGame, start: chess.Board, previous: str) -> str:
    """The language whose piece letters make most of the game legal. R is a king in French."""
    possible = languages.candidates(token.text for token in raw.tokens if token.kind == "word")
    if previous == ENGLISH and ENGLISH in possible:
        return ENGLISH
    # A stray word must not hide the language, and in English a capital may be a pawn's file.
    possible = possible or languages.candidates(filter(tokens.MOVE.match, raw.main_line[:12]))
    readings = {one: _main_line(raw, start, one) for one in (*possible, ENGLISH)}
    longest = max(map(len, readings.values()))
    best = [one for one, moves in readings.items() if len(moves) == longest]
    for usual in (previous, ENGLISH):
        if usual in best and usual in possible:
            return usual
    rivals = [one for one in best if one != ENGLISH and readings[one] != readings[best[0]]]
    if rivals:
        raise InputError(
            f"its piece letters may be {best[0]} or {rivals[0]}, which give different moves; "
            "export it with English letters"
        )
    return best[0]


def _main_line(raw: RawGame, start: chess.Board, language: str) -> list[chess.Move]:
    """As far as it is legal."""
    board = start.copy(stack=False)
    with suppress(MoveError):
        for word in raw.main_line:
            board.push(_move(board, word, language))
    return board.move_stack


def result_of(raw: RawGame) -> str:
    """ "1-0", "0-1", "1/2-1/2" or "*", from the end of the moves or else from the tag."""
    marks = [token.text for token in raw.tokens if token.kind == "result"][-1:]
    for mark in (*marks, raw.tag("result") or ""):
        digits = re.sub("[^0-9½]", "", mark)
        if digits in ("10", "01"):
            return "-".join(digits)
        if digits in ("1212", "12", "½½", "½", "0505"):
            return "1/2-1/2"
    return "*"


def date_of(raw: RawGame) -> str | None:
    """As ISO 8601, with the time of day if the file has it."""
    day, time = raw.known("utcdate", "date"), raw.known("utctime", "starttime", "time", "endtime")
    return iso_date(f"{day} {time}") or iso_date(day)


def _start(raw: RawGame) -> chess.Board:
    named = raw.tag("variant") or ""
    variant = re.sub("[ _-]", "", named.lower()).replace("chess", "")
    chess960 = bool(_CHESS960.fullmatch(variant))
    if not chess960 and not _STANDARD.fullmatch(variant):
        raise InputError(
            f"the variant {texts.quoted(named)} is not played here; chess and Chess960 are"
        )
    for token in raw.tokens:
        if token.kind == "bad_tag" and re.match(r"\[\s*(fen|variant)\b", token.text, re.IGNORECASE):
            raise InputError(f'{texts.quoted(token.text)} is no tag; write it as [Name "value"]')
    if not (setup := raw.tag("fen")):
        return chess.Board(chess960=chess960)
    try:
        return to_board(fen.parse_tag(setup, chess960))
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
    waiting_glyphs: list[int] = field(default_factory=list)
    """Those that are written before the move that they describe."""


class _Parser:
    def __init__(self, raw: RawGame, number: int, start: chess.Board, language: str) -> None:
        self.game = chess.pgn.Game()
        self.problems: list[Problem] = []
        self.complete = True
        self.keys = [stored_key(start)]
        self._number, self._language = number, language
        set_tags(self.game, raw.tags)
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
            self._comment(re.sub(r"\\([{}])", r"\1", token.text[1:].removesuffix("}")))
        elif token.kind == "remark":
            self._comment(token.text)
        elif token.kind == "second_fen":
            self._report(token, "it has two different FEN tags; the last one is used")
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

    def _glyph(self, sign: str) -> None:
        line, code = self._lines[-1], glyphs.code_of(sign)
        if code is None:
            self._comment("" if sign in glyphs.CHECK_MARKS else sign)
        elif line.begun and sign not in glyphs.BEFORE_A_MOVE:
            line.node.nags.add(code)
        else:
            line.waiting_glyphs.append(code)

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
            move = _move(line.board, token.text, self._language)
        except MoveError as error:
            self._abandon(token, error)
            return
        line.node = line.node.add_variation(
            move, starting_comment=line.waiting, nags=line.waiting_glyphs
        )
        line.board.push(move)
        if len(self._lines) == 1 and len(self.keys) <= KEYED_PLIES:
            self.keys.append(stored_key(line.board))
        line.begun, line.waiting, line.waiting_glyphs = True, [], []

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


def _move(board: chess.Board, word: str, language: str) -> chess.Move:
    if word.lower() not in _NULL_MOVES:
        return san.parse_move(board, languages.in_english(word, language))
    if board.is_check():
        raise IllegalMoveError("a null move is illegal in check")
    return chess.Move.null()
