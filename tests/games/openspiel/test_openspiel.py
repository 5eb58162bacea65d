"""OpenSpiel's games and bots, and its rules as an independent check of ours."""

import random

import pytest
from helpers import plywise_cli

import plywise

pyspiel = pytest.importorskip("pyspiel")


def perft(state, depth):
    """In OpenSpiel alone."""
    if depth == 1 or state.is_terminal():
        return len(state.legal_actions())
    return sum(perft(state.child(action), depth - 1) for action in state.legal_actions())


@pytest.mark.parametrize(
    ("ours", "theirs", "depth"),
    [("tictactoe", "tic_tac_toe", 6), ("connect4", "connect_four", 5), ("chess", "chess", 3)],
)
def test_our_move_counts_are_openspiels(ours, theirs, depth):
    expected = perft(pyspiel.load_game(theirs).new_initial_state(), depth)
    assert plywise.count(ours, depth=depth).leaves == expected
    assert plywise.count(f"openspiel:{theirs}", depth=depth).leaves == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "action"),
    [
        ("connect4", "connect_four", lambda state, position, move: move),
        ("mnk:6,6,4", "mnk(m=6,n=6,k=4)", lambda state, position, move: move),
        (
            "chess",
            "chess",
            lambda state, position, move: state.parse_move_to_action(
                plywise.move_name(position, move)
            ),
        ),
    ],
)
def test_random_games_have_openspiels_moves_at_every_turn(ours, theirs, action):
    dice = random.Random(1)
    for _ in range(10):
        position, state = plywise.position(ours), pyspiel.load_game(theirs).new_initial_state()
        while position.outcome() is None and not state.is_terminal():
            moves = list(position.moves())
            assert len(moves) == len(state.legal_actions())
            move = dice.choice(moves)
            state.apply_action(action(state, position, move))
            position = position.play(move)
        if ours != "chess":  # The two draw dead positions by different rules.
            assert (state.is_terminal(), state.returns()[0]) == (True, position.outcome())


def test_every_game_of_openspiel_is_played_or_refused_with_a_reason():
    played = set()
    for name in pyspiel.registered_names():
        try:
            session = plywise.new_game(f"openspiel:{name}", seed=1)
        except plywise.InputError:
            continue
        for _ in range(4):
            if not session.result():
                session.apply(session.legal()[-1])
        text = session.notation.format(session.position)
        assert plywise.position(f"openspiel:{name}", text) == session.position
        played.add(name)
    assert {"backgammon", "go", "hex", "2048", "mancala"} <= played


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("kuhn_poker", "hides information"),
        ("matrix_rps", "do not take turns"),
        ("pig(players=3)", "3 players"),
        ("stones_and_gems", "keeps its chances"),
        ("tictactoe", "try tic_tac_toe"),
        ("go(size=3)", "board_size"),
        ("nim 1000", "not the number of a legal action"),
    ],
)
def test_the_rest_are_refused_with_the_reason(name, told):
    assert told in plywise_cli("analyse", *f"openspiel:{name}".split()).refusal


@pytest.mark.filterwarnings("error::plywise.RulesWarning")
def test_our_searches_run_on_its_games():
    found = plywise.analyse("openspiel:tic_tac_toe", "0 3 1 4", depth=3)
    assert (found.best, found.value, found.compiled) == ("x(0,2)", 1, False)
    assert plywise.solve("openspiel:tic_tac_toe", "[4, 1]").value == 1


def test_its_bots_take_a_seat_beside_ours():
    def agent(position, seconds):
        return position.state.legal_actions()[0]

    players = ("openspiel:mcts,simulations=300", "openspiel:random", "mcts:nodes=10", agent)
    result = plywise.tournament(
        "openspiel:tic_tac_toe", players, games=8, opening_plies=0, workers=1
    )
    assert (result.table[0].player, result.forfeits) == (players[0], [])
    assert plywise.match("openspiel:catch", "expectiminimax:depth=9", games=1, workers=1).mean == 1
