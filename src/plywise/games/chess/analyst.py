"""Analyses and plays chess with the tuned engine. The textbook algorithms run generically."""

from dataclasses import replace

import chess

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import Analysis, Candidate, Report, Request, Solution
from plywise.games.chess import chances
from plywise.games.chess.boards import to_board, to_move
from plywise.games.chess.engine.driver import Task, Thought
from plywise.games.chess.engine.player import Player
from plywise.games.chess.engine.scores import moves_to_mate, plies_to_mate
from plywise.games.chess.rules import MATE_IN_PAWNS, Position
from plywise.search import hooks
from plywise.search.findings import Findings, Line

_ENGINE_ONLY = ("searchmoves", "book", "syzygy", "weights")


class ChessAnalyst(Analyst):
    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._player = Player()

    def analyse(self, position: Position, request: Request) -> Report:
        """A game's result is 1, 0 or -1, but an analysis is in pawns."""
        report = super().analyse(position, request)
        if isinstance(report, Analysis) and report.result:
            return replace(report, value=report.value * MATE_IN_PAWNS)
        return report

    def solve(self, position: Position, request: Request, memory_mb: int | None = None) -> Solution:
        proof = super().solve(position, request, memory_mb)
        return replace(proof, value=proof.value and proof.value / MATE_IN_PAWNS)

    def search(self, position: Position, request: Request) -> Analysis:
        if request.algorithm != "engine":
            for name in _ENGINE_ONLY:
                if request.options.get(name):
                    raise InputError(f"{name} is for the engine, not for {request.algorithm}")
            return super().search(position, request)
        return self._analysis(position, self._think(position, request, playing=False))

    def choose(self, session: Session, request: Request) -> str:
        if request.algorithm != "engine" or session.result():
            return super().choose(session, request)
        self.check(request)
        position = session.position
        thought = self._think(position, replace(request, history=session.history), playing=True)
        if thought.interrupted:
            raise KeyboardInterrupt
        if request.on_update:
            request.on_update(self._analysis(position, thought))
        return str(self.notation.name(position, thought.lines[0].moves[0]))

    def hints(self, session: Session, request: Request) -> list[str]:
        position = session.position
        analysis = self.search(position, replace(request, history=session.history))
        board, move = to_board(position), to_move(position, analysis.moves[0].code)
        piece = chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN)
        steps = [f"Look at the {piece} on {chess.square_name(move.from_square)}."]
        if (mate := analysis.moves[0].extra["mate"] or 0) > 0:
            steps.insert(0, f"You have mate in {mate}.")
        return [*steps, f"Try {board.san(move)}."]

    def reset(self) -> None:
        super().reset()
        self._player.reset()

    def close(self) -> None:
        self._player.close()

    def advantage(self, value: float) -> float:
        return chances.win_percent(100 * value) / 50 - 1

    def value_label(self, candidate: Candidate) -> str:
        if candidate.plies is not None and candidate.value != 0:
            moves = (candidate.plies + 1) // 2
            return f"mate in {moves}" if candidate.value > 0 else f"mated in {moves}"
        return chances.score_label(round(100 * candidate.value))

    def _think(self, position: Position, request: Request, playing: bool) -> Thought:
        named = request.options.get("searchmoves", "").replace(",", " ").split()
        moves = list(dict.fromkeys(self.notation.parse_move(position, name) for name in named))
        if report := request.on_update:
            request = replace(
                request, on_update=lambda found: report(self._analysis(position, found))
            )
        return self._player.think(
            Task(position, moves or hooks.legal_moves(position), request, playing, wary=not playing)
        )

    def _analysis(self, position: Position, thought: Thought) -> Analysis:
        lines = [
            Line(one.moves, one.score / 100, plies_to_mate(one.score)) for one in thought.lines
        ]
        found = Findings(lines, thought.lines[0].depth, thought.nodes, thought.seconds)
        analysis = self.named(position, found)
        moves = [
            replace(candidate, extra={"mate": moves_to_mate(line.score)})
            for candidate, line in zip(analysis.moves, thought.lines, strict=True)
        ]
        extra = {"mate": moves[0].extra["mate"], "source": thought.source}
        return replace(analysis, moves=moves, interrupted=thought.interrupted, extra=extra)
