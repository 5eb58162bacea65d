import signal

from plywise import jit
from plywise.search.control import supervise


def test_ctrl_c_at_the_first_instant_of_a_search_keeps_its_answer():
    halt = jit.Flag()

    def work():
        signal.raise_signal(signal.SIGINT)
        while not halt.is_set():
            pass
        return "best so far"

    runs = [supervise(work, halt) for _ in range(20)]
    assert {(run.value, run.interrupted) for run in runs} == {("best so far", True)}
