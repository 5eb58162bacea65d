import random

import pytest
import sample_games
from helpers import plywise_cli

import plywise
from plywise.study.review import Upload

# As d027c03 wrote them, each with the position at which its game ended.
FORMAT_1 = {
    "Game: pig\nPlayers: Ann - Ben\nStart: 0-0 0 0 to 12\nFormat: 1\nSeed: 3\n"
    "Result: 1 (end of the game)\n\nroll\nroll\nhold\nroll\nhold\nroll\nhold\nroll\nroll\nroll\n"
    "roll\nroll\nhold\nroll\n": "10-11 2 0 to 12",
    "Game: connect4\nPlayers: Ann - Ben\nStart: usual\nFormat: 1\nSeed: 3\n"
    "Result: 1 (resignation)\n\n3\n6\n7\nresign 1\n": "367",
    "Game: tictactoe\nPlayers: Ann - Ben\nStart: X.. .O. ...\nFormat: 1\nSeed: 3\n"
    "Result: 1 (3 in a row)\n\nc3\nb1\nb3\n": "XXX/.O./.O.",
}
PIG, CONNECT4, TICTACTOE = FORMAT_1


def reviewed(text, name="game", **settings):
    data = text.encode() if isinstance(text, str) else text
    return plywise.review_games(Upload(name, data), depth=2, workers=1, **settings)


def random_game(game, moves=6):
    session, rng = plywise.new_game(game, seed=1), random.Random(1)
    while not session.result() and len(session.steps) < moves:
        session.apply(rng.choice(session.legal()))
    return session


@pytest.mark.parametrize("text", FORMAT_1)
def test_a_record_of_the_release_is_reviewed(text):
    review = reviewed(text)
    (game,) = review.games
    assert (game.players, game.final, game.result) == (["Ann", "Ben"], FORMAT_1[text], "1-0")
    assert not review.problems


@pytest.mark.parametrize("game", ["pig", "tictactoe", "connect4", "gomoku", "mnk:4,4,3"])
def test_an_unfinished_game_and_its_annotations_read_back(game):
    session, players = random_game(game), ["Ann - Marie", "Ben: #1"]
    first = reviewed(session.record(players), annotate=True)
    for review in (first, reviewed(first.annotated)):
        assert (review.games[0].players, review.problems) == (players, [])
        assert [str(move.move) for move in review.games[0].moves] == [
            step.action for step in session.steps
        ]
        assert review.games[0].final == session.notation.format(session.position)


def test_an_old_record_without_its_dice_says_so():
    review = reviewed(PIG.replace("Seed: 3\n", ""))
    assert "dice are missing" in review.problems[0]["message"]


def test_a_file_may_hold_several_games_and_problems_keep_their_lines():
    text = CONNECT4 + "\n" + TICTACTOE.replace("b1", "b2")
    review = reviewed(text)
    assert [(game.game, len(game.moves)) for game in review.games] == [
        ("connect4", 3),
        ("tictactoe", 1),
    ]
    assert text.split("\n")[review.problems[0]["line"] - 1] == "b2"


def test_typed_moves_may_be_numbered_and_share_a_line():
    (game,) = reviewed("1. b2 a1\n2. c3  # a comment\n", game="tictactoe").games
    assert [move.move for move in game.moves] == ["b2", "a1", "c3"]


def test_a_named_game_does_not_take_the_files_of_another():
    pgn = '[White "Ann"]\n\n1. e4 e5 *\n'
    assert reviewed(pgn, game="connect4").games[0].game == "chess"


def test_a_record_never_loads_code(tmp_path):
    (tmp_path / "rules.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(plywise.InputError, match=r"--game FILE\.py:Nim"):
        reviewed(f"Game: {tmp_path / 'rules.py'}:Nim\nFormat: 1\n\n1\n")
    assert not (tmp_path / "ran").exists()


def test_a_users_class_is_not_taken_for_the_built_in_game_of_its_name():
    class Pig(sample_games.Nim):
        pass

    record = random_game(Pig, moves=0).record(["Ann", "Ben"])
    with pytest.raises(plywise.InputError, match="not built in"):
        reviewed(record)


def test_a_users_game_is_named_on_the_command_line(tmp_path):
    name = f"{sample_games.__file__}:Nim"
    (tmp_path / "nim.txt").write_text(random_game(name).record(["Ann", "Ben"]))
    ran = plywise_cli("review", tmp_path / "nim.txt", "--game", name, "--depth", 22, "--json")
    assert "blunder" in [move["verdict"] for move in ran.answer["games"][0]["moves"]]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("match.xg", b"RGMH\1\0\0\0", "eXtreme Gammon file"),
        ("renamed.txt", b"RGMH\1\0\0\0", "eXtreme Gammon file"),
        ("POSITION.XGP", b"RGMH\1\0\0\0", "XGID"),
        ("games.cbh", bytes(range(200)), "ChessBase.*PGN"),
        ("best.mvf", b"\x11M7\0\0\0\0", "Minesweeper Clone"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, data, words):
    with pytest.raises(plywise.InputError, match=words):
        reviewed(data, name)
