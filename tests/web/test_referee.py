"""The server's time and turns, on a clock that the tests move by hand."""

import json

import pytest
from fastapi.testclient import TestClient

from plywise.web import stopwatches
from plywise.web.app import create_app

ENGINE = {"kind": "engine", "depth": 1}
CORNERS = "..../..../..../*..*"


class Server:
    def __init__(self, path):
        self.path, self.now, self.client, self.players = path, 1000.0, None, []
        self.start()

    def start(self):
        app = create_app(database=self.path, players=self.players)
        self.client = TestClient(app, base_url="http://127.0.0.1")
        self.client.__enter__()

    def stop(self):
        self.client.__exit__(None, None, None)

    def begin(self, game, seats=({}, {}), **setup):
        self.route = "/api/saved"
        state = self.client.post(self.route, json={"game": game, "seats": seats, **setup}).json()
        self.route += f"/{state['id']}"

    def state(self):
        return self.client.get(self.route).json()

    def ask(self, route, **body):
        revision = {} if route in ("pause", "again") else {"revision": self.state()["revision"]}
        return self.client.post(f"{self.route}/{route}", json=revision | body).json()

    def play(self, action, after=0, **more):
        self.now += after
        return self.ask("actions", action=action, **more)


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = Server(tmp_path / "library.sqlite")
    monkeypatch.setattr(stopwatches, "monotonic", lambda: server.now)
    yield server
    server.stop()


def test_time_is_charged_by_the_server_but_not_while_it_is_down_or_paused(server):
    server.begin("tictactoe", clock={"initial": 180, "increment": 2})
    server.now += 9
    server.stop()
    server.now += 3600
    server.start()
    assert server.state()["elapsed"] == 9
    server.now += 1
    server.ask("pause", paused=True)
    assert server.play("b2", after=3600) == {"error": "the game is paused"}
    server.ask("pause", paused=False)
    assert server.play("b2", after=5)["clocks"] == [180 - 15 + 2, 180]


def test_a_flag_falls_with_no_page_open(server):
    server.begin("chess", clock={"initial": 60})
    server.now += 61
    server.stop()
    server.start()
    (listed,) = server.client.get("/api/saved").json()
    assert listed["result"] == {"score": -1, "winner": 1, "reason": "time"}
    assert '[Termination "time forfeit"]' in server.client.get(f"{server.route}/export").text


def test_an_engine_is_not_charged_while_no_page_asks_it_to_move(server):
    server.begin("tictactoe", [ENGINE, {}], clock={"initial": 600})
    server.now += 3600
    assert server.ask("engine")["clocks"][0] >= 599


def test_minesweepers_time_is_true_whatever_is_claimed_or_undone(server):
    server.begin("minesweeper", [{}], start=CORNERS)
    server.play("open 0,0", after=100)
    server.play("flag 3,0 @0.01", after=8)
    server.now += 4
    server.ask("seek", played=1)
    server.play("open 3,1", after=3)
    end = server.play("open 3,2", after=5)
    assert (end["view"]["figures"]["seconds"], end["helped"]) == (20, ["undo"])


def test_a_clean_win_is_not_marked_by_an_analysis_afterwards(server):
    server.begin("minesweeper", [{}], start=CORNERS)
    for cell in ("0,0", "3,1", "3,2"):
        server.play(f"open {cell}")
    server.client.post(f"{server.route}/helped", json={"by": "analysis"})
    assert server.state()["helped"] == []


@pytest.mark.parametrize("mode", ["classic", "no-guess", "fair"])
def test_the_same_board_is_never_sent_and_is_not_inherited(server, mode):
    server.begin("minesweeper", [{}], options={"size": "beginner", "mode": mode})
    server.play("open 4,4")
    assert "finish the game" in server.ask("again", same_board=True)["error"]
    mines = server.play("resign")["view"]["layout"]
    again = server.ask("again", same_board=True)
    assert "*" not in str(again)
    server.route = f"/api/saved/{again['id']}"
    assert server.play("open {},{}".format(*mines[0]))["view"]["layout"] == mines
    assert (again["helped"], server.ask("again")["helped"]) == (["known board"], [])


@pytest.mark.parametrize("action", ["resign 0", "RESIGN  0", "b2", "timeout", "forfeit crash"])
def test_nobody_acts_for_the_engine(server, action):
    server.begin("tictactoe", [ENGINE, {}], clock={"initial": 60})
    assert "error" in server.play(action)
    assert server.play("resign")["result"]["winner"] == 0


def test_a_warning_holds_the_engine_even_through_a_restart(server):
    server.begin("tictactoe", [{}, ENGINE], start="XX./OO./...", tutor=True)
    assert server.play("a1", hold_for_tutor=True)["hold"] == "tutor"
    assert server.ask("advance")["warning"]["best"] == "c3"
    server.stop()
    server.start()
    assert "tutor has warned" in server.ask("engine")["error"]
    assert server.ask("advance")["played"] == 1
    server.ask("pause", paused=False)
    assert server.ask("engine")["played"] == 2


def test_a_program_that_asks_for_no_hold_is_not_held(server):
    server.begin("tictactoe", [{}, ENGINE], start="XX./OO./...", tutor=True)
    server.play("a1")
    assert server.ask("tutor")["verdict"] == "blunder"
    assert server.ask("engine")["played"] == 2


def test_a_retry_in_backgammon_gets_the_reviews_verdict(server):
    server.begin("backgammon", start="4HPwATDgc/ABMA 42")
    server.play("24/20 13/11")
    lines = server.client.post(f"{server.route}/review").iter_lines()
    (move,) = next(game for line in lines if (game := json.loads(line)["game"]))["moves"]
    asked = {"game": "backgammon", "position": move["position"], "move": move["move"]}
    retry = server.client.post("/api/judge", json=asked).json()
    assert (retry["verdict"], retry["loss"]) == (move["verdict"], move["loss"])
    assert retry["verdict"]


def test_a_users_agent_takes_a_seat_by_name_and_forfeits_with_its_traceback(server, tmp_path):
    (tmp_path / "bot.py").write_text(
        "calls = []\n"
        "def agent(position, seconds):\n"
        "    calls.append(1)\n"
        "    return list(position.moves())[1 // (2 - len(calls))]\n"
    )
    server.stop()
    server.players = [f"{tmp_path / 'bot.py'}:agent,name=Ann"]
    server.start()
    seats = [{"kind": "engine", "player": server.players[0]}, {}]
    assert server.client.post("/api/saved", json={"game": "connect4", "seats": seats}).is_error
    server.begin("connect4", [{"kind": "engine", "player": "Ann", "seconds": 60}, {}])
    assert server.ask("engine")["players"] == ["Ann", "You"]
    server.play("4")
    end = server.ask("engine")
    assert end["result"]["winner"] == 1
    assert "ZeroDivisionError" in end["traceback"]
