import json

import pytest
from fastapi.testclient import TestClient

import plywise
from plywise.web.app import create_app

OPENING = "4HPwATDgc/ABMA 43"
CLOSE_CUBE = "XGID=--BBBBBC---A-A----cbbbbbb-:0:0:-1:00:0:0:0:0:10"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    app = create_app(database=tmp_path_factory.mktemp("rollout") / "library.sqlite")
    with TestClient(app, base_url="http://127.0.0.1:8642") as client:
        yield lambda **body: client.post("/api/rollout", json={"game": "backgammon"} | body)


def test_a_rollout_is_streamed_as_its_interval_narrows(ask):
    plays = ["24/20 13/10", "6/3 6/2"]
    answer = ask(position=OPENING, plays=plays, games=288, truncate=2)
    first, *_, last = map(json.loads, answer.text.splitlines())
    assert (first["games"], first["done"], last["games"], last["done"]) == (36, False, 288, True)
    early, late = (one["report"]["moves"][0]["rollout"]["interval"] for one in (first, last))
    assert late[1] - late[0] < 0.6 * (early[1] - early[0])
    alone = plywise.analyse("backgammon", OPENING, rollout=288, truncate=2, plays=";".join(plays))
    assert last["report"]["moves"] == alone.to_json()["moves"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"game": "tictactoe"}, "has no option"),
        ({"position": OPENING, "plays": ["8/5"]}, "both dice"),
        ({"position": CLOSE_CUBE, "moves": ["double", "pass"]}, "game is over"),
        ({"games": 10**6}, "games"),
    ],
)
def test_a_rollout_that_cannot_be_made_is_refused(ask, body, words):
    answer = ask(**body)
    assert 400 <= answer.status_code < 500
    assert words in answer.json()["error"]
