from random import Random

from plywise.games.backgammon.evaluate.evaluator import plays_back_game, was_hit_bearing_off
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.rules.board import START
from plywise.games.backgammon.train.starts import rare_start, start_of


def test_rare_starts_are_legal_boards_with_contact_and_of_the_kinds_meant():
    random = Random(1)
    boards = [rare_start(random) for _ in range(1000)]
    for board in boards:
        assert ids.checked_board(board.mover.counts(), board.other.counts()) == board
        assert not board.is_race()
    assert len(set(boards)) == len(boards)
    assert sum(any(map(plays_back_game, board)) for board in boards) > 500
    assert sum(any(map(was_hit_bearing_off, board)) for board in boards) > 80


def test_a_share_of_the_games_begins_as_usual():
    starts = [start_of(7, game) for game in range(200)]
    assert 50 < starts.count(START) < 100
    assert starts == [start_of(7, game) for game in range(200)]
