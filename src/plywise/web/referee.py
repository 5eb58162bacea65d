"""Keeps the turns, the time and the holds of saved games, alike for every tab.

The database is the only truth. Replayed games are cached just to save time.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from threading import Event, Lock

from plywise.base.entry import OPPONENT
from plywise.base.game_type import GameType
from plywise.errors import IllegalMoveError, InputError, PlywiseError
from plywise.study.library import Action, Hold, Library, LiveGame, SavedGame, Setup, StaleError
from plywise.study.library.live_game import FORFEIT, TIMEOUT
from plywise.study.library.saved import Help
from plywise.web import schemas
from plywise.web.events import Events
from plywise.web.stopwatches import Stopwatches

MAX_CACHED = 16
TICK_SECONDS = 1.0

_HOLDS = {
    "pause": "the game is paused",
    "tutor": "the tutor is still looking at the last move",
    "warning": "the tutor has warned of the last move; take it back or play on",
}


class Referee:
    def __init__(self, library: Library, find: Callable[[str], GameType], events: Events) -> None:
        self._library = library
        self._find = find
        self._events = events
        self._stopwatches = Stopwatches(library)
        self._lock = Lock()
        self._cached: dict[tuple[int, int], LiveGame] = {}
        """By game and revision. Whoever uses one takes it out, so no two threads share it."""

    def keep_time(self, closing: Event) -> None:
        """Stores the running times and lets flags fall, whether or not any page is open."""
        closed = False
        while not closed:
            closed = closing.wait(TICK_SECONDS)
            with suppress(PlywiseError):  # The next request about the game will meet it too.
                for game_id in self._stopwatches.tick():
                    self.state(game_id)

    def create(self, setup: Setup, players: tuple[str, ...]) -> schemas.GameState:
        live = LiveGame(self._find(setup.game), setup)
        return self._publish(self._library.create(setup, players, live.session.result()), live, [])

    def state(self, game_id: int, at: int | None = None) -> schemas.GameState:
        """A game as it stands, or with the board as it stood after `at` actions."""
        saved, actions = self._library.load(game_id)
        live = self._live(saved, actions)
        self._time(saved, live)
        left = _time_left(saved, live)
        if left is not None and self._stopwatches.elapsed(saved) >= left:
            with suppress(StaleError):
                self.act(saved, live, TIMEOUT, left)
            return self.state(game_id, at)
        earlier = at is not None and at < saved.played
        shown = LiveGame(live.game, saved.setup, actions[:at]) if earlier else live
        state = self._state(saved, live, shown, actions)
        self._put_back(saved, live)
        return state

    def take(self, game_id: int, revision: int | None = None) -> tuple[SavedGame, LiveGame]:
        """A game as it stands, for the caller alone."""
        saved, actions = self._load(game_id, revision)
        return saved, self._live(saved, actions)

    @contextmanager
    def borrowed(
        self, game_id: int, revision: int | None = None
    ) -> Iterator[tuple[SavedGame, LiveGame]]:
        """`take` for a caller that changes nothing."""
        saved, live = self.take(game_id, revision)
        yield saved, live
        self._put_back(saved, live)

    def play(self, game_id: int, asked: schemas.Act) -> schemas.GameState:
        """Takes a person's action, at the server's own time."""
        saved, live = self.take(game_id, asked.revision)
        seconds = max(asked.seconds, self._stopwatches.elapsed(saved))
        text = live.from_person(asked.action, seconds)
        resigning = text in ("resign 0", "resign 1")
        if not resigning:
            check_not_held(saved)
        tutored = asked.hold_for_tutor and saved.setup.tutor and not resigning
        return self.act(saved, live, text, seconds, tutored)

    def act(
        self,
        saved: SavedGame,
        live: LiveGame,
        text: str,
        seconds: float,
        tutored: bool = False,
        remark: str = "",
    ) -> schemas.GameState:
        """Plays and saves an action in a game that `take` gave."""
        action = live.act(text, seconds)
        live.remark = remark
        hold = Hold("tutor") if tutored and action.text != TIMEOUT else None
        saved = self._library.append(saved, action, live.session.result(), hold)
        return self._publish(saved, live, live.actions)

    def seek(self, game_id: int, revision: int, played: int) -> schemas.GameState:
        """Undoes or redoes actions. A pause stands, and a timer runs on regardless."""
        saved, actions = self._load(game_id, revision)
        if played > len(actions):
            raise InputError(f"this game has {len(actions)} moves, not {played}")
        before = self._live(saved, actions)
        live = LiveGame(before.game, saved.setup, actions[:played])
        spent = 0.0
        if live.timer is not None:
            spent = max(0.0, (before.timer or 0.0) + self._stopwatches.elapsed(saved) - live.timer)
        hold = saved.hold if saved.hold == Hold("pause") else None
        after = replace(saved, played=played, result=live.session.result(), hold=hold, spent=spent)
        helped = played < saved.played and not live.game.can(OPPONENT)
        return self._publish(self._library.revise(after, "undo" if helped else None), live, actions)

    def hold(self, game_id: int, revision: int | None, hold: Hold | None) -> schemas.GameState:
        """Sets or lifts a hold. With no revision it is done whatever has just been played."""
        while True:
            saved, actions = self._load(game_id, revision)
            live = self._live(saved, actions)
            if hold == Hold("pause") and live.timer is not None:
                raise InputError("a game against the timer cannot be paused")
            if hold == saved.hold or (hold == Hold("pause") and (saved.hold or saved.result)):
                return self.state(game_id)
            held = replace(saved, hold=hold, spent=self._stopwatches.elapsed(saved))
            with suppress(StaleError):
                return self._publish(self._library.revise(held), live, actions)

    def note_help(self, saved: SavedGame, helped: Help) -> None:
        """Marks an unfinished game without an opponent, whose result is a personal record."""
        if not saved.result and not self._find(saved.setup.game).can(OPPONENT):
            self._library.note_help(saved.id, helped)

    def _load(self, game_id: int, revision: int | None) -> tuple[SavedGame, list[Action]]:
        saved, actions = self._library.load(game_id)
        if revision not in (None, saved.revision):
            raise StaleError
        return saved, actions

    def _live(self, saved: SavedGame, actions: list[Action]) -> LiveGame:
        with self._lock:
            cached = self._cached.pop((saved.id, saved.revision), None)
        game = self._find(saved.setup.game)
        return cached or LiveGame(game, saved.setup, actions[: saved.played])

    def _put_back(self, saved: SavedGame, live: LiveGame) -> None:
        with self._lock:
            self._cached[saved.id, saved.revision] = live
            if len(self._cached) > MAX_CACHED:
                del self._cached[next(iter(self._cached))]

    def _time(self, saved: SavedGame, live: LiveGame) -> None:
        if _is_timed(saved, live):
            self._stopwatches.run(saved, _time_left(saved, live))

    def _publish(
        self, saved: SavedGame, live: LiveGame, actions: list[Action]
    ) -> schemas.GameState:
        self._time(saved, live)
        state = self._state(saved, live, live, actions)
        self._put_back(saved, live)
        self._events.publish({"saved": saved.id, "revision": saved.revision})
        return state

    def _state(
        self, saved: SavedGame, live: LiveGame, shown: LiveGame, actions: list[Action]
    ) -> schemas.GameState:
        session, elapsed = shown.session, self._stopwatches.elapsed(saved)
        setup = asdict(saved.setup) | {"seed": saved.setup.seed if saved.result else None}
        del setup["same_board"]
        last_action = live.actions[-1].text if live.actions else ""
        return schemas.GameState(
            **dict(summary(saved)),
            setup=schemas.NewGame.model_validate(setup),
            steps=[
                schemas.Step(player=action.player, move=action.text, label=action.label)
                for action in actions
            ],
            shown=len(shown.actions),
            position=session.notation.format(session.position),
            view=session.view(),
            last=shown.last,
            turn=None if session.result() else session.turn,
            events=[*session.events, *filter(None, [shown.remark])],
            clocks=shown.clocks and list(shown.clocks),
            seconds=sum(action.seconds for action in shown.actions),
            elapsed=elapsed,
            timer=None if live.timer is None else live.timer + elapsed,
            running=_is_timed(saved, live),
            hold=saved.hold.kind if saved.hold else None,
            warning=schemas.Judgement(**saved.hold.judgement)
            if saved.hold and saved.hold.judgement
            else None,
            traceback=last_action.partition("\n")[2] if last_action.startswith(FORFEIT) else "",
        )


def check_not_held(saved: SavedGame) -> None:
    if saved.hold:
        raise IllegalMoveError(_HOLDS[saved.hold.kind])


def _is_timed(saved: SavedGame, live: LiveGame) -> bool:
    """An engine is charged only for its search, since it moves only while a page is open."""
    return live.person_to_move and not saved.hold and (bool(live.clocks) or live.timer is not None)


def _time_left(saved: SavedGame, live: LiveGame) -> float | None:
    return live.clocks[live.session.turn] if live.clocks and _is_timed(saved, live) else None


def summary(saved: SavedGame) -> schemas.GameSummary:
    return schemas.GameSummary(
        id=saved.id,
        revision=saved.revision,
        game=saved.setup.game,
        players=list(saved.players),
        played=saved.played,
        result=schemas.Ending.of(saved.result),
        helped=list(saved.helped),
        updated=saved.updated,
    )
