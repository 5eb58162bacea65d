"""Positions as one line: GNU Backgammon's position and match IDs, and eXtreme Gammon's XGID.

Player 0 is the one at the bottom of both programs' boards, whom GNU Backgammon numbers 1.
"""

import base64
import re

from plywise.errors import LimitError, PositionError
from plywise.games.backgammon import MAX_MATCH_LENGTH
from plywise.games.backgammon.position import NOT_ROLLED, Position, position_of
from plywise.games.backgammon.rules.board import (
    BAR,
    CHECKERS,
    HOME,
    POINTS,
    Board,
    mirrored,
    side_of,
)
from plywise.games.backgammon.rules.movegen import roll_number
from plywise.games.backgammon.rules.stakes import (
    CENTRED,
    NOT_OFFERED,
    OFFERED,
    REFUSED,
    USUAL_LIMIT,
    Cube,
    Terms,
)
from plywise.text import quoted

MAX_CUBE_POWER = 15
MAX_SCORE = 2**15 - 1

_POSITION_BYTES, _MATCH_BYTES = 10, 9
_MATCH_FIELDS = {
    "power": 4,
    "owner": 2,
    "on_roll": 1,
    "crawford": 1,
    "state": 3,
    "actor": 1,
    "doubled": 1,
    "resigned": 2,
    "first_die": 3,
    "second_die": 3,
    "length": 15,
    "top_score": 15,
    "bottom_score": 15,
    "no_jacoby": 1,
}
"""The widths of a match ID's fields, from its lowest bit."""
_NOT_BEGUN, _PLAYING, _BORNE_OFF, _RESIGNED, _DROPPED = range(5)
_GNU_OWNERS = {1: 0, 0: 1, 3: CENTRED}
_XG_PLAYERS = {1: 0, -1: 1, 0: CENTRED}
_SNOWIE_CHECKERS = slice(12, 38)
"""One bar, the 24 points and the other bar."""
_XG_FIELDS = re.compile(
    r":(\d{1,2}):(-1|0|1):(-1|1):(\d\d|[DBR]):(\d{1,5}):(\d{1,5}):([0-3]):(\d{1,5})(?::(\d{1,2}))?",
    re.ASCII | re.IGNORECASE,
)


def checked_board(mover: list[int], other: list[int]) -> Board:
    """The board with these counts on the 24 points and the bar, if it can be played."""
    for counts in (mover, other):
        if sum(counts) > CHECKERS:
            raise PositionError(f"one side has {sum(counts)} checkers; each has at most {CHECKERS}")
    board = Board(side_of(mover), side_of(other))
    if shared := board.mover.occupied() & mirrored(board.other.occupied()):
        raise PositionError(f"both sides have checkers on the mover's {shared.bit_length()} point")
    if not any(mover + other):
        raise PositionError("the board is empty; only one side can have borne off")
    if mover[BAR] and other[BAR] and board.mover.made() & board.other.made() & HOME == HOME:
        raise PositionError("both sides are on the bar against closed boards, so neither can move")
    return board


def checked_terms(terms: Terms, cube: Cube) -> Terms:
    """The terms, less whatever has no meaning in their kind of game."""
    if max(terms.score) > MAX_SCORE:
        raise LimitError(f"a score may be at most {MAX_SCORE:,}")
    if terms.length == 0:
        return terms._replace(crawford=False)
    if terms.length > MAX_MATCH_LENGTH:
        raise LimitError(f"a match may be to at most {MAX_MATCH_LENGTH} points, not {terms.length}")
    score = "{}-{} in a match to {}".format(*terms.score, terms.length)
    if terms.is_decided():
        raise PositionError(f"at {score} the match is over; both scores must be below its length")
    if terms.crawford and max(terms.score) != terms.length - 1:
        raise PositionError(f"{score} is no Crawford game: neither side needs exactly 1 point")
    if terms.crawford and (cube.value > 1 or cube.offer != NOT_OFFERED):
        raise PositionError("the cube cannot be turned in the Crawford game")
    limit = USUAL_LIMIT if terms.limit >= max(terms.length, 2) else terms.limit
    return terms._replace(jacoby=False, beavers=False, limit=limit)


