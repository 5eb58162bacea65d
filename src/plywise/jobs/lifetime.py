"""What all our child processes share: their environment, and how they end."""

import os
import signal
import time
from contextlib import suppress

import psutil

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def how_it_ended(code: int) -> str:
    """A process's exit code in words. A negative one is a signal."""
    if code >= 0:
        return f"exited with status {code}"
    name = next((one.name for one in signal.Signals if one == -code), f"signal {-code}")
    if name == "SIGKILL":
        return "was killed by SIGKILL, which a user or a system short of memory sends"
    return f"was killed by {name} ({signal.strsignal(-code)})"


def exit_with(parent: int) -> None:
    """Ends this process once another has ended, even in mid-job."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
