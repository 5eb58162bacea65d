"""The engine's side of a UCI conversation: its settings, its game and its searches."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import chess

from plywise import jit
from plywise.cli.uci import settings
from plywise.cli.uci.go import Go
from plywise.errors import InputError, MoveError
from plywise.game import Limit, Request
from plywise.games.chess import polyglot
from plywise.games.chess.engine.driver import SearchResult, SearchTask
from plywise.games.chess.engine.player import ChessEngine
from plywise.games.chess.engine.scores import moves_to_mate
from plywise.games.chess.notation import fen, san
from plywise.games.chess.notation.boards import from_board, from_move, to_board, to_moves
from plywise.games.chess.rules import Position
from plywise.search import hooks

_SETTING = re.compile(r"name\s+(.*?)(?:\s+value(?:\s+(.*))?)?", re.IGNORECASE | re.DOTALL)
_MOVES = re.compile(r"\bmoves\b", re.IGNORECASE)


class UciEngine:
    def __init__(self, say: Callable[[str], None], note: Callable[[str], None]) -> None:
        self._say, self._note = say, note
        self._settings = settings.defaults()
        self._engine = ChessEngine()
        self._game: list[Position] = []
        """The positions so far. Empty after a `position` that could not be read."""
        self._names: list[str] = []
        """The moves between them, as they were given."""
        self.set_position("startpos")
        with jit.on_compile(self._announce):
            self._engine.prepare(self._request(self._settings))

    def _announce(self, kernel: str, begins: bool) -> None:
        if begins:
            self._note("compiling the search, once; `plywise warm chess` does so ahead of time")

    def new_game(self) -> None:
        self._engine.reset()

    def set_option(self, argument: str) -> None:
        """A value that cannot be used leaves the old one in force."""
        found = _SETTING.fullmatch(argument)
        if not found:
            raise InputError("write setoption name NAME value VALUE")
        if found[1].lower() == settings.CLEAR_HASH.lower():
            self._engine.reset()
            return
        change = settings.checked(found[1], found[2] or "")
        if book := change.get("BookFile"):
            polyglot.book_moves(book, from_board(chess.Board()))
        if folders := change.get("SyzygyPath"):
            self._note(
                f"found tablebases of up to {self._engine.tablebases(folders).most_pieces} men"
            )
        self._engine.prepare(self._request(self._settings | change))
        self._settings |= change

    def set_position(self, argument: str) -> None:
        """Only the moves that are new are read, since a game's are all sent again at each turn."""
        game, known, self._game = self._game, self._names, []
        setup, *rest = _MOVES.split(argument, maxsplit=1)
        start, names = fen.parse(setup, self._settings["UCI_Chess960"]), "".join(rest).split()
        if game[:1] != [start] or names[: len(known)] != known:
            game = [start]
        for name in names[len(game) - 1 :]:
            passes = name == "0000" and not game[-1].checkers()
            game.append(game[-1].null_move() if passes else game[-1].play(_move(game[-1], name)))
        self._game, self._names = game, names

    def go(self, go: Go) -> str:
        """Searches, and returns the `bestmove` line when it may be said."""
        if go.ignored:
            self._note(f"go: ignoring {', '.join(go.ignored[:10])}")
        task, result = self._task(go), None
        if "ponder" in go.flags:
            # What pondering finds reaches the real search through the table.
            if task:
                result = self._think(
                    replace(task, tactical=False), Limit(infinite=True), go.ponder_over
                )
            go.released.wait()
            if not go.stop.is_set():
                go.released.clear()
        if task and not (result and go.stop.is_set()):
            result = self._think(task, go.limit(task.position.player), go.stop)
        if go.is_open_ended and not go.stop.is_set():
            go.released.wait()
        if not (task and result):
            return "bestmove (none)"
        self._report(task.position, result)
        best, *reply = to_moves(task.position, result.lines[0].moves[:2])
        return f"bestmove {best}" + (f" ponder {reply[0]}" if reply else "")

    def _task(self, go: Go) -> SearchTask | None:
        if not self._game:
            self._note("error: there is no position to search, since the last one was refused")
            return None
        *history, position = self._game
        legal = hooks.legal_moves(position)
        if not legal:
            self._say(f"info depth 0 score {'mate' if position.checkers() else 'cp'} 0")
            return None
        moves = []
        for name in go.searchmoves:
            try:
                moves.append(_move(position, name))
            except MoveError as error:
                self._note(f"searchmoves: {error}")
        chosen = self._settings
        playing = not (chosen["UCI_AnalyseMode"] or chosen["MultiPV"] > 1 or go.is_open_ended)
        request = replace(
            self._request(chosen),
            history=history,
            on_update=lambda result: self._report(position, result),
        )
        varied = playing and chosen["Vary Openings"]
        mate = max(1, go.numbers["mate"]) if "mate" in go.numbers else None
        return SearchTask(position, list(dict.fromkeys(moves)) or legal, request, varied, mate)

    def _think(self, task: SearchTask, limit: Limit, stop: jit.Flag) -> SearchResult:
        request = replace(task.request, limit=limit, stop=stop)
        try:
            return self._engine.think(replace(task, request=request))
        except InputError as error:
            self._note(f"error: {error}; searching without book or tablebases")
            options = {**request.options, "book": None, "syzygy": None}
            return self._engine.think(replace(task, request=replace(request, options=options)))

    def _request(self, chosen: dict[str, Any]) -> Request:
        with_book = chosen["OwnBook"] and not chosen["UCI_AnalyseMode"]
        return Request(
            top=chosen["MultiPV"],
            threads=chosen["Threads"],
            seed=chosen["Seed"] or None,
            level=chosen["Level"],
            options={
                "hash": chosen["Hash"],
                "move_overhead": chosen["Move Overhead"],
                "book": chosen["BookFile"] if with_book else None,
                "syzygy": chosen["SyzygyPath"],
                "weights": chosen["EvalFile"],
                "nnue": chosen["Use NNUE"],
                "elo": chosen["UCI_Elo"] if chosen["UCI_LimitStrength"] else None,
            },
        )

    def _report(self, position: Position, result: SearchResult) -> None:
        speed = int(result.nodes / max(result.seconds, 1e-6))
        work = f"nodes {result.nodes} nps {speed} hashfull {self._engine.hashfull()}"
        work += f" tbhits {result.tablebase_hits}"
        for rank, line in enumerate(result.lines, 1):
            mate = moves_to_mate(line.score)
            score = f"cp {line.score}" if mate is None else f"mate {mate}"
            if self._settings["UCI_ShowWDL"]:
                score += " wdl {} {} {}".format(*self._engine.wdl(position, line.score, result))
            moves = " ".join(move.uci() for move in to_moves(position, line.moves))
            self._say(
                f"info depth {line.depth} seldepth {result.seldepth} multipv {rank} score {score} "
                f"{work} time {int(1000 * result.seconds)} pv {moves}"
            )


def _move(position: Position, name: str) -> int:
    return from_move(position, san.parse_move(to_board(position), name))
