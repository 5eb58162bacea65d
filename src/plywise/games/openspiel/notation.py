"""An OpenSpiel position is written as the numbers of the actions that lead to it."""

from __future__ import annotations

from plywise import text as texts
from plywise.base.notation import Notation
from plywise.errors import MoveError, PositionError
from plywise.games.openspiel.rules import Position, position_of

START = "start"


class OpenSpielNotation(Notation[Position]):
    def start(self) -> Position:
        return position_of(self.game.argument)

    def parse(self, text: str) -> Position:
        """Also reads actions by name, if the name has no space in it."""
        position = self.start()
        words = [] if text.lower() == START else text.split()
        for place, word in enumerate(words, 1):
            numbered = {str(move): move for move in self.legal(position)}
            try:
                number = word.strip("[],")  # As Python prints `state.history()`.
                move = numbered.get(number)
                if move is None and number.isdecimal():
                    raise MoveError(f"{number} is not the number of a legal action")
                position = position.play(self.parse_move(position, word) if move is None else move)
            except MoveError as error:
                raise PositionError(
                    f"{texts.quoted(text)} is no list of actions: at number {place}, {error}"
                ) from None
        return position

    def format(self, position: Position) -> str:
        return " ".join(map(str, position.state.history())) or START

    def check(self, position: Position) -> None:
        """OpenSpiel made it, so it is possible."""

    def name(self, position: Position, move: int) -> str:
        return position.move_names[move]

    def diagram(self, position: Position) -> list[str]:
        return str(position).strip("\n").split("\n")
