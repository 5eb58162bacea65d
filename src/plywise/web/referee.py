"""Plays saved games. The database is the only truth; replayed games are kept just to save time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from threading import Lock

from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json
from plywise.study.library import Action, Library, LiveGame, SavedGame, Setup, StaleError
from plywise.web import schemas
from plywise.web.events import Events

MAX_CACHED = 16


class Referee:
    def __init__(self, library: Library, find: Callable[[str], GameType], events: Events) -> None:
        self._library = library
        self._find = find
        self._events = events
        self._lock = Lock()
        self._cached: dict[tuple[int, int], LiveGame] = {}
        """By game and revision. Whoever uses one takes it out, so no two ever share one."""

    def create(self, setup: Setup) -> schemas.GameState:
        game = self._find(setup.game)
        live = LiveGame(game, setup)
        saved = self._library.create(setup, player_names(game, setup), live.session.result())
        return self._publish(saved, live, [], None)

    def state(self, game_id: int, at: int | None = None) -> schemas.GameState:
        """A game as it stands, or as it stood after `at` actions."""
        saved, actions = self._library.load(game_id)
        shown = saved.played if at is None else min(at, saved.played)
        live, last = self._replay(saved, actions[:shown])
        return _state(saved, live, actions, last)

    def take(self, game_id: int, revision: int | None = None) -> tuple[SavedGame, LiveGame]:
        """A game as it stands, for the caller alone."""
        saved, actions = self._load(game_id, revision)
        with self._lock:
            cached = self._cached.pop((saved.id, saved.revision), None)
        game = self._find(saved.setup.game)
        return saved, cached or LiveGame(game, saved.setup, actions[: saved.played])

    @contextmanager
    def borrowed(
        self, game_id: int, revision: int | None = None
    ) -> Iterator[tuple[SavedGame, LiveGame]]:
        """`take` for a caller that changes nothing."""
        saved, live = self.take(game_id, revision)
        yield saved, live
        self._put_back(saved, live)

    def act(self, saved: SavedGame, live: LiveGame, text: str, seconds: float) -> schemas.GameState:
        """Plays and saves an action in a game that `take` gave."""
        action, last = _play(live, text, seconds)
        saved = self._library.append(saved, action, live.session.result())
        return self._publish(saved, live, live.actions, last)

    def seek(self, game_id: int, revision: int, played: int) -> schemas.GameState:
        saved, actions = self._load(game_id, revision)
        if played > len(actions):
            raise InputError(f"this game has {len(actions)} moves, not {played}")
        live, last = self._replay(saved, actions[:played])
        saved = self._library.seek(saved, played, live.session.result())
        return self._publish(saved, live, actions, last)

    def _load(self, game_id: int, revision: int | None) -> tuple[SavedGame, list[Action]]:
        saved, actions = self._library.load(game_id)
        if revision not in (None, saved.revision):
            raise StaleError
        return saved, actions

    def _replay(self, saved: SavedGame, actions: list[Action]) -> tuple[LiveGame, Json | None]:
        live = LiveGame(self._find(saved.setup.game), saved.setup, actions[:-1])
        last = _play(live, actions[-1].text, actions[-1].seconds)[1] if actions else None
        return live, last

    def _publish(
        self, saved: SavedGame, live: LiveGame, actions: list[Action], last: Json | None
    ) -> schemas.GameState:
        state = _state(saved, live, actions, last)
        self._put_back(saved, live)
        self._events.publish({"saved": saved.id, "revision": saved.revision})
        return state

    def _put_back(self, saved: SavedGame, live: LiveGame) -> None:
        with self._lock:
            self._cached[saved.id, saved.revision] = live
            if len(self._cached) > MAX_CACHED:
                del self._cached[next(iter(self._cached))]


def move_in(view: Json, name: str, player: int) -> Json | None:
    """What a view says of one of its moves, from which a board marks it as the last."""
    listed = (move for move in view.get("moves", ()) if move["move"] == name)
    return next((move | {"player": player} for move in listed), None)


def _play(live: LiveGame, text: str, seconds: float) -> tuple[Action, Json | None]:
    before = live.session.view()
    action = live.act(text, seconds)
    return action, move_in(before, action.text, action.player)


def player_names(game: GameType, setup: Setup) -> tuple[str, ...]:
    alone = [seat.kind for seat in setup.seats].count("human") == 1
    names = []
    for side, seat in zip(game.notation.sides, setup.seats, strict=False):
        if seat.kind == "human":
            names.append("You" if alone else side)
        elif seat.algorithm == "engine" and seat.level:
            names.append(f"Plywise ({game.entry.levels[seat.level - 1]})")
        else:
            name = "Plywise" if seat.algorithm == "engine" else seat.algorithm
            names.append(f"{name} (depth {seat.depth})" if seat.depth else name)
    return tuple(names)


def summary(saved: SavedGame) -> schemas.GameSummary:
    return schemas.GameSummary(
        id=saved.id,
        revision=saved.revision,
        game=saved.setup.game,
        players=list(saved.players),
        played=saved.played,
        result=schemas.Ending.of(saved.result),
        updated=saved.updated,
    )


def _state(
    saved: SavedGame, live: LiveGame, actions: list[Action], last: Json | None
) -> schemas.GameState:
    session, setup = live.session, saved.setup
    return schemas.GameState(
        **dict(summary(saved)),
        setup=schemas.NewGame(**{**asdict(setup), "seed": setup.seed if saved.result else None}),
        steps=[
            schemas.Step(player=action.player, move=action.text, label=action.label)
            for action in actions
        ],
        shown=len(live.actions),
        position=session.notation.format(session.position),
        view=session.view(),
        last=last,
        turn=None if session.result() else session.turn,
        events=list(session.events),
        clocks=live.clocks and list(live.clocks),
        seconds=sum(action.seconds for action in live.actions),
    )
