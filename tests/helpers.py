"""Ways to run the command."""

import contextlib
import io
import json
import os
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

from plywise.cli import app

PLYWISE = [sys.executable, "-m", "plywise"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def answers(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def answer(self):
        assert self.status == 0, self.err
        (only,) = self.answers
        return only

    @property
    def refusal(self):
        """The message, after checking that bad input was met as documented."""
        assert (self.status, self.out) == (2, "")
        assert self.err.startswith("Error: ")
        assert self.err.count("\n") == 1
        return self.err


def plywise_cli(*words, stdin=b""):
    """Runs the command in this process, which saves its start-up."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)))),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            app.run([str(word) for word in words])
        except SystemExit as leaving:
            return Ran(leaving.code or 0, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def run_python(*words, stdin="", cwd=None, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=600,
    )
    return Ran(done.returncode, done.stdout, done.stderr)


def run_plywise(*words, **settings):
    """Runs the command in a process of its own."""
    return run_python("-m", "plywise", *words, **settings)
