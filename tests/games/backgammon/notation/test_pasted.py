import re

import pytest
from rich.text import Text

import plywise
from plywise import games
from plywise.games.backgammon.notation import ids

NOTATION = games.find("backgammon").notation
XGID = "XGID=-a--B-DBB---dD---cbe----A-:1:-1:-1:52:2:4:0:7:10"
CHECKERS, MATCH = NOTATION.format(NOTATION.read(XGID)).split(":")
EDGE = " +13-14-15-16-17-18------19-20-21-22-23-24-+"


@pytest.mark.parametrize(
    "text",
    [
        f"{XGID}\r\n\r\nX:Ida   O:Joe\r\nScore is X:4 O:2 7 pt.(s) match\r\n{EDGE}\r\nX to play 52",
        f"{XGID} X:Ida O:Joe Cube: 2 X to play 52 1. 4-ply 13/8 13/11 eq:+0.118",
        f"What now?\n{XGID[5:]}\nI played 13/6.\n\n{XGID}",
        f"See ({XGID}).",
        f" GNU Backgammon  Position ID: {CHECKERS}\n      Match ID   : {MATCH}\n{EDGE}     O: Ida",
        f"Move number 8:\n GNU Backgammon  Positions-ID: {CHECKERS}\n Match-ID   : {MATCH}\n{EDGE}",
        f"ID de position: {CHECKERS}\n ID de match   : {MATCH}\n{EDGE}",
        f"Joe to play\nGNUbg ID: {CHECKERS}:{MATCH}\nPip counts: O 154, X 142",
    ],
)
def test_an_id_is_found_in_the_text_that_is_copied_with_it(text):
    assert ids.xgid(NOTATION.read(text)) == XGID


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{XGID}\n{XGID.replace(':52:', ':61:')}", "2 positions"),
        (f"{XGID} cubless", "rest of an XGID"),
        (f"{XGID[:-12]}\nX:Ida   O:Joe", "rest of an XGID"),
        (f"Position ID: {CHECKERS}\nMatch ID: {MATCH[:-1]}\n{EDGE}", "no match ID"),
        (f"Position ID: {CHECKERS}\n{EDGE * 6}\nRolled 52", "Match ID"),
    ],
)
def test_a_paste_that_leaves_the_position_in_doubt_is_refused(text, words):
    with pytest.raises(plywise.PositionError, match=words):
        NOTATION.read(text)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("turn", "mark"), [(1, "O"), (-1, "X")])
def test_the_points_are_numbered_for_the_side_on_roll(turn, mark, side):
    position = NOTATION.read(f"XGID=-b----E-C---eE---c-e----B-:0:0:{turn}:31:0:0:0:0:10")
    rows = Text.from_markup(NOTATION.render(position, side)).plain.splitlines()
    held = {
        int(number[0])
        for numbers, checkers in ((rows[0], rows[1]), (rows[12], rows[11]))
        for number in re.finditer(r"\d+", numbers)
        if checkers[number.end() - 1] == mark
    }
    assert held == {6, 8, 13, 24}
