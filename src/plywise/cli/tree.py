"""`plywise tree`: a drawing of what a search did."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from plywise import games, text
from plywise.api import trees
from plywise.cli import batch
from plywise.cli.common import (
    AsJson,
    Depth,
    Interpreted,
    Position,
    Seed,
    emit,
    figure,
    new_table,
    note,
    out,
    safe,
    show,
    show_summary,
    with_game_options,
)
from plywise.errors import InputError
from plywise.game import Json
from plywise.search.tree import literal
from plywise.search.tree.search_tree import checked_suffix

EXERCISE = "exercise"
_PANEL = "Typed trees and exercises"


def _option(*names: str, help: str) -> object:
    return typer.Option(*names, help=help, rich_help_panel=_PANEL)


@with_game_options("tree")
def tree(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME",
            help="A game; a tree such as '[[3,12,8],[2,4,6]]' or a file of one; or `exercise`.",
        ),
    ],
    position: Position = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .svg, .png, .pdf, .dot or .json file.")
    ] = None,
    algorithm: Annotated[str, typer.Option(help=f"{', '.join(trees.TRACED)}.")] = "alphabeta",
    depth: Depth = None,
    nodes: Annotated[int | None, typer.Option(help="Simulations, for mcts.")] = None,
    seed: Seed = None,
    evaluate: Annotated[str | None, typer.Option(help="FILE.py:NAME, your own estimate.")] = None,
    max_nodes: Annotated[int | None, typer.Option(help="Fold what lies past this many.")] = None,
    order: Annotated[str, _option(help="Of the moves: given, best or worst.")] = "given",
    compare: Annotated[bool, _option("--compare", help="Count the nodes in each order.")] = False,
    first: Annotated[str, _option(help="Who chooses first: max or min.")] = "max",
    bounds: Annotated[
        tuple[float, float] | None, _option(help="What Star1 and Star2 assume of the leaves.")
    ] = None,
    blank: Annotated[bool, _option("--blank", help="Draw it unsolved.")] = False,
    degree: Annotated[int, _option(help="Moves at each node of an exercise.")] = 3,
    chance: Annotated[bool, _option("--chance", help="Put chance in an exercise.")] = False,
    interpreted: Interpreted = False,
    as_json: AsJson = False,
    *,
    options: Json,
) -> None:
    """Draw a search: its order of visits, values, bounds, cuts and chosen line."""
    if output:
        checked_suffix(output)
    subject, start = _subject(game, position)
    if subject == EXERCISE:
        levels = (2 if chance else 3) if depth is None else depth
        subject, depth = trees.exercise(seed or 0, depth=levels, degree=degree, chance=chance), None
    settings = {"first": first, "bounds": bounds, "nodes": nodes, "seed": seed, **options}
    drawn = trees.tree(
        subject,
        start,
        algorithm="expectiminimax" if blank else algorithm,
        depth=depth,
        order=order,
        compiled=not interpreted,
        evaluate=evaluate,
        **settings,
    )
    answer = {"algorithm": drawn.algorithm, "value": drawn.value, "best": drawn.best}
    answer = {} if blank else answer | drawn.summary
    if game.lower() == EXERCISE:
        answer["tree"] = subject
    orders = trees.compare_orders(subject, algorithm=algorithm, **settings) if compare else None
    if output:
        drawn.save(output, max_nodes, blank)
    if output and output.suffix.lower() == ".json":
        answer["folded"] = sum(node.folded for node in drawn.root(max_nodes).walk())
    elif output:
        answer["folded"] = drawn.folded(max_nodes)
    if as_json:
        emit(answer | ({"orders": orders} if orders else {}))
    else:
        _show(answer, orders, output)


def _subject(game: str, words: list[str] | None) -> tuple[object, object]:
    """A typed tree, EXERCISE, or a game with its position."""
    if literal.is_literal(game):
        return " ".join([game, *(words or [])]), None
    if game.lower() == EXERCISE:
        if words:
            raise InputError("an exercise takes no position; choose one with --seed")
        return EXERCISE, None
    if ".py" not in game.lower() and "." in game and Path(game).is_file():
        written = text.read_text(Path(game), batch.MAX_POSITION_BYTES)
        if not literal.is_literal(written):
            raise InputError(f"{game} holds no tree; write one such as [[3,12,8],[2,4,6]]")
        return written, None
    found = games.find(game)
    return found, batch.given_position(found, words)


def _show(answer: Json, orders: Json | None, output: Path | None) -> None:
    folded, saving = answer.pop("folded", 0), answer.pop("saving", None)
    baseline, full = answer.pop("baseline", ""), answer.pop("minimax_nodes", None)
    saved = answer.pop("saved", None)
    if full:
        answer[f"saving over {baseline}"] = f"{saved:,} of {full:,} nodes ({saving:.1%})"
    show_summary(answer)
    if orders:
        table = new_table("Move order", ">Nodes", ">Leaves")
        for name, summary in orders.items():
            table.add_row(name, figure(summary["nodes"]), figure(summary["leaves"]))
        out.print("", table)
    if output:
        show(f"Wrote {safe(output)}.")
    if folded:
        note(f"The tree is folded: {folded:,} nodes are left out. --max-nodes shows more.")
