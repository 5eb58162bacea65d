import chess
import pytest

import plywise
from plywise import games
from plywise.game import Limit, Request
from plywise.games.chess import RATINGS
from plywise.games.chess.engine import levels

POISONED_PAWNS = "r1bqk2r/ppp1nppp/2np4/2b1p2Q/4P3/3P4/PPP1BPPP/RNB1K1NR w KQkq - 0 6"


def rated(rating, **settings):
    return Request(Limit(nodes=200_000), options={"elo": rating}, **settings)


@pytest.mark.parametrize("level", [2, 3, 4, 5])
def test_a_level_beats_the_one_below(level):
    players = (f"engine:level={number},nodes=100000" for number in (level, level - 1))
    assert plywise.match("chess", *players, games=12, workers=1).score > 0.6


def test_a_rating_lies_between_the_levels_nearest_it():
    assert [levels.handicap(rated(rating)) for rating in RATINGS] == list(levels.LEVELS.values())
    between = levels.handicap(rated((RATINGS[3] + RATINGS[4]) // 2, level=1))
    assert levels.LEVELS[4].depth < between.depth < levels.LEVELS[5].depth
    assert levels.LEVELS[4].error > between.error > levels.LEVELS[5].error


def test_a_higher_rating_wins():
    players = (f"engine:elo={rating},nodes=100000" for rating in (1600, 1000))
    assert plywise.match("chess", *players, games=6, workers=1).score > 0.7


@pytest.mark.parametrize("rating", [RATINGS[0], 1350])
def test_a_weak_player_does_not_drop_its_queen(rating):
    analyst, game = games.find("chess").analyst(), plywise.new_game("chess", POISONED_PAWNS)
    for seed in range(60):
        board = chess.Board(POISONED_PAWNS)
        board.push_uci(analyst.choose(game, rated(rating, seed=seed)))
        (queen,) = board.pieces(chess.QUEEN, chess.WHITE)
        assert not board.is_attacked_by(chess.BLACK, queen), board.peek()


def test_a_rated_game_has_hints_at_full_strength():
    analyst = games.find("chess").analyst()
    game = plywise.new_game("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w - -")
    assert analyst.hints(game, rated(RATINGS[0]))[0] == "You have mate in 2."


def test_a_rating_out_of_range_is_refused():
    with pytest.raises(plywise.InputError, match="elo must be from"):
        plywise.match("chess", "engine:elo=4000", "engine", games=2, workers=1)
