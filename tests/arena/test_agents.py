"""Users' own players, each in a process of its own."""

import io
import linecache
import random
import sys
import threading
from dataclasses import dataclass, field

import chess.pgn
import pytest
from helpers import plywise_cli

import plywise
from plywise.arena import player
from plywise.arena.players import ForfeitError, Opponent
from plywise.game import Request

QUICK = {"games": 2, "workers": 1}
POSIX = sys.platform != "win32"

FAILING = """
import os, signal, sys

def fails_once(fail):
    def agent(position, seconds):
        if position.player == 0:
            return fail()
        return next(iter(position.moves()))
    return agent

def divide(): return 1 / 0
def spin():
    while True: pass
def leave(): sys.exit(3)
def vanish(): os._exit(4)
def segfault(): signal.raise_signal(signal.SIGSEGV)
def chat(): print("thinking"); return 3
def flood():
    while True: os.write(1, b"x" * 100)
def hoard():
    heap = []
    while True: heap.append(b"x" * 10**7)
def overreach(): return bytearray(2**60)
def ask(): return input()
def cheat(): return "resign 1"
def forget(): pass
"""


def first(position, seconds):
    return next(iter(position.moves()))


@pytest.mark.parametrize(
    ("failure", "reason", "traced"),
    [
        ("divide", "crash: ZeroDivisionError: division by zero", True),
        ("spin", "hang: no answer in 2 s", POSIX),
        ("leave", "exit: it called exit(3)", True),
        ("vanish", "exit: its process exited with status 4", False),
        *[("segfault", "crash: its process was killed by SIGSEGV", True)] * POSIX,
        ("chat", "printing: it wrote 'thinking' to standard output", True),
        ("flood", "printing: it wrote 'xxx", POSIX),
        ("hoard", "out of memory: it took over 200 MB", POSIX),
        ("overreach", "out of memory: MemoryError", True),
        ("ask", "crash: EOFError", True),
        ("cheat", "illegal move: it answered 'resign 1'", False),
        ("forget", "illegal move: it answered None; the legal moves are 3, ", False),
    ],
)
def test_an_agent_that_fails_forfeits_that_game_alone(tmp_path, failure, reason, traced):
    (tmp_path / "bad.py").write_text(f"{FAILING}\nagent = fails_once({failure})")
    agent = f"{tmp_path}/bad.py:agent,memory=200" + ",timeout=2" * (failure == "spin")
    result = plywise.match("connect4", agent, "random", output=tmp_path / "games", **QUICK)
    (forfeit,) = result.forfeits
    assert (result.games, forfeit["game"], forfeit["player"]) == (2, 1, 0)
    assert forfeit["reason"].startswith(reason)
    assert reason in (tmp_path / "games").read_text()
    assert (f"in {failure}" in forfeit["traceback"]) == traced
    assert "host.py" not in forfeit["traceback"]


def test_an_agent_may_use_standard_error_and_be_allowed_to_print(capfd):
    def talkative(position, seconds):
        print("hello")
        return first(position, seconds)

    def debugging(position, seconds):
        print("hello", file=sys.stderr)
        return first(position, seconds)

    result = plywise.match("tictactoe", player(talkative, print="allow"), debugging, **QUICK)
    assert (result.forfeits, capfd.readouterr()) == ([], ("", ""))


@dataclass
class Pile:
    """An ordinary, mutable position, as if from a notebook."""

    stones: list = field(default_factory=lambda: ["o"] * 10)
    player: int = 0

    def moves(self):
        return [("take", count) for count in (1, 2, 3) if count <= len(self.stones)]

    def play(self, move):
        return Pile(self.stones[move[1] :], 1 - self.player)

    def outcome(self):
        return None if self.stones else 2 * self.player - 1


def test_an_agent_gets_the_users_own_position_and_cannot_change_the_referees():
    def vandal(position, seconds):
        assert (type(position).__name__, seconds) == ("Pile", None)
        move = ("take", len(position.stones) % 4 or 1)
        position.stones.clear()
        return move

    def greedy(position, seconds):
        position.stones += ["o"] * 9
        return ("take", 3)

    result = plywise.match(Pile, vandal, greedy, opening_plies=0, **QUICK)
    assert result.wins == 2
    lone = plywise.match(Pile(["o"]), first, greedy, opening_plies=0, **QUICK)
    assert [one["reason"][:12] for one in lone.forfeits] == ["illegal move"]


def test_an_object_starts_each_game_afresh_and_is_told_its_time():
    class Counting:
        moves = 0

        def choose(self, position, seconds):
            self.moves += 1
            assert (self.moves <= 5, seconds) == (True, 30)
            return first(position, seconds)

    result = plywise.match("tictactoe", Counting(), Counting, games=12, time=30, workers=1)
    assert (result.forfeits, result.players) == ([], ["Counting", "Counting"])


def test_the_traceback_of_a_function_from_a_notebook_has_its_lines(monkeypatch):
    cell, names = "def clumsy(position, seconds):\n    return position.best_move\n", {}
    monkeypatch.setitem(linecache.cache, "cell-7", (0, None, cell.splitlines(True), "cell-7"))
    exec(compile(cell, "cell-7", "exec"), names)
    forfeit = plywise.match("tictactoe", names["clumsy"], "random", **QUICK).forfeits[0]
    assert 'File "cell-7", line 2, in clumsy\n    return position.best_move' in forfeit["traceback"]


