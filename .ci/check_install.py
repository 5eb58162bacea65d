"""Installs Plywise in a clean environment outside the checkout, and tries the games and the page.

Usage: check_install.py [PYTHON [REQUIREMENT]]. By default it builds and installs the wheel.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

ROOT = Path(__file__).resolve().parent.parent
GAMES = ("chess", "tictactoe", "backgammon", "fanorona", "minesweeper")


def install(folder, python, requirement):
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    if requirement is None:
        build = ["wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT]
        subprocess.run([programs / "pip", *build], check=True)
        (requirement,) = folder.glob("*.whl")
    subprocess.run([programs / "pip", "install", "--quiet", requirement], check=True)
    subprocess.run([programs / "python", "--version"], check=True)
    return programs


def check_games(programs):
    def answer(*words):
        return json.loads(subprocess.check_output([programs / "plywise", *words, "--json"]))

    samples = {game["game"]: game["sample"] for game in answer("games")["games"]}
    for game in GAMES:
        best = answer("analyse", game, samples[game], "--depth", "2")["best"]
        assert best in [move["move"] for move in answer("moves", game, samples[game])["moves"]]
        print(f"{game}: {best}")
    assert "uciok" in subprocess.check_output(programs / "plywise-uci", input="uci\n", text=True)


def play_a_move(fetch, address):
    """A person moves and the engine answers; the library must then hold both moves."""

    def post(route, **body):
        headers = {"Content-Type": "application/json"}
        request = Request(f"{address}/api/saved{route}", json.dumps(body).encode(), headers)
        return json.load(fetch(request))

    game = post("", game="tictactoe", seats=[{"kind": "human"}, {"kind": "engine"}])
    game = post(f"/{game['id']}/actions", revision=game["revision"], action="b2")
    game = post(f"/{game['id']}/engine", revision=game["revision"])
    stored = json.load(fetch(f"{address}/api/saved/{game['id']}"))
    moves = [step["move"] for step in stored["steps"]]
    assert len(moves) == 2
    assert moves[0] == "b2"
    return moves


def check_web(programs):
    command = [programs / "plywise", "serve", "--port", "0", "--no-browser"]
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            assert json.load(fetch(f"{address}/api/health"))
            page = fetch(address).read().decode()
            files = re.findall(r'(?:src|href)="/?([\w/.-]+\.(?:js|css))"', page)
            assert files
            assert all(fetch(f"{address}/{file}").read() for file in files)
            moves = play_a_move(fetch, address)
            print(f"web app: the page, {len(files)} files that it loads, and the moves {moves}")
        finally:
            server.terminate()


def main(python=sys.executable, requirement=None):
    with tempfile.TemporaryDirectory() as name:
        os.environ["PLYWISE_HOME"] = str(Path(name, "home"))
        os.chdir(name)
        programs = install(Path(name), python, requirement)
        check_games(programs)
        check_web(programs)
        os.chdir(ROOT)


if __name__ == "__main__":
    main(*sys.argv[1:])
