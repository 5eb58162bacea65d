"""Analyses and plays chess with the tuned engine. The textbook algorithms run generically."""

from dataclasses import dataclass, replace

import chess

from plywise.base.analyst import Analyst, EngineAnalysis
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import Analysis, Candidate, Json, Report, Request, Solution, own_key
from plywise.games.chess import lichess
from plywise.games.chess.engine.driver import SearchResult, SearchTask
from plywise.games.chess.engine.player import ChessEngine
from plywise.games.chess.engine.scores import moves_to_mate, plies_to_mate
from plywise.games.chess.notation.boards import to_board, to_move
from plywise.games.chess.rules import MATE_IN_PAWNS, Position
from plywise.search import hooks
from plywise.search.findings import Findings, Line

_ENGINE_ONLY = ("searchmoves", "book", "syzygy", "weights", "elo")


@dataclass(frozen=True)
class ChessCandidate(Candidate):
    mate: int | None = own_key(always=True)
    """In moves; negative if the mover is mated."""


@dataclass(frozen=True)
class ChessAnalysis(EngineAnalysis):
    mate: int | None = own_key(always=True)
    source: str = own_key()
    """ "search", or "book" or "tablebase" if one of those narrowed the choice."""
    tbhits: int | None = own_key()
    """Positions found in tablebases, if any were."""


class ChessAnalyst(Analyst):
    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._engine = ChessEngine()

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
        # A game's `elo` is the opponent's. Its hints and verdicts come at full strength.
        request = replace(request, options={**request.options, "elo": None})
        return self._analysis(position, self._think(position, request, playing=False))

    def choose(self, session: Session, request: Request) -> str:
        if request.algorithm != "engine" or session.result():
            return super().choose(session, request)
        self.check(request)
        position = session.position
        result = self._think(position, replace(request, history=session.history), playing=True)
        if result.interrupted:
            raise KeyboardInterrupt
        if request.on_update:
            request.on_update(self._analysis(position, result))
        return str(self.notation.name(position, result.lines[0].moves[0]))

    def hints(self, session: Session, request: Request) -> list[str]:
        position = session.position
        analysis = self.search(position, replace(request, history=session.history))
        board, move = to_board(position), to_move(position, analysis.moves[0].code)
        piece = chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN)
        steps = [f"Look at the {piece} on {chess.square_name(move.from_square)}."]
        if isinstance(analysis, ChessAnalysis) and (analysis.mate or 0) > 0:
            steps.insert(0, f"You have mate in {analysis.mate}.")
        return [*steps, f"Try {board.san(move)}."]

    def reset(self) -> None:
        super().reset()
        self._engine.reset()

    def close(self) -> None:
        self._engine.close()

    def advantage(self, value: float) -> float:
        return lichess.win_percent(100 * value) / 50 - 1

    def value_label(self, candidate: Candidate) -> str:
        if candidate.plies is not None and candidate.value != 0:
            moves = (candidate.plies + 1) // 2
            return f"mate in {moves}" if candidate.value > 0 else f"mated in {moves}"
        return lichess.score_label(round(100 * candidate.value))

    def _think(self, position: Position, request: Request, playing: bool) -> SearchResult:
        named = request.options.get("searchmoves", "").replace(",", " ").split()
        moves = list(dict.fromkeys(self.notation.parse_move(position, name) for name in named))
        if report := request.on_update:
            request = replace(
                request, on_update=lambda found: report(self._analysis(position, found))
            )
        return self._engine.think(
            SearchTask(
                position,
                moves or hooks.legal_moves(position),
                request,
                playing,
                tactical=not playing,
            )
        )

    def _analysis(self, position: Position, result: SearchResult) -> ChessAnalysis:
        lines = [Line(one.moves, one.score / 100, plies_to_mate(one.score)) for one in result.lines]
        found = Findings(lines, result.lines[0].depth, result.nodes, result.seconds)
        analysis = self.named(position, found)
        moves = [
            ChessCandidate(**vars(candidate), mate=moves_to_mate(line.score))
            for candidate, line in zip(analysis.moves, result.lines, strict=True)
        ]
        common: Json = vars(analysis) | {"moves": moves, "interrupted": result.interrupted}
        return ChessAnalysis(
            **common, mate=moves[0].mate, source=result.source, tbhits=result.tablebase_hits or None
        )
