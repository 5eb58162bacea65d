"""`pbrain-plywise`: the Gomoku engine for Piskvork and other managers of Gomocup's protocol."""

import os
import queue
import sys
import threading
from contextlib import suppress

from plywise import jit

END_SECONDS = 0.3
"""A manager kills a program that is still running a second after END."""
_USAGE = """\
Usage: pbrain-plywise

The Plywise Gomoku engine. It speaks Gomocup's protocol on standard input and output, so give its
path to a manager such as Piskvork. Run `plywise warm gomoku` once beforehand, so that its first
start need not compile."""


def main() -> None:
    if {"-h", "--help"} & set(sys.argv[1:]):
        print(_USAGE)
        return
    from plywise.cli.gomocup.brain import Brain

    commands: queue.Queue[str] = queue.Queue()
    brain = Brain(_say, jit.Flag())
    threading.Thread(target=_listen, args=(commands, brain.stop), daemon=True).start()
    with suppress(KeyboardInterrupt):
        brain.follow(iter(commands.get, "END"))
    # Python cannot shut down cleanly while the other thread is reading.
    os._exit(0)


def _listen(commands: "queue.Queue[str]", stop: jit.Flag) -> None:
    """Reads while the engine thinks, since a manager may end it at any time."""
    for data in sys.stdin.buffer:
        line = data.decode("utf-8-sig", errors="replace").strip().upper()
        if line in ("STOP", "YXSTOP"):
            stop.set()
        elif line == "END" and commands.empty():  # Commands that wait are a script, to be answered.
            threading.Timer(END_SECONDS, stop.set).start()
        commands.put(line)
    commands.put("END")


def _say(line: str) -> None:
    """With nobody listening the line is dropped; the end of the input then ends the program."""
    with suppress(OSError):
        print(line.encode("ascii", "replace").decode(), flush=True)
