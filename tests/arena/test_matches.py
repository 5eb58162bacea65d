import io
import re
import subprocess
import time

import chess.pgn
import pytest
from helpers import PLYWISE, plywise_cli
from sample_games import Nim

import plywise
from plywise.arena.players import read_player
from plywise.game import Clock, Limit

SHORT = ("connect4", "alphabeta:depth=3", "alphabeta:depth=2")


def tally(result):
    return result.wins, result.draws, result.losses, result.elo, result.interval


def test_one_seed_gives_one_match_whatever_the_workers(tmp_path):
    one, two = (
        plywise.match(*SHORT, games=30, workers=n, output=tmp_path / f"{n}") for n in (1, 2)
    )
    assert tally(one) == tally(two)
    assert (tmp_path / "1").read_text() == (tmp_path / "2").read_text()
    plywise.match(*SHORT, games=30, workers=1, seed=1, output=tmp_path / "other")
    assert (tmp_path / "1").read_text() != (tmp_path / "other").read_text()


def test_sides_are_swapped_within_a_pair():
    result = plywise.match(Nim(9), "alphabeta:depth=9", "minimax:depth=9", games=6, opening_plies=0)
    assert (result.wins, result.losses, result.elo) == (3, 3, 0)


def test_backgammon_pairs_share_their_dice():
    result = plywise.match("backgammon", "engine:depth=1", "engine:depth=1", games=6, workers=1)
    assert (result.unit, result.points, result.wins) == ("points", 0, 3)


@pytest.mark.parametrize(
    ("game", "unit"), [("chess", "elo"), ("pig", "elo"), ("backgammon", "points")]
)
def test_the_interval_is_in_elo_unless_the_game_counts_points(game, unit):
    assert plywise.match(game, "random", "random", games=2, max_plies=20, workers=1).unit == unit


def test_the_command_reports_the_documented_keys():
    words = ("match", "tictactoe", "alphabeta:depth=9", "random", "--opening-plies", 0)
    answer = plywise_cli(*words, "--games", 20, "--workers", 1, "--json").answer
    assert (answer["wins"] + answer["draws"], answer["losses"]) == (20, 0)
    assert 0 < answer["interval"][0] < answer["elo"] < answer["interval"][1]
    assert re.search(r"Elo \+\d+ \(95%: ", plywise_cli(*words, "--games", 20, "--workers", 1).out)


def test_sprt_stops_once_the_result_is_decided():
    result = plywise.match(*SHORT[:2], "random", games=5000, sprt=(0, 50), workers=1)
    assert result.sprt["verdict"] == "H1"
    assert result.games < 100


def test_minesweeper_has_a_win_rate_for_its_board_and_first_click():
    words = ("match", "minesweeper", "engine", "--size", "beginner", "--first-click", "safe")
    answer = plywise_cli(*words, "--games", 200, "--workers", 1, "--json").answer
    assert 0.8 < answer["interval"][0] < answer["wins"] / 200 < answer["interval"][1] < 1
    assert "safe" in answer["setting"].values()


def test_chess_games_are_pgn_from_the_openings_file(tmp_path):
    opening = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
    (tmp_path / "book.epd").write_text(f"My openings\r\n{opening}", "utf-16")
    files = {"openings": tmp_path / "book.epd", "output": tmp_path / "games.pgn"}
    result = plywise.match("chess", "greedy", "random", games=2, max_plies=40, workers=1, **files)
    stream = io.StringIO(files["output"].read_text())
    games = [chess.pgn.read_game(stream) for _ in range(result.games)]
    assert [(game.headers["White"], game.headers["FEN"], game.errors) for game in games] == [
        ("greedy", opening, []),
        ("random", opening, []),
    ]


