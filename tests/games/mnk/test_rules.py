import pickle
import random

import pytest
from games.mnk.boards import lines_of, notation_of, open_lines, put, random_position

from plywise import games
from plywise.game import Limit, Request
from plywise.games.mnk import line_counts
from plywise.games.mnk.notation import marks_of
from plywise.search.count import census, perft

pytestmark = pytest.mark.bounds
SIZES = [(1, 1, 1), (1, 7, 2), (3, 3, 3), (7, 2, 4), (5, 6, 4), (9, 8, 5), (22, 22, 22), (4, 19, 6)]


@pytest.mark.portable
def test_the_census_of_tic_tac_toe():
    counted = census(games.find("tictactoe").notation.start())
    assert (counted.games, counted.nodes, counted.positions) == (255_168, 549_946, 5478)
    assert [tuple(ending.values()) for ending in counted.to_json()["endings"]] == [
        (0, 5, 1440, 21),
        (0, 7, 47_952, 58),
        (0, 9, 81_792, 12),
        (1, 6, 5328, 21),
        (1, 8, 72_576, 23),
        (None, 9, 46_080, 3),
    ]


@pytest.mark.portable
def test_perft_stops_where_games_end():
    start = notation_of((3, 3, 3)).start()
    assert [perft(start, depth).leaves for depth in (5, 6, 9)] == [15_120, 54_720, 127_872]
    assert perft(notation_of((19, 19, 5)).start(), 3).leaves == 361 * 360 * 359


@pytest.mark.parametrize("size", SIZES)
def test_random_games_agree_with_a_plain_board(size):
    dice, position, marks = random.Random(1), notation_of(size).start(), "." * (size[0] * size[1])
    assert position.geometry.lines == len(lines_of(size))
    while position.outcome() is None:
        assert list(position.moves()) == [cell for cell, mark in enumerate(marks) if mark == "."]
        move, mark = dice.choice(list(position.moves())), "XO"[position.player]
        position, marks = position.play(move), put(marks, move, mark)
        lacks = [len(gaps) for gaps in open_lines(size, marks, mark)]
        assert marks_of(position) == marks
        assert position.lost == (0 in lacks)
        assert line_counts.open_lines(position.their_lines) == len(lacks)
        for stones in range(1, line_counts.MOST_LACKING + 1):
            assert line_counts.lacking(position.their_lines, stones) == lacks.count(stones)
    assert position.outcome() == ({"X": 1, "O": -1}[mark] if position.lost else 0)


@pytest.mark.portable
@pytest.mark.parametrize(("size", "unit"), [((3, 3, 3), 0.1), ((15, 15, 5), 0.001)])
def test_the_textbook_evaluation_is_the_lead_in_open_lines(size, unit):
    for seed in range(10):
        position = random_position(size, seed % 6, seed)
        crosses, noughts = (len(open_lines(size, marks_of(position), mark)) for mark in "XO")
        assert position.evaluate() == pytest.approx((crosses - noughts) * unit)


def test_the_centre_leads_by_four_lines_and_by_one_after_the_best_reply():
    game = games.find("tictactoe")
    for depth, lines in (1, 4), (2, 1):
        request = Request(Limit(depth), "minimax", compiled=False)
        analysis = game.analyst().analyse(game.notation.start(), request)
        assert (analysis.best, analysis.value) == ("b2", pytest.approx(lines / 10))


def test_a_line_longer_than_k_wins_and_none_wraps_round_the_edge():
    assert notation_of((2, 6, 3)).read("XXXXX./O.OO.O").outcome() == 1
    assert notation_of((3, 4, 3)).read("..XX/X.../OO..").outcome() is None


def test_symmetric_positions_share_a_key_and_sizes_do_not():
    square, oblong = notation_of((3, 3, 3)), notation_of((3, 4, 3))
    assert len({square.start().play(cell).symmetric_key() for cell in range(9)}) == 3
    assert len({oblong.start().play(cell).symmetric_key() for cell in range(12)}) == 4
    assert square.start().key() != oblong.start().key()


def test_a_position_survives_pickling_and_knows_its_game():
    position = random_position((5, 6, 4), 7, 0)
    assert pickle.loads(pickle.dumps(position)) == position
    assert games.of(position).name == "mnk:5,6,4"
