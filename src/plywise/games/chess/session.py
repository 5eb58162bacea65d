"""A game of chess in progress, recorded as PGN."""

import datetime
from collections.abc import Mapping, Sequence

import chess.pgn

from plywise import text
from plywise.base.session import RESIGN, Session, Step
from plywise.game import Json, Result
from plywise.games.chess.notation import fen
from plywise.games.chess.notation.boards import to_board
from plywise.games.chess.records import writer

_RESULTS = {None: "1/2-1/2", 0: "1-0", 1: "0-1"}
_FLAG_DRAW = "time against insufficient material"


class ChessSession(Session):
    suffix = ".pgn"

    def _begin(self) -> None:
        if self.start is None and self.game.entry.name == "chess960":
            self.position = fen.numbered_start(self._dice.randrange(fen.CHESS960_STARTS))
        else:
            super()._begin()

    def view(self) -> Json:
        last = next((step.action for step in reversed(self._moves())), None)
        return super().view() | {"last": last and {"from": last[:2], "to": last[2:4]}}

    def concede(self, loser: int | None, reason: str) -> None:
        """Running out of time is a draw if the other side could never mate."""
        if loser is not None and _is_flag_fall(reason):
            if to_board(self.position).has_insufficient_material(loser == 1):
                loser, reason = None, _FLAG_DRAW
        super().concede(loser, reason)

    def _moves(self) -> list[Step]:
        return [step for step in self.steps if not step.action.startswith(RESIGN)]

    def record(self, players: Sequence[str], tags: Mapping[str, str] | None = None) -> str:
        game = chess.pgn.Game()
        game.setup(to_board(self.history[0] if self.history else self.position))
        usual = {
            "White": players[0],
            "Black": players[1],
            "Date": f"{datetime.date.today():%Y.%m.%d}",
        }
        writer.set_tags(game, {**usual, **(tags or {}), "Result": "*"})
        last = game.add_line(chess.Move.from_uci(step.action) for step in self._moves())
        if result := self.result():
            game.headers["Result"] = _RESULTS[result.winner]
            game.headers.setdefault("Termination", _termination(result))
            last.comments = [text.printable(text.one_line(result.reason))]
        return writer.exported(game)


def _is_flag_fall(reason: str) -> bool:
    return reason in ("time", _FLAG_DRAW) or reason.startswith("time forfeit")


def _termination(result: Result) -> str:
    """The standard's word for how the game ended. The last comment gives the full reason."""
    if _is_flag_fall(result.reason):
        return "time forfeit"
    for start, word in (
        (("illegal move",), "rules infraction"),
        (("crash", "hang"), "abandoned"),
        (("adjudication", "cut off"), "adjudication"),
    ):
        if result.reason.startswith(start):
            return word
    return "normal"
