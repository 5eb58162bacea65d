import os
import sys

import pytest
from pygomo import EngineClient
from pygomo.protocol.models import BoardPosition, Move

import plywise
from plywise import games, jit
from plywise.cli.gomocup.brain import Brain
from plywise.errors import InputError, PlywiseError
from plywise.game import Clock, Limit, Request

posix = pytest.mark.skipif(os.name == "nt", reason="the stand-in engines are #! scripts")


def answers(*commands):
    said = []
    Brain(said.append, jit.Flag()).follow(iter(" | ".join(commands).upper().split(" | ")))
    return [line for line in said if not line.startswith("MESSAGE")]


def board(own, other):
    stones = [f"{xy},1" for xy in own.split()] + [f"{xy},2" for xy in other.split()]
    return " | ".join(["BOARD", *stones, "DONE"])


def script(folder, body):
    path = folder / "pbrain-test"
    path.write_text(f"#!{sys.executable}\nimport sys\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_an_independent_client_plays_a_game_takes_back_and_sets_a_board():
    with EngineClient(sys.executable, args=["-m", "plywise.cli.gomocup"]) as engine:
        assert 'name="Plywise"' in engine.about()
        assert engine.start(20, timeout=300)
        engine.set_time(turn_time_ms=60_000, match_time_ms=0)
        engine.set_memory(350 * 2**20)
        engine.configure(max_node=2000)
        session, reply = plywise.new_game("gomoku:20"), engine.begin()
        for x in range(0, 20, 2):
            session.apply(f"{chr(97 + reply.move.col)}{20 - reply.move.row}")
            if session.result():
                break
            session.apply(f"{chr(97 + x)}20")
            reply = engine.turn((x, 0))
        assert session.result().winner == 0
        assert engine.takeback(reply.move)
        assert engine.restart()
        four = BoardPosition()
        for y, x in enumerate((0, 2, 4, 6)):
            four.add_move(Move((x, 9)), four.SELF)
            four.add_move(Move((19, y)), four.OPPONENT)
        assert engine.board(four).move.to_numeric() == "19,4"


@pytest.mark.parametrize(("rule", "takes_six"), [(0, True), (1, False), (4, False)])
def test_the_rule_decides_whether_an_overline_is_played(rule, takes_six):
    position = board("0,0 1,0 2,0 4,0 5,0", "9,9 9,11 11,9 12,12 7,13")
    _, move = answers("START 15", f"INFO rule {rule}", "INFO max_depth 2", position)
    assert (move == "3,0") == takes_six


def test_under_renju_white_may_make_six():
    position = board("0,0 1,0 2,0 4,0 5,0", "9,9 9,11 11,9 12,12 7,13 0,14")
    assert answers("START 15", "INFO rule 4", position) == ["OK", "3,0"]


@pytest.mark.parametrize(
    ("commands", "last"),
    [
        ("BEGIN", "ERROR START must come first"),
        ("START 23", "ERROR a board is at most 22×22"),
        ("START x", "ERROR expected"),
        ("START 15 | TURN 15,0", "ERROR 15,0 is off the board"),
        ("START 15 | PLAY 1,1 | TURN 1,1", "ERROR 1,1 is already taken"),
        ("START 15 | INFO rule 8 | BEGIN", "ERROR rule 8 is not supported"),
        ("START 15 | TAKEBACK 1,1", "ERROR there is no stone"),
        ("START 15 | INFO folder c:\\x | SWAP3", "UNKNOWN"),
        ("RECTSTART 20,5 | INFO max_depth 1 | " + board("19,0 19,1 19,2 19,3", "0,0"), "19,4"),
    ],
)
def test_each_command_is_answered(commands, last):
    assert answers(commands)[-1].startswith(last)


@pytest.mark.parametrize(
    ("info", "seconds", "megabytes"),
    [
        ("timeout_turn 1000", 0.82, 32),
        ("timeout_turn 0", 0.002, 32),
        ("timeout_turn 30000 | INFO timeout_match 180000 | INFO time_left 2000", 0.07, 32),
        ("timeout_turn 1000 | INFO timeout_match 0 | INFO time_left 0", 0.82, 32),
        ("timeout_turn 1000 | INFO max_memory 157286400", 0.82, 10),
    ],
)
def test_the_search_keeps_within_the_limits(info, seconds, megabytes, monkeypatch):
    monkeypatch.setattr("time.perf_counter", lambda: 0.0)
    brain = Brain(print, jit.Flag())
    brain.follow(iter(f"INFO {info}".upper().split(" | ")))
    request = brain._request(0.0)
    assert (request.limit.time, request.options["hash"]) == (pytest.approx(seconds), megabytes)


@posix
def test_a_gomocup_program_plays_a_match_under_renju(tmp_path):
    path = script(tmp_path, "from plywise.cli.gomocup import main\nmain()")
    players = f"gomocup:{path},nodes=2000", "random"
    result = plywise.match("gomoku:11,renju", *players, games=2, workers=1, seed=1).to_json()
    assert (result["wins"], result["losses"]) == (2, 0)


ECHO = """
log = open(sys.argv[0] + ".log", "a", buffering=1)
moves = iter({moves!r})
for line in sys.stdin:
    log.write(line)
    if line.startswith("START"):
        print("Welcome!", "MESSAGE 1,1", "ok", sep="\\r", flush=True)
    elif line.startswith("RESTART"):
        print("UNKNOWN", flush=True)
    elif line.startswith(("BEGIN", "TURN", "DONE", "PLAY")):
        print(next(moves), flush=True)
"""


@posix
def test_the_program_is_told_the_rule_the_clock_and_the_board(tmp_path):
    game, path = (
        games.find("gomoku:standard"),
        script(tmp_path, ECHO.format(moves=["SUGGEST 0,0", "0,0", "1,0"])),
    )
    player = game.external_engines().open(path, {"max_memory": "1000"})
    session, request = game.session("h8"), Request(Limit(clock=Clock(60)))
    session.apply(player.choose(session, request))
    session.apply("a1")
    assert player.choose(session, request) == "b15"
    assert player.choose(session.replayed(0), request) == "a15"
    player.close()
    log = (tmp_path / "pbrain-test.log").read_text().splitlines()
    assert {"INFO rule 1", "INFO timeout_match 60000", "INFO max_memory 1000"} <= set(log)
    opening = ["START 15", "BOARD", "7,7,2", "DONE", "PLAY 0,0"]
    sent = [line for line in log if not line.startswith("INFO")]
    assert sent == [*opening, "TURN 0,14", "RESTART", *opening, "END"]


@posix
@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (["99,0"], "off the board"),
        (["ERROR no"], "in place of a move"),
        ([], "has exited"),
        (["hm"], "no answer"),
    ],
)
def test_a_program_that_fails_is_told_apart_and_starts_again(moves, words, tmp_path):
    game = games.find("gomoku")
    player = game.external_engines().open(script(tmp_path, ECHO.format(moves=moves)), {})
    player._timeout = 0.3 if moves == ["hm"] else None
    with pytest.raises((PlywiseError, TimeoutError), match=words):
        player.choose(game.session(), Request(Limit(time=0.01)))
    player._timeout = None
    player.reset()
    player.close()


def test_a_missing_program_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot start"):
        games.find("gomoku").external_engines().open(str(tmp_path / "none"), {})
