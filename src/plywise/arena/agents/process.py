"""Starts an agent's process, and watches its time, its memory and its output."""

from __future__ import annotations

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from traceback import FrameSummary

import psutil

from plywise.arena import forfeits
from plywise.arena.agents.protocol import Reply
from plywise.arena.forfeits import ForfeitError
from plywise.games.custom.functions import is_installed
from plywise.jobs import pickling
from plywise.jobs.lifetime import ONE_THREAD, how_it_ended

POLL_SECONDS = 0.05
LAST_WORDS_SECONDS = 1.0
MAX_LOG_BYTES = 2**20
SHOWN_LOG_BYTES = 1500

_BOOT = (
    "import sys; parent, *sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "import plywise.arena.agents.host as host; host.serve(int(parent))"
)
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)
"""As `faulthandler` writes it, the innermost first."""


class AgentProcess:
    """A plain subprocess, since a Dask worker may not start one of `multiprocessing`."""

    def __init__(self, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._folder = tempfile.TemporaryDirectory(prefix="plywise-", ignore_cleanup_errors=True)
        self._out, self._err = (
            open(Path(self._folder.name, name), "w+b", buffering=0) for name in ("out", "err")
        )
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-c", _BOOT, str(os.getpid()), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=ONE_THREAD | {"PYTHONHASHSEED": "0"} | dict(os.environ),
            start_new_session=True,  # Ctrl-C is for the referee alone.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._watched = psutil.Process(self._process.pid)
        self._measured = time.monotonic()
        self._killed = False
        self._messenger = ThreadPoolExecutor(1, "plywise-agent")
        self._messenger.submit(self._send, self._folder.name)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, message: tuple[object, ...], seconds: float, may_print: bool) -> Reply:
        """The reply, or a ForfeitError. A process that is still at work by then is killed."""
        for log in (self._out, self._err):
            log.truncate(0)
        deadline = time.monotonic() + seconds
        answer = self._messenger.submit(self._exchange, pickling.dumps(message))
        try:
            while True:
                with suppress(TimeoutError):
                    reply = answer.result(POLL_SECONDS)
                    break
                self._watch(may_print)
                if not self.alive:
                    raise self._death()
                if time.monotonic() > deadline:
                    raise self._stopped(forfeits.HANG, f"no answer in {seconds:.3g} s")
        except BaseException:
            self.kill()
            raise
        if reply is None:
            raise self._death()
        if "pid" in reply:  # On Windows, the process that we started may be only a launcher.
            self._watched = psutil.Process(reply["pid"])
            # Both sides have the logs open. Unnamed, they vanish even if both are killed.
            self._folder.cleanup()
        if "forfeit" in reply:
            kind, detail, traceback = reply["forfeit"]
            if kind == forfeits.OUT_OF_MEMORY:
                self.kill()
            raise ForfeitError(kind, detail, self._with_log(traceback))
        if not may_print and (printed := self._printed()):
            raise ForfeitError(forfeits.PRINTING, printed, reply["printed_at"])
        self._watch(may_print=True)
        return reply

    def _send(self, message: object) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def _exchange(self, message: bytes) -> Reply | None:
        assert self._process.stdout
        with suppress(OSError, ValueError):
            self._send(message)
            reply: Reply = json.loads(self._process.stdout.readline())
            return reply
        return None

    def _watch(self, may_print: bool) -> None:
        if not may_print and (printed := self._printed()):
            raise self._stopped(forfeits.PRINTING, printed)
        if time.monotonic() - self._measured < POLL_SECONDS:
            return
        self._measured = time.monotonic()
        for log in (self._out, self._err):
            if os.fstat(log.fileno()).st_size > MAX_LOG_BYTES:
                log.truncate(0)
        with suppress(psutil.Error):
            if self._watched.memory_info().rss > self._memory_mb * 2**20:
                raise self._stopped(forfeits.OUT_OF_MEMORY, f"it took over {self._memory_mb:,} MB")

    def _printed(self) -> str:
        self._out.seek(0)
        words = (self._out.read(60) or b"").decode(errors="replace")
        return words and f"it wrote {words.rstrip()!r} to standard output"

    def _log(self, most: int) -> str:
        """The end of what the process has written to standard error for this message."""
        self._err.seek(max(0, os.fstat(self._err.fileno()).st_size - most))
        return (self._err.read(most) or b"").decode(errors="replace")

    def _with_log(self, traceback: str) -> str:
        log = self._log(SHOWN_LOG_BYTES).strip()
        return f"{log}\n{traceback}" if log else traceback

    def _stopped(self, kind: str, detail: str) -> ForfeitError:
        """Kills the process, having first asked where it stands, on systems that can."""
        if hasattr(signal, "SIGUSR1"):
            with suppress(OSError, subprocess.TimeoutExpired):
                self._process.send_signal(signal.SIGUSR1)
                self._process.wait(LAST_WORDS_SECONDS)
        self.kill()
        return ForfeitError(kind, detail, self._dumped_stack())

    def _death(self) -> ForfeitError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(LAST_WORDS_SECONDS)
        self.kill()
        code = self._process.returncode
        kind = forfeits.CRASH if code < 0 else forfeits.EXIT
        traceback = self._dumped_stack() or self._with_log("")
        return ForfeitError(kind, f"its process {how_it_ended(code)}", traceback)

    def _dumped_stack(self) -> str:
        dumped = _DUMPED_FRAME.findall(self._log(MAX_LOG_BYTES))
        frames = (FrameSummary(file, int(line), name) for file, line, name in reversed(dumped))
        return forfeits.users_traceback(one for one in frames if not is_installed(one.filename))

    def kill(self) -> None:
        """Ends the process and its children. Any thread may call it."""
        with suppress(OSError, psutil.Error):
            if hasattr(os, "killpg"):
                if not self._killed:
                    os.killpg(self._process.pid, signal.SIGKILL)
            elif self.alive:
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
        self._killed = True
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        # In turn, behind any exchange that still holds the pipes.
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe
            self._messenger.submit(pipe.close)
        self._messenger.shutdown(wait=False)
        self._out.close()
        self._err.close()
        self._folder.cleanup()
