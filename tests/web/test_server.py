import socket
import time

import httpx
from helpers import plywise_cli
from web.servers import served


def test_a_killed_server_has_lost_no_confirmed_move(tmp_path):
    with (
        served(tmp_path) as (address, process),
        httpx.Client(base_url=address, trust_env=False) as http,
    ):
        state = http.post(
            "api/saved", json={"game": "chess", "seats": [{}, {}]}, timeout=300
        ).json()
        for move in ("e4", "c5", "Nf3"):
            body = {"revision": state["revision"], "action": move}
            state = http.post(f"api/saved/{state['id']}/actions", json=body).json()
        process.kill()
    with served(tmp_path) as (address, _):
        assert (
            httpx.get(f"{address}api/saved/{state['id']}", trust_env=False, timeout=60).json()
            == state
        )


def test_a_search_blocks_nothing_and_stops_when_its_page_closes(tmp_path):
    with (
        served(tmp_path) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=300) as http,
    ):
        with http.stream("POST", "api/analyse", json={"game": "connect4", "seconds": 60}) as answer:
            updates = answer.iter_lines()
            next(updates)
            assert http.get("api/health").json()["searches"] == 1
        for _ in range(300):
            if not (running := http.get("api/health").json()["searches"]):
                break
            time.sleep(0.1)
        assert running == 0


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in plywise_cli("serve", "--port", port).refusal
