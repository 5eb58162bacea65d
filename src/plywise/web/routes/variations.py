"""Analyses: trees of variations, stored as they change.

An edit names its move by the moves that lead to it, so edits from two tabs never undo each other.
"""

import time
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi import Request as Connection
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from plywise import text as texts
from plywise.base.foreign import naming_foreign_formats
from plywise.base.review import Problem
from plywise.base.variations import ROOT, VARIATIONS, MoveNode, MoveTree, VariationFormat
from plywise.errors import InputError, LimitError
from plywise.study.library.analyses import MAX_NODES, AnalysisSummary, SavedAnalysis
from plywise.study.library.live_game import DATE_FORMAT
from plywise.web import schemas
from plywise.web.downloads import attachment
from plywise.web.routes.analysis import position_in, reach
from plywise.web.schemas import GameId
from plywise.web.services import Services, Shared

MAX_IMPORTED = 100
MAX_PROBLEMS = 20

Moves = Annotated[list[schemas.Name], Field(max_length=schemas.MAX_MOVES)]
Comment = Annotated[str, Field(max_length=20_000)]

router = APIRouter(prefix="/analyses", tags=["analyses"])


class GivenNode(schemas.Asked):
    parent: int = -1
    move: schemas.Name = ""
    label: schemas.Name = ""
    player: int = Field(default=0, ge=-1, le=1)
    comment: Comment = ""
    starting_comment: Comment = ""
    glyphs: list[Annotated[int, Field(ge=0, le=255)]] = Field(default=[], max_length=20)


Nodes = Annotated[list[GivenNode], Field(max_length=MAX_NODES)]


class NewAnalysis(schemas.Asked):
    game: schemas.Name
    start: schemas.PositionText | None = None
    nodes: Nodes = Field(default=[GivenNode()], min_length=1, description="The root comes first.")
    tags: dict[schemas.Name, Comment] = Field(default={}, max_length=100)


class Edit(schemas.Asked):
    kind: Literal["add", "promote", "main_line", "delete", "comment", "graft", "title"]
    moves: Moves = Field(default=[], description="From the start to the move concerned.")
    text: Comment = Field(default="", description="The comment or the title.")
    nodes: Nodes = Field(default=[], description="To graft: a tree whose root is that move.")


class Opened(BaseModel):
    position: str | None = Field(default=None, description="If the text is just a position.")
    analyses: list[AnalysisSummary] = []
    problems: list[str] = []


@router.get("")
def list_analyses(shared: Shared, deleted: bool = False) -> list[AnalysisSummary]:
    """The latest first. Those with no title are drafts."""
    return shared.analyses.recent(deleted)


@router.post("", status_code=201)
def create_analysis(new: NewAnalysis, shared: Shared) -> SavedAnalysis:
    """Starts a draft."""
    game = reach(shared, schemas.Place(game=new.game, position=new.start)).game
    tree = MoveTree(game.name, new.start, tags=new.tags)
    tree.comment(ROOT, new.nodes[0].comment)
    _graft(tree, ROOT, new.nodes)
    return _published(shared, shared.analyses.create([tree])[0])


@router.post("/open", openapi_extra=schemas.FILE_BODY)
async def open_text(
    game: Annotated[schemas.Name, Query()],
    connection: Connection,
    shared: Shared,
    name: schemas.FileName = "the file",
    strict: schemas.Strict = False,
) -> Opened:
    """Reads a position, or makes a draft of each game in a file that holds variations."""
    return await run_in_threadpool(_open, shared, game, name, await connection.body(), strict)


@router.get("/{analysis_id}")
def show_analysis(analysis_id: GameId, shared: Shared) -> SavedAnalysis:
    return shared.analyses.load(analysis_id)


