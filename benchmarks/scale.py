"""How time and memory grow with the job, and with the workers.

    python benchmarks/scale.py [workers] [review] [minesweeper] [page]

workers      games a second on two workers and on one
review       `plywise review --depth 1` of 1,000 and of 10,000 random chess games of 40 plies
minesweeper  the probabilities at every click of a fair game, on boards of the expert density
page         seconds from `plywise serve` to the page
"""

import os
import random
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import chess
from common import PLYWISE, compare, run_parts

import plywise


def cost(*words):
    """The seconds and the peak MB of one command. POSIX only."""
    started = time.perf_counter()
    process = subprocess.Popen([*PLYWISE, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def workers(arguments):
    plywise.warm("chess")
    one, two = (
        plywise.match("chess", "engine", "engine", nodes=10_000, games=80, workers=count)
        for count in (1, 2)
    )
    assert (one.wins, one.draws) == (two.wins, two.draws)
    compare(
        "two workers", two.games / two.seconds, "one", one.games / one.seconds, "games a second"
    )


def random_game(rng):
    board = chess.Board()
    while board.ply() < 40 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return f'[Event "Random"]\n\n{chess.Board().variation_san(board.move_stack)} *\n\n'


def review(arguments):
    plywise.warm("chess")
    rng = random.Random(0)
    hundred = "".join(random_game(rng) for _ in range(100))
    with tempfile.TemporaryDirectory() as folder:
        for count in (1000, 10_000):
            path = Path(folder, "games.pgn")
            path.write_text(hundred * (count // 100))
            spent = cost("review", path, "--depth=1", "--hash=1", "--workers=1", "--json")
            print(f"review of {count:,} games: {spent}", flush=True)


def minesweeper(arguments):
    plywise.warm("minesweeper")
    for size in ("30x16x99", "100x50x1031"):
        game, seconds = plywise.new_game("minesweeper", seed=0, size=size, mode="fair"), []
        while not game.result():
            found = plywise.analyse(game.position, depth=1)
            seconds.append(found.seconds)
            game.apply("{} {}".format(*found.best))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        mean = 1000 * sum(seconds) / len(seconds)
        print(f"{size}: {len(seconds):,} positions, {mean:.2f} ms each, {peak:.0f} MB", flush=True)


def page(arguments):
    started = time.perf_counter()
    command = [*PLYWISE, "serve", "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = next(word for word in server.stdout.readline().split() if "://" in word)
        build_opener(ProxyHandler({})).open(address).read()
        print(f"the page is up in {time.perf_counter() - started:.2f} s")
        server.terminate()


if __name__ == "__main__":
    run_parts(__doc__, [workers, minesweeper, page], [review])
