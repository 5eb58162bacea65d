"""`plywise match`: two players, many games, and what the result shows."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import plywise
from plywise.arena import MatchResult, SoloResult
from plywise.arena.forfeits import PRINTING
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
    note,
    progress_bar,
    safe,
    show,
    with_game_options,
)
from plywise.errors import InputError
from plywise.game import Json

USUAL_GAMES = 100
SPRT_GAMES = 20_000
SHOWN_FORFEITS = 10
PLAYER_HELP = (
    "An algorithm such as alphabeta:depth=3, your agent as FILE.py:NAME, or an engine as uci:PATH."
)

EventSeed = Annotated[int, typer.Option(help="Chooses the openings and the dice.")]
MoveTime = Annotated[float | None, typer.Option(help="Seconds a move.")]
TimeControl = Annotated[
    str | None, typer.Option("--clock", "--tc", help="Seconds a game: 60, 4+0.04 or 40/120.")
]
Margin = Annotated[float, typer.Option(help="Seconds by which a clock may be overrun.")]
Openings = Annotated[Path | None, typer.Option(help="A file of positions, one a line.")]
OpeningPlies = Annotated[
    int | None, typer.Option(help="Random moves to start with: 4, or 0 with dice or a file.")
]
MaxPlies = Annotated[
    int | None, typer.Option(help="A game this long is drawn: 1,000 plies, or 10,000 alone.")
]
AdjudicateWin = Annotated[
    float | None, typer.Option(help="End a game that both players value this high.")
]
AdjudicateDraw = Annotated[
    float | None, typer.Option(help="End a long game that both players value this near 0.")
]
GamesFile = Annotated[Path | None, typer.Option("--output", "-o", help="The file for the games.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Start again instead of resuming.")]


@with_game_options("match")
def match(
    game: GameName,
    a: Annotated[str, typer.Argument(metavar="A", help=PLAYER_HELP, show_default=False)],
    b: Annotated[
        str | None, typer.Argument(metavar="[B]", help="The opponent, unless the game is for one.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help=f"By default {USUAL_GAMES}, or {SPRT_GAMES:,} with --sprt.")
    ] = None,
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
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop once A is shown to lead by --elo0 or by --elo1.")
    ] = False,
    elo0: Annotated[float, typer.Option(help="For --sprt: the lead that counts as none.")] = 0.0,
    elo1: Annotated[float, typer.Option(help="For --sprt: the lead that counts as real.")] = 10.0,
    points0: Annotated[
        float, typer.Option(help="For --sprt: the points a game that count as no lead.")
    ] = 0.0,
    points1: Annotated[
        float | None, typer.Option(help="For --sprt: the points a game that count as a real lead.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    output: GamesFile = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    *,
    options: Json,
) -> None:
    """Play A against B. The same command resumes an interrupted match."""
    if (points0 and points1 is None) or (points1 is not None and not sprt):
        raise InputError("to test a lead in points, give both --sprt and --points1")
    total = (SPRT_GAMES if sprt else USUAL_GAMES) if games is None else games
    with progress_bar() as progress:
        result = plywise.match(
            game,
            a,
            b,
            games=total,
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
            sprt=(elo0, elo1) if sprt and points1 is None else None,
            sprt_points=None if points1 is None else (points0, points1),
            workers=workers,
            scheduler=scheduler,
            output=output,
            save=True,
            fresh=fresh,
            progress=lambda standing: progress(_headline(standing), standing.games, total),
            say=note,
            **options,
        )
    if as_json:
        emit(result.to_json())
    else:
        _show(result)
    if result.interrupted:
        note("Interrupted. The same command resumes the match.")
        raise typer.Exit(INTERRUPTED)


def _headline(result: MatchResult | SoloResult) -> str:
    low, high = result.interval
    if isinstance(result, SoloResult):
        rate = f"{result.win_rate:.2%} (95%: {low:.2%} to {high:.2%})"
        return f"Won {result.wins:,} of {result.games:,}: {rate}, mean score {result.mean:+.3f}"
    record = f"+{result.wins} ={result.draws} -{result.losses}"
    if result.unit == "points":
        return f"{record}, {result.points:+.3f} points a game (95%: {low:+.3f} to {high:+.3f})"
    return f"{record}, {result.score:.1%}, Elo {result.elo:+.0f} (95%: {low:+.0f} to {high:+.0f})"


def _verdict(test: Json) -> str:
    if not test["verdict"]:
        return "undecided"
    key, unit = ("points", "points a game") if "points0" in test else ("elo", "Elo")
    low, high = test[f"{key}0"], test[f"{key}1"]
    if test["verdict"] == "H1":
        return f"accepted that A leads by {high:.4g} {unit} or more, not by {low:.4g}"
    return f"accepted that A leads by {low:.4g} {unit} or less, not by {high:.4g}"


def _show(result: MatchResult | SoloResult) -> None:
    show(f"{safe(result.game)}: {safe(' against '.join(result.players))}")
    show(f"[bold]{_headline(result)}[/]")
    details = (
        result.setting if isinstance(result, SoloResult) and result.setting else result.endings
    )
    show(", ".join(f"{safe(key.replace('_', ' '))}: {figure(n)}" for key, n in details.items()))
    traced = set()
    for forfeit in result.forfeits[:SHOWN_FORFEITS]:
        name = result.players[forfeit["player"]]
        show(f"Game {forfeit['game']}: {safe(name)} forfeits ({safe(forfeit['reason'])})")
        if forfeit["player"] not in traced:
            traced.add(forfeit["player"])
            show_traceback(forfeit["traceback"])
    advise_on_printing(forfeit["reason"] for forfeit in result.forfeits)
    if isinstance(result, MatchResult) and (test := result.sprt):
        show(f"SPRT: {_verdict(test)} (log-likelihood ratio {test['llr']:.2f})")
    if result.output:
        show(f"The games are in {safe(result.output)}")
    rate = (result.games - result.resumed) / max(result.seconds, 1e-9)
    show(f"[dim]{result.seconds:.1f} s, {figure(rate)} games a second, seed {result.seed}[/]")


def show_traceback(traceback: str) -> None:
    if traceback:
        show(f"[dim]{safe(textwrap.indent(traceback, '    '))}[/]")


def advise_on_printing(reasons: Iterable[str]) -> None:
    if any(reason.startswith(PRINTING) for reason in reasons):
        show("To let an agent print, add ,print=allow to its name. Standard error is always free.")
