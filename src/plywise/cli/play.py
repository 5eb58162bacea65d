"""`plywise play`: a game in the terminal."""

from __future__ import annotations

import random
import sys
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from plywise import games, paths, text
from plywise.api import own_values, searching
from plywise.api.positions import new_session
from plywise.arena.players import ForfeitError, Opponent
from plywise.base.analyst import Analyst
from plywise.base.entry import OPPONENT
from plywise.base.game_type import GameType
from plywise.base.judge import judge_of
from plywise.base.session import RESIGN, Session
from plywise.cli import batch
from plywise.cli.common import (
    Depth,
    GameName,
    Nodes,
    Position,
    Seed,
    Time,
    out,
    progress_bar,
    result_words,
    safe,
    show,
    with_game_options,
)
from plywise.cli.review import error_words, show_game
from plywise.errors import InputError, MoveError, StorageError
from plywise.game import Limit, Request
from plywise.games.custom import loading
from plywise.study.review import review_session

COMMANDS = "hint, undo, moves, board, save FILE, resign, help, quit"
SHOWN_MOVES = 300


@with_game_options("play")
def play_command(
    game: GameName,
    position: Position = None,
    side: Annotated[
        str,
        typer.Option(help="Yours: its name, first, second, random, both (two people) or none."),
    ] = "first",
    level: Annotated[
        str | None, typer.Option(help="The engine's, by number or name. By default, the highest.")
    ] = None,
    algorithm: Annotated[str, typer.Option(help="The opponent, as in analyse.")] = "engine",
    opponent: Annotated[
        str | None, typer.Option(help="Any player of `match`, such as FILE.py:NAME or uci:PATH.")
    ] = None,
    depth: Depth = None,
    time: Time = None,
    nodes: Nodes = None,
    seed: Seed = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the game here when you stop.")
    ] = None,
    review: Annotated[
        bool | None, typer.Option(help="Judge the moves at the end. A lost Minesweeper game is.")
    ] = None,
    tutor: Annotated[bool, typer.Option(help="Say so when a move of yours is an error.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Play in the terminal, against the engine or a friend."""
    found = games.find(game)
    start = found.notation.format(batch.given_position(found, position)) if position else None
    limits: dict[str, Any] = {"depth": depth, "time": time, "nodes": nodes}
    session = play(
        found,
        start,
        side=side,
        level=level,
        algorithm=algorithm,
        opponent=opponent,
        seed=seed,
        output=output,
        tutor=tutor,
        **limits,
        **options,
    )
    result = session.result()
    lost_alone = not found.can(OPPONENT) and result is not None and result.score < 0
    if session.steps and (lost_alone if review is None else review):
        with progress_bar() as progress:
            judged = review_session(found, session, _seats(session), Limit(), progress)
        for number, one in enumerate(judged, 1):
            show_game(number, one, every=not found.can(OPPONENT))


def play(
    game: object,
    position: object = None,
    *,
    side: str | int = "first",
    level: str | int | None = None,
    algorithm: str = "engine",
    opponent: object = None,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    output: str | Path | None = None,
    tutor: bool = False,
    **options: Any,
) -> Session:
    """Plays a game at the prompt, and returns it as it stood at the end.

    `opponent` is any player that `match` takes, such as your own function, in the engine's place.
    """
    if opponent is None and (callable(algorithm) or ":" in algorithm):
        opponent, algorithm = algorithm, "engine"
    with loading.blaming_rules(), ExitStack() as stack:
        found = games.find(game) if isinstance(game, str) else games.resolve(game)[0]
        session = new_session(
            found if isinstance(game, str) else game, position, seed=seed, **options
        )
        request = Request(Limit(depth, time, nodes), algorithm, level=_level(found, level))
        request = searching.checked(found, "play", replace(request, options=options))
        analyst = stack.enter_context(closing(found.analyst()))
        analyst.check(request)
        terminal = _Terminal(session, analyst, request, _humans(session, str(side)), tutor)
        if opponent is not None:
            assert isinstance(session.game, GameType)
            terminal.opponent = stack.enter_context(closing(Opponent(session.game, opponent)))
        try:
            terminal.run()
        finally:
            if output:
                terminal.save(Path(output))
    return own_values.session(terminal.session)


def typed_line(prompt: str) -> str | None:
    """What the player types next, or None if they leave."""
    try:
        line = text.one_line(out.input(f"[bold]{safe(prompt)}>[/] "))
    except EOFError:
        show("")
        return None
    if not sys.stdin.isatty():
        show(safe(line))
    return None if line.lower() in ("quit", "exit") else line


def _seats(session: Session) -> tuple[str, ...]:
    return session.notation.sides[: session.game.entry.players]


def _level(game: GameType, level: str | int | None) -> int | None:
    if level is None:
        return None
    names = game.entry.levels
    for number, name in enumerate(names, 1):
        if text.one_line(str(level)).lower() in (str(number), name.lower()):
            return number
    known = ", ".join(f"{number} ({name})" for number, name in enumerate(names, 1))
    raise InputError(f"there is no level {text.quoted(str(level))}; choose {known}")


def _humans(session: Session, side: str) -> tuple[int, ...]:
    names = session.notation.sides
    choices = {"first": (0,), "second": (1,), "0": (0,), "1": (1,), "both": (0, 1), "none": ()}
    choices["random"] = (random.Random(session.seed).randrange(len(names)),)
    choices |= {name.lower(): (seat,) for seat, name in enumerate(names)}
    humans = choices.get(side.strip().lower())
    if humans is None or (humans == (1,) and not session.game.can(OPPONENT)):
        known = ", ".join([*names, "first", "second", "random", "both"])
        raise InputError(f"there is no side {text.quoted(side)}; choose {known} or none")
    return humans


class _Terminal:
    def __init__(
        self,
        session: Session,
        analyst: Analyst,
        request: Request,
        humans: tuple[int, ...],
        tutor: bool,
    ) -> None:
        self.session = session
        self.opponent: Opponent | None = None
        self._analyst = analyst
        self._request = request
        self._humans = humans
        self._names = _seats(session)
        self._hints: list[str] = []
        self._judge = judge_of(session.game, analyst) if tutor else None

    def run(self) -> None:
        if self._humans:
            self._help()
        self._events()
        while not (result := self.session.result()):
            if self.session.turn not in self._humans:
                self._reply()
                continue
            self._board()
            if not self._ask():
                return
        self._board()
        show(f"[bold]{safe(result_words(self._names, result))}[/]")

    def save(self, file: Path) -> None:
        other = self.opponent.name if self.opponent else "Plywise"
        players = ["You" if seat in self._humans else other for seat in range(len(self._names))]
        paths.write_atomically(file, self.session.record(players))
        show(f"Saved in {safe(file)}.")

    def _board(self) -> None:
        show(f"\n{self.session.render(self._humans[0] if self._humans else 0)}\n")

    def _events(self) -> None:
        for event in self.session.events:
            show(safe(event))

    def _help(self) -> None:
        example = self.session.notation.move_example
        show(f"Type a move{f', such as {safe(example)}' if example else ''}. Also: {COMMANDS}.")
        if self.session.help:
            show(safe(self.session.help))

    def _reply(self) -> None:
        session = self.session
        name, seed = self._names[session.turn], (session.seed + len(session.steps)) % 2**63
        player = self.opponent or self._analyst
        try:
            session.apply(player.choose(session, replace(self._request, seed=seed)))
        except ForfeitError as error:
            show(safe(error.traceback or error))
            session.concede(session.turn, str(error))
            return
        show(f"{safe(name)}: [bold]{safe(session.steps[-1].label)}[/]")
        self._events()

    def _ask(self) -> bool:
        """Prompts until the game has changed. False if the player leaves."""
        self._hints = []
        while (line := typed_line(self._names[self.session.turn])) is not None:
            try:
                if line and self._obey(line):
                    return True
            except (InputError, StorageError) as error:
                kind = "Illegal move: " if isinstance(error, MoveError) else ""
                show(f"[red]{kind}{safe(error)}[/]")
        return False

    def _obey(self, line: str) -> bool:
        """Carries out a command or a move, and tells whether to show the board again."""
        word, _, rest = line.partition(" ")
        session = self.session
        match word.lower(), rest:
            case "help" | "?", "":
                self._help()
            case "hint", "":
                request = replace(self._request, algorithm="engine", level=None)
                self._hints = self._hints or self._analyst.hints(session, request)
                show(safe(self._hints.pop(0)))
            case "moves", "":
                legal = session.legal()
                out.print(safe(", ".join(legal[:SHOWN_MOVES]) + ", …" * (len(legal) > SHOWN_MOVES)))
            case "save", file if file:
                if Path(file).exists():
                    raise InputError(f"{file} exists already; choose another name")
                self.save(Path(file))
            case "undo", "":
                return self._undo()
            case "board", "":
                return True
            case "resign", "0" | "1" if int(rest) not in self._humans:
                raise InputError("only your own side can resign: type resign")
            case _:
                position, history = session.position, list(session.history)
                session.apply(line)
                self._tutor(position, history)
                self._events()
                return True
        return False

    def _tutor(self, position: object, history: list[object]) -> None:
        """Judges the action just taken as a review would."""
        action = self.session.steps[-1].action
        if not self._judge or action.startswith(RESIGN):
            return
        request = Request(history=history, options=self._request.options)
        with suppress(MoveError):  # An answer to a resignation, say, is no move.
            judged = self._judge.assess(position, action, request)
            if judged.verdict:
                words = error_words(judged.label, judged.verdict, judged.loss)
                show(f"{words} Type undo to try again.")

    def _undo(self) -> bool:
        own = [at for at, step in enumerate(self.session.steps) if step.player in self._humans]
        if not own:
            show("There is no move of yours to take back.")
            return False
        show(f"Took back {safe(self.session.steps[own[-1]].label)}.")
        self.session = self.session.replayed(own[-1])
        return True
