import inspect
import sys
import warnings
from types import ModuleType, SimpleNamespace
from xml.etree import ElementTree

import pytest
from helpers import plywise_cli, run_python
from hypothesis import given
from hypothesis import strategies as st
from sample_games import Nim, Noughts

import plywise
from plywise import games

NIM = "from typing import NamedTuple\nimport plywise\nMOST = 3\n\n" + inspect.getsource(Nim)


def written(folder, *changes, source=NIM):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    (folder / "game.py").write_text(source)
    return f"{folder / 'game.py'}:Nim"


def line_of(folder, words):
    lines = (folder / "game.py").read_text().splitlines()
    return 1 + next(index for index, line in enumerate(lines) if words in line)


@pytest.mark.filterwarnings("error")
def test_a_plain_class_is_solved_and_analysed_compiled():
    assert plywise.solve(Nim()).value == 1.0
    assert plywise.solve(Nim(20)).value == -1.0
    assert plywise.analyse(Nim(), depth=11).best == 1
    assert plywise.count(Noughts).games == 255_168


def test_it_works_at_the_prompt_where_there_is_no_source_file():
    ran = run_python("-W", "error", "-", stdin=NIM + "print(plywise.analyse(Nim(), depth=11).best)")
    assert (ran.out, ran.err) == ("1\n", "")


def test_editing_a_file_or_a_module_beside_it_takes_effect(tmp_path):
    name = written(tmp_path, "MOST = 3", "from house_rules import MOST", "min(3,", "min(MOST,")
    for most in (3, 4):
        (tmp_path / "house_rules.py").write_text(f"MOST = {most}")
        assert plywise.count(name, depth=2).leaves == most**2


def test_editing_a_constant_in_a_running_notebook_takes_effect():
    notebook = {"__name__": "__main__"}
    exec(NIM.replace("min(3,", "min(MOST,"), notebook)
    engine = plywise.Engine()
    assert engine.analyse(notebook["Nim"](7), depth=7).best == 3
    notebook["MOST"] = 4
    assert engine.analyse(notebook["Nim"](7), depth=7).best == 2


def test_rules_that_would_overflow_run_interpreted_and_right(tmp_path):
    name = written(tmp_path, "self.stones > 0", "self.stones * 2**62 * 4 > 0")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert plywise.solve(name, "8").value == -1


def test_an_estimate_out_of_range_is_pointed_out(tmp_path):
    name = written(tmp_path, source=NIM + "\n    def evaluate(self):\n        return self.stones\n")
    with pytest.warns(plywise.RulesWarning, match="evaluate.. gave 21"):
        plywise.analyse(name, depth=2, algorithm="random")


FAULTS = {
    "no-move": ("self.stones) + 1)", "self.stones - 1) + 1)"),
    "outcome-range": ("return 1.0 if", "return 5.0 if"),
    "endless": ("self.stones - move", "self.stones"),
    "move-type": ("yield take", "yield [take]"),
    "exception": ("self.stones - move", "self.stones - move + 0 // (self.stones - 9)"),
    "player": ("1 - self.player", "self.player + 1"),
    "probabilities": (
        *("1 - self.player", "plywise.CHANCE"),
        *("    def play", "    def chances(self):\n        yield 1, 0.9\n\n    def play"),
    ),
}


@pytest.mark.parametrize(("kind", "changes"), FAULTS.items(), ids=FAULTS)
def test_check_reports_each_fault(tmp_path, kind, changes):
    ran = plywise_cli("check", written(tmp_path, *changes), "--games", 10, "--json")
    assert ran.status == 1
    assert [problem["kind"] for problem in ran.answers[0]["problems"]] == [kind]


def test_check_gives_the_moves_that_reproduce_a_fault(tmp_path):
    (fault,) = plywise.check(written(tmp_path, *FAULTS["no-move"])).problems
    assert sum(fault.moves) == 20
    assert "Passed: 100 games" in plywise_cli("check", written(tmp_path)).out


@pytest.mark.bounds
@pytest.mark.parametrize("game", [one.name for one in games.entries() if one.players == 2])
def test_every_built_in_game_passes_check(game):
    report = plywise.check(game, games=2)
    assert (report.problems, report.warnings, report.compiled) == ([], [], True)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (("def play(self, move):", "def play(self, move)"), "game.py, line 13: expected ':'"),
        (("MOST = 3", "MOST = 1 / 0"), "game.py, line 3: ZeroDivisionError"),
        (("class Nim", "class Num"), "has no class 'Nim'; choose from Num"),
        (("def outcome", "def result"), "it lacks outcome()"),
        (("stones: int = 21", "stones: int"), "give every field a default"),
        (("self.stones - move", "self.stones - mover"), "game.py, line 14: NameError"),
        (FAULTS["no-move"], "no moves"),
    ],
)
def test_a_broken_file_gets_one_message(tmp_path, changes, words):
    assert words in plywise_cli("analyse", written(tmp_path, *changes), "--depth", 30).refusal


@pytest.mark.parametrize(
    "text", ["Nim(stones=5, player=1)", "nim(5,1)", "5 1", "5, 1", " player=1\u00a0stones=5\r\n"]
)
def test_a_position_is_read_from_its_fields(text):
    assert plywise.position(Nim, text) == Nim(5, 1)


@pytest.mark.parametrize(
    "text", ["", "5 1 1", "5.5", "5 2", "5 -1", "x", "rocks=1", "print(1)", "1)(2"]
)
def test_a_bad_position_is_refused(text):
    with pytest.raises(plywise.PositionError):
        plywise.position(Nim, text)


@pytest.mark.bounds
@given(st.lists(st.sampled_from([*"()[],= -.019'*\0", "cells", "player", "(0,1,2,0,0,0,0,0,0)"])))
def test_any_text_is_a_position_that_reads_back_or_is_refused(parts):
    notation = games.of(Noughts()).notation
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        try:
            position = notation.read("".join(parts))
        except plywise.PositionError:
            return
    assert notation.read(notation.format(position)) == position


@pytest.mark.parametrize("game", [entry.name for entry in games.entries()])
def test_a_built_in_position_draws_itself_in_a_notebook(game):
    assert len(ElementTree.fromstring(plywise.position(game)._repr_svg_())) > 1


def test_a_users_position_is_drawn_in_a_notebook_once_plywise_has_met_it(monkeypatch):
    drawers = {}
    formatters = {"image/svg+xml": SimpleNamespace(for_type=drawers.__setitem__)}
    ipython = ModuleType("IPython")
    shell = SimpleNamespace(display_formatter=SimpleNamespace(formatters=formatters))
    ipython.get_ipython = lambda: shell
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    plywise.moves(Nim())
    assert "stones\u00a05" in drawers[Nim](Nim(5))
