"""What the coach learns from a game of Minesweeper."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from plywise.base import record as records
from plywise.base.coaching import Coach, Decision, GameFacts, Measure, iso_date
from plywise.base.judge import Judgement
from plywise.base.review import ReviewedGame
from plywise.games.minesweeper.play import actions
from plywise.games.minesweeper.play.actions import IdleActionError
from plywise.games.minesweeper.review import judge as clicks
from plywise.games.minesweeper.review.reviewer import (
    ClickRecord,
    MinesweeperReviewer,
    ReviewedClick,
)
from plywise.games.minesweeper.words import percent

POOR_GUESS = "poor guess"
_SPEED = "bbbv_per_second"


class MinesweeperCoach(Coach):
    measures = (
        Measure(_SPEED, "3BV a second"),
        Measure("efficiency", "Efficiency", weights=("clicks",)),
        Measure("needless_guesses", "Needless guesses a game", -1),
    )
    advice: Mapping[str, str] = {
        clicks.NEEDLESS: "Before a guess, look along the whole frontier and count the mines left.",
        clicks.KNOWN_MINE: "Check a flag before you chord on it: one wrong flag loses the game.",
        POOR_GUESS: "When you must guess, take a safe cell whose number would tell you something.",
    }
    event_label = "Board"
    reviewer: MinesweeperReviewer

    def facts(self, record: ClickRecord) -> GameFacts:
        tags, session = record.tags, self.reviewer.start(record)
        for action in record.actions:
            with suppress(IdleActionError):
                session.apply(action.text)
        players, result = [tags.get("Players") or "Player"], session.result()
        board = session.layout() or f"{session.terms} {session.start} {session.seed}"
        return GameFacts(
            self.game.name,
            players,
            records.write(self.game.name, tags, [action.whole for action in record.actions]),
            [*players, board, *(step.action for step in session.steps)],
            iso_date(f"{tags.get('Date', '')} {tags.get('Time', '')}"),
            result.score if result else None,
            str(session.terms.size),
        )

    def figures(self, review: ReviewedGame, side: int) -> dict[str, tuple[float, float]]:
        """A helped game measures nobody, and players compare the speed of won games only."""
        summary, figures = review.summary[side], super().figures(review, side)
        if summary["result"] != "won":
            figures.pop(_SPEED, None)
        return {} if summary["helped"] else figures

    def fault(self, judgement: Judgement) -> str:
        """Each move's `value` is its chance of being safe."""
        safety, best = judgement.played.value, judgement.best.value
        if not safety:
            return "That cell is provably a mine."
        if best == 1.0:
            return f"It is only {percent(safety)} safe, and another cell is provably safe."
        return f"It is {percent(safety)} safe. No cell is certain, but there is a better guess."

    def decisions(self, review: ReviewedGame) -> Iterator[Decision]:
        cleared = 0.0
        for index, move in enumerate(review.moves):
            assert isinstance(move, ReviewedClick)
            phase = self.phases[min(int(cleared * len(self.phases)), len(self.phases) - 1)]
            cleared = max(cleared, move.advantage)
            if move.kind in (clicks.MARK, clicks.FIRST):
                continue
            error = move.verdict and (POOR_GUESS if move.kind == clicks.FORCED else move.kind)
            # A chord is no answer to a puzzle, since the flags that it trusted may be wrong.
            practised = move.verdict and move.action == actions.OPEN
            action = f"{actions.OPEN} {move.move}" if practised else None
            yield Decision(index, 0, move.loss, move.verdict, phase, error, action=action)
