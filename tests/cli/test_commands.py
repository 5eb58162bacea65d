import json
import os
import signal
import subprocess
from unittest import mock
from xml.etree import ElementTree

import pytest
from helpers import PLYWISE, plywise_cli

import plywise
from plywise.cli.app import COMMANDS

GAMES = {game["game"]: game["sample"] for game in plywise.list_games()}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.mark.parametrize("game", GAMES)
def test_each_games_sample_is_analysed_to_a_legal_move(game):
    legal = [
        one["move"] for one in plywise_cli("moves", game, GAMES[game], "--json").answer["moves"]
    ]
    answer = plywise_cli("analyse", game, GAMES[game], "--depth", 1, "--json").answer
    assert answer["best"] in legal
    assert answer["seconds"] >= 0
    for command in (["analyze", "--depth", 1], ["moves"]):
        ran = plywise_cli(*command, game, GAMES[game])
        assert (ran.status, ran.err) == (0, "")
        assert len(ran.out.splitlines()) > 1


def test_an_analysis_has_the_documented_keys_in_json_and_as_attributes():
    answer = plywise_cli("analyse", "tictactoe", "XX./OO./...", "--top", 2, "--json").answer
    assert {"best", "value", "depth", "nodes", "seconds", "moves"} <= answer.keys()
    first, second = answer["moves"]
    assert {
        "move": "c3",
        "position": "XXX/OO./...",
        "value": 1,
        "line": ["c3"],
    }.items() <= first.items()
    assert (second["move"], second["value"]) == ("c2", 0)
    found = plywise.analyse("tictactoe", "XX./OO./...", top=2)
    assert all(hasattr(found, key) for key in answer)
    assert found.moves[0].position == first["position"]


def test_a_finished_game_reports_its_result():
    answer = plywise_cli("analyse", "tictactoe", "XXX/OO./...", "--json").answer
    assert (answer["best"], answer["value"], answer["result"]["winner"]) == (None, -1, 0)
    assert "X wins" in plywise_cli("analyse", "tictactoe", "XXX/OO./...").out
    assert plywise_cli("moves", "tictactoe", "XXX/OO./...", "--json").answer["moves"] == []


def test_solve_and_count_answer_people_and_programs():
    assert plywise_cli("solve", "tictactoe", "--json").answer["value"] == 0
    assert "X wins in 1" in plywise_cli("solve", "tictactoe", "XX./OO./...").out
    assert plywise_cli("solve", "connect4", "--nodes", 100, "--json").answer["value"] is None
    assert "Not proved" in plywise_cli("solve", "connect4", "--nodes", 100).out
    assert plywise_cli("count", "tictactoe", "--depth", 2, "--json").answer["leaves"] == 72
    assert "255,168 games, 549,946 nodes" in plywise_cli("count", "tictactoe").out


def test_a_position_may_be_unquoted_or_in_a_file(tmp_path):
    (tmp_path / "mine.fen").write_bytes(GAMES["chess"].encode("utf-16"))
    expected = plywise_cli("moves", "chess", GAMES["chess"], "--json").answer
    assert plywise_cli("moves", "chess", *GAMES["chess"].split(), "--json").answer == expected
    assert plywise_cli("moves", "chess", tmp_path / "mine.fen", "--json").answer == expected


