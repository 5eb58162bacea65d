import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from plywise import jobs
from plywise.errors import WorkerError


def test_jobs_run_in_other_processes_and_come_back_in_order():
    with jobs.pool(2) as pool:
        assert list(pool.stream(abs, range(0, -50, -1), ordered=True)) == list(range(50))
        assert pool.executor.submit(os.getpid).result() != os.getpid()
        with pytest.raises(ValueError, match="invalid literal"):
            pool.executor.submit(int, "x").result()


def test_the_job_of_a_worker_that_dies_is_run_again_but_not_for_ever(tmp_path):
    mark = tmp_path / "tried"
    dies_once = (
        f"import os\nif not os.path.exists({str(mark)!r}): open({str(mark)!r}, 'w'); os._exit(1)"
    )
    with jobs.pool(2) as pool:
        assert pool.executor.submit(exec, dies_once, {}).result() is None
        assert Path(mark).exists()
        with pytest.raises(WorkerError, match="died 3 times"):
            pool.executor.submit(os._exit, 1).result()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_a_worker_that_dies_of_a_signal_is_reported_with_it():
    with jobs.pool(2) as pool, pytest.raises(WorkerError, match="killed by SIGTERM") as caught:
        pool.executor.submit(signal.raise_signal, signal.SIGTERM).result()
    assert "memory" not in str(caught.value)


def test_one_background_worker_is_a_process_of_low_priority():
    with jobs.pool(1, background=True) as pool:
        worker = psutil.Process(pool.executor.submit(os.getpid).result())
        assert worker.pid != os.getpid()
        assert worker.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
    assert not worker.is_running()


def test_leaving_a_pool_ends_a_job_that_would_never_finish():
    with jobs.pool(2) as pool:
        endless = pool.executor.submit(time.sleep, 10**6)
        pool.executor.submit(abs, 1).result()
    assert endless.exception() is not None


def test_a_pool_may_be_stopped_by_several_threads_and_again_on_leaving_it():
    with jobs.pool(2) as pool, ThreadPoolExecutor(3) as stoppers:
        worker = psutil.Process(pool.executor.submit(os.getpid).result())
        for stop in [stoppers.submit(pool.executor.shutdown, cancel_futures=True) for _ in "abc"]:
            stop.result()
            assert not worker.is_running()
