"""Gathers the subcommands, and turns every expected fault into one message and an exit status."""

import os
import pkgutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

import plywise
from plywise import jit
from plywise.cli.common import BAD_INPUT, INTERRUPTED, err, note
from plywise.errors import InputError, PlywiseError, RulesError, RulesWarning

COMMANDS = {
    "serve": "serve:serve",
    "play": "play:play_command",
    "analyse": "analyse:analyse",
    "analyze": "analyse:analyse",
    "review": "review:review",
    "import": "library:import_command",
    "library": "library:library",
    "insights": "insights:insights",
    "practice": "practice:practice",
    "solve": "positions:solve",
    "tree": "tree:tree",
    "moves": "positions:moves",
    "count": "positions:count",
    "games": "tools:games",
    "check": "tools:check",
    "match": "match:match",
    "tournament": "tournament:tournament",
    "train": "tools:train",
    "bench": "tools:bench",
    "warm": "tools:warm",
    "book": "book:book",
}
_ALIASES = {"analyze"}
CLOSED_PIPE = 141


def build(wanted: str | None = None) -> typer.Typer:
    """The application. Given one command's name it loads only that one, which starts sooner."""
    app = typer.Typer(
        pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(invoke_without_command=True)(_root)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        function = pkgutil.resolve_name(f"plywise.cli.{COMMANDS[name]}")
        app.command(name, hidden=name in _ALIASES)(function)
    return app


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Plays, solves and explains games by searching their trees.

    With no command, it starts the web app.
    """
    if version:
        typer.echo(f"plywise {plywise.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        pkgutil.resolve_name(f"plywise.cli.{COMMANDS['serve']}")()


def run(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        with _plain_warnings(), _compile_notice():
            build(words[0] if words else None)(words, prog_name="plywise")
    except (PlywiseError, MemoryError) as error:
        note(f"Error: {error}" if isinstance(error, PlywiseError) else "Error: out of memory")
        sys.exit(BAD_INPUT if isinstance(error, InputError | RulesError) else 1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        # Python would flush the stream again on leaving, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(CLOSED_PIPE)
        note(f"Error: {error}")
        sys.exit(1)


@contextmanager
def _plain_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", RulesWarning)
        warnings.showwarning = lambda message, *place: note(f"Warning: {message}")
        yield


@contextmanager
def _compile_notice() -> Iterator[None]:
    """Tells a person at a terminal why the first run is slow."""
    told = False

    def tell(kernel: str, begins: bool) -> None:
        nonlocal told
        if begins and not told and err.is_terminal:
            told = True
            err.print("[dim]Compiling for this machine. It is needed only the first time.[/]")

    with jit.on_compile(tell):
        yield
