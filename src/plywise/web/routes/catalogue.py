"""What the server has to offer, and how it is doing."""

import inspect
from typing import Annotated

from fastapi import APIRouter, Query, Response, WebSocket

from plywise import games
from plywise.api.trees import TITLES
from plywise.base.entry import GAME_TREE, OPPONENT, Entry
from plywise.base.variations import VARIATIONS
from plywise.web import schemas, seats
from plywise.web.services import Shared, offered_options

router = APIRouter(tags=["catalogue"])


@router.get("/health")
async def health(shared: Shared) -> schemas.Health:
    """Answers at once, whatever is being searched."""
    return schemas.Health(compiling=shared.events.compiling, searches=shared.searches.count)


@router.get("/games")
def list_games(shared: Shared) -> schemas.Catalogue:
    """The games that can be played."""
    return schemas.Catalogue(
        games=[_info(entry) for entry in shared.entries()],
        traced=TITLES,
        players=list(shared.programs.specs),
        featured=shared.featured.name if shared.featured else None,
        notice=shared.notice,
    )


@router.get("/game")
def describe_game(name: Annotated[schemas.Name, Query()], shared: Shared) -> schemas.GameDetails:
    """One game at one size, such as `mnk:4,4,3`."""
    game = shared.game(name)
    with shared.searches.analyst(game) as analyst:
        algorithms = seats.runnable(analyst)
    return schemas.GameDetails(
        **{**dict(_info(game.entry)), "name": game.name},
        family=game.entry.name,
        sides=list(game.notation.sides),
        algorithms=algorithms,
        with_depth=[name for name in algorithms if name not in seats.WITHOUT_DEPTH],
        variations=game.can(VARIATIONS),
        chance=game.can(GAME_TREE) and hasattr(game.notation.start(), "chances"),
        move_example=game.notation.move_example,
        about=inspect.cleandoc(game.position_class.__doc__ or "") if game.position_class else "",
    )


@router.get("/pieces.svg", response_class=Response)
def piece_images() -> Response:
    """The chess pieces as python-chess draws them, with ids such as `white-knight`."""
    import chess.svg

    pieces = "".join(chess.svg.PIECES.values())
    sprites = f'<svg xmlns="http://www.w3.org/2000/svg"><defs>{pieces}</defs></svg>'
    return Response(sprites, media_type="image/svg+xml")


@router.websocket("/events")
async def events(socket: WebSocket, shared: Shared) -> None:
    await shared.events.serve(socket)


def _info(entry: Entry) -> schemas.GameInfo:
    options = [
        schemas.OptionInfo(**{**vars(option), "kind": option.kind.__name__})
        for option in offered_options(entry)
    ]
    facts = {ability: ability not in entry.lacks for ability in (GAME_TREE, OPPONENT)}
    facts["built_in"] = entry in games.entries()
    return schemas.GameInfo.model_validate(
        vars(entry) | facts | {"options": options, "players": entry.players}
    )
