from collections import Counter

import numpy as np
import pytest
from games.minesweeper.plain import GAME, analyse, cells, layouts, tangled

from plywise.errors import InputError, LimitError, MoveError
from plywise.game import Request
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.play import modes
from plywise.games.minesweeper.play.minefield import Minefield


def begun(seed, first="0 0", start=None, **options):
    session = GAME.session(start, seed, options)
    session.apply(first)
    return session


@pytest.mark.bounds
def test_the_first_click_opens_a_zero_or_is_merely_safe():
    shown = {
        rule: {begun(s, "1 1", size="5x4x11", first_click=rule).position[1, 1] for s in range(40)}
        for rule in ("opening", "safe")
    }
    assert shown["opening"] == {"0"}
    assert len(shown["safe"]) > 3
    assert "." not in shown["safe"]


@pytest.mark.bounds
def test_mines_fall_evenly_on_the_cells_that_are_not_spared():
    terms = modes.Terms.of(GAME, {"size": "4x3x3"})
    fallen = Counter(cell for seed in range(2000) for cell in modes.deal(terms, (0, 3), seed).mines)
    assert len(fallen) == 8
    assert fallen.total() == 6000
    assert all(660 < times < 840 for times in fallen.values())


@pytest.mark.portable
@pytest.mark.parametrize(
    ("mode", "layout"),
    [("classic", "....../....../.*.**./*.**.*"), ("no-guess", "....../...**./**..../.***..")],
)
def test_a_seed_always_gives_the_same_board_since_saved_games_hold_no_more(mode, layout):
    session = begun(7, size="6x4x7", mode=mode)
    assert "/".join("".join(".*"[int(m)] for m in row) for row in session.field.mined) == layout


@pytest.mark.parametrize(
    ("options", "error", "complaint"),
    [
        ({"size": "3x3x1"}, InputError, "at most 0 mines, or a safe first click"),
        ({"size": "3x3x9", "first_click": "safe"}, InputError, "at most 8 mines"),
        ({"size": "0x3x0"}, InputError, "no cells"),
        ({"size": "huge"}, InputError, "WIDTHxHEIGHTxMINES"),
        ({"size": "256x9x10"}, LimitError, "255 cells a side"),
    ],
)
def test_a_board_that_cannot_be_dealt_is_refused(options, error, complaint):
    with pytest.raises(error, match=complaint):
        GAME.session(None, 0, options)


@pytest.mark.parametrize("size", ["1x1x0", "2x1x1", "255x255x1", "9x9x80"])
def test_extreme_boards_are_dealt(size):
    assert not begun(0, size=size, first_click="safe").exploded


def clears_by_proof(session):
    while not session.result() and (safe := analyse(session.position, depth=1).safe):
        for row, column in safe:
            if session.position[row, column] == ".":
                session.apply(f"{row} {column}")
    return session.position.cleared


@pytest.mark.parametrize(("size", "games"), [("expert", 10), ("16x16x80", 4), ("40x40x400", 1)])
def test_a_no_guess_board_is_cleared_by_proof_alone(size, games):
    for seed in range(games):
        session = begun(seed, f"{seed} 5", size=size, mode="no-guess")
        assert session.field.size == session.terms.size
        assert clears_by_proof(session)


def test_a_no_guess_board_that_cannot_exist_is_a_clear_failure():
    """Two rows with an odd number of mines always end in a 50/50."""
    session = GAME.session(None, 0, {"size": "8x2x3", "mode": "no-guess"})
    with pytest.raises(MoveError, match="no 8x2x3 board was found"):
        session.apply("0 0")
    assert (session.steps, session.field) == ([], None)


def test_a_game_from_a_position_has_mines_that_fit_it():
    text = "1.../.2../.... 3"
    drawn = {frozenset(GAME.session(text, seed).field.mines) for seed in range(300)}
    assert drawn == set(layouts(GAME.notation.read(text)))


def test_in_fair_mode_a_forced_guess_succeeds():
    session = begun(0, "0 1", "1*/1. 1", mode="fair")
    assert session.result().score == 1
    assert "mines moved" in session.events[0]
    assert begun(0, "0 1", "1*/1. 1").result().score == -1


def test_in_fair_mode_a_needless_guess_or_a_provable_mine_is_not_spared():
    assert begun(0, "0 1", "1*./1.. 1", mode="fair").result().score == -1
    assert begun(0, "0 1", "1**. 2", mode="fair").result().score == -1


def test_in_fair_mode_the_engine_always_wins_and_the_numbers_stay_true():
    moved = 0
    for seed in range(15):
        session = GAME.session(None, seed, {"size": "8x8x20", "mode": "fair"})
        while not session.result():
            session.apply(GAME.analyst().choose(session, Request(level=1)))
            moved += len(session.events)
            GAME.notation.check(session.position.marked(session.field.mines, "*"))
        assert session.result().score == 1
    assert moved > 5


def test_past_the_work_limit_fair_mode_moves_only_nearby_mines(monkeypatch):
    position, mined = tangled(40, 480)
    odds = odds_of(position)
    odds.risk[odds.risk == 0] = 0.5
    monkeypatch.setattr(modes, "odds_of", lambda _: odds)
    guess = min(mined - cells(odds.mines), key=lambda cell: odds.risk[cell])
    layout = np.zeros((40, 40), bool)
    layout[tuple(zip(*mined, strict=True))] = True
    spared = modes.spare(position, Minefield(layout), [guess], 0)
    assert guess not in spared.mines
    GAME.notation.check(position.marked(spared.mines, "*"))
