import json
import sqlite3
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.websockets import WebSocketDisconnect

from plywise.study.library.database import SCHEMA_VERSION
from plywise.web.app import create_app
from plywise.web.guard import MAX_BODY_BYTES

HOME = "http://127.0.0.1:8642"
FRIENDS = [{"kind": "human"}] * 2


def client_for(database):
    return TestClient(create_app(database=database), base_url=HOME)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with client_for(tmp_path_factory.mktemp("web") / "library.sqlite") as client:
        yield client


def start(client, game, seats=FRIENDS, **more):
    answer = client.post("/api/saved", json={"game": game, "seats": seats, **more})
    assert answer.status_code == 201, answer.text
    return answer.json()


def ask(client, state, route, **body):
    return client.post(
        f"/api/saved/{state['id']}/{route}", json={"revision": state["revision"], **body}
    )


def play(client, state, *actions):
    for action in actions:
        answer = ask(client, state, "actions", action=action)
        assert answer.status_code == 200, answer.text
        state = answer.json()
    return state


def lines(answer):
    return [json.loads(line) for line in answer.text.splitlines()]


def test_the_api_is_documented(client):
    assert client.get("/api/health").json()["status"] == "ok"
    routes = client.get("/openapi.json").json()["paths"]
    assert {"/api/analyse", "/api/saved", "/api/review", "/api/tree"} <= set(routes)


def test_an_analysis_streams_as_it_deepens(client):
    updates = lines(
        client.post("/api/analyse", json={"game": "chess", "moves": ["f3", "e5", "g4"], "depth": 4})
    )
    assert [update["done"] for update in updates] == [False] * (len(updates) - 1) + [True]
    assert len(updates) > 2
    assert updates[-1]["lines"][0]["steps"][0]["label"] == "Qh4#"


@pytest.mark.parametrize("move", ["Ra8#", "Rb8#"])
def test_either_of_two_mates_loses_nothing(client, move):
    asked = {"game": "chess", "position": "7k/8/6K1/8/8/8/8/RR6 w - -", "move": move}
    assert client.post("/api/judge", json=asked).json()["loss"] == 0


def test_a_game_is_undone_redone_exported_and_deleted(client):
    state = play(client, start(client, "chess"), "e4", "e5", "Nf3")
    undone = ask(client, state, "seek", played=1).json()
    assert (undone["played"], len(undone["steps"])) == (1, 3)
    assert ask(client, undone, "seek", played=3).json()["position"] == state["position"]
    assert "1. e4 e5 2. Nf3" in client.get(f"/api/saved/{state['id']}/export").text
    assert client.delete(f"/api/saved/{state['id']}").status_code == 204
    assert client.get(f"/api/saved/{state['id']}").status_code == 404


def test_a_second_tab_cannot_overwrite_a_move(client):
    state = start(client, "tictactoe")
    play(client, state, "b2")
    assert ask(client, state, "actions", action="a1").status_code == 409
    assert [step["move"] for step in client.get(f"/api/saved/{state['id']}").json()["steps"]] == [
        "b2"
    ]


def test_a_move_too_late_for_the_clock_loses(client):
    state = start(client, "chess", clock={"initial": 5})
    result = ask(client, state, "actions", action="e4", seconds=6).json()["result"]
    assert (result["winner"], result["reason"]) == (1, "time")


def test_hidden_mines_and_future_dice_are_never_sent(client):
    seed = 987654321
    mines = play(client, start(client, "minesweeper", FRIENDS[:1], seed=seed), "open 5,5")
    dice = start(client, "backgammon", seed=seed)
    exports = [client.get(f"/api/saved/{state['id']}/export").text for state in (mines, dice)]
    sent = json.dumps([mines, dice, exports, client.get("/api/saved").json()])
    assert str(seed) not in sent
    assert "layout" not in mines["view"]
    assert "*" not in mines["position"]
    assert len(play(client, mines, "resign")["view"]["layout"]) == 99


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "plywise.example"},
        {"origin": "http://plywise.example"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_sites_page_is_refused(client, headers):
    assert client.get("/api/saved", headers=headers).status_code == 403
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("ws://127.0.0.1:8642/api/events", headers=headers),
    ):
        pass


def test_its_own_page_hears_of_events(client):
    with client.websocket_connect(
        "ws://127.0.0.1:8642/api/events", headers={"origin": HOME}
    ) as socket:
        assert socket.receive_json() == {"compiling": False}


