"""Finds the size and the rule of each Gomoku game in a file, and hands it to the generic review."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from plywise import games
from plywise.base import record as records
from plywise.base.record import Line, TaggedRecord
from plywise.base.review import Evidence, Problem, ReviewedGame, ReviewedMove
from plywise.base.reviewer import RecordedGame, RecordReviewer
from plywise.errors import InputError, PositionError
from plywise.game import Game, Limit, Progress
from plywise.games.mnk import RULES, move_list
from plywise.games.mnk.geometry import FREESTYLE
from plywise.games.mnk.records import psq, sgf
from plywise.games.mnk.records.transcript import Transcript, rule_in
from plywise.games.mnk.rules import gomoku_name

Found = list[RecordedGame | Problem]

MAX_MOVE_LIST = 2**16
"""Characters. A longer text is not tried as the moves of one game."""
_TAG = re.compile(r'\[(\w+) +"([^"\n]*)"\]')
_BEYOND_CHESS = re.compile(r"[i-v].*|.(9|[0-9]{2})")


class GomokuReviewer(RecordReviewer):
    def recognises(self, text: str) -> Evidence:
        number = sgf.game_number(text)
        if psq.HEADER.search(text) or number == 4:
            return Evidence.CERTAIN
        if number in (1, 5):
            return Evidence.DISTINCT
        with suppress(PositionError):
            names = list(move_list.cell_names(text)) if len(text) <= MAX_MOVE_LIST else []
            if any(map(_BEYOND_CHESS.fullmatch, names)):
                return Evidence.DISTINCT
            if names[:1] == ["h8"]:
                return Evidence.WEAK
        return Evidence.NONE

    def read(self, text: str, options: Mapping[str, object]) -> Iterator[RecordedGame | Problem]:
        if psq.HEADER.search(text):
            found = psq.read(text)
        elif sgf.game_number(text):
            found = sgf.read(text)
        elif records.by_game(text) or len(text) > MAX_MOVE_LIST:
            for record in super().read(text, options):
                if isinstance(record, RecordedGame):
                    record.tags["Game"] = self.game.name
                yield record
            return
        else:
            found = iter([_listed(text)])
        rule = self.notation.start().geometry.rule
        asked = RULES[rule] if rule != FREESTYLE or options.get("rule") else None
        for number, game in enumerate(found, 1):
            try:
                yield from (
                    [game] if isinstance(game, Problem) else self._replayed(game, number, asked)
                )
            except InputError as error:
                yield Problem(str(error), number, game.line)

    def _replayed(self, game: Transcript, number: int, asked: str | None) -> Found:
        """If no rule is asked for or stated, under the first by which the game makes sense."""
        if not (game.moves or game.fault):
            raise InputError("it has no moves")
        stated = asked or game.rule
        first, *others = [stated] if stated else RULES
        found = self._under(game, number, first)
        if len(found) > 1:
            readings = (self._under(game, number, rule) for rule in others)
            found = next((one for one in readings if isinstance(one[0], RecordedGame)), found)
        whole = found[0] if isinstance(found[0], RecordedGame) else None
        if game.may_be_go and not asked and not (whole and self.positions(whole)[-1].outcome()):
            raise InputError(
                "it looks like a game of Go, since it does not say Gomoku or end with five in a "
                "row; if it is Gomoku, give its --rule"
            )
        return [Problem(game.fault, number, game.line), *found] if game.fault and whole else found

    def _under(self, game: Transcript, number: int, rule: str) -> Found:
        geometry = self.notation.start().geometry
        rows, columns = game.size or (geometry.rows, geometry.columns)
        name = gomoku_name(rows, columns, RULES.index(rule))
        tagged = TaggedRecord(number, game.line, game.tags | {"Game": name}, game.moves)
        return list(RecordReviewer(games.built_in(name)).checked(tagged))

    # One file may hold games of several sizes and rules, so each record is sent to its own.

    def _own(self, record: RecordedGame) -> RecordReviewer:
        return RecordReviewer(games.built_in(record.tags.get("Game", self.game.name)))

    def positions(self, record: RecordedGame) -> list[Game]:
        return self._own(record).positions(record)

    def judge(
        self,
        record: RecordedGame,
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        return self._own(record).judge(record, limit, options, progress)

    def write(self, record: RecordedGame, judged: Sequence[ReviewedMove] = ()) -> str:
        return self._own(record).write(record, judged)


def _listed(text: str) -> Transcript:
    """A list of moves, perhaps under tags as in PGN. Black is X."""
    tags = {name.capitalize(): value for name, value in _TAG.findall(text)}
    game = Transcript(1, rule=rule_in(tags.get("Rule", "") + " " + tags.get("Variant", "")))
    game.tags = {tag: tags[tag] for tag in ("Event", "Date", "Result") if tag in tags}
    game.tags |= records.player_tags([tags.get("Black", "X"), tags.get("White", "O")])
    try:
        for name in move_list.cell_names(text):
            game.moves.append(Line(1, name, name))
    except PositionError as error:
        game.fault = str(error)
    return game
