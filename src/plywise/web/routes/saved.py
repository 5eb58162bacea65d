"""Saved games: starting, listing, exporting and deleting them."""

import secrets
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response

from plywise.errors import InputError
from plywise.game import Request
from plywise.study.library import Seat, Setup, TimeControl
from plywise.study.library.live_game import TimeTrial
from plywise.web import referee, schemas, seats
from plywise.web.downloads import attachment
from plywise.web.schemas import GameId
from plywise.web.services import Shared, checked_options

MAX_LISTED = 500

router = APIRouter(prefix="/saved", tags=["saved games"])


@router.get("")
def list_saved(
    shared: Shared,
    count: Annotated[int, Query(ge=1, le=MAX_LISTED)] = 50,
    skip: Annotated[schemas.Count, Query()] = 0,
    deleted: Annotated[bool, Query(description="List those that can be restored.")] = False,
) -> list[schemas.GameSummary]:
    """The games last played, latest first."""
    return [referee.summary(saved) for saved in shared.library.recent(count, skip, deleted)]


@router.post("", status_code=201)
def start_game(new: schemas.NewGame, shared: Shared) -> schemas.GameState:
    """Starts a game and saves it."""
    game = shared.game(new.game).selected(new.options)
    if len(new.seats) != game.entry.players:
        raise InputError(f"{game.name} seats {game.entry.players}, not {len(new.seats)}")
    with shared.searches.analyst(game) as analyst:
        for seat in new.seats:
            analyst.check(Request(algorithm=seat.algorithm, level=seat.level))
            if seat.algorithm not in seats.runnable(analyst):
                raise InputError(
                    f"{seat.algorithm} searches the steps of a turn, and {game.name} has none"
                )
            if seat.player:
                shared.programs.start(game, seat.player).close()
    setup = Setup(
        game=game.name,
        seats=tuple(Seat(**dict(seat)) for seat in new.seats),
        seed=_new_seed() if new.seed is None else new.seed,
        start=new.start,
        options=checked_options(game, "play", new.options),
        clock=TimeControl(**dict(new.clock)) if new.clock else None,
        tutor=new.tutor,
    )
    return shared.referee.create(setup, seats.player_names(game, setup))


@router.post("/{game_id}/again", status_code=201)
def play_again(game_id: GameId, asked: schemas.Again, shared: Shared) -> schemas.GameState:
    """Starts a game with this one's setup."""
    with shared.referee.borrowed(game_id) as (saved, live):
        setup = replace(saved.setup, seed=_new_seed(), same_board=None)
        if asked.same_board:
            if not saved.result:
                raise InputError("finish the game before you play its board again")
            board = live.session.same_board() if isinstance(live.session, TimeTrial) else None
            setup = replace(saved.setup, same_board=board)
    return shared.referee.create(setup, saved.players)


@router.get("/{game_id}")
def show_game(
    game_id: GameId, shared: Shared, at: Annotated[schemas.Count | None, Query()] = None
) -> schemas.GameState:
    """The game as it stands, or as it stood after `at` actions."""
    return shared.referee.state(game_id, at)


@router.delete("/{game_id}", status_code=204)
def delete_game(game_id: GameId, shared: Shared) -> None:
    """Deletes a game. It can be restored for 30 days."""
    shared.library.delete(game_id)
    shared.events.publish({"saved": game_id, "deleted": True})


@router.post("/{game_id}/restore")
def restore_game(game_id: GameId, shared: Shared) -> schemas.GameSummary:
    """Undoes a deletion."""
    saved = shared.library.restore(game_id)
    shared.events.publish({"saved": game_id, "revision": saved.revision})
    return referee.summary(saved)


@router.get("/{game_id}/export", response_class=Response)
def export(game_id: GameId, shared: Shared) -> Response:
    """The game in its own file format."""
    with shared.referee.borrowed(game_id) as (saved, live):
        stem = f"{live.game.entry.title}-{saved.id}"
        return attachment(stem, live.session.suffix, live.record(saved))


def _new_seed() -> int:
    return secrets.randbelow(schemas.MAX_INTEGER)
