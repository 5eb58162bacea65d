"""What the benchmark scripts share: finding peers and reference data, and printing ratios."""

import importlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

PLYWISE = [sys.executable, "-c", "from plywise.cli import main; main()"]


def program(name):
    """A peer program's path, or None after saying that it is missing."""
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    if path is None:
        print(f"{name}: not installed, so not compared")
    return path


def module(name, package=None):
    """A peer library, or None after saying how to get it."""
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{package or name}: not installed, so not compared (pip install {package or name})")
        return None


def reference(relative):
    """A file of reference data, or None after saying that it is missing."""
    folder = os.environ.get("PLYWISE_TEST_DATA")
    if folder and Path(folder, relative).exists():
        return Path(folder, relative)
    print(f"{relative}: not found under PLYWISE_TEST_DATA, so not measured")
    return None


def plywise(*arguments):
    """Runs a command with --json, and returns its last answer."""
    command = [*PLYWISE, *map(str, arguments), "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(output.splitlines()[-1])


def compare(what, ours, peer, theirs, unit):
    """Prints our figure beside a peer's, which is None if the peer is missing, with the ratio."""
    line = f"{what}: Plywise {_figure(ours)} {unit}"
    if theirs is not None:
        line += f", {peer} {_figure(theirs)} {unit}"
    if theirs:
        line += f", ratio {_figure(ours / theirs)}"
    print(line, flush=True)


def _figure(number):
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
