"""Games in ordinary Python compile, and give what CPython gives or else a clear error."""

import inspect
import random
import warnings

import pytest
from games.custom import ordinary_games
from games.custom.ordinary_games import Hex, Isolation, Minefield, Yacht
from helpers import plywise_cli

import plywise
from plywise import games
from plywise.games.custom import playout

pytestmark = pytest.mark.filterwarnings("error::plywise.RulesWarning")

PUBLISHED_PERFT = {
    "othello": (6, 8200),
    "draughts": (6, 36768),
    "kalah": (7, 114430),
    "uttt": (4, 55080),
    "breakthrough": (3, 11132),
}


def assert_random_games_agree(game, count):
    start, dice = games.resolve(game)[1], random.Random(1)
    assert start.rules.compiles(start)
    for _ in range(count):
        assert playout.first_difference(start, playout.random_line(start, dice, 150)[0]) is None


def value_of(position):
    """By plain recursion over the user's own class."""
    if (outcome := position.outcome()) is not None:
        return outcome
    if position.player == plywise.CHANCE:
        return sum(share * value_of(position.play(event)) for event, share in position.chances())
    best = min if position.player else max
    return best(value_of(position.play(move)) for move in position.moves())


def line_of(words):
    lines = inspect.getsource(ordinary_games).splitlines()
    return 1 + next(index for index, line in enumerate(lines) if words in line)


@pytest.mark.parametrize("game", [Hex, Yacht, Isolation])
def test_random_games_agree_in_both_modes(game):
    assert_random_games_agree(game, 20)


@pytest.mark.parametrize("name", [*PUBLISHED_PERFT, "g2048"])
def test_the_reference_games_compile_and_count_right(reference_data, name):
    start = plywise.position(str(reference_data / "games" / f"{name}.py"))
    assert_random_games_agree(start, 2)
    if name in PUBLISHED_PERFT:
        depth, leaves = PUBLISHED_PERFT[name]
        assert plywise.count(start, depth=depth).leaves == leaves


@pytest.mark.parametrize(
    "start",
    [Hex(red=frozenset({(0, 0), (0, 1)}), blue=frozenset({(1, 1), (2, 0)})), Yacht(), Isolation()],
    ids=lambda one: type(one).__name__,
)
def test_minimax_gives_the_value_of_plain_recursion(start):
    found = plywise.analyse(start, algorithm="minimax", depth=12)
    assert found.compiled
    assert found.value == pytest.approx(float(value_of(start)))


def test_a_census_keeps_positions_for_longer_than_the_stack_does():
    start = Hex(red=frozenset({(0, 0)}), blue=frozenset({(1, 1)}))
    compiled, interpreted = (plywise.count(start, compiled=mode) for mode in (True, False))
    assert compiled.compiled
    assert (compiled.positions, compiled.endings) == (interpreted.positions, interpreted.endings)


def test_an_edit_to_a_constant_takes_effect(monkeypatch):
    assert plywise.count(Yacht((1, 1), False), depth=1).leaves == 2
    monkeypatch.setitem(ordinary_games.SCORERS, "pair", sum)
    found = plywise.analyse(Yacht((1, 1), False, {"sum": 0, "pair": None}), algorithm="minimax")
    assert (found.value, found.compiled) == (2, True)


@pytest.mark.parametrize(
    ("fault", "line", "words"),
    [
        ("index", "return self.path[6]", "IndexError: list index out of range"),
        ("recursion", "return dig(", "RecursionError: dig() calls itself without end"),
        ("loop", None, "go_wrong() does not return"),
        ("mutation", None, "play() changed the position; it must return a new one"),
    ],
)
def test_a_fault_deep_in_a_compiled_search_gives_its_line_and_moves(fault, line, words):
    assert plywise.analyse(Minefield(fault), algorithm="minimax", depth=6).compiled
    with pytest.raises(plywise.RulesError) as raised:
        plywise.analyse(
            Minefield(fault), algorithm="minimax", depth=7, time=2 if fault == "loop" else None
        )
    message = str(raised.value)
    assert words in message
    assert f"ordinary_games.py, line {line_of(line) if line else ''}" in message
    assert message.endswith("(after the moves: 0, 0, 0, 0, 0, 0, 0)")


def test_what_only_python_can_do_sends_a_search_to_the_interpreter():
    start = plywise.position(f"{ordinary_games.__file__}:Minefield", "fault='huge' path=[0, 0, 0]")
    with pytest.warns(
        plywise.RulesWarning, match=f"line {line_of('3 **')}: an integer that is too"
    ):
        found = plywise.analyse(start, algorithm="minimax", depth=4)
    assert (found.value, found.compiled) == (value_of(start), False)


def test_one_warning_lists_every_obstacle_with_its_line(tmp_path):
    source = inspect.getsource(ordinary_games).replace("import copy", "import copy, re, statistics")
    source = source.replace("not self.blue", "not self.blue and re.fullmatch('', '')  is not None")
    source = source.replace("return score", "return statistics.mean([score])")
    (tmp_path / "hex.py").write_text(source)
    with warnings.catch_warnings(action="default"):
        ran = plywise_cli("count", f"{tmp_path / 'hex.py'}:Hex", "--depth", 2, "--json")
    assert (ran.answers[0]["leaves"], ran.answers[0]["compiled"]) == (81, False)
    said = " ".join(ran.err.split())
    assert said.count("runs interpreted") == 1
    assert f"line {line_of('not self.blue')}: re.fullmatch()" in said
    assert f"line {line_of('return score')}: statistics.mean()" in said
