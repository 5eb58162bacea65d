"""Analyses, reviews and deleted games, as the API keeps them."""

import pytest
from fastapi.testclient import TestClient

from plywise.study.library import analyses, saved_games
from plywise.study.library.database import RESTORABLE_SECONDS
from plywise.web.app import create_app
from plywise.web.searches import Searches

RECORD = "Game: tictactoe\nFormat: 1\n\nb2\na2\n"


def client_in(folder):
    return TestClient(create_app(database=folder / "library.sqlite"), base_url="http://127.0.0.1")


@pytest.fixture
def client(tmp_path):
    with client_in(tmp_path) as client:
        yield client


def draft(client, game="tictactoe"):
    return f"/api/analyses/{client.post('/api/analyses', json={'game': game}).json()['id']}"


def test_an_illegal_or_outdated_edit_changes_nothing(client):
    route = draft(client)
    before = client.post(f"{route}/edits", json={"kind": "add", "moves": ["b2"]}).json()
    for edit in (
        {"kind": "add", "moves": ["a1", "a1"]},
        {"kind": "comment", "moves": ["c3"], "text": "gone"},
        {"kind": "delete"},
        {"kind": "graft", "nodes": [{}, {"parent": 0, "move": "a1"}, {"parent": 7}]},
    ):
        assert client.post(f"{route}/edits", json=edit).status_code == 400
    assert client.get(route).json() == before


def test_old_drafts_make_room_but_a_saved_analysis_stays(client, monkeypatch):
    monkeypatch.setattr(analyses, "MAX_DRAFTS", 2)
    client.post(f"{draft(client)}/edits", json={"kind": "title", "text": "Mine"})
    for _ in range(3):
        draft(client)
    listed = client.get("/api/analyses").json()
    assert [(each["id"], each["title"]) for each in listed] == [(4, None), (3, None), (1, "Mine")]


def test_a_title_cannot_reach_into_the_exports_header(client):
    route = draft(client, "chess")
    client.post(f"{route}/edits", json={"kind": "title", "text": 'a"\r\nX-Bad: ü'})
    disposition = client.get(f"{route}/export").headers["content-disposition"]
    assert disposition == 'attachment; filename="a-x-bad.pgn"'


def test_a_deleted_game_can_be_restored_for_thirty_days(client, monkeypatch):
    for _ in range(3):
        client.post("/api/saved", json={"game": "tictactoe", "seats": [{}, {}]})
    client.delete("/api/saved/1")
    later = saved_games.time.time() + RESTORABLE_SECONDS + 1
    monkeypatch.setattr(saved_games.time, "time", lambda: later)
    client.delete("/api/saved/2")
    client.delete("/api/saved/3")
    assert [client.post(f"/api/saved/{n}/restore").status_code for n in (1, 2)] == [404, 200]
    assert [game["id"] for game in client.get("/api/saved?deleted=true").json()] == [3]


def test_a_review_cut_short_exports_nothing_and_goes_on_after_a_restart(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, client_in(tmp_path) as client:
        patch.setattr(Searches, "background", lambda *_: None)
        route = f"/api/uploads/{client.post('/api/uploads', content=RECORD * 2).json()['id']}"
        assert "only 0 of 2 games" in client.get(f"{route}/export").json()["error"]
    with (
        client_in(tmp_path) as client,
        client.websocket_connect("ws://127.0.0.1/api/events") as news,
    ):
        client.post(f"{route}/start")
        while not client.get(route).json()["done"]:
            news.receive_json()
        assert client.get(f"{route}/export").text.count("Game: tictactoe") == 2


@pytest.mark.parametrize(
    "route", ["uploads?", "board/file?game=backgammon&", "analyses/open?game=chess&"]
)
def test_a_file_in_another_programs_format_is_named(client, route):
    answer = client.post(
        f"/api/{route}name=match.xg", content=b"RGMH\x01\0\0\0" + bytes(range(256))
    )
    assert "eXtreme Gammon" in answer.json()["error"]
