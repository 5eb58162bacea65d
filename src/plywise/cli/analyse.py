"""`plywise analyse`: the best moves in a position."""

from __future__ import annotations

from contextlib import closing
from typing import Annotated, Any

import typer

from plywise import games
from plywise.api import searching
from plywise.base.analyst import Analyst
from plywise.cli import batch
from plywise.cli.common import (
    AsJson,
    Depth,
    GameName,
    Interpreted,
    Nodes,
    Position,
    Positions,
    Seed,
    Time,
    emit,
    figure,
    new_table,
    out,
    result_words,
    safe,
    show,
    with_game_options,
)
from plywise.game import CHANCE, Analysis, Candidate, Limit, Report, Request
from plywise.search.algorithms import ALGORITHMS

SHOWN_MOVES = 10
SHOWN_LINE = 12


@with_game_options("analyse")
def analyse(
    game: GameName,
    position: Position = None,
    depth: Depth = None,
    time: Time = None,
    nodes: Nodes = None,
    top: Annotated[int | None, typer.Option(help="How many of the best moves to value.")] = None,
    algorithm: Annotated[
        str, typer.Option(help=f"{', '.join(ALGORITHMS)}, or rules in tic-tac-toe.")
    ] = "engine",
    threads: Annotated[int, typer.Option(help="Threads for the engine.")] = 1,
    level: Annotated[int | None, typer.Option(help="Play at this level, from 1.")] = None,
    evaluate: Annotated[
        str | None, typer.Option(help="FILE.py:NAME, a function that estimates a position.")
    ] = None,
    seed: Seed = None,
    positions: Positions = None,
    interpreted: Interpreted = False,
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Find the best move. With no limit it thinks for a second; Ctrl-C stops it sooner."""
    found = games.find(game)
    limit = Limit(depth, time, nodes)
    request = Request(limit, algorithm, top, threads, seed, level, not interpreted, options=options)
    with closing(searching.analyst_for(found, algorithm, evaluate)) as analyst:
        analyst.check(searching.checked(found, "analyse", request))

        def answer(start: Any) -> bool:
            report = searching.answer(analyst, start, request)
            if as_json:
                emit(report.to_json())
            else:
                _show(analyst, start, report, top or SHOWN_MOVES)
            return bool(report.interrupted)

        batch.for_each(found, position, positions, as_json, answer)


def _show(analyst: Analyst, position: Any, report: Report, most: int) -> None:
    if not isinstance(report, Analysis):
        show(analyst.describe(position, report))
        return
    notation = analyst.notation
    show(notation.render(position) + "\n")
    if report.result:
        show(f"The game is over. {safe(result_words(notation.sides, report.result))}")
        return
    if report.moves:
        best = notation.label(position, report.moves[0].code)
        side = notation.sides[notation.sign(position) < 0]
        show(f"Best for {safe(side)}: [bold]{safe(best)}[/]\n")
        table = new_table("Move", ">Value", "Line")
        for candidate in report.moves[:most]:
            first, *rest = _labels(analyst, position, candidate)
            table.add_row(safe(first), safe(analyst.value_label(candidate)), safe(" ".join(rest)))
        out.print(table)
    elif position.player == CHANCE:
        show(f"Chance moves next. The expected value is {report.value:+.3f}.")
    if more := analyst.describe(position, report):
        show(f"\n{more}")
    if full := report.expectiminimax_nodes:
        saved = full - report.nodes
        show(f"\nSaved {saved:,} of expectiminimax's {full:,} nodes ({saved / full:.1%}).")
    speed = f", {figure(report.nodes / report.seconds)} a second" if report.seconds > 0.01 else ""
    stopped = " (interrupted)" if report.interrupted else ""
    work = f"{report.nodes:,} nodes in {report.seconds:.3f} s"
    show(f"\n[dim]Depth {report.depth}, {work}{speed}{stopped}[/]")


def _labels(analyst: Analyst, position: Any, candidate: Candidate) -> list[str]:
    notation = analyst.notation
    labels = [notation.label(position, candidate.code)]
    reached = position.play(candidate.code)
    for name in candidate.line[1:SHOWN_LINE]:
        if reached.outcome() is not None:
            break
        move = notation.parse_move(reached, str(name))
        labels.append(notation.label(reached, move))
        reached = reached.play(move)
    return labels
