"""What the commands share: consoles, JSON lines, progress bars, and arguments that recur."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.markup import escape
from rich.table import Table

from plywise import games, text
from plywise.base.entry import GENERIC_OPTIONS, Option
from plywise.game import Json, Progress, Result

BAD_INPUT = 2
INTERRUPTED = 130

out = Console(highlight=False, emoji=False)
err = Console(stderr=True, highlight=False, emoji=False)

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A name from `plywise games`, or FILE.py:CLASS.", show_default=False
    ),
]
Position = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[POSITION]",
        help="As text, or a file that holds it. By default, the start.",
        show_default=False,
    ),
]
Positions = Annotated[
    str | None,
    typer.Option("--positions", metavar="FILE", help="One position a line; - for standard input."),
]
Interpreted = Annotated[
    bool, typer.Option("--interpreted", help="Run in Python's interpreter, for debugging.")
]
Workers = Annotated[
    int | None, typer.Option("--workers", help="Processes to use. By default, one a core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="tcp://HOST:PORT", help="Run on this Dask cluster."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Depth = Annotated[int | None, typer.Option("--depth", help="Moves to look ahead.")]
Time = Annotated[float | None, typer.Option("--time", help="Seconds to think.")]
Nodes = Annotated[int | None, typer.Option("--nodes", help="Positions to visit.")]
Seed = Annotated[int | None, typer.Option("--seed", help="Makes random choices repeatable.")]


def safe(words: object) -> str:
    """Any text, a user's too, as Rich markup that shows just that text."""
    return escape(text.printable(str(words)))


def emit(answer: Json) -> None:
    """Writes one line of JSON to standard output, at once."""
    sys.stdout.write(json.dumps(answer, allow_nan=False) + "\n")
    sys.stdout.flush()


def note(message: str) -> None:
    """Writes plain text to standard error, unwrapped."""
    err.print(safe(message), soft_wrap=True)


def show(markup: str) -> None:
    """Writes Rich markup to standard output, unwrapped."""
    out.print(markup, soft_wrap=True)


def new_table(*columns: str) -> Table:
    """A plain table. A column whose name starts with ">" is aligned to the right."""
    table = Table(box=None, header_style="bold", pad_edge=False, show_header=any(columns))
    for column in columns:
        justify: Any = "right" if column.startswith(">") else "left"
        table.add_column(column.removeprefix(">"), justify=justify, overflow="fold")
    return table


def figure(value: object) -> str:
    """A value from a flat summary, for people."""
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "-"}[value]
    if isinstance(value, int | float):
        return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"
    return safe(", ".join(map(figure, value)) if isinstance(value, list) else value)


def show_summary(summary: Json) -> None:
    table = new_table("", "")
    for key, value in summary.items():
        table.add_row(safe(key.replace("_", " ")), figure(value))
    out.print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A live bar on standard error, if that is a terminal. It is gone when the block ends."""
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=err, transient=True, disable=not err.is_terminal, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda label, done, total: bar.update(
            task, description=safe(label), completed=done, total=total or None
        )


def with_game_options(command: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds the games' own flags to a command, whose function gets those given as `options`.

    The function still checks them, with `GameType.options`. A flag that it has itself is skipped.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        own = dict(inspect.signature(function, eval_str=True).parameters)
        del own["options"]
        added = [flag for flag in _flags(command) if flag.name not in own]

        @functools.wraps(function)
        def run(**given: Any) -> None:
            values = {flag.name: given.pop(flag.name, None) for flag in added}
            options = {name: value for name, value in values.items() if value is not None}
            if options.keys() & _selecting_variants() and isinstance(given.get("game"), str):
                given["game"] = games.find(given["game"]).selected(options).name
            function(**given, options=options)

        parameters = [*own.values(), *added]
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _selecting_variants() -> set[str]:
    return {one.name for entry in games.entries() for one in entry.options if one.selects_variant}


def _flags(command: str) -> Iterator[inspect.Parameter]:
    declared: dict[str, dict[str, Option]] = {}
    owners = [("any game", GENERIC_OPTIONS), *((one.name, one.options) for one in games.entries())]
    for owner, options in owners:
        for option in options:
            if command in option.commands:
                declared.setdefault(option.name, {})[owner] = option
    for name, by_owner in declared.items():
        helps: dict[str, list[str]] = {}
        for owner, option in by_owner.items():
            helps.setdefault(_help(option), []).append(owner)
        owner, option = next(iter(by_owner.items()))
        flag = "--" + name.replace("_", "-")
        shared = len(helps) > 1 and owner != "any game"
        told = [f"{names[0]}: {words}" for words, names in helps.items()]
        info = typer.Option(
            f"{flag}/--no-{flag[2:]}" if option.kind is bool and option.default else flag,
            help=escape(" ".join(told) if shared else _help(option)),
            metavar=None if option.kind is bool else _METAVARS.get(option.kind.__name__, "TEXT"),
            rich_help_panel=f"Options of {'several games' if shared else owner}",
            show_default=False,
        )
        kind = bool | None if option.kind is bool else str | None
        yield inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, info]
        )


_METAVARS = {"int": "N", "float": "X", "Path": "PATH"}


def _help(option: Option) -> str:
    words = option.help.rstrip(".") + "."
    if option.choices:
        words += f" One of {', '.join(option.choices)}."
    if option.kind is not bool and option.default not in (None, ""):
        words += f" Default: {option.default}."
    return words


def result_words(names: Sequence[str], result: Result) -> str:
    """How a game ended, as a sentence. A game for one player has one name."""
    if len(names) == 1:
        return f"{'Won' if result.score > 0 else 'Lost'}: {result.reason}."
    if result.winner is None:
        return f"Drawn: {result.reason}."
    points = "" if abs(result.score) == 1 else f" {abs(result.score):g} points"
    return f"{names[result.winner]} wins{points}: {result.reason}."
