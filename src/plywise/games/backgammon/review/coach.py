"""What backgammon tells the coach: a record's facts, the figures to follow, and each decision."""

from collections.abc import Iterator
from typing import cast

from plywise.base.coaching import Coach, Decision, GameFacts, Measure, occasion_of, text_key
from plywise.base.judge import Judgement
from plywise.base.review import ReviewedGame
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import CUBE_ACTIONS, Position
from plywise.games.backgammon.records import sgf
from plywise.games.backgammon.records.record import GameRecord
from plywise.games.backgammon.results import ReviewedDecision
from plywise.games.backgammon.review import phases

CHECKER_PLAY, CUBE = "checker play", "cube"
EXPLORER_PLAYS = 4
"""With 21 rolls a turn, later positions hardly ever recur."""
_FEW_EVENTS = 6
"""Two games that end this soon may well be alike, so their dates tell them apart."""
_CHANCES = (
    "{} {win:.1%} of games, {win_gammon:.1%} with a gammon, and {} a gammon in {lose_gammon:.1%}"
)

_ADVICE = {
    CHECKER_PLAY: "Find two or three candidate plays before you choose one.",
    CUBE: "Before every roll, weigh the race, the position and the threats.",
    "missed double": "Double while a good sequence would still lose your market, not after it.",
    "wrong double": "Wait while few rolls lose your market, and play on when you are too good.",
    "wrong take": "Count the gammons: two of them cost as much as one win gains.",
    "wrong pass": "For money, about one win in four is enough to take, if gammons are few.",
    phases.OPENING: "Learn the opening plays and their replies: they come up in every game.",
    phases.MIDDLE_GAME: "Decide whether to race, prime or attack, and then choose the play.",
    phases.HOLDING_GAME: "Count shots, and ask whether to pay now or later.",
    phases.BACK_GAME: "Timing decides a back game: keep your board from crashing before the shot.",
    phases.CONTAINMENT: "Build the prime from the back, and slot the point that you need next.",
    phases.RACE: "Count the pips, and bring checkers home with as little waste as you can.",
    phases.BEAR_OFF: "Take a checker off when you can, and otherwise fill the gaps.",
}


class BackgammonCoach(Coach):
    measures = (
        Measure("pr", "PR", -1, ("checker_decisions", "cube_decisions")),
        Measure("checker_error_rate", "Checker error rate", -1, ("checker_decisions",)),
        Measure("cube_error_rate", "Cube error rate", -1, ("cube_decisions",)),
        Measure("luck", "Luck", 0),
    )
    phases = phases.PHASES
    advice = _ADVICE

    def facts(self, record: GameRecord) -> GameFacts:
        first, short = record.events[:EXPLORER_PLAYS], len(record.events) < _FEW_EVENTS
        won = None if record.winner is None else float(record.points * (1 - 2 * record.winner))
        return GameFacts(
            self.game.name,
            record.players,
            sgf.game_text(record),
            _identity(record),
            record.date,
            won,
            record.event,
            moves=[(self.position_key(event.position), event.name) for event in first],
            occasion=occasion_of(record.date if short else None, (), (), len(record.events)),
        )

    def position_key(self, position: object) -> int:
        """The checkers and the dice, whoever is on roll and whatever the score."""
        board, _, roll, cube, *_ = cast(Position, position)
        return text_key(f"{ids.position_id(board)} {roll} {cube.offer}")

    def decisions(self, review: ReviewedGame) -> Iterator[Decision]:
        for index, move in enumerate(cast(list[ReviewedDecision], review.moves)):
            player, phase, waited = move.player, move.phase, move.extra.get("cube")
            if move.kind == "play" and waited and waited["counted"]:
                yield Decision(index, player, waited["loss"], None, phase, kind=CUBE)
            if move.counted:
                yield Decision(
                    index,
                    player,
                    move.loss,
                    move.verdict,
                    phase,
                    move.extra.get("error"),
                    kind=CHECKER_PLAY if move.kind == "play" else CUBE,
                    action=str(move.move) if move.verdict in ("mistake", "blunder") else None,
                )

    def fault(self, judgement: Judgement) -> str:
        """With dice to come no line refutes a move, but its chances do."""
        played, best = (one.extra["chances"] for one in (judgement.played, judgement.best))
        cost = (
            f"It is worth {judgement.played.value:+.3f}, which is {judgement.loss:.3f} too little."
        )
        if judgement.played.code in CUBE_ACTIONS:
            return f"{cost} {_CHANCES.format('You win', 'lose', **played)}."
        mine = _CHANCES.format("It wins", "loses", **played)
        return f"{cost} {mine}. {_CHANCES.format('The best play wins', 'loses', **best)}."


def _identity(record: GameRecord) -> list[str]:
    """Programs differ in which player they list first, so the one who moved first is."""
    terms, first = record.start.terms, record.start.turn
    seats = [f"{record.players[side]} {terms.score[side]}" for side in (first, 1 - first)]
    turns = [f"{at.roll} {at.cube.offer} {at.board.digest()}" for at, *_ in record.events]
    return [*map(str.casefold, seats), str(terms.length), *turns]
