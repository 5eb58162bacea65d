"""The coach with 1,000 and with 10,000 chess games and their reviews.

    python benchmarks/coach.py [--games 10000] [--folder PATH]

The games have 80 plies with clocks: 500 lines of play, each under several dates and opponents.
They are stored by `plywise import --no-review`. Twenty are then reviewed at depth 3, and those
reviews are stored in turn for all, since 10,000 real ones would take hours and measure the engine.
Queries go through the web app's routes; each time is the median of five. POSIX only.
"""

import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

import chess
from common import PLYWISE, run_parts

LINES, PLIES, REVIEWED = 500, 80, 20
QUERIES = {
    "a page of the library": ("GET", "games", None),
    "the last page": ("GET", "games?skip={last}", None),
    "a search": ("GET", "games?player=rival+7&result=loss&opening=a&since=2016", None),
    "the explorer at the start": ("POST", "explorer", {"game": "chess"}),
    "the explorer after e4": ("POST", "explorer", {"game": "chess", "moves": ["e4"]}),
    "the insights": ("GET", "insights?game=chess", None),
    "the errors behind a bar": ("GET", "errors?game=chess&dimension=phase&topic=middlegame", None),
    "a stored review": ("GET", "games/1", None),
}


def movetext(rng):
    """Both sides start as people do, and go on at random."""
    board, words = chess.Board(), []
    usual = ["e4", "d4", "Nf3", "c4", "Nc3", "e5", "d5", "c5", "e6", "Nf6", "Nc6", "c6"]
    while board.ply() < PLIES and (moves := list(board.legal_moves)):
        if board.ply() < 4:
            moves = [move for move in moves if board.san(move) in usual] or moves
        number = f"{board.fullmove_number}{'.' if board.turn else '...'}"
        minutes, seconds = divmod(300 - 295 * board.ply() // PLIES, 60)
        move = board.san_and_push(rng.choice(moves))
        words.append(f"{number} {move} {{ [%clk 0:{minutes:02}:{seconds:02}] }}")
    return " ".join(words), board.result()


def write_games(path, count):
    rng = random.Random(0)
    lines = [movetext(rng) for _ in range(LINES)]
    with path.open("w") as file:
        for number, (moves, result) in zip(range(count), cycle(lines)):
            players = ["Me", f"Rival {rng.randrange(3000)}"][:: rng.choice((1, -1))]
            result = rng.choice(("1-0", "0-1", "1/2-1/2")) if result == "*" else result
            day = date(2015, 1, 1) + timedelta(number // 3)
            tags = {"Event": "Blitz", "Date": f"{day:%Y.%m.%d}", "Result": result}
            tags |= dict(zip(("White", "Black"), players, strict=True))
            file.writelines(f'[{tag} "{value}"]\n' for tag, value in tags.items())
            file.write(f"\n{moves} {result}\n\n")


def cost(*words):
    """The seconds and the peak MB of one command."""
    started = time.perf_counter()
    process = subprocess.Popen([*PLYWISE, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    spent = f"{time.perf_counter() - started:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} CPU s)"
    return f"{spent}, {usage.ru_maxrss / 1024:.0f} MB"


def store_reviews():
    from plywise.study.coach.public import open_collection
    from plywise.study.coach.reviewing import ReviewQueue, review_record

    collection = open_collection()
    queue = ReviewQueue(collection)
    digests = [review_record(queue.job(1 + number))[2] for number in range(REVIEWED)]
    with collection.transaction(write=True) as database:
        records = database.execute("SELECT id FROM records").fetchall()
        for (record,), digest in zip(records, cycle(digests)):
            digest.write(database, record)
        database.execute("UPDATE records SET wanted = NULL, reviewed = ?", (time.time(),))


def time_queries(count):
    from fastapi.testclient import TestClient

    from plywise.web.app import create_app

    with TestClient(create_app(), base_url="http://localhost") as client:
        for what, (method, path, body) in QUERIES.items():
            times, work = [], []
            for _ in range(5):
                started, used = time.perf_counter(), time.process_time()
                address = f"/api/coach/{path.format(last=int(count) - 50)}"
                client.request(method, address, json=body).raise_for_status()
                times.append(time.perf_counter() - started)
                work.append(time.process_time() - used)
            print(
                f"  {what}: {statistics.median(times):.3f} s ({statistics.median(work):.3f} CPU s; "
                f"the first time {work[0]:.3f} CPU s)"
            )
    print(
        f"  the server's peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    )


def in_new_process(call):
    """So that each peak of memory is its own."""
    code = f"import coach; coach.{call}"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)


def scale(arguments):
    from plywise import paths

    cache = paths.cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for count in sorted({min(1000, arguments.games), arguments.games}):
            home = Path(arguments.folder or scratch, f"{count}-games").absolute()
            home.mkdir(parents=True)
            (home / "cache").symlink_to(cache.absolute())
            os.environ["PLYWISE_HOME"] = str(home)
            write_games(home / "games.pgn", count)
            stored = cost("import", home / "games.pgn", "--me=Me", "--depth=3", "--no-review")
            print(f"{count:,} games are stored in {stored}", flush=True)
            in_new_process("store_reviews()")
            in_new_process(f"time_queries({count})")
            print(f"  the library: {(home / 'library.sqlite').stat().st_size / 2**20:.0f} MB")


if __name__ == "__main__":
    run_parts(__doc__, [scale], games=10_000, folder=None)
