import json

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from web.pages import press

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


def open_rollout(page, position):
    page.goto(f"#/analyse?game=backgammon&position={position}")
    panel = page.locator(".rollout")
    panel.locator("summary").click()
    panel.get_by_label("Games", exact=True).select_option("144")
    panel.get_by_label("Length of each game").select_option("6")
    return panel


def test_the_page_rolls_out_the_ticked_plays(page):
    panel = open_rollout(page, OPENING)
    expect(panel.get_by_role("checkbox", checked=True)).to_have_count(2)
    panel.get_by_label("Another play").select_option("6/3 6/2")
    press(page, "Roll out the ticked plays")
    expect(panel).to_contain_text("144 of 144 games of 6 turns")
    expect(panel.locator("tr")).to_have_count(3)
    expect(panel.locator("tr").last).to_be_in_viewport()
    alone = plywise.analyse("backgammon", OPENING, rollout=144, truncate=6, plays="6/3 6/2")
    expect(panel.locator("tr").last).to_contain_text(f"{-alone.value:.3f}±")


def test_the_page_rolls_out_the_cube(page):
    panel = open_rollout(page, CLOSE_CUBE)
    press(page, "Roll out this position")
    expect(panel).to_contain_text("144 of 144 games")
    expect(panel.locator("th")).to_have_text(["No double", "Double, take", "Double, pass"])
    alone = plywise.analyse("backgammon", CLOSE_CUBE, rollout=144, truncate=6)
    expect(panel.locator(".prompt")).to_have_text(alone.cube["action"])
    expect(panel.locator("tr").nth(1)).to_contain_text(f"{abs(alone.cube['take']):.3f}")
