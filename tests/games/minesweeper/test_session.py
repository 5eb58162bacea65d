import json

import pytest
from games.minesweeper.plain import GAME, analyse
from hypothesis import given
from hypothesis import strategies as st
from rich.text import Text

from plywise.errors import IllegalMoveError, MalformedMoveError, MoveError
from plywise.game import Request

pytestmark = pytest.mark.bounds

LAYOUT = "...../...../...*./*.... 2"


def after(*actions, start=LAYOUT, **options):
    session = GAME.session(start, 0, options)
    for action in actions:
        session.apply(action)
    return session


def test_a_zero_floods_to_the_numbers_round_it():
    assert after("0 0").position.grid == ("00000", "00111", "111..", ".....")


def test_a_flood_clears_marks_in_its_way():
    assert after("f 0 4", "? 1 1", "0 0").view()["cells"] == after("0 0").view()["cells"]


def test_marks_toggle_and_replace_each_other():
    assert after("f 0 0", "? 0 1").view()["cells"][0] == "F?..."
    assert (
        after("f 0 0", "f 0 0", "f 0 1", "? 0 1", "? 0 2", "clear 0 2").view()["cells"][0]
        == ".?..."
    )
    assert after("f 0 0", "? 0 1").position.grid[0] == "F...."
    assert after("f 0 0").view()["mines_left"] == 1


@pytest.mark.parametrize("chord", ["chord 2,2", "c 2 2", "2 2"])
def test_a_chord_opens_round_a_number_that_has_its_flags(chord):
    assert after("0 0", "f 2 3").view()["chords"] == [[1, 3], [1, 4], [2, 2]]
    assert after("0 0", "f 2 3", chord).position.grid[2:] == ("111F.", ".111.")


def test_a_chord_on_a_wrong_flag_loses():
    view = after("0 0", "f 2 4", "c 1 4").view()
    assert (view["state"], view["exploded"], view["wrong_flags"]) == ("lost", [[2, 3]], [[2, 4]])


@pytest.mark.parametrize(
    "text", ["2 4", "2,4", "[2, 4]", "(2,4)", "OPEN 2, 4", "o2\t4", "2 4 @1.5"]
)
def test_a_cell_may_be_written_in_several_ways(text):
    assert after(text).position[2, 4] == "1"


@pytest.mark.parametrize(
    ("action", "error", "why"),
    [
        ("4 0", IllegalMoveError, "rows run from 0 to 3"),
        ("0 -1", IllegalMoveError, "off the board"),
        ("3 4", IllegalMoveError, "is flagged"),
        ("f 0 0", IllegalMoveError, "takes no mark"),
        ("clear 3 3", IllegalMoveError, "no mark to clear"),
        ("c 3 3", IllegalMoveError, "needs an open number"),
        ("c 2 2", IllegalMoveError, "has 0 flags round it; a chord needs 1"),
        ("0 0", IllegalMoveError, "nothing left to open"),
        ("e4", MalformedMoveError, "a row and a column"),
        ("dig 1 1", MalformedMoveError, "a row and a column"),
    ],
)
def test_an_illegal_action_says_why_and_changes_nothing(action, error, why):
    session = after("0 0", "f 3 4")
    before = session.view()
    with pytest.raises(error, match=why):
        session.apply(action)
    assert (session.view(), len(session.steps)) == (before, 2)


def test_every_action_called_legal_is_taken():
    session = after("0 0", "f 2 3")
    for action in session.legal():
        session.replayed(2).apply(action)
    assert len(session.legal()) == 6 * 3 + 1 + 3


def test_a_won_game_ends_with_the_figures_that_players_compare():
    session = after("f 2 3 @7", "0 0 @9", "c 2 2 @1", "c 3 3 @2.5")
    assert session.result().score == 1
    assert session.view()["figures"] == {
        "seconds": 2.5,
        "bbbv": 6,
        "bbbv_solved": 6,
        "clicks": 4,
        "bbbv_per_second": 2.4,
        "efficiency": 1.5,
    }
    assert "Time 2.50 s, 3BV 6, 3BV/s 2.40, 4 clicks, efficiency 150%" in session.render()
    with pytest.raises(IllegalMoveError, match="over"):
        session.apply("3 0")


def test_a_lost_game_counts_the_part_that_was_solved_and_judges_the_click():
    session = after("0 0", "2 3")
    assert session.result().score == -1
    assert "3BV 1 of 6" in session.render()
    assert "(2,3)" in session.events[0]


def test_the_mines_stay_hidden_until_the_end():
    session = after("0 0")
    shown = json.dumps(session.view()) + Text.from_markup(session.render()).plain
    assert "*" not in shown + GAME.notation.format(session.position)
    assert session.view().keys().isdisjoint({"layout", "figures", "wrong_flags"})
    session.apply("resign")
    assert session.view()["layout"] == [[2, 3], [3, 0]]


def test_resigning_loses_whoever_is_named():
    assert after("resign 1").result().score == -1


def test_the_ten_by_ten_game_is_won_with_no_guess():
    mines = [(2, 7), (6, 7), (8, 6), (3, 4), (2, 3), (5, 3), (10, 3), (9, 2), (4, 1), (5, 1)]
    rows = ["".join(".*"[(x, y) in mines] for x in range(1, 11)) for y in range(10, 0, -1)]
    session = after("2 3", start="/".join(rows))
    while not session.result():
        assert analyse(session.position, depth=1).safe
        session.apply(GAME.analyst().choose(session, Request()))
    assert session.result().score == 1


@given(
    st.lists(st.from_regex(r"[fc?]? ?[0-5] [0-5]", fullmatch=True) | st.text(max_size=8)),
    st.sampled_from(["classic", "fair", "no-guess"]),
)
def test_any_actions_are_taken_or_refused_and_replay_alike(actions, mode):
    session = after(start=None, size="5x5x5", mode=mode)
    for action in actions:
        try:
            session.apply(action)
        except MoveError:
            continue
    assert session.replayed(len(session.steps)).view() == session.view()


@pytest.mark.parametrize("mode", ["classic", "no-guess", "fair"])
def test_the_same_board_has_the_same_mines_whatever_its_first_click(mode):
    first = GAME.session(None, 4, {"size": "beginner", "mode": mode})
    first.apply("0 0")
    assert first.same_board() is None
    first.apply("resign")
    start, options = first.same_board()
    again = GAME.session(start, 5, options)
    again.apply("8 8")
    assert again.field.mines == first.field.mines


def test_a_host_that_keeps_the_time_stamps_each_action_even_a_resignation():
    session = GAME.session(None, 4, {"size": "expert"})
    assert session.timer is None
    session.apply(session.stamped("0 0", 0))
    session.apply(session.stamped("f 15 29 @1", 20))
    assert session.timer == 20
    session.apply(session.stamped("resign", 31.5))
    assert session.replayed(3).figures().seconds == 31.5
    assert session.stamped("nonsense", 1) == "nonsense"
