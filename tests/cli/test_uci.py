import queue
import subprocess
import sys
import threading
from contextlib import contextmanager

import chess
import chess.engine
import pytest
from chess.engine import Limit

COMMAND = [sys.executable, "-m", "plywise.cli.uci"]
PATIENCE = 300


@pytest.fixture(scope="module")
def engine():
    with chess.engine.SimpleEngine.popen_uci(COMMAND, timeout=PATIENCE) as engine:
        engine.ping()
        yield engine


@contextmanager
def dialogue():
    """A function that sends lines, and returns those that come back up to one that starts so."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(COMMAND, text=True, **pipes) as process:
        heard = queue.Queue()
        threading.Thread(
            target=lambda: [heard.put(line.strip()) for line in process.stdout]
        ).start()

        def ask(lines, until):
            print(lines, file=process.stdin, flush=True)
            answer = [heard.get(timeout=PATIENCE)]
            while not answer[-1].startswith(until):
                answer.append(heard.get(timeout=PATIENCE))
            return answer

        try:
            yield ask
        finally:
            process.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_a_second_start_compiles_nothing(engine):
    with dialogue() as ask:
        assert not any("compiling" in line for line in ask("isready", "readyok"))


def test_it_declares_the_options_of_tournament_programs(engine):
    wanted = ["Hash", "Threads", "MultiPV", "Move Overhead", "SyzygyPath", "UCI_Chess960"]
    assert [name for name in [*wanted, "BookFile", "Level"] if name not in engine.options] == []


@pytest.mark.parametrize(
    "limit",
    [
        Limit(time=0.05),
        Limit(depth=5),
        Limit(nodes=1),
        Limit(white_clock=1, black_clock=1, white_inc=0.01, remaining_moves=5),
        Limit(white_clock=0, black_clock=0),
    ],
)
def test_every_limit_gives_a_legal_move(engine, limit):
    assert engine.play(chess.Board(), limit).move in chess.Board().legal_moves


def test_mate_searchmoves_and_several_lines(engine):
    board = chess.Board("4r2k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1")
    assert engine.analyse(board, Limit(mate=2))["score"].relative == chess.engine.Mate(2)
    only = [chess.Move.from_uci(name) for name in ("a2a3", "h2h4")]
    lines = engine.analyse(chess.Board(), Limit(depth=5), multipv=3, root_moves=only)
    assert {line["pv"][0] for line in lines} == set(only)


def test_the_chances_shown_follow_the_score(engine):
    def chances(fen):
        info = engine.analyse(chess.Board(fen), Limit(depth=5), options={"UCI_ShowWDL": True})
        assert (info["wdl"].relative.total(), info["tbhits"]) == (1000, 0)
        return info["wdl"].relative

    assert 0.45 < chances(chess.STARTING_FEN).expectation() < 0.65
    assert chances(chess.STARTING_FEN.replace("q", "1", 1)).wins > 950
    assert chances("7k/8/6K1/8/8/8/8/R7 b - - 0 1").losses == 1000
    assert chances("7k/8/8/8/8/8/8/KB6 w - - 0 1").draws == 1000
    assert "wdl" not in engine.analyse(chess.Board(), Limit(depth=1))


def test_a_rating_counts_only_while_strength_is_limited(engine):
    def depth(limited):
        options = {"UCI_LimitStrength": limited, "UCI_Elo": 1350}
        return engine.analyse(chess.Board(), Limit(depth=7), options=options)["depth"]

    assert depth(True) <= 3
    assert depth(False) == 7


def test_it_plays_a_game_with_pondering_and_threads(engine):
    board, limit = chess.Board(), Limit(white_clock=0.5, black_clock=0.5)
    for _ in range(8):
        played = engine.play(board, limit, ponder=True, options={"Threads": 2, "Hash": 4})
        board.push(played.move)
        board.push(played.ponder or next(iter(board.legal_moves)))
    assert board.is_valid()
    assert board.fullmove_number == 9


def test_chess960_castles_onto_the_rook(engine):
    board = chess.Board("3k4/8/8/8/8/8/8/RK6 w A - 0 1", chess960=True)
    castle = board.parse_san("O-O-O")
    assert engine.play(board, Limit(depth=2), root_moves=[castle]).move.uci() == "b1a1"


@pytest.mark.parametrize(
    ("go", "release"),
    [("go infinite", "stop"), ("go ponder depth 2", "stop"), ("go ponder depth 2", "ponderhit")],
)
def test_the_best_move_is_held_until_released(go, release):
    with dialogue() as ask:
        ask(f"position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\n{go}", "info depth 100")
        assert not any(line.startswith("bestmove") for line in ask("isready", "readyok"))
        assert ask(release, "bestmove")[-1] == "bestmove a1a8"


@pytest.mark.parametrize("waiting", ["go ponder wtime 1000 btime 1000", "go infinite"])
def test_a_new_go_ends_a_search_that_was_never_stopped(waiting):
    with dialogue() as ask:
        ask(f"position startpos moves e2e4\n{waiting}", "info depth 2")
        answer = ask("ucinewgame\nposition fen 7k/8/6K1/8/8/8/8/R7 w - -\ngo depth 3", "bestmove")
        assert answer[-1] == "bestmove a1a8"
        assert ask("isready", "readyok") == ["readyok"]


def test_it_survives_whatever_it_is_told():
    with dialogue() as ask:
        nonsense = "frobnicate\nsetoption name Hash value lots\nposition fen 8/8 w\ngo depth 1"
        answer = ask(nonsense, "bestmove")
        assert answer[-1] == "bestmove (none)"
        assert sum(line.startswith("info string") for line in answer) >= 3
        answer = ask("position startpos moves f2f3 e7e5 g2g4\ngo depth 3 wtime -5", "bestmove")
        assert answer[-1] == "bestmove d8h4"
