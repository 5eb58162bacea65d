"""Backgammon's positions and moves as text."""

import re
from collections.abc import Mapping, Sequence

from plywise import text as texts
from plywise.base.notation import Notation
from plywise.errors import (
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    PositionError,
)
from plywise.game import CHANCE, Json, Result
from plywise.games.backgammon.notation import drawing, ids
from plywise.games.backgammon.notation.pasted import bare_id
from plywise.games.backgammon.notation.plays import hops_of, legal_play, play_name, read_hops
from plywise.games.backgammon.notation.step_graph import hop_json, step_graph
from plywise.games.backgammon.position import (
    CUBE_ACTIONS,
    DOUBLE,
    NO_DOUBLE,
    NOT_ROLLED,
    PASS,
    RACCOON,
    TAKE,
    Position,
    position_of,
)
from plywise.games.backgammon.rules.board import BAR, POINTS
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE, ROLL_CHANCE, ROLLS
from plywise.games.backgammon.rules.stakes import CENTRED, OFFERED, REFUSED, USUAL_LIMIT, WIN_NAMES

_MOST_CHARACTERS = 200
_ROLL = r"(\d) ?[-–,/ ]? ?(\d)"
_LABELS = re.compile(r"\b(?:gnu backgammon |gnubg ?)?(?:position |match )?id ?[:=] ?", re.I)
_XGID = re.compile(r"(?:xgid ?[=:] ?|(?=\S{26}:))(.*)", re.I)
_GNU = re.compile(rf"([^ :]+)(?:[ :]+([^ :]{{4,}}))?(?:[ :]+{_ROLL})?", re.ASCII)
_RULE_WORDS = re.compile(r" (jacoby|beavers|cubeless|limit=[0-9]{1,4})$", re.I)
_CUBE_WORDS = {name: action for action, name in CUBE_ACTIONS.items()} | {
    "roll": NO_DOUBLE,
    "redouble": DOUBLE,
    "accept": TAKE,
    "drop": PASS,
}


def with_rules(position: Position, options: Mapping[str, object]) -> Position:
    """The position with the rules that the options switch on."""
    terms = position.terms
    for rule in ("jacoby", "beavers"):
        if options.get(rule):
            if terms.length:
                raise InputError(f"{rule} is a rule of money play, and this is a match")
            terms = terms._replace(**{rule: True})  # type: ignore[arg-type]
    if options.get("cubeless"):
        if position.cube.offer == OFFERED:
            raise InputError("a double is on offer, so the position cannot be cubeless")
        terms = terms._replace(limit=1)
    return position._replace(terms=terms)


def cube_actions(position: Position) -> list[int]:
    if position.cube.offer == OFFERED:
        return position.moves()
    return [NO_DOUBLE, DOUBLE] if position.may_double() else []


