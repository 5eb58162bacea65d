"""What a search really did, on a position or on a typed tree."""

from collections.abc import Callable
from typing import TypeVar

from fastapi import APIRouter, Response
from fastapi import Request as Connection

from plywise.api import trees
from plywise.errors import InputError
from plywise.game import Json, Limit, Request
from plywise.search.tree import pictures
from plywise.web import schemas
from plywise.web.searches import Job
from plywise.web.services import Services, Shared

T = TypeVar("T")

SHOWN_NODES = 800
"""Past this many, the deeper levels are only counted."""

router = APIRouter(prefix="/tree", tags=["trees"])


@router.post("")
async def tree(asked: schemas.TreeRequest, connection: Connection, shared: Shared) -> schemas.Tree:
    """The nodes, and the steps of the search with a sentence for each."""
    return await _record(asked, connection, shared, _pictured)


@router.post("/summary")
async def tree_summary(asked: schemas.TreeRequest, connection: Connection, shared: Shared) -> Json:
    """The counts alone, for comparing algorithms."""
    return await _record(asked, connection, shared, lambda found: found.summary)


@router.post("/svg", response_class=Response)
async def tree_svg(asked: schemas.TreeRequest, connection: Connection, shared: Shared) -> Response:
    """The drawing that `plywise tree` makes."""
    drawing = await _record(asked, connection, shared, lambda found: found.svg())
    return Response(drawing, media_type="image/svg+xml")


@router.post("/png", response_class=Response)
async def tree_png(asked: schemas.TreeRequest, connection: Connection, shared: Shared) -> Response:
    """That drawing as an image, for slides."""
    drawing = await _record(asked, connection, shared, lambda found: found.png())
    return Response(drawing, media_type="image/png")


@router.post("/pdf", response_class=Response)
async def tree_pdf(asked: schemas.TreeRequest, connection: Connection, shared: Shared) -> Response:
    """That drawing as one page, which scales without blurring."""
    drawing = await _record(asked, connection, shared, lambda found: found.pdf())
    return Response(drawing, media_type="application/pdf")


async def _record(
    asked: schemas.TreeRequest,
    connection: Connection,
    shared: Services,
    present: Callable[[trees.SearchTree], T],
) -> T:
    def work(job: Job) -> T:
        if asked.typed is not None and asked.game is None:
            return present(trees.record_literal(asked.typed, asked.algorithm, asked.order))
        if asked.game is None or asked.typed is not None:
            raise InputError("give either a game or a typed tree")
        game = shared.game(asked.game)
        request = Request(Limit(asked.depth), asked.algorithm, stop=job.stop)
        return present(trees.record(game, game.notation.read(asked.position), request))

    return await shared.searches.answer(connection, work, schemas.MAX_SEARCH_SECONDS * 2)


def _pictured(found: trees.SearchTree) -> schemas.Tree:
    answer = found.to_json(SHOWN_NODES)
    numbers: dict[tuple[str, ...], int] = {}
    for node in answer["nodes"]:
        rows = tuple(node["diagram"])
        node["picture"] = numbers.setdefault(rows, len(numbers)) if rows else None
    boards = [
        schemas.Picture(
            width=width, height=height, svg=pictures.document(width, height, "", inside)
        )
        for width, height, inside in (pictures.board(list(rows)) for rows in numbers)
    ]
    return schemas.Tree(**answer, pictures=boards)
