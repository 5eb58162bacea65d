import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywise import games
from plywise.errors import PositionError
from plywise.game import CHANCE, Request
from plywise.games.examples.pig import HOLD, ROLL, Pig
from plywise.search.solve import solve

NOTATION = games.find("pig").notation


def test_a_roll_adds_to_the_total_a_one_loses_it_and_holding_banks_it():
    position = Pig().play(ROLL).play(5)
    assert position == Pig((0, 0), 5, 0, 0)
    assert position.play(ROLL).player == CHANCE
    assert position.play(ROLL).play(1) == Pig((0, 0), 0, 1, 1)
    assert position.play(HOLD) == Pig((5, 0), 0, 1, 1)
    assert NOTATION.read("0-95 0 1").play(ROLL).play(5).outcome() == -1


def test_the_first_player_wins_with_the_published_probability():
    solution = solve(Pig(), Request())
    assert solution.win_probability == pytest.approx(0.5305927, abs=5e-8)
    assert solution.value == pytest.approx(2 * solution.win_probability - 1)


def test_with_one_point_to_go_the_mover_wins_six_times_in_seven():
    # p = 5/6 + (1 - p)/6
    assert solve(NOTATION.read("99-99 0 1"), Request()).win_probability == pytest.approx(6 / 7)


def test_the_leader_holds_where_the_trailer_rolls():
    analyst = games.find("pig").analyst()
    texts = "20-0 24 0 to 60", "0-55 24 0 to 60"
    assert [analyst.solve(NOTATION.read(text), Request()).best for text in texts] == [
        "hold",
        "roll",
    ]


@pytest.mark.bounds
@pytest.mark.parametrize("text", ["62-71 18 0", "0-0 0 1 rolling", "3-4 5 1 to 20"])
def test_positions_are_read_as_they_are_written(text):
    assert NOTATION.format(NOTATION.read(f" {text.upper()}\r\n")) == text


@pytest.mark.parametrize("text", ["", "62 71", "100-0 0 0", "0-0 0 2", "0-0 0 0 to 0", "-1-0 0 0"])
def test_a_bad_position_is_refused(text):
    with pytest.raises(PositionError):
        NOTATION.read(text)


@pytest.mark.bounds
@given(st.from_regex(r"\d{1,3}-\d{1,3} \d{1,3} \d( to \d{1,6})?", fullmatch=True) | st.text())
def test_any_text_is_read_or_refused_cleanly(text):
    try:
        position = NOTATION.read(text)
    except PositionError:
        return
    assert NOTATION.read(NOTATION.format(position)) == position
