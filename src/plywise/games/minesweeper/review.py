"""Judges a recorded game click by click: proved, a needless guess, or a forced one and how good."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.review import Problem, ReviewedGame, ReviewedMove
from plywise.base.session import RESIGN
from plywise.base.verdicts import tally
from plywise.errors import InputError, LimitError
from plywise.game import Json, Limit, Progress, Request, whole_number
from plywise.games.minesweeper import clicks, grids, records
from plywise.games.minesweeper.modes import NO_GUESS
from plywise.games.minesweeper.records import Record
from plywise.games.minesweeper.rules import BURIED, HIDDEN_SYMBOLS, label
from plywise.games.minesweeper.session import MinesweeperSession

MAX_CELLS_REVIEWED = 100_000_000
"""Clicks times cells: a review holds the position before each click."""

_OPTIONS = {"Size": "size", "First click": "first_click", "Mode": "mode"}


class MinesweeperReviewer:
    suffix = ".txt"

    def __init__(self, game: GameType) -> None:
        self._game = game

    def recognises(self, text: str) -> bool:
        return bool(records.FIRST_LINE.search(text))

    def count(self, text: str) -> int:
        return len(records.FIRST_LINE.findall(text))

    def read(self, text: str) -> Iterator[Record | Problem]:
        for record in records.read(text):
            try:
                yield from self._replayed(record)
            except LimitError:
                raise
            except InputError as error:
                yield Problem(str(error), record.number, record.line)

    def _replayed(self, record: Record) -> Iterator[Record | Problem]:
        """A game is kept up to its first action that cannot be played."""
        session = self._session(record)
        for count, (line, action) in enumerate(record.actions):
            try:
                session.apply(action)
            except InputError as error:
                lost = f"it is left out, with the {len(record.actions) - count - 1:,} after it"
                yield Problem(f"{texts.quoted(action)}: {error}; {lost}", record.number, line)
                record = replace(record, actions=record.actions[:count])
                break
        written, dealt = record.tags.get("Layout"), session.layout()
        if written and dealt and grids.parse(written) != grids.parse(dealt):
            raise InputError("its seed and actions give another layout than its Layout line")
        yield record

    def _session(self, record: Record) -> MinesweeperSession:
        tags = record.tags
        if record.repeated:
            raise InputError(f"it gives {record.repeated[0]} twice; keep one of the lines")
        if tags.get("Format", records.FORMAT) != records.FORMAT:
            found = texts.quoted(tags["Format"])
            raise InputError(f"its format is {found}, and this version reads {records.FORMAT}")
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
        record: Record,
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        session, moves = self._session(record), []
        for _, action in record.actions:
            if action.lower().startswith(RESIGN):
                session.apply(action)
            else:
                moves.append(_played(session, action, Request(limit)))
            if progress:
                progress("Reviewing", len(moves), len(record.actions))
        player = record.tags.get("Players") or "Player"
        result, kinds = session.result(), [move.kind for move in moves]
        summary = {
            "player": player,
            "result": "unfinished" if result is None else "won" if result.score > 0 else "lost",
            **tally(moves),
            "proved": kinds.count(clicks.PROVED),
            "needless_guesses": kinds.count(clicks.NEEDLESS) + kinds.count(clicks.KNOWN_MINE),
            "forced_guesses": kinds.count(clicks.FORCED),
            **session.figures().to_json(),
        }
        final = session.notation.format(session.position)
        title = f"Minesweeper {session.terms.size}, {session.terms.mode}"
        return ReviewedGame(self._game.name, [player], moves, [summary], final, title)

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        return {"won": sum(game.summary[0]["result"] == "won" for game in games)}

    def annotate(self, record: Record, review: ReviewedGame) -> str:
        comments = [f"  # {move.comment}" if move.comment else "" for move in review.moves]
        actions = zip(record.actions, [*comments, ""], strict=False)
        return records.write(record.tags, [action + comment for (_, action), comment in actions])


def _played(session: MinesweeperSession, text: str, request: Request) -> ReviewedMove:
    """Takes an action, and judges it by what could be known before it."""
    before = session.position
    action = session.understood(text)
    click = clicks.judge(session, action, request)
    session.apply(text)
    size = before.size
    unopened = session.position.count(HIDDEN_SYMBOLS) - size.mines
    cleared = 1 - unopened / (size.rows * size.columns - size.mines)
    fatal = bool(session.exploded)
    figures = {key: getattr(click, key) for key in ("safety", "best_safety", "win", "best_win")}
    return ReviewedMove(
        move=list(action.cell),
        best=click.best and list(click.best),
        loss=click.loss,
        verdict=click.verdict,
        player=0,
        label=f"{len(session.steps)}. {action.label}",
        position=session.notation.format(before),
        advantage=-1.0 if fatal else cleared,
        best_label=f"open {label(click.best)}" if click.best else "",
        comment=click.comment + (" It was a mine." if fatal and click.safety else ""),
        extra={"action": action.verb, "kind": click.kind, "fatal": fatal, **figures},
    )
