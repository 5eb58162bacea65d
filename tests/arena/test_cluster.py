"""Real Dask schedulers and workers, on loopback."""

import inspect
import os
import subprocess
import sys

import pytest
from helpers import plywise_cli
from sample_games import Nim

import plywise
from plywise.errors import WorkerError
from plywise.jobs import cluster as dask_jobs

distributed = pytest.importorskip("distributed")

QUICK = ("connect4", "greedy", "random")


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        (folder / "without").mkdir()
        (folder / "without" / "plywise.py").write_text("raise ModuleNotFoundError('plywise')")

    def _start(self, words, has_plywise):
        words += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        hidden = {} if has_plywise else {"PYTHONPATH": str(self.folder / "without")}
        self.processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *words, "--scheduler-file", "address"],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=self.folder,
                env=os.environ | hidden,
            )
        )
        return self.processes[-1]

    def start(self, has_plywise=True):
        self._start(["scheduler", "--port", "0"], has_plywise)
        with distributed.Client(scheduler_file=str(self.folder / "address"), timeout=120) as client:
            self.address = client.scheduler.address

    def add_workers(self, count, has_plywise=True):
        with distributed.Client(self.address, timeout=120) as client:
            wanted = len(client.nthreads()) + count
            words = ["worker", "--nthreads", "1", "--no-nanny"]
            workers = [self._start([*words], has_plywise) for _ in range(count)]
            client.wait_for_workers(wanted, timeout=120)
        return workers


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_its_workers_says_so_and_in_the_end_gives_the_local_result(
    cluster, tmp_path, monkeypatch
):
    cluster.start()
    workers = cluster.add_workers(2)
    rules = tmp_path / "rules" / "nim.py"
    rules.parent.mkdir()
    source = f"from typing import NamedTuple\n{inspect.getsource(Nim)}"
    rules.write_text(source)
    players = f"{rules}:Nim", "alphabeta:depth=4", "random"
    local = plywise.match(*players, games=80, workers=1, output=tmp_path / "local")
    said = []

    def meddle(standing):
        rules.unlink(missing_ok=True)  # The workers cannot see the user's file.
        if standing.games and workers:
            workers.pop().kill()

    monkeypatch.setattr(dask_jobs, "PATIENCE_SECONDS", 2)
    settings = {"games": 80, "scheduler": cluster.address, "output": tmp_path / "remote"}
    with pytest.raises(WorkerError, match="has had no workers"):
        plywise.match(*players, progress=meddle, say=said.append, **settings)
    assert said[0].startswith("Waiting for a worker")
    monkeypatch.undo()
    rules.write_text(source)
    cluster.add_workers(1)
    remote = plywise.match(*players, **settings)
    assert 0 < remote.resumed < 80
    assert (remote.wins, remote.interval) == (local.wins, local.interval)
    assert (tmp_path / "remote").read_text() == (tmp_path / "local").read_text()


def test_a_tournament_of_agents_gives_the_local_table(cluster, tmp_path):
    def highest(position, seconds):
        return max(position.moves())

    cluster.start()
    cluster.add_workers(1)
    bot = tmp_path / "bot.py"
    bot.write_text("def agent(position, seconds): return 1 / 0")
    field = ("connect4", highest, bot, "random")
    local = plywise.tournament(*field, games=2, workers=1)
    remote = plywise.tournament(
        *field, games=2, scheduler=cluster.address, progress=lambda *_: bot.unlink(missing_ok=True)
    )
    assert (remote.table, remote.forfeits) == (local.table, local.forfeits)
    assert "ZeroDivisionError" in remote.forfeits[0].traceback


@pytest.mark.parametrize("lacking", ["scheduler", "worker"])
def test_a_part_of_the_cluster_that_lacks_plywise_is_named_in_one_line(cluster, lacking):
    cluster.start(has_plywise=lacking != "scheduler")
    if lacking == "worker":
        cluster.add_workers(1, has_plywise=False)
    ran = plywise_cli("match", *QUICK, "--scheduler", cluster.address)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert ran.err.startswith(f"Error: the {lacking} at tcp://127.0.0.1:")
    assert "cannot import Plywise" in ran.err
