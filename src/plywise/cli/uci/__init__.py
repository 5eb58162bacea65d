"""`plywise-uci`: the chess engine for tournament programs, chess GUIs and lichess-bot."""

import os
import sys
from contextlib import suppress

from plywise import text
from plywise.cli.uci.dialogue import Dialogue

_USAGE = """\
Usage: plywise-uci

The Plywise chess engine. It speaks UCI on standard input and output, so give its path to a chess
program. Run `plywise warm chess` once beforehand, so that its first start need not compile."""


def main() -> None:
    if {"-h", "--help"} & set(sys.argv[1:]):
        print(_USAGE)
        return
    dialogue = Dialogue(_say)
    status = 0
    try:
        dialogue.follow(text.decode(line) for line in sys.stdin.buffer)
    except KeyboardInterrupt:
        dialogue.follow(["quit"], patient=False)
        status = 130
    # The compiler may still be at work on another thread, which Python cannot shut down cleanly.
    os._exit(status)


def _say(line: str) -> None:
    """With nobody listening the line is dropped; the end of the input then ends the program."""
    with suppress(OSError):
        data = f"{line}\n".encode()
        while data:
            data = data[os.write(sys.stdout.fileno(), data) :]
