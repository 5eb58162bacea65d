"""Runs the course's notebook in a real kernel."""

import contextlib
import os
from pathlib import Path

import pytest

from plywise import paths

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

NOTEBOOK = Path(__file__).parent.parent / "docs" / "course.ipynb"
CHECKS = """
ranking = [row.player for row in tournament.table]
assert not result.forfeits and not tournament.forfeits
assert result.wins > 15 and ranking[-1] == "random", ranking
assert tree.summary["saved"] > 0 and summary["games"] == 6000
"""


def test_the_notebook_runs_and_shows_what_it_says(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CHECKS))
    home = tmp_path / "home"  # Training starts from nothing; only compiled code is shared.
    home.mkdir()
    paths.cache_folder().mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):
        (home / "cache").symlink_to(paths.cache_folder().resolve())
    environment = os.environ | {"PLYWISE_HOME": str(home), "IPYTHONDIR": str(tmp_path)}
    nbclient.NotebookClient(notebook, timeout=1200).execute(cwd=tmp_path, env=environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = {kind for output in outputs for kind in output.get("data", {})}
    assert {"image/svg+xml", "text/html"} <= shown
    assert "RulesWarning" not in "".join(output.get("text", "") for output in outputs)
