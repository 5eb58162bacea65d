"""The short commands: `games`, `check`, `train`, `bench` and `warm`."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

import plywise
from plywise.api import checking
from plywise.cli import batch
from plywise.cli.common import (
    AsJson,
    GameName,
    Position,
    Scheduler,
    Workers,
    emit,
    err,
    figure,
    new_table,
    note,
    out,
    progress_bar,
    safe,
    show,
    show_summary,
    with_game_options,
)
from plywise.game import Progress
from plywise.games import entries, find

SHOWN_MOVES = 200
Games = Annotated[
    list[str] | None,
    typer.Argument(metavar="[GAME]...", help="By default, all of them.", show_default=False),
]


def games(as_json: AsJson = False) -> None:
    """List the games, each with a sample position."""
    listed = plywise.list_games()
    if as_json:
        emit({"games": listed})
        return
    for game in listed:
        name = game["game"] + (f"[:{game['argument']}]" if game["argument"] else "")
        show(f"[bold]{safe(name)}[/]  {game['title']}")
        show(f'  [dim]plywise analyse {game["game"]} "{safe(game["sample"])}"[/]')
    show("[bold]FILE.py:CLASS[/]  A game of your own")


def check(
    game: GameName,
    position: Position = None,
    games: Annotated[int, typer.Option(help="Random games to play.")] = checking.USUAL_GAMES,
    seed: Annotated[int, typer.Option(help="Chooses the games.")] = 0,
    max_plies: Annotated[
        int, typer.Option(help="A game this long is taken never to end.")
    ] = checking.USUAL_MAX_PLIES,
    as_json: AsJson = False,
) -> None:
    """Test a game's rules with random games. It exits with 1 if they are at fault."""
    found = find(game)
    start = batch.given_position(found, position)
    report = checking.check(found, start, games=games, seed=seed, max_plies=max_plies)
    if as_json:
        emit(report.to_json())
    else:
        for warning in report.warnings:
            show(f"[yellow]Warning:[/] {safe(warning)}")
        for fault in report.problems:
            line = " ".join(map(str, fault.moves[:SHOWN_MOVES])) or "(none: it is the start)"
            more = " … (--json has them all)" if len(fault.moves) > SHOWN_MOVES else ""
            show(f"[red]Problem:[/] {safe(fault.message)}\n  Moves: {safe(line)}{more}")
        modes = "compiled and interpreted" if report.compiled else "interpreted"
        verdict = "[green]Passed[/]" if report.ok else "[red]Failed[/]"
        show(f"{verdict}: {report.games:,} games, {report.positions:,} positions, {modes}.")
    if not report.ok:
        raise typer.Exit(1)


@with_game_options("train")
def train(
    game: GameName,
    minutes: Annotated[
        float | None, typer.Option(help="CPU minutes over all workers, earlier sittings included.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(help="Where the run keeps its samples, checkpoint and curve.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Where to write the weights.")] = None,
    seed: Annotated[int, typer.Option(help="Makes the run repeatable.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Learn a game's evaluation by self-play. The same command resumes a stopped run."""
    options |= {"minutes": minutes, "folder": folder, "output": output}
    try:
        with progress_bar() as bar:
            progress = bar if err.is_terminal or as_json else _in_lines()
            summary = plywise.train(
                game, seed=seed, workers=workers, scheduler=scheduler, progress=progress, **options
            )
    except KeyboardInterrupt:
        note("Interrupted. The same command resumes the run.")
        raise
    (emit if as_json else show_summary)(summary)


def _in_lines() -> Progress:
    """For a log, where a bar cannot be drawn: a line for each tenth of the work."""
    tenths = 0

    def progress(doing: str, done: float, total: float) -> None:
        nonlocal tenths
        if total and (reached := int(10 * done / total)) > tenths:
            tenths = reached
            note(f"{done / total:.0%}: {doing}")

    return progress


def bench(
    games: Games = None,
    cold: Annotated[
        bool, typer.Option(help="Also time a first start, which compiles everything anew.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Measure each engine: speed, memory, start-up, and a node count that marks the search."""
    with progress_bar() as progress:
        report = plywise.run_bench(games, cold=cold, progress=progress)
    if as_json:
        emit(report)
        return
    speeds = new_table("Game", "Search", ">Work", "", ">Seconds", ">A second")
    starts = new_table("Game", ">Cold start (s)", ">Warm start (s)", ">Peak memory (MB)")
    for game in report["games"]:
        for one in game["measurements"]:
            numbers = (
                figure(one["work"]),
                one["unit"],
                f"{one['seconds']:.2f}",
                figure(one["speed"]),
            )
            speeds.add_row(game["game"], safe(one["name"]), *numbers)
        keys = ("cold_start_seconds", "warm_start_seconds", "peak_memory_mb")
        starts.add_row(game["game"], *(figure(game[key]) for key in keys))
    out.print(speeds, "", starts, f"\n[dim]{safe(report['machine'])}[/]")


def warm(games: Games = None, as_json: AsJson = False) -> None:
    """Compile the engines and build their tables now, so that later starts are quick."""
    for name in games or [entry.name for entry in entries()]:
        started = time.perf_counter()
        plywise.warm(name)
        seconds = time.perf_counter() - started
        if as_json:
            emit({"game": name, "seconds": seconds})
        else:
            show(f"{safe(name)} is ready ({seconds:.1f} s)")