def test_a_killed_match_resumes_with_no_game_lost_or_counted_twice(tmp_path):
    words = ["match", *SHORT, "--games", 120, "--workers", 1, "--json", "-o"]
    whole = plywise_cli(*words, tmp_path / "whole").answer
    cut = tmp_path / "cut"
    with subprocess.Popen([*PLYWISE, *map(str, words), cut]) as process:
        while process.poll() is None and not (cut.exists() and cut.stat().st_size):
            time.sleep(0.005)
        process.kill()
    resumed = plywise_cli(*words, cut).answer
    assert resumed["resumed"] > 0
    assert [resumed[key] for key in ("games", "wins", "elo")] == [120, whole["wins"], whole["elo"]]
    assert cut.read_text() == (tmp_path / "whole").read_text()


def test_ctrl_c_gives_the_result_so_far_and_the_same_call_resumes(tmp_path):
    def interrupt(standing):
        if standing.games:
            raise KeyboardInterrupt

    settings = {"games": 40, "workers": 1, "output": tmp_path / "games"}
    first = plywise.match(*SHORT, progress=interrupt, **settings)
    assert first.interrupted
    assert plywise.match(*SHORT, **settings).resumed == first.games < 40


def test_a_file_of_other_games_is_never_overwritten(tmp_path):
    (tmp_path / "mine").write_text("precious")
    with pytest.raises(plywise.InputError, match="exists already"):
        plywise.match(*SHORT, games=2, workers=1, output=tmp_path / "mine")
    assert (tmp_path / "mine").read_text() == "precious"
    plywise.match(*SHORT, games=2, workers=1, output=tmp_path / "games")
    with pytest.raises(plywise.InputError, match="other players or settings"):
        plywise.match(*SHORT, games=2, workers=1, seed=9, output=tmp_path / "games")


def test_a_player_whose_flag_falls_forfeits_and_the_match_goes_on():
    result = plywise.match("connect4", "random", "alphabeta:clock=0.000001", games=4, workers=1)
    assert result.wins == 4
    assert [(one["player"], one["reason"]) for one in result.forfeits] == [(1, "time forfeit")] * 4


def test_a_players_own_limits_replace_the_usual_ones():
    game = plywise.games.find("connect4")
    assert read_player(game, "mcts", Limit(time=1), {}).request.limit == Limit(time=1)
    request = read_player(game, "Engine: clock=40/60+1, hash=8", Limit(time=1), {}).request
    assert (request.limit, request.options) == (Limit(clock=Clock(60, 1, 40)), {"hash": 8})


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("connect4 engine", "needs two players"),
        ("connect4 engine psychic", "no algorithm 'psychic'"),
        ("connect4 engine:depth=x random", "whole number"),
        ("connect4 engine:speed=3 random", "choose from depth"),
        ("connect4 engine random --games 0", "at least 1"),
        ("connect4 engine random --clock soon", "no time control"),
        ("connect4 bestfirst random", "step"),
        ("chess uci:absent-engine random", "absent-engine"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(words, told):
    assert told in plywise_cli("match", *words.split(), "--workers", 1).refusal


LOPSIDED = """
from typing import NamedTuple
import plywise

class Lopsided(NamedTuple):
    "Each player stakes in turn. Whoever stakes 1 alone wins a point, or loses 8 one time in four."
    stakes: int = 0
    player: int = 0
    luck: int = 0
    max_score = 8
    interpreted = True
    def moves(self): return [0, 1]
    def chances(self): return [(1, 0.75), (-8, 0.25)]
    def gain(self, move): return move
    def play(self, move):
        if self.player == plywise.CHANCE:
            return Lopsided(self.stakes, 0, move)
        return Lopsided(self.stakes + move * (1 - 2 * self.player), (1, -1)[self.player], 0)
    def outcome(self): return self.stakes * self.luck if self.luck else None
"""


def test_sprt_tests_points_where_most_wins_are_small_and_losses_large(tmp_path):
    (tmp_path / "lopsided.py").write_text(LOPSIDED)
    words = ("match", tmp_path / "lopsided.py", "greedy", "random", "--sprt", "--workers", 1)
    answer = plywise_cli(*words, "--elo1", 50, "--json").answer
    assert answer["wins"] > answer["losses"]
    assert (answer["points"] < 0, answer["sprt"]["verdict"]) == (True, "H0")
    assert "leads by 0 points a game or less, not by 1" in plywise_cli(*words, "--points1", 1).out