def test_an_upload_past_the_limit_is_refused_with_or_without_a_length(client):
    body = b" " * (MAX_BODY_BYTES + 1)
    assert client.post("/api/review", content=body).status_code == 413
    assert client.post("/api/review", content=iter([body])).status_code == 413


def test_no_request_loads_code_or_opens_a_path(client, tmp_path):
    (tmp_path / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for asked in (
        {"game": f"{tmp_path / 'game.py'}:Game"},
        {"game": "minesweeper", "options": {"export": str(tmp_path / "ran")}},
        {"game": "chess", "position": str(tmp_path / "game.py")},
    ):
        assert client.post("/api/analyse", json=asked).status_code == 400
    assert not (tmp_path / "ran").exists()


def test_a_newer_database_is_left_untouched_with_a_message(tmp_path):
    path = tmp_path / "library.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    before = path.read_bytes()
    with client_for(path) as client:
        assert "newer Plywise" in client.get("/api/games").json()["notice"]
        play(client, start(client, "tictactoe"), "b2")
    assert path.read_bytes() == before


WORDS = st.sampled_from(
    [
        *(
            "tictactoe",
            "mnk:0,0,0",
            "mnk:99,1,1",
            "connect4",
            "minesweeper",
            "fanorona:4x4",
            "",
            "\0",
            "\ud800",
        ),
        *(
            "b2",
            "4",
            "resign",
            "timeout",
            "X../.O./...",
            "XXX/OO./...",
            "1./.. 1",
            "[[1,2],3]",
            "[[",
            "alphabeta",
            "rules",
        ),
    ]
)
SCALARS = WORDS | st.sampled_from(
    [None, True, -1, 0, 1, 2, 0.05, 2**70, {}, [], {"depth": "x"}, {"kind": "engine"}]
)
BODIES = {
    "board": {"position": WORDS, "moves": st.lists(WORDS, max_size=2)},
    "analyse": {"position": WORDS, "algorithm": WORDS, "top": SCALARS, "options": SCALARS},
    "judge": {"position": WORDS, "move": WORDS},
    "tree": {"position": WORDS, "typed": WORDS, "algorithm": WORDS},
    "tree/svg": {"typed": WORDS, "order": SCALARS},
    "tree/summary": {"position": WORDS, "depth": SCALARS},
    "saved": {
        "seats": st.just(FRIENDS) | st.lists(SCALARS, max_size=2),
        "start": WORDS,
        "seed": SCALARS,
        "clock": SCALARS,
    },
}


def send(client, route, body):
    headers = {"content-type": "application/json"}
    answer = client.post(f"/api/{route}", content=json.dumps(body), headers=headers)
    assert answer.status_code < 300 or (answer.status_code < 500 and answer.json()["error"])


@pytest.mark.parametrize("route", BODIES)
@settings(max_examples=60)
@given(data=st.data())
def test_any_body_is_answered_or_refused_in_words(client, route, data):
    games = st.sampled_from(["tictactoe", "minesweeper"]) | WORDS
    body = data.draw(st.fixed_dictionaries({"game": games}, optional=BODIES[route]))
    send(client, route, body | ({"depth": 1} if route == "analyse" else {}))


@settings(max_examples=60)
@given(st.sampled_from(["actions", "seek", "engine", "hint", "tutor", "review"]), WORDS, SCALARS)
def test_any_request_about_a_saved_game_is_answered_or_refused_in_words(client, route, word, value):
    state = play(client, start(client, "tictactoe"), "a1")
    body = {"actions": {"action": word}, "seek": {"played": value}}.get(route, {})
    send(client, f"saved/{state['id']}/{route}", {"revision": state["revision"], **body})
    assert (
        client.get(
            f"/api/saved/{state['id']}", params={"at": str(value).encode(errors="replace")}
        ).status_code
        < 500
    )


@settings(max_examples=60)
@given(
    st.sampled_from(["review", "board/file?game=minesweeper", "board/file?game=chess"]),
    st.binary(max_size=40),
)
def test_any_upload_is_answered_or_refused_in_words(client, route, data):
    answer = client.post(f"/api/{route}", content=data)
    assert answer.status_code == 200 or (answer.status_code < 500 and answer.json()["error"])
