"""A user's class, and the quickest way in which it can run and still give Python's results."""

from __future__ import annotations

import enum
import random
import threading
import warnings
from collections.abc import Callable, Hashable, Sequence

from plywise import jit
from plywise.errors import RulesWarning
from plywise.games.custom import direct, playout, protocol
from plywise.games.custom.lowered import Lowered
from plywise.games.custom.positions import HOOK_METHODS, Own, Position
from plywise.jit import digest
from plywise.jit.errors import Obstacle, Trap
from plywise.jit.frontend import canonical
from plywise.jit.frontend.native import Fault
from plywise.jit.frontend.packing import Unpackable
from plywise.search import hooks

SAMPLE_GAMES = 3
SAMPLE_PLIES = 100
MAX_KNOWN = 64

Evaluation = Callable[[Own], float]

in_worker = threading.Event()
"""Set in a worker, whose parent has given any warning about the rules."""


class Mode(enum.Enum):
    """Rules start at the top, and move down when they meet what their mode cannot do."""

    DIRECT = "the back end compiles the class as it stands"
    LOWERED = "the front end lowers it first"
    INTERPRETED = "Python runs it"


class Rules:
    """One class, with the hooks that it has."""

    def __init__(
        self, own: Own, hook_names: tuple[str, ...], evaluation: Evaluation | None
    ) -> None:
        self.name = type(own).__name__
        named_like_hooks = {name for name in protocol.HOOKS if hasattr(own, name)} - {*hook_names}
        numeric = direct.holds_only_numbers(own) and not named_like_hooks
        first_mode = Mode.DIRECT if numeric and not evaluation else Mode.LOWERED
        if protocol.constant(own, "interpreted"):
            first_mode = Mode.INTERPRETED
        if first_mode is Mode.DIRECT:
            direct.let_keys_wrap(type(own))
        self.obstacles: list[Obstacle] = []
        """What keeps it interpreted."""
        self.mode = self._first_mode = first_mode
        self._era = digest.era()
        self._checked: set[Hashable] = set()
        self.lowered: Lowered | None = None
        self._samples: list[Position] = []
        """Positions that have shown the program classes and fields."""
        self._lock = threading.RLock()
        self._warned: set[str] = set()
        members: dict[str, object] = {name: HOOK_METHODS[name] for name in hook_names}
        members |= dict(protocol.constants_of(own)) | {"rules": self, "evaluation": evaluation}
        members |= {"numbered_fields": numeric, "hook_names": hook_names}
        members["has_private_fields"] = any(name[0] == "_" for name in canonical.attributes(own))
        members.setdefault("key", _content_key)
        self.wrapper: type[UserPosition] = type(self.name, (UserPosition,), members)

    def compiles(self, start: UserPosition) -> bool:
        """Settles the mode, by comparing a few random games with the interpreter's."""
        with self._lock:
            if self._era != digest.era():
                self._begin_again()
            if self.mode is not Mode.INTERPRETED and not self._covers(start):
                self._settle(start)
            self._era = digest.era()
            return self.mode is not Mode.INTERPRETED

    def notice_edits(self) -> None:
        """Those to what a lowered program depends on, which is more than `digest` watches."""
        with self._lock:
            if self.mode is Mode.LOWERED and self.lowered and not self.lowered.is_current():
                self._begin_again()

    def _begin_again(self) -> None:
        self.mode, self.obstacles, self._checked = self._first_mode, [], set()
        self.lowered, self._samples = None, []

    def _covers(self, position: Position) -> bool:
        """Whether what has been checked so far holds for a position."""
        if self.mode is Mode.DIRECT:
            return digest.kind_of(position.own) in self._checked
        try:
            return self.lowered is not None and self.lowered.packed(position) is not None
        except Unpackable:
            return False

    def _settle(self, start: UserPosition) -> None:
        dice = random.Random(0)
        games = [playout.random_line(start, dice, SAMPLE_PLIES) for _ in range(SAMPLE_GAMES)]
        lines = [line for line, _ in games]
        reached = [one for _, positions in games for one in positions if isinstance(one, Position)]
        self._check_estimates(reached)
        if self.mode is Mode.DIRECT:
            fits = all(direct.holds_only_numbers(position.own) for position in reached)
            fits &= all(canonical.is_own_code(move) for line in lines for move in line)
            if fits and direct.agrees(start, lines):
                self._checked.add(digest.kind_of(start.own))
                return
            self.give_up(Mode.DIRECT, [])
        self._samples += reached
        try:
            self.lowered, self._era = Lowered(start, self._samples), digest.era()
            obstacles = self.lowered.obstacles or _disagreements(start, lines)
        except jit.CompileError as error:
            obstacles = [obstacle_of(error, start)]
        except BaseException:
            self.lowered = None
            raise
        if obstacles:
            self.give_up(Mode.LOWERED, obstacles)

    def give_up(self, mode: Mode, obstacles: list[Obstacle]) -> None:
        """Moves down from a mode, unless another thread has done so."""
        with self._lock:
            if self.mode is mode is Mode.DIRECT:
                self.mode = Mode.LOWERED
            elif self.mode is mode:
                self.mode, self.obstacles = Mode.INTERPRETED, obstacles

    def difference(self, start: UserPosition, line: Sequence[int]) -> tuple[int, str] | None:
        return playout.first_difference(start, line) if self.compiles(start) else None

    def warn_if_slow(self) -> None:
        if self.obstacles:
            self._warn(self.obstacles[0], self.slow_warning())

    def slow_warning(self) -> str:
        listed = "; ".join(map(str, self.obstacles))
        return (
            f"{self.name} runs interpreted, some 50 times slower. What does not compile: {listed}."
        )

    def _check_estimates(self, positions: Sequence[Position]) -> None:
        for position in positions if jit.has(positions[0], "evaluate") else ():
            value = 0.0 if position.outcome() is not None else hooks.evaluate(position)
            if not abs(value) <= (most := hooks.max_score(position)):
                words = (
                    f"evaluate() gave {value:g}, and searches treat anything past ±{most:g} as "
                    "just short of a win; scale it down"
                )
                place = Obstacle(*position.code_of("evaluate"), words)
                return self._warn(place, f"{place}.")

    def _warn(self, place: Obstacle, message: str) -> None:
        if not in_worker.is_set() and message not in self._warned:
            self._warned.add(message)
            warnings.warn_explicit(message, RulesWarning, place.file, place.line)


