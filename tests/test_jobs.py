import os
from pathlib import Path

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