def test_a_random_agent_gives_one_match_whatever_the_workers(tmp_path):
    def dicey(position, seconds):
        return random.choice(list(position.moves()))

    for workers in (1, 2):
        plywise.match("pig", dicey, first, games=4, workers=workers, output=tmp_path / str(workers))
    assert (tmp_path / "1").read_text() == (tmp_path / "2").read_text()


@pytest.mark.parametrize("game", ["gomoku", "fanorona", "backgammon"])
def test_an_agent_plays_the_built_in_games(game):
    result = plywise.match(game, first, "random", max_plies=30, **QUICK)
    assert (result.games, result.forfeits) == (2, [])


DOCUMENTED = {
    "connect4": ("4", "p.mark(0, 3) == 'X' and p.theirs == 1 << 21 and p.mine == 0"),
    "tictactoe": ("b2", "[p.owner(4), p.owner(0), p.geometry.rows, p.geometry.k] == [0, -1, 3, 3]"),
    "chess": ("e4", "p.ours & p.pawns == 0xFF00 and p.ours & p.kings == 16 and not p.checkers()"),
    "fanorona": ("e2-e3A", "p.stones(0) >> 24 & 1 and not p.stones(0) >> 14 & 1"),
    "backgammon": (None, "p.board.mover.counts()[5] == 5 and p.board.other.pips() == 167"),
    "pig": (None, "(p.scores, p.total, p.goal, list(p.moves())) == ((0, 0), 0, 100, [0])"),
}


@pytest.mark.parametrize("game", DOCUMENTED)
def test_positions_have_the_members_that_the_manual_promises(game):
    action, claim = DOCUMENTED[game]
    session = plywise.new_game(game, seed=1)
    if action:
        session.apply(action)
    position = session.position
    assert eval(claim, {"p": position})
    assert plywise.position(game, plywise.format_position(position)) == position
    assert plywise.move_name(position, first(position, None)) == session.legal()[0]


def test_a_chess_agent_may_think_in_python_chess_and_its_traceback_is_in_the_pgn(tmp_path):
    def agent(position, seconds):
        board = chess.Board(plywise.format_position(position))
        assert board.fullmove_number < 6, "tired"
        return next(iter(board.legal_moves))

    plywise.match("chess", agent, "random", output=tmp_path / "games.pgn", **QUICK)
    game = chess.pgn.read_game(io.StringIO((tmp_path / "games.pgn").read_text()))
    assert (game.headers["Result"], game.end().ply(), game.errors) == ("0-1", 10, [])
    assert "AssertionError: tired" in game.headers["Traceback"]


def test_a_minesweeper_agent_sees_no_mines():
    def opener(position, seconds):
        assert "*" not in "".join(position.grid)
        return next(position.cells("."))

    result = plywise.match("minesweeper", opener, size="4x4x1", games=20, workers=1)
    assert (result.forfeits, 0 < result.wins < 20) == ([], True)


def test_an_agent_shares_the_classes_of_the_games_file_and_may_import_its_neighbours(tmp_path):
    (tmp_path / "walk.py").write_text(
        "import enum\nfrom dataclasses import dataclass\n"
        "class Way(enum.Enum):\n    UP = 1\n    DOWN = -1\n"
        "@dataclass\nclass Walk:\n    way: Way | None = None\n    player: int = 0\n"
        "    def moves(self): return list(Way)\n"
        "    def play(self, move): return Walk(move)\n"
        "    def outcome(self): return self.way and self.way.value\n"
    )
    (tmp_path / "my bot.py").write_text(
        "from walk import Walk, Way\nprint('loading')\n"
        "def climb(position, seconds):\n    return isinstance(position, Walk) and Way.UP\n",
        "utf-8-sig",
    )
    words = ("match", tmp_path / "walk.py:Walk", tmp_path / "my bot.py", "--workers", 1)
    answer = plywise_cli(*words, "--games", 3, "--json").answer
    assert (answer["win_rate"], answer["mean"], answer["forfeits"]) == (1, 1, [])


@pytest.mark.parametrize(
    ("source", "name", "told"),
    [
        ("def agent(p, s): pass", "absent.py:agent", "cannot read"),
        ("def agent(p, s): pass", "bot.py:agnet", "has no 'agnet'"),
        ("def agent(p, s): pass", "bot.py:agent,depth=3", "no setting 'depth'"),
        ("def agent(p, s) pass", "bot.py:agent", "SyntaxError"),
        ("import absent\nagent = 1", "bot.py:agent", 'bot.py", line 1'),
        ("agent = 1", "bot.py:agent", "not int"),
        ("def f(p): return 0", "mcts:evaluate=bot.py:f", "uses no evaluation"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_refused(tmp_path, monkeypatch, source, name, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(source)
    assert told in plywise_cli("match", "connect4", name, "random", "--workers", 1).refusal


def test_closing_an_opponent_ends_its_thinking():
    def endless(position, seconds):
        threading.Event().wait()

    game = plywise.games.find("tictactoe")
    opponent = Opponent(game, player(endless, timeout=3600))
    threading.Timer(0.1, opponent.close).start()
    with pytest.raises(ForfeitError):
        opponent.choose(game.session(), Request())
