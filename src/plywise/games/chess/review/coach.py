"""What chess tells the coach: a game's facts, what to measure, and how to mend each error."""

import re
from itertools import takewhile

from plywise import text
from plywise.base.coaching import EXPLORER_PLIES, Coach, GameFacts, Measure, occasion_of
from plywise.base.review import ReviewedMove
from plywise.games.chess import openings
from plywise.games.chess.notation.boards import stored_key, to_board
from plywise.games.chess.records import reader, writer
from plywise.games.chess.records.languages import ENGLISH
from plywise.games.chess.records.reader import PgnGame
from plywise.games.chess.rules import Position

_SCORES = {"1-0": 1.0, "0-1": -1.0, "1/2-1/2": 0.0}
_ADVICE = {
    "opening": "Develop every piece, castle early, and look up the line where you left theory.",
    "middlegame": "Ask what the last move threatens, then list your checks, captures and threats.",
    "endgame": "Bring your king forward, count pawn races, and practise the basic endings.",
    "hung piece": "Before you move, check that nothing of yours can then be taken for free.",
    "allowed fork": "Keep your pieces defended, and watch for squares that attack two at once.",
    "allowed mate": "Before you move, look at every check that your opponent will have.",
    "lost material": "Follow each of your opponent's checks and captures to its end.",
    "missed capture": "After each of your opponent's moves, see what it has left undefended.",
    "missed fork": "Look for one move that attacks two things: the king, or an undefended piece.",
    "missed mate": "When their king has few squares, work through every check first.",
    "missed tactic": "Look at your checks, captures and threats before any quiet move.",
}


class ChessCoach(Coach):
    measures = (Measure("accuracy", "Accuracy"), Measure("centipawn_loss", "Centipawn loss", -1))
    advice = _ADVICE
    game_boundary = re.compile(rb'(?:1-0|0-1|1/2|\*)\s*\n(?=\[\w+ +")')

    def facts(self, record: PgnGame) -> GameFacts:
        raw, date = record.raw, reader.date_of(record.raw)
        players = [text.one_line(raw.known(side.lower()) or side) for side in ("White", "Black")]
        moves, start = [move.uci() for move in record.moves], record.start
        explored = zip(record.keys[:EXPLORER_PLIES], moves, strict=False)
        result, place = reader.result_of(raw), raw.known("link", "site")
        marks = [raw.known("round"), place if place.startswith("http") else ""]
        return GameFacts(
            "chess960" if start.chess960 else "chess",
            players,
            # Alone, a game in another language might be read as English.
            raw.text if record.language == ENGLISH else writer.exported(record.tree()),
            [*map(str.casefold, players), str(record.keys[0]), *moves, result],
            date,
            _SCORES.get(result),
            text.one_line(raw.known("event")),
            openings.last_named(record.keys),
            list(takewhile(lambda step: step[1] != "0000", explored)),
            occasion_of(date, marks, [raw.known("event"), raw.known("site")], len(moves)),
        )

    def position_key(self, position: object) -> int:
        assert isinstance(position, Position)
        return stored_key(to_board(position))

    def error(self, move: ReviewedMove) -> str | None:
        kind: str | None = move.extra.get("kind")
        return kind
