"""Finding the best move, and proving a value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self, cast, overload

from plywise import games
from plywise.api import own_values
from plywise.base.analyst import Analyst
from plywise.base.entry import Variant
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Analysis, Game, Limit, Report, Request, Solution
from plywise.games.custom import fallback
from plywise.jit import digest
from plywise.search.expectiminimax import full_tree_nodes

if TYPE_CHECKING:
    from plywise.games.minesweeper.reports import MinesweeperReport

COMPARED = ("star1", "star2")
"""With a depth as their only limit, these report how many nodes they saved."""
MOST_SAVING = 50
"""The comparison is given up after this many times the nodes, plus a million."""


class Engine:
    """Keeps its tables from one position to the next. Use it from one thread at a time.

    With a `game`, positions may be given as text. `settings` are arguments of `analyse` that hold
    for every call, such as `threads=2` or `hash=256`.
    """

    def __init__(self, game: object = None, **settings: object) -> None:
        self._game = None if game is None else games.resolve(game, None, settings)[0]
        self._settings = settings
        self._analyst: Analyst | None = None
        self._made_for: object = None

    def analyse(self, position: object = None, **arguments: object) -> Analysis:
        """Takes the arguments of `plywise.analyse`."""
        request = _request(self._settings | arguments)
        return cast(Analysis, _published_answer(*self._seat(position, request), request))

    analyze = analyse

    def solve(
        self, position: object = None, *, memory: int | None = None, **arguments: object
    ) -> Solution:
        """Takes the arguments of `plywise.solve`."""
        request = _request(arguments)
        return _published_proof(*self._seat(position, request), request, memory)

    def _seat(self, position: object, request: Request) -> tuple[Analyst, Game]:
        options = {**self._settings, **request.options}
        if self._game and (position is None or isinstance(position, str)):
            game, position = games.resolve(self._game, position, options)
        elif position is None:
            raise InputError("give a position, or name the game as in Engine('chess')")
        else:
            game, position = games.resolve(position, None, options)
        # What a table holds is void once the rules have been edited.
        made_for = game.name, game.position_class, game.position_class and digest.era()
        if self._analyst is None or made_for != self._made_for:
            self.close()
            self._analyst, self._made_for = game.analyst(), made_for
        return self._analyst, position

    def reset(self) -> None:
        """Forgets all that it has searched, as before a new game."""
        if self._analyst:
            self._analyst.reset()

    def close(self) -> None:
        if self._analyst:
            self._analyst.close()
            self._analyst = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


@overload
def analyse(  # type: ignore[overload-overlap]
    game: Literal["minesweeper"], position: object = None, **arguments: Any
) -> MinesweeperReport: ...
@overload
def analyse(
    game: object,
    position: object = None,
    *,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    algorithm: str = "engine",
    top: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    level: int | None = None,
    compiled: bool = True,
    history: Sequence[object] = (),
    on_update: Callable[[Any], None] | None = None,
    evaluate: Callable[[Any], float] | str | None = None,
    **options: object,
) -> Analysis: ...
def analyse(
    game: object,
    position: object = None,
    *,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    algorithm: str = "engine",
    top: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    level: int | None = None,
    compiled: bool = True,
    history: Sequence[object] = (),
    on_update: Callable[[Any], None] | None = None,
    evaluate: Callable[[Any], float] | str | None = None,
    **options: object,
) -> Report:
    """The best moves: `analyse(Nim())` or `analyse("chess", fen)`. The answer is an `Analysis`.

    With no limit it thinks for about a second. `history` is the game's earlier positions, for
    repetition. `evaluate`, a function or "FILE.py:NAME", stands for the game's estimate.
    `options` are the game's own. Ctrl-C returns the best move so far.
    """
    found, position = games.resolve(game, position, options)
    request = Request(Limit(depth, time, nodes), algorithm, top, threads, seed, level, compiled)
    request = replace(request, history=history, options=options, on_update=on_update)
    with closing(analyst_for(found, algorithm, evaluate)) as analyst:
        return _published_answer(analyst, position, request)


analyze = analyse


def analyst_for(
    game: GameType, algorithm: str, evaluate: Callable[[Any], float] | str | None
) -> Analyst:
    if evaluate is None:
        return game.analyst()
    from plywise.games.custom import evaluation

    function = evaluation.read_evaluation(game, algorithm, evaluate)
    return evaluation.evaluating_analyst(game, function)


def _request(arguments: dict[str, Any]) -> Request:
    """Whatever is no argument of `analyse` is taken for an option of the game."""
    limit = Limit(*(arguments.pop(name, None) for name in ("depth", "time", "nodes")))
    names = ("algorithm", "top", "threads", "seed", "level", "compiled", "history", "on_update")
    known = {name: arguments.pop(name) for name in names if name in arguments}
    return Request(limit, options=arguments, **known)


def checked(game: Variant, command: str, request: Request) -> Request:
    """A request as a user gave it, with its options and history read."""
    return replace(
        request,
        algorithm=str(request.algorithm).strip().lower(),
        options=game.options(command, request.options),
        history=[games.resolve(game, earlier)[1] for earlier in request.history],
    )


def answer(analyst: Analyst, position: Game, request: Request) -> Report:
    request = checked(analyst.game, "analyse", request)
    report = analyst.analyse(position, request)
    if isinstance(report, Analysis):
        report = replace(report, compiled=fallback.ran_compiled(position, request.compiled))
    depth = request.limit.depth
    if request.algorithm not in COMPARED or not depth or request.limit != Limit(depth):
        return report
    if not isinstance(report, Analysis) or report.interrupted or report.result:
        return report
    most = MOST_SAVING * report.nodes + 10**6
    full = fallback.guarded(
        analyst.game,
        position,
        request.compiled,
        lambda compiled: full_tree_nodes(position, depth, most, compiled),
    )
    if full is None:
        return replace(
            report, extra=report.extra | {"expectiminimax_nodes": None, "nodes_saved": None}
        )
    return replace(report, expectiminimax_nodes=full, nodes_saved=full - report.nodes)


def solve(
    game: object,
    position: object = None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    memory: int | None = None,
    algorithm: str = "engine",
    compiled: bool = True,
    history: Sequence[object] = (),
    **options: object,
) -> Solution:
    """Proves the value for the side to move. `value` is None if a limit came first.

    `memory` is in MB. `algorithm` names a method; by default one is chosen to suit the game.
    """
    found, position = games.resolve(game, position, options)
    request = Request(Limit(None, time, nodes), algorithm, compiled=compiled, history=history)
    with closing(found.analyst()) as analyst:
        return _published_proof(analyst, position, replace(request, options=options), memory)


def proof(analyst: Analyst, position: Game, request: Request, memory: int | None) -> Solution:
    solution = analyst.solve(position, checked(analyst.game, "solve", request), memory)
    return replace(solution, compiled=fallback.ran_compiled(position, request.compiled))


def _published_answer(analyst: Analyst, position: Game, request: Request) -> Report:
    if analyst.game.position_class is None:
        return answer(analyst, position, request)
    publish = partial(own_values.analysis, analyst.notation, position)
    if update := request.on_update:
        request = replace(request, on_update=lambda found: update(publish(found)))
    return publish(cast(Analysis, answer(analyst, position, request)))


def _published_proof(
    analyst: Analyst, position: Game, request: Request, memory: int | None
) -> Solution:
    solution = proof(analyst, position, request, memory)
    if analyst.game.position_class is None:
        return solution
    return own_values.solution(analyst.notation, position, solution)
