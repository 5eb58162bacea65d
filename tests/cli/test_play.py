import random

import pytest
from helpers import plywise_cli

import plywise


def play(*words, typed=()):
    ran = plywise_cli("play", *words, stdin="".join(f"{line}\n" for line in typed))
    assert ran.status == 0, ran.err
    return ran.out


def test_an_illegal_move_is_explained_and_the_prompt_returns():
    out = play("tictactoe", "--side", "both", typed=["b2", "b2", "z9", "a1", "a2", "a3", "c2"])
    assert out.count("Illegal move: ") == 2
    assert "b2" in out.split("Illegal move: ")[1].splitlines()[0]
    assert "X wins" in out


def test_a_hint_names_the_winning_move_and_undo_takes_back_a_whole_turn():
    out = play("tictactoe", "XX./OO./...", typed=["undo", "hint", "hint", "c2", "undo", "c3"])
    assert "no move of yours" in out
    assert "c3" in out.split("hint\n")[2].splitlines()[0]
    assert "Took back c2" in out
    assert "X wins" in out


def test_the_engine_starts_when_the_player_takes_the_second_side():
    out = play("tictactoe", "--side", "o", "--level", "beginner", typed=["resign"])
    assert out.index("X: ") < out.index("O>")
    assert "X wins: resignation" in out


def test_a_saved_game_can_be_reviewed_and_no_file_is_overwritten_at_the_prompt(tmp_path):
    file = tmp_path / "game.pgn"
    typed = ["f3", "e5", "g4", f"save {file}", f"save {file}", "quit"]
    assert "exists already" in play("chess", "--side", "both", typed=typed)
    moves = plywise_cli("review", file, "--depth", 2, "--json").answer["games"][0]["moves"]
    assert [move["move"] for move in moves] == ["f2f3", "e7e5", "g2g4"]


def test_the_moves_are_judged_at_the_end_if_asked():
    out = play("tictactoe", "--side", "both", "--review", typed=["b2", "b1", "a1", "a2", "c3"])
    assert "blunder" in out.split("X wins")[1]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("chess", {}),
        ("backgammon", {}),
        ("fanorona", {}),
        ("minesweeper", {"size": "beginner"}),
        ("pig", {}),
    ],
)
def test_every_game_can_be_typed_to_its_end(game, options):
    session, dice = plywise.new_game(game, seed=5, **options), random.Random(5)
    while not session.result():
        session.apply(dice.choice(session.opening_actions()))
    flags = [f"--{name}={value}" for name, value in options.items()]
    out = play(game, "--side", "both", "--seed", 5, *flags, typed=[s.action for s in session.steps])
    assert "Illegal" not in out
    assert session.result().reason in out


def test_the_tutor_speaks_of_errors_only():
    out = play("tictactoe", "--side", "both", "--tutor", typed=["b2", "b1", "undo", "a1"])
    assert out.count("Type undo") == 1
    assert "b1 is a blunder" in out


def test_nobody_resigns_for_the_engine():
    out = play("tictactoe", typed=["resign 1", "resign"])
    assert "only your own side" in out
    assert "O wins" in out


def test_an_agent_takes_the_engines_seat_and_forfeits_if_it_crashes(tmp_path):
    (tmp_path / "bots.py").write_text(
        "def agent(position, seconds):\n"
        "    moves = list(position.moves())\n"
        "    return moves[0] if len(moves) == 8 else 1 / 0\n"
    )
    out = play("tictactoe", "--opponent", f"{tmp_path / 'bots.py'}:agent", typed=["b2", "c2"])
    assert out.count("O: ") == 1
    assert "X wins: crash: ZeroDivisionError" in out
