import pytest

from plywise import games
from plywise.errors import InputError
from plywise.game import Request
from plywise.games.mnk.notation import marks_of
from plywise.games.mnk.tictactoe import advise

GAME = games.find("tictactoe")


def endings(player, choices):
    """The outcomes for a player who may make any of `choices`, against every possible defence."""
    found, level = set(), {GAME.notation.start()}
    while level:
        found |= {one.outcome() * (1 - 2 * player) for one in level if one.outcome() is not None}
        level = {
            one.play(move)
            for one in level
            if one.outcome() is None
            for move in (choices(one) if one.player == player else one.moves())
        }
    return found


@pytest.mark.parametrize("player", [0, 1])
def test_the_rules_never_lose_whichever_of_their_moves_is_made(player):
    assert endings(player, lambda one: advise(marks_of(one), player).cells) == {0, 1}


@pytest.mark.parametrize("player", [0, 1])
def test_the_engine_never_loses(player):
    analyst = GAME.analyst()

    def choices(position):
        return {
            analyst.analyse(position, Request(seed=seed)).moves[0].code for seed in (None, 1, 2)
        }

    assert endings(player, choices) == {0, 1}


@pytest.mark.parametrize(
    ("board", "move", "rule", "reason"),
    [
        ("XX./OO./...", "c3", "win", "three in a row"),
        ("XX./.O./...", "c3", "block", "two in a row"),
        ("XO./.X./..O", "a2", "fork", "two threats"),
        ("X../.O./..X", "b3", "block a fork", "forced answer"),
        (".X./XO./...", "a3", "block a fork", "occupies"),
        ("X../.../...", "b2", "centre", "centre"),
        ("O../.X./...", "c1", "opposite corner", "across"),
        (".../.X./...", "a3", "empty corner", "corner"),
        ("XOX/.O./OXX", "c2", "block", "two in a row"),
        ("XOX/.X./OXO", "a2", "empty side", "sides"),
    ],
)
def test_the_rule_behind_a_move_is_named(board, move, rule, reason):
    analyst, position = GAME.analyst(), GAME.notation.read(board)
    analysis = analyst.analyse(position, Request(algorithm="rules"))
    assert (analysis.best, analysis.to_json()["rule"]) == (move, rule)
    assert reason in analyst.describe(position, analysis)


def test_the_rules_are_for_tic_tac_toe_alone():
    game = games.find("gomoku")
    with pytest.raises(InputError, match="no algorithm 'rules'"):
        game.analyst().analyse(game.notation.start(), Request(algorithm="rules"))
