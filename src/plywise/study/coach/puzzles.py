"""Turns an error into a puzzle by a deeper search, and judges the answers to it."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from plywise.base.coaching import coach_of
from plywise.base.entry import GAME_TREE
from plywise.base.game_type import GameType
from plywise.base.judge import Judgement, judge_of
from plywise.base.review import Verdict
from plywise.errors import InputError
from plywise.game import Game, Json, Limit, Request
from plywise.games.custom.portable import PortableGame
from plywise.jit import Flag
from plywise.study.coach.reviewing import limit_in, limit_json

REFUTATION_PLIES = 6


@dataclass(frozen=True)
class Attempt:
    """What an answer turned out to be."""

    correct: bool
    move: str
    label: str
    loss: float = 0.0
    verdict: Verdict | None = None
    comment: str = ""
    refutation: list[Json] = field(default_factory=list)
    """The move and what then follows, each with `move`, `label` and the `position` after it."""
    fault: str = ""
    """What is wrong with it. Unlike the `comment`, this does not name a better move."""

    def to_json(self) -> Json:
        return dict(vars(self))


class Suspect(NamedTuple):
    """An error in a review, not yet confirmed."""

    record: int
    side: int
    move: int
    game: PortableGame
    position: str
    action: str
    limit: Limit
    """The review's."""


def confirm(error: Suspect, stop: Flag | None = None) -> tuple[Suspect, Json | None]:
    """The solution, or None if a deeper search finds no fault with the move. Runs on a worker."""
    game = error.game.game
    judge = judge_of(game)
    with closing(judge.analyst), suppress(InputError):
        position = game.notation.read(error.position)
        request = Request(judge.deeper(error.limit), stop=stop)
        judgement = judge.assess(position, error.action, request)
        good = judge.good_moves(position, request) if judgement.verdict else []
        # Two searches can differ, and a move that either finds good makes no fair puzzle.
        if good and judgement.played.move not in [one.move for one in good]:
            answers = {str(one.move): judge.label(position, one) for one in [judgement.best, *good]}
            played = _attempt(game, position, judgement).to_json()
            return error, {"answers": answers, "played": played} | limit_json(request.limit)
    return error, None


def judge_answer(
    game: GameType, text: str, solution: Json, action: str, stop: Flag | None = None
) -> Attempt:
    """An answer that is not listed is searched as deeply as the puzzle was. Raises MoveError."""
    notation = game.notation
    position = notation.read(text)
    if game.can(GAME_TREE):
        action = str(notation.name(position, notation.parse_move(position, action)))
    if action not in (*solution["answers"], solution["played"]["move"]):
        judge = judge_of(game)
        with closing(judge.analyst):
            judgement = judge.assess(position, action, Request(limit_in(solution), stop=stop))
        action = str(judgement.played.move)
        if action not in (*solution["answers"], solution["played"]["move"]):
            return _attempt(game, position, judgement)
    if action in solution["answers"]:
        return Attempt(True, action, solution["answers"][action])
    return Attempt(**solution["played"])


def _attempt(game: GameType, position: object, judgement: Judgement) -> Attempt:
    played, notation, steps = judgement.played, game.notation, []
    if judgement.verdict and game.can(GAME_TREE):
        reached = cast(Game, position)
        for name in map(str, played.line[:REFUTATION_PLIES]):
            move = notation.parse_move(reached, name)
            label, reached = notation.label(reached, move), reached.play(move)
            steps.append({"move": name, "label": label, "position": notation.format(reached)})
    told = judgement.loss, judgement.verdict, judgement.comment
    fault = coach_of(game).fault(judgement) if judgement.verdict else ""
    return Attempt(not judgement.verdict, str(played.move), judgement.label, *told, steps, fault)