@router.post("/{analysis_id}/edits")
def edit_analysis(analysis_id: GameId, edit: Edit, shared: Shared) -> SavedAnalysis:
    """Makes one change. It is on disk before the answer is sent."""
    with shared.analyses.editing(analysis_id) as analysis:
        tree = analysis.tree
        if edit.kind == "title":
            analysis.title = _encodable(texts.one_line(edit.text)) or None
        elif edit.kind == "add":
            place = schemas.Place(game=tree.game, position=tree.start, moves=edit.moves)
            parent = ROOT
            for step in reach(shared, place).steps:
                parent = tree.add(MoveNode(parent, step.move, step.label, step.player))
        elif edit.kind == "comment":
            tree.comment(tree.find(edit.moves), _encodable(edit.text))
        elif edit.kind == "delete":
            tree.delete(tree.find(edit.moves))
        elif edit.kind == "graft":
            _graft(tree, tree.find(edit.moves), edit.nodes)
        else:
            tree.promote(tree.find(edit.moves), to_main_line=edit.kind == "main_line")
    return _published(shared, analysis)


@router.delete("/{analysis_id}", status_code=204)
def delete_analysis(analysis_id: GameId, shared: Shared) -> None:
    """Deletes an analysis. It can be restored for 30 days."""
    shared.analyses.delete(analysis_id)
    shared.events.publish({"analysis": analysis_id, "deleted": True})


@router.post("/{analysis_id}/restore")
def restore_analysis(analysis_id: GameId, shared: Shared) -> SavedAnalysis:
    return _published(shared, shared.analyses.restore(analysis_id))


@router.get("/{analysis_id}/export", response_class=Response)
def export_analysis(analysis_id: GameId, shared: Shared) -> Response:
    """The tree in the game's own format for variations: PGN, in chess."""
    analysis = shared.analyses.load(analysis_id)
    tree, game = analysis.tree, shared.game(analysis.tree.game)
    _check_moves(shared, tree)
    known = {"Event": analysis.title or "Analysis", "Date": time.strftime(DATE_FORMAT)}
    given = {tag: value for tag, value in tree.tags.items() if value.strip("?.")}
    form: VariationFormat = game.ability(VARIATIONS)(game)
    text = form.write(replace(tree, tags=known | given))
    return attachment(analysis.title or f"analysis-{analysis.id}", form.suffix, text)


def _published(shared: Services, analysis: SavedAnalysis) -> SavedAnalysis:
    shared.events.publish({"analysis": analysis.id, "revision": analysis.revision})
    return analysis


def _encodable(words: str) -> str:
    return words.encode(errors="replace").decode()


def _graft(tree: MoveTree, at: int, nodes: list[GivenNode]) -> None:
    """Their moves are checked when a board plays them, or when the tree is exported."""
    places = [at]
    for node in nodes[1:]:
        if not 0 <= node.parent < len(places):
            raise InputError("a node's parent must come before it in the list")
        places.append(tree.add(MoveNode(**{**dict(node), "parent": places[node.parent]})))


def _check_moves(shared: Services, tree: MoveTree) -> None:
    notation = shared.game(tree.game).notation
    positions = [notation.read(tree.start)]
    for node in tree.nodes[1:]:
        before = positions[node.parent]
        positions.append(before.play(notation.parse_move(before, node.move)))


def _open(shared: Services, game_name: str, name: str, data: bytes, strict: bool) -> Opened:
    game = shared.game(game_name)
    trees: list[MoveTree] = []
    problems: list[str] = []
    if game.can(VARIATIONS):
        form: VariationFormat = game.ability(VARIATIONS)(game)
        with naming_foreign_formats(name, data):
            text = texts.decode(data)
        for found in form.read(text):
            if isinstance(found, Problem):
                problems.append(found.message)
            elif len(trees) == MAX_IMPORTED:
                raise LimitError(f"the analysis board opens at most {MAX_IMPORTED} games at once")
            else:
                trees.append(found)
    if trees and problems and strict:
        raise HTTPException(422, problems[0])
    if trees:
        created = shared.analyses.create(trees)
        ids = {_published(shared, analysis).id for analysis in created}
        listed = [each for each in shared.analyses.recent() if each.id in ids]
        return Opened(analyses=listed, problems=problems[:MAX_PROBLEMS])
    if problems:
        raise InputError(problems[0])
    return Opened(position=game.notation.format(position_in(game, name, data)))
