import json
import random

import pytest

import plywise
from plywise import games
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import position_of

pytestmark = pytest.mark.bounds

NOTATION = games.find("backgammon").notation
BAR = 24


def steps(mover, other, die):
    """The rules again, on two lists of counts: the boards after one die."""
    rear = max(index for index in range(25) if mover[index] or index == 0)
    for start in [BAR] if mover[BAR] else range(24):
        end = start - die
        off = end < 0 and rear < 6 and (end == -1 or start == rear)
        if mover[start] and (off or (end >= 0 and other[23 - end] < 2)):
            mine, theirs = list(mover), list(other)
            mine[start] -= 1
            if not off:
                mine[end] += 1
                theirs[BAR] += theirs[23 - end]
                theirs[23 - end] = 0
            yield tuple(mine), tuple(theirs)


def boards_after(mover, other, high, low):
    longest = []
    for dice in [[high] * 4] if high == low else [[high, low], [low, high]]:
        boards, used = {(tuple(mover), tuple(other))}, []
        for die in dice:
            further = {after for board in boards for after in steps(*board, die)}
            if not further:
                break
            boards, used = further, [*used, die]
        longest.append((sorted(used), boards))
    most = max((len(used), used) for used, _ in longest)[1]
    return {board for used, boards in longest if used == most for board in boards}


def scattered(rng):
    mover, other = [0] * 25, [0] * 25
    reach = rng.choice([6, 8, 24, 25])
    for _ in range(rng.choice([2, 8, 15])):
        mover[rng.randrange(reach)] += 1
    free = [index for index in range(24) if not mover[23 - index]]
    held = rng.sample(free, rng.randint(3, 8))
    for _ in range(15):
        other[rng.choice(held)] += 1
    return mover, other


def test_plays_are_those_of_the_rules_on_lists():
    rng = random.Random(3)
    for _ in range(600):
        mover, other = scattered(rng)
        low, high = sorted(rng.choices(range(1, 7), k=2))
        position = position_of(ids.checked_board(mover, other), 0, ids.roll_of(high, low))
        afters = [position.play(move).board for move in position.moves()]
        ours = [(tuple(board.other.counts()), tuple(board.mover.counts())) for board in afters]
        assert sorted(ours) == sorted(boards_after(mover, other, high, low))
        for move in position.moves()[:20]:
            again = NOTATION.parse_move(position, NOTATION.name(position, move))
            assert position.play(again).board == position.play(move).board


def test_a_double_with_over_a_thousand_plays():
    mover, other = [0] * 5 + [1] * 15 + [0] * 5, [15] + [0] * 24
    position = position_of(ids.checked_board(mover, other), 0, ids.roll_of(1, 1))
    assert len(position.moves()) == len(boards_after(mover, other, 1, 1)) > 1000


def test_plays_are_those_of_the_reference(reference_data):
    for line in (reference_data / "backgammon/plays.jsonl").read_text().splitlines():
        row = json.loads(line)
        position = NOTATION.parse("{} {}{}".format(row["id"], *row["dice"]))
        afters = [ids.position_id(position.play(move).board) for move in position.moves()]
        assert sorted(afters) == sorted(row["plays"])


def test_there_are_21_rolls_with_their_weights():
    rolls = {roll["move"]: 36 * roll["probability"] for roll in plywise.moves("backgammon")}
    wanted = {
        f"{high}{low}": 2 - (high == low) for high in range(1, 7) for low in range(1, high + 1)
    }
    assert rolls == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("other", "points"),
    [({5: 14}, 1), ({5: 15}, 2), ({5: 14, 17: 1}, 2), ({5: 14, 18: 1}, 3), ({5: 14, BAR: 1}, 3)],
)
def test_gammons_and_backgammons_count(other, points):
    board = ids.checked_board([1] + [0] * 24, [other.get(index, 0) for index in range(25)])
    position = position_of(board, 0, ids.roll_of(2, 1))
    assert position.play(position.moves()[0]).outcome() == points