def checked(position: Position) -> Position:
    """The position, if its dice, cube and score fit together."""
    cube = position.cube
    if cube.offer != NOT_OFFERED and position.roll != NOT_ROLLED:
        raise PositionError("a double is on offer, so the dice cannot have been rolled")
    if cube.offer != NOT_OFFERED and cube.owner == 1 - position.turn:
        raise PositionError("a double is on offer from the player who does not own the cube")
    if cube.value * (1 if cube.offer == NOT_OFFERED else 4) > 2**MAX_CUBE_POWER:
        raise LimitError(f"the cube may reach at most {2**MAX_CUBE_POWER:,}")
    return position._replace(terms=checked_terms(position.terms, cube))


def roll_of(first: int, second: int) -> int:
    """The number of a roll, in whichever order its dice come."""
    if not (1 <= first <= 6 and 1 <= second <= 6):
        raise PositionError(f"{first}{second} is no roll: each die shows 1 to 6")
    return roll_number(max(first, second), min(first, second))


def _decoded(text: str, size: int, what: str) -> int:
    length = -(-size * 4 // 3)
    if not re.fullmatch(f"[A-Za-z0-9+/]{{{length}}}", text):
        raise PositionError(
            f"{quoted(text)} is no {what}, which has {length} letters, digits, + or /"
        )
    return int.from_bytes(base64.b64decode(text + "=="), "little")


def _encoded(bits: int, size: int) -> str:
    return base64.b64encode(bits.to_bytes(size, "little")).decode().rstrip("=")


def position_id(board: Board) -> str:
    counts = board.other.counts() + board.mover.counts()
    bits = "".join("1" * count + "0" for count in counts)
    return _encoded(int(bits[::-1], 2), _POSITION_BYTES)


def read_position_id(text: str) -> Board:
    bits = f"{_decoded(text, _POSITION_BYTES, 'position ID'):080b}"[::-1]
    counts = [len(run) for run in bits.split("0")]
    places = BAR + 1
    if len(counts) <= 2 * places or any(counts[2 * places :]):
        raise PositionError(f"position ID {text} holds too many checkers; mind its letter case")
    return checked_board(counts[places : 2 * places], counts[:places])


def gnu_id(position: Position) -> str:
    board, turn, _, cube, terms, _ = position
    first_die, second_die = position.dice() or (0, 0)
    fields = {
        "power": cube.value.bit_length() - 1,
        "owner": 3 if cube.owner == CENTRED else 1 - cube.owner,
        "on_roll": 1 - turn,
        "crawford": terms.crawford,
        "state": _DROPPED if cube.offer == REFUSED else _BORNE_OFF if board.is_over() else _PLAYING,
        "actor": 1 - position.actor(),
        "doubled": cube.offer == OFFERED,
        "resigned": 0,
        "first_die": first_die,
        "second_die": second_die,
        "length": terms.length,
        "top_score": terms.score[1],
        "bottom_score": terms.score[0],
        "no_jacoby": not terms.jacoby,
    }
    bits = 0
    for name, width in reversed(_MATCH_FIELDS.items()):
        bits = bits << width | fields[name]
    return f"{position_id(board)}:{_encoded(bits, _MATCH_BYTES)}"


def read_gnu_id(checkers: str, match: str) -> Position:
    board, bits = read_position_id(checkers), _decoded(match, _MATCH_BYTES, "match ID")
    fields = {}
    for name, width in _MATCH_FIELDS.items():
        bits, fields[name] = divmod(bits, 1 << width)
    state, dice = fields["state"], (fields["first_die"], fields["second_die"])
    if bits or fields["owner"] not in _GNU_OWNERS or state > _DROPPED:
        raise PositionError(f"match ID {match} holds no state of a game; mind its letter case")
    if state in (_BORNE_OFF, _RESIGNED) and not board.is_over():
        raise PositionError(f"match ID {match} says that the game is over, with checkers left")
    offer = REFUSED if state == _DROPPED else OFFERED if fields["doubled"] else NOT_OFFERED
    cube = Cube(1 << fields["power"], _GNU_OWNERS[fields["owner"]], offer)
    score = fields["bottom_score"], fields["top_score"]
    terms = Terms(fields["length"], score, bool(fields["crawford"]), not fields["no_jacoby"])
    roll = roll_of(*dice) if any(dice) else NOT_ROLLED
    return checked(position_of(board, 1 - fields["on_roll"], roll, cube, terms))


def read_snowie_board(text: str) -> Board:
    """The checkers in Snowie's 40 fields, with the player whom it names first as the mover."""
    fields = [field.strip() for field in text.split(";")][_SNOWIE_CHECKERS]
    if len(fields) < POINTS + 2 or not all(re.fullmatch(r"-?[0-9]{1,2}", one) for one in fields):
        raise PositionError(f"{quoted(text)} is no position in Snowie's text form")
    mover_bar, *points, other_bar = map(int, fields)
    mover = [max(count, 0) for count in points]
    other = [max(-count, 0) for count in reversed(points)]
    return checked_board([*mover, abs(mover_bar)], [*other, abs(other_bar)])


def xgid(position: Position) -> str:
    _, turn, _, cube, terms, _ = position
    bottom, top = (side.counts() for side in position.sides())
    letters = "".join(
        chr(ord("A") + mine - 1) if mine else chr(ord("a") + theirs - 1) if theirs else "-"
        for mine, theirs in zip([0, *bottom], [*reversed(top), 0], strict=True)
    )
    fields = (
        cube.value.bit_length() - 1,
        0 if cube.owner == CENTRED else 1 - 2 * cube.owner,
        1 - 2 * turn,
        "D" if cube.offer != NOT_OFFERED else "{}{}".format(*position.dice() or (0, 0)),
        *terms.score,
        int(terms.crawford) if terms.length else terms.jacoby + 2 * terms.beavers,
        terms.length,
        (terms.limit if terms.limit > 1 else USUAL_LIMIT).bit_length() - 1,
    )
    return ":".join([f"XGID={letters}", *map(str, fields)])


def read_xgid(text: str) -> Position:
    """`text` is what follows "XGID="."""
    letters = text.partition(":")[0]
    if not re.fullmatch(r"[-a-z][-a-zA-Z]{24}[-A-Z]", letters):
        raise PositionError(
            f"{quoted(letters)} is no XGID board: that is 26 dashes and letters, with the top "
            "player's bar (lower case) first and the bottom player's (upper case) last"
        )
    found = _XG_FIELDS.fullmatch(text, len(letters))
    if not found:
        raise PositionError(
            f"{quoted(text[len(letters) :])} is not the rest of an XGID: that is "
            ":cube:owner:turn:dice:score:score:rules:length:limit, as in :0:0:1:31:0:0:0:0:10"
        )
    dice = found[4].upper()
    power, owner, on_roll, *score, rules, length, limit = (
        int(found[field] or 0) for field in (1, 2, 3, 5, 6, 7, 8, 9)
    )
    if dice in "BR":
        raise PositionError("an XGID cannot stop at a beaver or raccoon; give the cube after it")
    if length and rules > 1:
        raise PositionError(f"in a match an XGID's Crawford field is 0 or 1, not {rules}")
    bottom = [ord(letter) - ord("A") + 1 if letter.isupper() else 0 for letter in letters[1:]]
    top = [ord(letter) - ord("a") + 1 if letter.islower() else 0 for letter in letters[POINTS::-1]]
    turn = _XG_PLAYERS[on_roll]
    board = checked_board(top, bottom) if turn else checked_board(bottom, top)
    roll = NOT_ROLLED if dice in ("00", "D") else roll_of(*map(int, dice))
    cube = Cube(1 << power, _XG_PLAYERS[owner], OFFERED if dice == "D" else NOT_OFFERED)
    first_rule, second_rule = bool(rules & 1), bool(rules & 2)
    most = min(1 << limit, USUAL_LIMIT) if limit else USUAL_LIMIT
    terms = Terms(length, (score[0], score[1]), first_rule, first_rule, second_rule, most)
    return checked(position_of(board, turn, roll, cube, terms))
