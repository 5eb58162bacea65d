"""Runs the manual: `python` blocks, `pycon` sessions and `console` commands. `sh` is only shown."""

import doctest
import re
import shlex
import sys
from pathlib import Path

import pytest
from helpers import plywise_cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|pycon|console)\n(.*?)^```", re.M | re.S)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python":
            heading, _, source = code.partition("\n")
            path = tmp_path / re.match(r"# (\w+\.py)", heading)[1]
            with path.open("a") as file:
                file.write(f"{source}\n")
            monkeypatch.delitem(sys.modules, path.stem, raising=False)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names = session.globs
        else:
            for command in re.findall(r"^\$ plywise (.*)", code, re.M):
                ran = plywise_cli(*shlex.split(command))
                assert (ran.status, "Warning" in ran.err) == (0, False), (command, ran.err)
    for drawn in tmp_path.glob("*.svg"):
        if f"images/{drawn.name}" in text_of(page):
            assert text_of(drawn) == text_of(page.parent / "images" / drawn.name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", text_of(target), re.M)
            assert heading in [title.lower().replace(" ", "-") for title in titles]
