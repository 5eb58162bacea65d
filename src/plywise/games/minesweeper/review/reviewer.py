"""Judges a recorded game click by click: proved, a needless guess, or a forced one and how good."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from plywise import text as texts
from plywise.base import record as records
from plywise.base.game_type import GameType
from plywise.base.record import TaggedRecord
from plywise.base.review import Evidence, Problem, ReviewedGame, ReviewedMove, tally
from plywise.base.session import RESIGN
from plywise.errors import InputError, LimitError
from plywise.game import Json, Limit, Progress, Request, own_key, whole_number
from plywise.games.minesweeper import grids
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.play import actions
from plywise.games.minesweeper.play.actions import Action, IdleActionError
from plywise.games.minesweeper.play.modes import NO_GUESS
from plywise.games.minesweeper.play.session import MinesweeperSession
from plywise.games.minesweeper.review import judge as clicks
from plywise.games.minesweeper.review.judge import Click, MinesweeperJudge
from plywise.games.minesweeper.rules import BURIED, FLAG, HIDDEN_SYMBOLS, label

MAX_CELLS_REVIEWED = 100_000_000
"""Clicks times cells: a review holds the position before each click."""

_OPTIONS = {"Size": "size", "First click": "first_click", "Mode": "mode"}


@dataclass
class ClickRecord(TaggedRecord):
    """A record whose actions are known to be playable."""

    idle: set[int] = field(default_factory=set)
    """The lines of clicks that changed nothing. They stay in the record, and are not judged."""
    complete: bool = True
    """False if the reading stopped at a fault."""


@dataclass(frozen=True)
class ReviewedClick(ReviewedMove):
    action: str = own_key()
    kind: str = own_key()
    fatal: bool = own_key()
    safety: float | None = own_key(always=True)
    best_safety: float | None = own_key(always=True)
    win: float | None = own_key(always=True)
    best_win: float | None = own_key(always=True)
    proof: list[Json] | None = own_key()


class MinesweeperReviewer:
    suffix = ".txt"

    def __init__(self, game: GameType) -> None:
        self._game = game
        self._judge = MinesweeperJudge(game)

    def recognises(self, text: str) -> Evidence:
        return Evidence.NONE

    def count(self, text: str) -> int:
        return sum(1 for _ in records.read(text))

    def read(self, text: str, options: Mapping[str, object]) -> Iterator[ClickRecord | Problem]:
        for record in records.read(text):
            try:
                yield from self._checked(ClickRecord(**vars(record)))
            except LimitError:
                raise
            except InputError as error:
                yield Problem(str(error), record.number, record.line)

    def _checked(self, record: ClickRecord) -> Iterator[ClickRecord | Problem]:
        """A game is kept up to its first action that cannot be played."""
        session = self.start(record)
        for count, (line, action, _) in enumerate(record.actions):
            try:
                session.apply(action)
            except IdleActionError:
                record.idle.add(line)
            except InputError as error:
                lost = f"it is left out, with the {len(record.actions) - count - 1:,} after it"
                yield Problem(f"{texts.quoted(action)}: {error}; {lost}", record.number, line)
                record = replace(record, actions=record.actions[:count], complete=False)
                break
        written, dealt = record.tags.get("Layout"), session.layout()
        if written and dealt and grids.parse(written) != grids.parse(dealt):
            raise InputError("its seed and actions give another layout than its Layout line")
        yield record

    def start(self, record: TaggedRecord) -> MinesweeperSession:
        """The game before its first action."""
        record.check()
        tags = record.tags
        start = tags.get("Start") or (None if "Seed" in tags else tags.get("Layout"))
        seed = tags.get("Seed", "0" if start and BURIED in start else "")
        if not (seed.isascii() and seed.isdigit() and len(seed) < 20):
            raise InputError("it needs a Seed line with a whole number, or a Layout line")
        options = {name: tags[tag] for tag, name in _OPTIONS.items() if tag in tags}
        if start and options.get("mode", "").lower() == NO_GUESS:
            del options["mode"]
        checked = self._game.options("play", options)
        session = self._game.session(start, whole_number("seed", int(seed), 0, 2**63 - 1), checked)
        assert isinstance(session, MinesweeperSession)
        size = session.terms.size
        if len(record.actions) * size.rows * size.columns > MAX_CELLS_REVIEWED:
            most = MAX_CELLS_REVIEWED // (size.rows * size.columns)
            raise LimitError(f"a game of {size} may have {most:,} actions to be reviewed")
        return session

    def judge(
        self,
        record: ClickRecord,
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        session, moves = self.start(record), []
        # A layout that was dealt around the first click, as a replay's is, says so.
        spared = "First click" in record.tags and "Start" not in record.tags
        for line, action, _ in record.actions:
            if action.lower().startswith(RESIGN):
                session.apply(action)
            elif line not in record.idle:
                moves.append(self._played(session, action, Request(limit), spared))
            if progress:
                progress("Reviewing", len(moves), len(record.actions))
        player = record.tags.get("Players") or "Player"
        result, kinds = session.result(), [move.kind for move in moves]
        figures = session.figures()
        if (counted := record.tags.get("Clicks", "")).isdecimal() and len(counted) < 10:
            figures = replace(figures, clicks=int(counted))
        summary = {
            "player": player,
            "result": "unfinished" if result is None else "won" if result.score > 0 else "lost",
            **tally(moves),
            "proved": kinds.count(clicks.PROVED),
            "needless_guesses": kinds.count(clicks.NEEDLESS) + kinds.count(clicks.KNOWN_MINE),
            "forced_guesses": kinds.count(clicks.FORCED),
            **figures.to_json(),
            "helped": record.tags.get("Helped") or None,
        }
        final = session.notation.format(session.position)
        title = f"Minesweeper {session.terms.size}, {session.terms.mode}"
        return ReviewedGame(self._game.name, [player], list(moves), [summary], final, title)

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        return {"won": sum(game.summary[0]["result"] == "won" for game in games)}

    def annotate(self, record: ClickRecord, review: ReviewedGame) -> str:
        comments = (move.comment for move in review.moves)
        lines = [
            records.action_line(action, 0, "" if line in record.idle else next(comments, ""))
            for line, action, _ in record.actions
        ]
        return records.write(self._game.name, record.tags, lines)

    def _played(
        self, session: MinesweeperSession, text: str, request: Request, spared: bool
    ) -> ReviewedClick:
        """Takes an action, and judges it by what could be known before it."""
        before, action = session.position, session.understood(text)
        click = _judged(session, action, request, spared)
        session.apply(text)
        size = before.size
        unopened = session.position.count(HIDDEN_SYMBOLS) - size.mines
        cleared = 1 - unopened / (size.rows * size.columns - size.mines)
        fatal = bool(session.exploded)
        return ReviewedClick(
            move=list(action.cell),
            best=click.best and list(click.best),
            loss=click.loss,
            verdict=self._judge.verdict_on(click),
            player=0,
            label=f"{len(session.steps)}. {action.label}",
            position=session.notation.format(before),
            advantage=-1.0 if fatal else cleared,
            best_label=f"open {label(click.best)}" if click.best else "",
            comment=click.comment + (" It was a mine." if fatal and click.safety else ""),
            action=action.verb,
            kind=click.kind,
            fatal=fatal,
            safety=click.safety,
            best_safety=click.best_safety,
            win=click.win,
            best_win=click.best_win,
            proof=click.proof,
        )


def _judged(session: MinesweeperSession, action: Action, request: Request, spared: bool) -> Click:
    position, cell = session.position, action.cell
    if action.verb not in (actions.OPEN, actions.CHORD):
        flags = action.verb == actions.FLAG and position[cell] != FLAG
        wrong = flags and odds_of(position).safety(cell) == 1.0
        return Click(clicks.MARK, "A wrong flag: the cell was provably safe." if wrong else "")
    if session.field is None or (spared and session.timer is None):
        return Click(clicks.FIRST, "The first click is always safe.", cell, 0.0, 1.0, 1.0)
    targets = session.targets(action.verb, cell)
    return clicks.judge_opening(position, session.terms, cell, targets, request)
