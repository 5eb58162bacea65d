"""`plywise tournament`: many players, a cross table and ratings."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from plywise import arena, paths
from plywise.arena.tournaments.reports import halves
from plywise.arena.tournaments.run import USUAL_GAMES
from plywise.cli.common import (
    INTERRUPTED,
    AsJson,
    Depth,
    GameName,
    Nodes,
    Scheduler,
    Workers,
    emit,
    figure,
    new_table,
    note,
    out,
    progress_bar,
    safe,
    show,
    with_game_options,
)
from plywise.cli.match import (
    PLAYER_HELP,
    AdjudicateDraw,
    AdjudicateWin,
    EventSeed,
    Fresh,
    GamesFile,
    Margin,
    MaxPlies,
    MoveTime,
    OpeningPlies,
    Openings,
    TimeControl,
    advise_on_printing,
    show_traceback,
)
from plywise.errors import InputError
from plywise.game import Json

SHOWN_CAUSES = 20


@with_game_options("match")
def tournament(
    game: GameName,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER...",
            help=f"{PLAYER_HELP} A folder enters all its agents.",
            show_default=False,
        ),
    ],
    games: Annotated[int, typer.Option(help="For each pair of players.")] = USUAL_GAMES,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Only the first player's games against the others.")
    ] = False,
    seed: EventSeed = 0,
    depth: Depth = None,
    time: MoveTime = None,
    nodes: Nodes = None,
    clock: TimeControl = None,
    margin: Margin = 0.0,
    openings: Openings = None,
    opening_plies: OpeningPlies = None,
    max_plies: MaxPlies = None,
    adjudicate_win: AdjudicateWin = None,
    adjudicate_draw: AdjudicateDraw = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    output: GamesFile = None,
    csv: Annotated[
        Path | None, typer.Option(help="Write the table here, for a spreadsheet.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option("--html", "--report", help="Write a report here, as one page.")
    ] = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    *,
    options: Json,
) -> None:
    """Play a round robin, and rate the players. Run again, it plays only what is missing."""
    files = [file.resolve() for file in (output, csv, html) if file]
    if len(set(files)) < len(files):
        raise InputError("give the games, the CSV and the report a file each")
    for file in files:
        if file.is_dir() or file.suffix.lower() == ".py":
            raise InputError(f"will not write over {file}; name a file for the results")
    with progress_bar() as progress:
        result = arena.tournament(
            game,
            *players,
            games=games,
            gauntlet=gauntlet,
            seed=seed,
            depth=depth,
            time=time,
            nodes=nodes,
            clock=clock,
            margin=margin,
            openings=openings,
            opening_plies=opening_plies,
            max_plies=max_plies,
            adjudicate_win=adjudicate_win,
            adjudicate_draw=adjudicate_draw,
            workers=workers,
            scheduler=scheduler,
            output=output,
            save=True,
            fresh=fresh,
            progress=progress,
            say=note,
            **options,
        )
    if as_json:
        emit(result.to_json())
    else:
        _show(result)
    if csv:
        paths.write_atomically(csv, result.to_csv())
    if html:
        paths.write_atomically(html, result.to_html())
    if result.interrupted:
        note("Interrupted. The same command resumes the tournament.")
        raise typer.Exit(INTERRUPTED)


def _show(result: arena.TournamentResult) -> None:
    solo = result.format == "solo"
    games = f"{result.games_a_pairing:,} games {'each' if solo else 'a pairing'}"
    show(f"{safe(result.game)}: {result.format}, {games}\n")
    _show_ratings(result, solo)
    if not solo:
        _show_cross_table(result)
    causes = result.forfeits_by_cause()
    for first, *others in causes[:SHOWN_CAUSES]:
        games = f"{1 + len(others):,} game{'s' * bool(others)}"
        show(f"\n{safe(first.player)} forfeits {games} ({safe(first.reason)})")
        show_traceback(first.traceback)
    if causes[SHOWN_CAUSES:]:
        show("\nMore forfeits are in the output of --html and --json.")
    advise_on_printing(forfeit.reason for forfeit in result.forfeits)
    show(f"\nThe games are in {safe(result.output)}" if result.output else "")
    rate = (result.games - result.resumed) / max(result.seconds, 1e-9)
    show(f"[dim]{result.seconds:.1f} s, {figure(rate)} games a second, seed {result.seed}[/]")


def _show_ratings(result: arena.TournamentResult, solo: bool) -> None:
    headline, style = (">Win rate", ".1%") if solo else (">Elo", "+.0f")
    optional = [">Score"] * (not solo) + [">Mean"] * (solo or result.counts_points)
    table = new_table(">#", "Player", headline, ">95%", *optional, ">+", ">=", ">-", ">Forfeits")
    for rank, row in enumerate(result.table, 1):
        figures = {">Score": f"{row.score:.1%}", ">Mean": f"{row.mean:+.3f}"}
        table.add_row(
            str(rank),
            safe(row.player),
            f"[bold]{row.score if row.elo is None else row.elo:{style}}[/]",
            "\u00a0to\u00a0".join(format(end, style) for end in row.interval),
            *(figures[column] for column in optional),
            *map(str, (row.wins, row.draws, row.losses, row.forfeits)),
        )
    out.print(table)


def _show_cross_table(result: arena.TournamentResult) -> None:
    """Players go by their rank. A wide field comes in several bands of columns."""
    ranked = list(enumerate(result.table, 1))
    width = max(len(f"{result.games_a_pairing}½"), len(str(len(ranked)))) + 1
    fit = max(1, out.width // width - 1)
    for first in range(0, len(ranked), fit):
        band = ranked[first : first + fit]
        show(f"\n[bold]{'#':>{width}}{''.join(f'{rank:>{width}}' for rank, _ in band)}[/]")
        for rank, row in ranked:
            scores = (row.taken_from(column.player) for _, column in band)
            cells = ("·" if score is None else halves(score) for score in scores)
            show(f"[bold]{rank:>{width}}[/]{''.join(cell.rjust(width) for cell in cells)}")
