import io
import zipfile

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from study.coach.coached import FOOLS_MATE, pgn, played
from web.conftest import watched_page
from web.servers import served

from plywise.web.app import create_app

MARKUP = "<img src=x onerror=alert(1)>"
EDGE_REPLY = played("tictactoe", ["b2", "b1", "a1"], players=(MARKUP, "Ann"))


@pytest.fixture
def client(tmp_path):
    app = create_app(database=tmp_path / "library.sqlite")
    with TestClient(app, base_url="http://localhost/api/coach/") as client:
        client.post("pause", json={"paused": True})
        yield client


def test_a_large_file_is_imported_whole_and_can_be_searched_and_exported(client):
    text = "".join(
        pgn(FOOLS_MATE, Round=number, Site="x" * 1900, Note="y" * 1900) for number in range(150)
    )
    stored = client.post("import", content=text + pgn("1. e5")).json()
    assert (stored["added"], len(stored["problems"])) == (150, 1)
    client.post("import", content=EDGE_REPLY)
    page = client.get("games", params={"game": "chess", "skip": 140}).json()
    assert (page["total"], len(page["games"])) == (150, 10)
    assert client.get("export", params={"game": "chess"}).text == text
    archive = zipfile.ZipFile(io.BytesIO(client.get("export").content))
    assert archive.namelist() == ["chess-games.pgn", "tictactoe-games.txt"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("games?since=yesterday", 400),
        ("games?topic=endgame", 400),
        ("games?dimension=loss&topic=1", 422),
        ("games/7", 404),
        ("export", 400),
        ("insights?game=rules.py:Game", 400),
    ],
)
def test_a_bad_request_is_refused_in_words(client, path, status):
    answer = client.get(path)
    assert (answer.status_code, list(answer.json())) == (status, ["error"])


def test_a_puzzle_keeps_its_answers_until_it_is_solved(client):
    client.post("import", content=EDGE_REPLY)
    client.post("names", json={"add": ["ann"]})
    assert client.post("games/1/review").is_success
    puzzle = client.post("practice?game=tictactoe").json()["puzzle"]
    wrong = client.post(f"puzzles/{puzzle['id']}/answer", json={"move": "a2"}).json()
    assert "answers" not in puzzle | wrong
    assert len(wrong["attempt"]["refutation"]) > 1
    assert (
        "c3" in client.post(f"puzzles/{puzzle['id']}/answer", json={"move": "c3"}).json()["answers"]
    )


def test_a_newcomer_goes_from_a_file_to_a_solved_puzzle(running_browser, tmp_path):
    (tmp_path / "game.txt").write_text(EDGE_REPLY)
    with (
        served(tmp_path) as (address, _),
        watched_page(running_browser, address, viewport={"width": 360, "height": 740}) as page,
    ):
        page.goto("#/coach")
        expect(page.get_by_text("Bring your games")).to_be_visible()
        page.locator(".dropzone input").set_input_files(tmp_path / "game.txt")
        expect(page.get_by_text("1 game added")).to_be_visible()
        page.get_by_role("button", name="Ann (1)").click()
        page.get_by_role("link", name="Insights", exact=True).click()
        page.locator(".coach-bars a", has_text="Allowed a forced win").click()
        expect(page.locator(".coach-errors")).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_role("link", name="Practise these").click()
        for move, words in (("a2", "Not that"), ("c3", "Correct")):
            page.get_by_label("Type a move").fill(move)
            page.keyboard.press("Enter")
            expect(page.get_by_text(words)).to_be_visible()
        page.get_by_role("link", name="The game").click()
        expect(page.locator(".verdict")).to_contain_text("Blunder")
        expect(page.get_by_text("Reviewed by Plywise")).to_be_attached()
