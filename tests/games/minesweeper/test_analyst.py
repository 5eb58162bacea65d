import json

import pytest
from games.minesweeper.plain import GAME, analyse, tangled
from rich.text import Text

from plywise import jit
from plywise.errors import InputError
from plywise.game import Request

KEYS = {"probabilities", "exact", "safe", "mines", "best", "seconds"}


def hints(start, **options):
    return GAME.analyst().hints(GAME.session(start, 0, options), Request())


def described(text, **options):
    position = GAME.notation.read(text)
    return Text.from_markup(GAME.analyst().describe(position, analyse(position, **options))).plain


def test_the_answer_is_json_with_a_proof_only_on_request():
    plain, explained = (
        analyse(GAME.entry.sample, explain=flag).to_json() for flag in (False, True)
    )
    assert KEYS <= plain.keys()
    assert explained.keys() - plain.keys() == {"proof", "hints"}
    assert json.loads(json.dumps(explained, allow_nan=False)) == explained
    assert explained["best"] in explained["safe"]


def test_flags_are_never_trusted_and_wrong_ones_are_pointed_out():
    flagged, bare = analyse("F.../1221 2"), analyse("..../1221 2")
    assert flagged.probabilities == bare.probabilities
    assert flagged.wrong_flags == [[0, 0]]
    assert flagged.best == [0, 3]
    assert analyse("F./11 1").wrong_flags == []


def test_a_layout_is_not_shown_to_the_solver():
    assert analyse("*./11 1").probabilities == [[0.5, 0.5], [None, None]]


def test_a_won_game_reports_its_result():
    answer = analyse("1./11 1", explain=True).to_json()
    assert (answer["best"], answer["result"]["score"], answer["mines"]) == (None, 1, [[0, 1]])
    assert GAME.notation.successors(GAME.notation.read("1./11 1")) == []
    assert "won" in described("1./11 1")


def test_an_untouched_board_is_opened_where_its_first_click_rule_does_best():
    start = GAME.notation.start()
    assert analyse(start).best == [3, 3]
    assert analyse(start, first_click="safe").best == [0, 0]
    assert analyse(start).probabilities[5][5] == pytest.approx(99 / 480)


def test_another_algorithm_is_refused():
    with pytest.raises(InputError, match="choose from engine"):
        GAME.analyst().analyse(GAME.notation.start(), Request(algorithm="minimax"))


def test_a_stopped_analysis_still_offers_a_cell():
    stop = jit.Flag()
    stop.set()
    position = GAME.notation.read("1...../....../....../...... 6")
    report = GAME.analyst().analyse(position, Request(stop=stop))
    assert position[report.best] == "."


def test_the_terminal_shows_candidates_and_proofs():
    shown = described("...../12221/00000 3", explain=True)
    assert "Mines: (0,2)" in shown
    assert "a+b+c=2, a+b=1, so c=1" in shown
    assert ["(0,0)", "50%", "50%"] in [line.split() for line in shown.splitlines()]


def test_hints_say_that_a_cell_is_safe_then_where_then_why():
    exists, where, why = hints("..F./11.. 2")
    assert exists == (
        "There is no need to guess: 2 cells can be proved safe. "
        "The flag at (0,2) is provably wrong."
    )
    assert where == "Look at the 1 at (1,0) and the 1 at (1,1)."
    assert "a+b=1, a+b+c+d=1, so c=0, d=0" in why
    assert why.endswith("Open (0,2) and (1,2).")


def test_a_hint_proves_the_mines_on_which_it_rests():
    why = hints("1.1... 2")[-1]
    assert (
        why.index("so a is a mine") < why.index("(0,1) is a proved mine") < why.index("Open (0,3)")
    )


def test_hints_admit_that_a_guess_is_needed():
    first, _, last = hints("1./1. 1")
    assert "have to guess" in first
    assert "50% safe and wins 50%" in last
    assert hints(None)[0] == "The first click is always safe."


def test_the_engine_clears_a_wrong_flag_before_it_opens_the_cell():
    assert GAME.analyst().choose(GAME.session("0F. 1"), Request()) == "clear 0,1"


def test_past_the_work_limit_the_terminal_says_so():
    assert "not exact" in described(GAME.notation.format(tangled(40, 480)[0]), depth=1)