def test_a_bad_line_in_a_batch_answers_an_error_and_the_rest_still_run():
    lines = "# Openings\r\nX../.../...\r\n\r\nXXX/XXX/...\r\nxo./.../...".encode("utf-16")
    ran = plywise_cli("count", "tictactoe", "--depth", 1, "--positions", "-", "--json", stdin=lines)
    assert [answer.get("leaves") for answer in ran.answers] == [8, None, 7]
    assert ran.answers[1]["error"].startswith("line 4: ")
    assert ran.status == 2


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("analyse draughts", "choose chess"),
        ("analyse tictactoe --depth 0", "at least 1"),
        ("analyse tictactoe --depth 9999", "at most 200"),
        ("analyse tictactoe --time nan", "seconds above 0"),
        ("analyse tictactoe --threads 100000", "at most 256"),
        ("analyse tictactoe --hash 99999999", "hash must be from"),
        ("analyse tictactoe --algorithm psychic", "choose from engine"),
        ("analyse tictactoe --cubeless", "has no option cubeless"),
        ("analyse tictactoe --positions absent.txt", "cannot read absent.txt"),
        ("analyse chess absent.fen", "cannot read absent.fen"),
        ("analyse absent.py:Game", "cannot read absent.py"),
        ("count minesweeper", "no game tree"),
        ("count tictactoe --depth -1", "at least 0"),
        ("tree tictactoe -o tree.gif", ".svg"),
        ("tree tictactoe --algorithm engine", "cannot be drawn"),
        ("tree tictactoe --order best", "typed tree"),
        ("play tictactoe --side purple", "choose X, O"),
        ("play tictactoe --level 99", "1 (Beginner)"),
        ("train tictactoe", "nothing to train"),
        ("bench pig", "no benchmark"),
        ("review absent.pgn", "cannot read absent.pgn"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(words, told):
    assert told in plywise_cli(*words.split()).refusal


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    ran = plywise_cli(command, "--help")
    assert ran.status == 0
    assert f"plywise {command}" in ran.out


def test_tree_writes_each_format_and_a_teachers_exercise(tmp_path):
    for name in ("a.svg", "a.dot", "a.json"):
        summary = plywise_cli(
            "tree", "[[3,12,8],[2,4,6],[14,5,2]]", "-o", tmp_path / name, "--json"
        )
        assert (summary.answer["nodes"], summary.answer["minimax_nodes"]) == (11, 13)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.dot").read_text().count("->") == 12
    assert len(json.loads((tmp_path / "a.json").read_text())["nodes"]) == 13
    blank = plywise_cli("tree", "exercise", "--seed", 3, "--blank", "--json").answer
    assert blank == {"tree": plywise.exercise(3)}
    assert "worst" in plywise_cli("tree", "exercise", "--compare").out
    assert "folded" in plywise_cli("tree", "tictactoe", "--depth", 4, "-o", tmp_path / "b.svg").err


def test_bench_gives_the_same_work_each_time():
    first = plywise_cli("bench", "connect4", "--no-cold", "--json").answer["games"][0]
    assert first["warm_start_seconds"] > 0
    assert first["cold_start_seconds"] is None
    again = plywise.games.find("connect4").benchmark().measure()
    assert [one["work"] for one in first["measurements"]] == [one.work for one in again]


def conversation(*words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*PLYWISE, *words, "--positions", "-", "--json"], text=True, **pipes)


def ask(process, position):
    process.stdin.write(f"{position}\n")
    process.stdin.flush()


@posix_only
def test_answers_come_at_once_and_ctrl_c_gives_the_best_move_so_far():
    with conversation("analyse", "connect4", "--depth", "42") as process:
        ask(process, "121212")
        assert json.loads(process.stdout.readline())["best"] == "1"
        ask(process, "4")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(3)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.stdout.readline())["best"] in list("1234567")
        assert (process.wait(60), process.stderr.read()) == (130, "")


def test_a_closed_pipe_ends_the_command_quietly():
    with conversation("moves", "connect4") as process:
        process.stdout.close()
        ask(process, "4")
        assert process.wait(120) != 0
        assert process.stderr.read() == ""


def test_an_empty_list_and_a_title_line_are_pointed_out(tmp_path):
    (tmp_path / "list").write_text("\n")
    assert "no positions" in plywise_cli("moves", "chess", "--positions", tmp_path / "list").refusal
    ran = plywise_cli("moves", "connect4", "--positions", "-", "--json", stdin="My list\n44\n")
    assert "start it with #" in ran.answers[0]["error"]
    assert len(ran.answers[1]["moves"]) == 7


def test_ctrl_c_in_training_says_how_to_go_on():
    with mock.patch("plywise.arena.train", side_effect=KeyboardInterrupt):
        ran = plywise_cli("train", "chess")
    assert (ran.status, "same command resumes" in ran.err) == (130, True)
