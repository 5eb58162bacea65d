"""`plywise moves`, `solve` and `count`: exact questions about a position."""

from __future__ import annotations

from contextlib import closing
from typing import Annotated, Any

import typer

from plywise import games
from plywise.api import positions as api
from plywise.api import searching
from plywise.base.game_type import GameType
from plywise.cli import batch
from plywise.cli.common import (
    AsJson,
    GameName,
    Interpreted,
    Nodes,
    Position,
    Positions,
    emit,
    new_table,
    out,
    result_words,
    safe,
    show,
    with_game_options,
)
from plywise.game import CHANCE, Json, Limit, Request, Solution


@with_game_options("moves")
def moves(
    game: GameName,
    position: Position = None,
    positions: Positions = None,
    as_json: AsJson = False,
    *,
    options: Json,
) -> None:
    """List the legal moves, each with the position after it."""
    found = games.find(game)
    found.options("moves", options)
    notation = found.notation

    def answer(start: Any) -> None:
        successors, result = notation.successors(start), notation.result(start)
        if as_json:
            emit({"moves": successors} | ({"result": result.to_json()} if result else {}))
            return
        if result:
            show(f"The game is over. {safe(result_words(notation.sides, result))}")
        names = [_label(found, start, successor["move"]) for successor in successors]
        width = max(map(len, names), default=0)
        for name, successor in zip(names, successors, strict=True):
            show(f"{safe(name.ljust(width))}  [dim]{safe(successor.get('position') or '')}[/]")

    batch.for_each(found, position, positions, as_json, answer)


def _label(game: GameType, position: Any, name: Any) -> str:
    if isinstance(name, list):
        return str(name)
    return game.notation.label(position, game.notation.parse_move(position, str(name)))


@with_game_options("solve")
def solve(
    game: GameName,
    position: Position = None,
    time: Annotated[float | None, typer.Option(help="Give up after this many seconds.")] = None,
    nodes: Nodes = None,
    memory: Annotated[int | None, typer.Option(help="The most memory to use, in MB.")] = None,
    algorithm: Annotated[
        str,
        typer.Option(
            "--algorithm", "--method", help="A method of proof. By default one is chosen to suit."
        ),
    ] = "engine",
    positions: Positions = None,
    interpreted: Interpreted = False,
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Prove the value of a position, or say why it could not be."""
    found = games.find(game)
    request = Request(
        Limit(None, time, nodes), algorithm, compiled=not interpreted, options=options
    )
    searching.checked(found, "solve", request)
    with closing(found.analyst()) as analyst:

        def answer(start: Any) -> bool:
            solution = searching.proof(analyst, start, request, memory)
            if as_json:
                emit(solution.to_json())
            else:
                _show_solution(found, start, solution)
            return solution.interrupted

        batch.for_each(found, position, positions, as_json, answer)


def _show_solution(game: GameType, position: Any, solution: Solution) -> None:
    value, player = solution.value, getattr(position, "player", 0)
    mover = safe(game.notation.sides[0 if player == CHANCE else player])
    if value is None:
        show(f"Not proved: {safe(solution.reason)}.")
    else:
        verdicts = {1: f"{mover} wins", 0: "A draw", -1: f"{mover} loses"}
        verdict = verdicts.get(value, f"The value for {mover} is {value:+.7f}")  # type: ignore[call-overload]
        length = f" in {solution.plies} plies" if solution.plies else ""
        reason = f" ({safe(solution.reason)})" if solution.reason else ""
        show(f"[bold]{verdict}[/]{length}{reason}.")
    if solution.best is not None:
        show(f"Best move: [bold]{safe(_label(game, position, solution.best))}[/]")
    show(f"[dim]{safe(solution.method)}: {solution.nodes:,} nodes in {solution.seconds:.3f} s[/]")


@with_game_options("moves")
def count(
    game: GameName,
    position: Position = None,
    depth: Annotated[
        int | None, typer.Option(help="Count the lines of this many moves (perft).")
    ] = None,
    positions: Positions = None,
    interpreted: Interpreted = False,
    as_json: AsJson = False,
    *,
    options: Json,
) -> None:
    """Count a game's tree: to a depth, or every game to its end."""
    found = games.find(game)
    found.options("moves", options)
    api.require_tree(found)

    def answer(start: Any) -> None:
        counted = api.count_from(found, start, depth, not interpreted).to_json()
        if as_json:
            emit(counted)
        elif depth is None:
            _show_census(found, counted)
        else:
            show(f"{counted['leaves']:,} leaves at depth {depth} in {counted['seconds']:.3f} s")

    batch.for_each(found, position, positions, as_json, answer)


def _show_census(game: GameType, counted: Json) -> None:
    show("{games:,} games, {nodes:,} nodes, {positions:,} positions\n".format(**counted))
    table = new_table("Winner", ">Moves", ">Games", ">Distinct endings")
    for ending in counted["endings"]:
        winner = "draw" if ending["winner"] is None else game.notation.sides[ending["winner"]]
        numbers = (f"{ending[key]:,}" for key in ("plies", "games", "distinct"))
        table.add_row(safe(winner), *numbers)
    out.print(table)