class UserPosition(Position):
    """Enters a kernel in the form that its rules' mode asks for."""

    rules: Rules

    def compiled_form(self) -> object:
        rules = self.rules
        if not rules.compiles(self):
            return None
        return rules.lowered.handle(self) if rules.lowered else self.own

    def explain(self, trap: Trap) -> Exception:
        if not (isinstance(trap, Fault) and self.rules.lowered):
            return trap
        file, line, what = self.rules.lowered.explain()
        return jit.CompileError(what, [(file, line)])

    def __reduce__(self) -> tuple[object, ...]:
        return wrapped, (self.own, type(self).evaluation)


def _disagreements(start: UserPosition, lines: Sequence[Sequence[int]]) -> list[Obstacle]:
    for line in lines:
        if difference := playout.first_difference(start, line):
            method = difference[1].partition("(")[0]
            what = f"{difference[1]}, whose result may depend on the order of a set"
            return [Obstacle(*start.code_of(method), what)]
    return []


def obstacle_of(error: jit.CompileError, position: Position) -> Obstacle:
    return Obstacle(*(error.places[-1] if error.places else position.code_of("play")), error.reason)


def _content_key(position: UserPosition) -> int:
    if position.rules.mode is Mode.DIRECT:
        return jit.hash_of(position.own)
    return canonical.fingerprint(position.content())


_known: dict[object, Rules] = {}
"""The most recently used come last."""


def wrapped(own: Own, evaluation: Evaluation | None = None) -> UserPosition:
    """A user's position as the rest of Plywise takes it."""
    hook_names = protocol.hooks_of(own)
    if evaluation:
        others = [name for name in hook_names if not name.endswith("evaluate")]
        hook_names = ("evaluate", *others)
    key = type(own), hook_names, protocol.constants_of(own), evaluation
    rules = _known.pop(key, None) or Rules(own, hook_names, evaluation)
    _known[key] = rules
    if len(_known) > MAX_KNOWN:
        _known.pop(next(iter(_known)), None)
    return rules.wrapper(own)
