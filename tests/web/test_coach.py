import io
import zipfile

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from study.coach.coached import FOOLS_MATE, HUNG_QUEEN, pgn, played, store
from web.conftest import watched_page
from web.pages import press, spot
from web.servers import served

import plywise
from plywise.base.judge import Judge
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


def test_a_selection_is_deleted_only_as_it_was_shown(client):
    client.post("import", content=pgn(FOOLS_MATE) + pgn(HUNG_QUEEN) + pgn(HUNG_QUEEN, "Cy"))
    assert client.delete("games?player=ann&total=1").status_code == 400
    assert client.get("games").json()["total"] == 3
    assert client.delete("games?player=ann&total=2").is_success
    assert [game["players"][0] for game in client.get("games").json()["games"]] == ["Cy"]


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


def drop(page, *paths):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": data})


def test_a_dropped_folder_fills_the_explorer(running_browser, tmp_path):
    (tmp_path / "games" / "old").mkdir(parents=True)
    (tmp_path / "games" / "a.pgn").write_text(pgn(HUNG_QUEEN, "You"))
    (tmp_path / "games" / "old" / "b.pgn").write_text(pgn("1. e4 c5 2. Nf3", "You", result="1-0"))
    with served(tmp_path) as (address, _), watched_page(running_browser, address) as page:
        page.request.post("api/coach/pause", data={"paused": True})
        page.goto("#/review")
        expect(page.locator(".dropzone")).to_be_visible()
        drop(page, tmp_path / "games")
        expect(page.get_by_text("2 games added")).to_be_visible()
        page.goto("#/analyse?game=chess&moves=e2e4")
        page.get_by_text("Your games: 2").click()
        page.get_by_title("2 games: you won 1, drew 0 and lost 1").click()
        expect(page.locator(".explorer summary")).to_contain_text("B20 Sicilian Defense")
        expect(page.locator(".explorer button").last).to_be_in_viewport()


@pytest.fixture(scope="module")
def puzzles(tmp_path_factory):
    """A server with one error of Ann's in each game, and two in backgammon."""
    home = tmp_path_factory.mktemp("puzzles")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("plywise.paths.data_folder", lambda: home)
        patch.setattr(Judge, "deeper", lambda judge, limit: limit)
        wrong_take = ";AE[a:y]PL[B]AW[a]AB[x];B[double];W[take];B[21xz]"
        store(f"(;GM[6]PW[Ann]PB[Ben]DT[2025-01-01]{wrong_take})", depth=2)
        store(played("backgammon", ["24/23 6/3"], "4HPwATDgc/ABMA 31"), depth=2)
        store(pgn(FOOLS_MATE))
        store(played("gomoku", ["o15"], "h8 a1 i8 a2 j8 a3 k8 a4"), depth=6)
        store(played("fanorona", ["a1-a2A"], "........./...B...../B.B....../........./W.......W w"))
        store(played("minesweeper", ["1 3"], "1*.*/11../00..", ["Ann"]))
        for game in ("backgammon", "chess", "gomoku", "fanorona", "minesweeper"):
            assert plywise.practice(game).puzzles, game
    with served(home) as (address, _):
        yield address


@pytest.mark.parametrize(
    ("game", "attempts"),
    [
        ("chess", [("g2 g4", "e2 e4")]),
        ("backgammon", [("Take", "Pass"), ("24 23 6 3 Done", "8 5 6 5 Done")]),
        ("gomoku", [("o15", "l8")]),
        ("fanorona", [("a1 a2", "a1 b2 c1")]),
        ("minesweeper", [("1,3", "1,2")]),
    ],
)
def test_puzzles_are_answered_on_each_games_board(running_browser, puzzles, game, attempts):
    def answer(gestures, verdict):
        expect(page.get_by_text("Find a better")).to_be_visible()
        for name in gestures.split():
            press(page, name) if name.istitle() else spot(page, name).click()
        expect(page.get_by_text(verdict)).to_be_visible()

    with watched_page(running_browser, puzzles) as page:
        page.goto(f"#/coach?view=practice&game={game}")
        for wrong, right in attempts:
            answer(wrong, "Not that.")
            press(page, "Try again")
            answer(right, "Correct.")
            press(page, "Next puzzle")
        expect(page.get_by_text("All done for now")).to_be_visible()
