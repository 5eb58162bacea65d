"""The routes behind "Teach the engine"."""

import threading

import pytest
from fastapi.testclient import TestClient

from plywise.errors import RulesError
from plywise.games.custom.training import RulesTrainer
from plywise.web.app import create_app

PIG = {"game": "pig"}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setattr("plywise.paths.data_folder", lambda: tmp_path)
    app = create_app(database=tmp_path / "library.sqlite")
    with TestClient(app, base_url="http://127.0.0.1:8642") as client:
        yield client


def ended(client):
    while (state := client.get("/api/teaching", params=PIG).json())["running"]:
        threading.Event().wait(0.02)
    return state


def test_one_lesson_runs_at_a_time_reports_progress_and_can_be_stopped(client, monkeypatch):
    reported = threading.Event()

    def endless(self, options, seed, executor, workers, progress):
        while True:
            progress("self-play", 0.25, 1)
            reported.set()
            threading.Event().wait(0.01)

    monkeypatch.setattr(RulesTrainer, "train", endless)
    assert client.post("/api/teaching", json=PIG | {"minutes": 2}).json()["running"]
    reported.wait()
    assert client.get("/api/teaching", params=PIG).json()["done"] == 0.25
    second = client.post("/api/teaching", json={"game": "connect4", "minutes": 2})
    assert "is learning Pig" in second.json()["error"]
    client.delete("/api/teaching", params=PIG)
    state = ended(client)
    assert (state["weights"], state["error"]) == ("none", None)


def test_a_fault_in_the_rules_reaches_the_page(client, monkeypatch):
    def faulty(*_):
        raise RulesError("line 3: no moves")

    monkeypatch.setattr(RulesTrainer, "train", faulty)
    client.post("/api/teaching", json=PIG | {"minutes": 2})
    assert ended(client)["error"] == "line 3: no moves"


@pytest.mark.parametrize(
    "asked", [{"game": "chess"}, {"game": "mine.py:Game"}, PIG | {"minutes": 10**6}]
)
def test_other_games_and_endless_lessons_are_refused(client, asked):
    assert client.post("/api/teaching", json={"minutes": 1} | asked).is_client_error
