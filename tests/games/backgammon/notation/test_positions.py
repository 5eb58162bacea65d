import pytest
from hypothesis import given
from hypothesis import strategies as st

import plywise
from plywise import games
from plywise.games.backgammon.notation import ids

pytestmark = pytest.mark.bounds

NOTATION = games.find("backgammon").notation
OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
IN_A_MATCH = "XGID=-a--B-DBB---dD---cbe----A-:1:-1:-1:52:2:4:0:7:10"


@pytest.mark.parametrize(
    "text",
    [
        "4HPwATDgc/ABMA 31",
        "4HPwATDgc/ABMA\u00a01-3\r\n",
        "\ufeff4HPwATDgc/ABMA\t3 1",
        OPENING[5:],
        OPENING.replace("XGID", "xgid"),
    ],
)
def test_each_way_to_write_the_opening_is_the_same_position(text):
    assert ids.xgid(NOTATION.read(text)) == OPENING


def test_the_match_id_in_gnu_backgammons_manual_is_understood():
    position = NOTATION.read("4HPwATDgc/ABMA:QYkqASAAIAAA")
    assert (position.cube.value, position.dice()) == (2, (5, 2))
    assert (position.terms.length, sorted(position.terms.score)) == (9, [2, 4])


def test_both_kinds_of_id_hold_the_whole_position():
    assert ids.xgid(NOTATION.read(NOTATION.format(NOTATION.read(IN_A_MATCH)))) == IN_A_MATCH


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4HPwATDgc/ABMA 71", "1 to 6"),
        ("4HPwATDgc 31", "14 letters"),
        ("////////////// 31", "too many checkers"),
        (OPENING.replace("-E-C", "-F-C"), "16 checkers"),
        (OPENING.replace(":0:0:0:0:10", ":7:0:0:7:10"), "match is over"),
        (OPENING.replace(":0:0:0:0:10", ":2:0:1:7:10"), "no Crawford"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, words):
    with pytest.raises(plywise.PositionError, match=words):
        NOTATION.read(text)


@given(
    st.sampled_from([IN_A_MATCH, "4HPwATDgc/ABMA:QYkqASAAIAAA"]),
    st.lists(st.tuples(st.integers(0, 54), st.sampled_from("-aAbBoO019:/+w")), max_size=3),
)
def test_a_damaged_id_is_refused_or_reads_back(text, changes):
    for place, symbol in changes:
        text = text[:place] + symbol + text[place + 1 :]
    try:
        position = NOTATION.read(text)
    except plywise.InputError:
        return
    assert NOTATION.read(NOTATION.format(position)) == position
    assert NOTATION.successors(position) or position.outcome() is not None


@pytest.mark.parametrize("text", ["8/5 6/5", "6/5, 8/5", "8-5 6-5", "31: 8/5 6/5"])
def test_a_play_is_read_as_people_write_it(text):
    position = NOTATION.read(OPENING)
    assert NOTATION.name(position, NOTATION.parse_move(position, text)) == "8/5 6/5"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("8/5", "both dice"),
        ("13/12 8/5", "12 point is blocked"),
        ("7/4 6/5", "no checker"),
        ("6/off", "home board"),
    ],
)
def test_an_illegal_play_is_told_why(text, words):
    with pytest.raises(plywise.IllegalMoveError, match=words):
        NOTATION.parse_move(NOTATION.read(OPENING), text)