class BackgammonNotation(Notation[Position]):
    sides = drawing.SIDES
    move_example = "8/5 6/5"

    def start(self) -> Position:
        return position_of()

    def parse(self, text: str) -> Position:
        text = texts.one_line(bare_id(texts.tidy(text).strip()))
        if len(text) > _MOST_CHARACTERS:
            raise PositionError(
                f"{texts.quoted(text)} holds neither an XGID nor a Position ID with its Match ID"
            )
        rules = []
        while word := _RULE_WORDS.search(text):
            text = text[: word.start()]
            rules.append(word[1].lower())
        position = with_rules(_identified(text), dict.fromkeys(rules, True))
        for limit in (int(rule.partition("=")[2]) for rule in rules if "=" in rule):
            if limit.bit_count() != 1 or limit > USUAL_LIMIT:
                raise PositionError(f"the cube's limit is a power of 2 up to 1024, not {limit}")
            position = position._replace(terms=position.terms._replace(limit=limit))
        return position

    def format(self, position: Position) -> str:
        """The GNU ID, and then in words any rule for which that has no room."""
        words, limit = [ids.gnu_id(position)], position.terms.limit
        if position.terms.beavers:
            words.append("beavers")
        if limit != USUAL_LIMIT:
            words.append("cubeless" if limit == 1 else f"limit={limit}")
        return " ".join(words)

    def check(self, position: Position) -> None:
        try:
            fits = self.parse(self.format(position))[:-1] == position[:-1]
        except (IndexError, KeyError, OverflowError, TypeError):
            fits = False
        if not fits:
            raise PositionError("the position's fields are out of range; read it from an XGID")

    def sign(self, position: Position) -> int:
        return 1 - 2 * position.actor()

    def legal(self, position: Position) -> list[int]:
        if position.outcome() is not None:
            return []
        return list(range(ROLLS)) if position.player == CHANCE else position.moves()

    def successors(self, position: Position) -> list[Json]:
        """Before the roll, each of the 21 rolls has its `probability` too."""
        listed = super().successors(position)
        if position.player == CHANCE:
            for entry, chance in zip(listed, ROLL_CHANCE.tolist(), strict=False):
                entry["probability"] = chance
        return listed

    def name(self, position: Position, move: int) -> str:
        if move in CUBE_ACTIONS:
            return CUBE_ACTIONS[move]
        if position.roll == NOT_ROLLED:
            return f"{HIGH_DIE[move]}{LOW_DIE[move]}"
        return play_name(position.board, move)

    def parse_move(self, position: Position, text: str) -> int:
        text = texts.one_line(text).lower()
        if position.outcome() is not None:
            raise IllegalMoveError("the game is over")
        if _CUBE_WORDS.get(text) in cube_actions(position):
            return _CUBE_WORDS[text]
        if _CUBE_WORDS.get(text) == RACCOON and position.may_raccoon():
            return RACCOON
        if position.cube.offer == OFFERED:
            answers = " or ".join(CUBE_ACTIONS[action] for action in position.moves())
            raise IllegalMoveError(f"a double is on offer: answer {answers}")
        if _CUBE_WORDS.get(text) == DOUBLE:
            raise IllegalMoveError(_why_no_double(position))
        if position.roll != NOT_ROLLED:
            return legal_play(position.board, position.roll, read_hops(_bare(position, text)))
        if _CUBE_WORDS.get(text) == NO_DOUBLE:
            return NO_DOUBLE
        if dice := re.fullmatch(r"([1-6])[- ]?([1-6])", text):
            return ids.roll_of(int(dice[1]), int(dice[2]))
        raise MalformedMoveError(f"{texts.quoted(text)} is no roll; write one like 31 or 3-1")

    def result(self, position: Position, history: Sequence[object] = ()) -> Result | None:
        """The score is in points, with the cube counted."""
        outcome = position.outcome()
        if outcome is None:
            return None
        points = position.terms.points(position.cube, int(abs(outcome)))
        return Result(float(points if outcome > 0 else -points), self.ending(position))

    def ending(self, position: Position) -> str:
        if position.cube.offer == REFUSED:
            return "double passed"
        return WIN_NAMES[abs(position.board.points_won()) - 1]

    def diagram(self, position: Position) -> list[str]:
        return drawing.diagram(position)

    def render(self, position: Position, side: int = 0) -> str:
        return drawing.rendered(position, side)

    def view(self, position: Position) -> Json:
        _, turn, roll, cube, terms, _ = position
        first, second = sides = position.sides()
        playing = roll != NOT_ROLLED and position.outcome() is None
        view = super().view(position)
        if playing:
            for entry, play in zip(view["moves"], position.moves(), strict=True):
                entry["steps"] = [hop_json(hop) for hop in hops_of(position.board, play)]
        owner = None if cube.owner == CENTRED else cube.owner
        held = {"value": cube.value, "owner": owner, "offered": cube.offer == OFFERED}
        actions = [CUBE_ACTIONS[action] for action in cube_actions(position)]
        return view | {
            "points": [first.on(index) - second.on(POINTS - 1 - index) for index in range(POINTS)],
            "bar": [side.on(BAR) for side in sides],
            "off": [side.off() for side in sides],
            "pips": [side.pips() for side in sides],
            "turn": turn,
            "dice": list(position.dice() or ()) or None,
            "cube": held if terms.limit > 1 else None,
            "match": terms._asdict() | {"score": list(terms.score)},
            "partial": step_graph(position.board, roll) if playing else [],
            "actions": [{"action": name, "label": name.capitalize()} for name in actions],
            "xgid": ids.xgid(position),
            "gnu_id": ids.gnu_id(position),
        }


def _identified(text: str) -> Position:
    if found := _XGID.fullmatch(text):
        return ids.read_xgid(found[1].replace(" ", ""))
    found = _GNU.fullmatch(_LABELS.sub("", text))
    if not found:
        raise PositionError(
            f"{texts.quoted(text)} is no backgammon position; give an XGID, a GNU "
            "PositionID:MatchID, or a position ID and a roll, as in 4HPwATDgc/ABMA 31"
        )
    checkers, match, first, second = found.groups()
    position = (
        ids.read_gnu_id(checkers, match) if match else position_of(ids.read_position_id(checkers))
    )
    if first is None:
        return position
    roll = ids.roll_of(int(first), int(second))
    if position.roll not in (NOT_ROLLED, roll):
        raise PositionError(f"the match ID holds another roll than {first}{second}; give only one")
    return ids.checked(position._replace(roll=roll))


def _bare(position: Position, text: str) -> str:
    """A play without the roll that a move list puts before it."""
    found = re.match(r"([1-6])-?([1-6]) ?:", text)
    if found and ids.roll_of(int(found[1]), int(found[2])) != position.roll:
        raise IllegalMoveError(
            "the roll is {}{}, not {}".format(*position.dice() or (), found[0][:-1])
        )
    return text[found.end() :] if found else text


def _why_no_double(position: Position) -> str:
    if position.terms.limit == 1:
        return "this game is played without the cube"
    if position.terms.crawford:
        return "nobody may double in the Crawford game"
    if position.cube.owner == 1 - position.turn:
        return "the opponent owns the cube"
    if position.cube.value >= position.terms.limit:
        return "the cube is at its limit"
    if not position.terms.can_gain_by_doubling(position.turn, position.cube.value):
        return "the cube is dead: a win at its present value wins the match"
    return "a double must come before the roll"
