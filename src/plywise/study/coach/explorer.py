"""The opening explorer: what was played from a position in the player's own games."""

from collections.abc import Sequence
from contextlib import suppress

from plywise.base.coaching import coach_of
from plywise.base.game_type import GameType
from plywise.errors import MoveError
from plywise.game import Json
from plywise.study.coach.collection import Collection
from plywise.study.coach.selection import OWN_SCORE, Selection

LISTED_GAMES = 4


def explore(
    collection: Collection,
    game: GameType,
    position: object,
    history: Sequence[object] = (),
    side: int | None = None,
) -> Json:
    """The `moves`, commonest first, with the player's wins, draws and losses after each.

    `total` counts all their games of this kind. `side` keeps to those in which they had that side.
    """
    key, notation = coach_of(game).position_key(position), game.notation
    selection = Selection(game.entry.name, own=True, side=side)
    where, values = selection.where()
    query = (
        f"SELECT move, count(*) AS games, total({OWN_SCORE} > 0), total(r.score = 0), "
        f"total({OWN_SCORE} < 0) FROM explorer_moves x CROSS JOIN records r ON r.id = x.record "
        f"WHERE x.position = :key AND {where} GROUP BY move ORDER BY games DESC, move"
    )
    with collection.transaction() as database:
        rows = database.execute(query, values | {"key": key}).fetchall()
    moves = []
    for name, games, *results in rows:
        with suppress(MoveError):  # Two positions may, very rarely, share a key.
            label = notation.label(position, notation.parse_move(position, name))
            counts = dict(zip(("wins", "draws", "losses"), map(int, results), strict=True))
            moves.append({"move": name, "label": label, "games": games} | counts)
    reached = Selection(game.entry.name, own=True, side=side, position=key)
    opening = game.can("openings") and game.ability("openings")(game).name(position, history)
    return {
        "key": str(key),
        "opening": opening or None,
        "moves": moves,
        "total": collection.count(Selection(game.entry.name, own=True)),
        "games": [one.to_json() for one in collection.search(reached, LISTED_GAMES)],
    }
