"""What a page shows of the server's clocks and holds. test_referee.py has their exact rules."""

import re

import pytest
from playwright.sync_api import expect
from web.pages import api, downloaded, moves, open_game, press, second_tab, spot, taps

ALONE = ("human",)
CORNERS = "..../..../..../*..*"


def test_a_reload_gives_no_time_back(page):
    open_game(page, "chess", clock={"initial": 180, "increment": 5})
    clock = page.locator(".clock").last
    expect(clock).not_to_have_text("3:00")
    before = clock.inner_text()
    page.reload()
    expect(clock).to_have_class(re.compile("running"))
    assert clock.inner_text() <= before


@pytest.mark.parametrize(
    ("side", "result"), [("w", "Draw.*could never mate"), ("b", "White wins.*Time forfeit")]
)
def test_a_flag_loses_unless_against_a_lone_king(page, side, result):
    open_game(page, "chess", start=f"7k/8/8/8/8/8/8/KQ6 {side} - - 0 1", clock={"initial": 1})
    expect(page.locator(".result")).to_contain_text(re.compile(result))
    assert '[Termination "time forfeit"]' in downloaded(page, "Export")


def test_minesweepers_timer_runs_through_a_reload_and_a_step_back(page):
    open_game(page, "minesweeper", "open 0,0", seats=ALONE, start=CORNERS)
    timer = page.get_by_role("timer")
    expect(timer).not_to_have_text("0:00")
    page.reload()
    press(page, "Previous move")
    expect(page.locator(".status")).to_contain_text("An earlier position")
    assert timer.inner_text() != "0:00"
    press(page, "Return")
    expect(page.locator(".status")).to_contain_text("Your move")
    taps(page, "3,1", "3,2")
    assert float(re.search(r"Time\s+([\d.]+) s", page.locator(".result").inner_text())[1]) >= 1


def test_a_win_after_an_undone_loss_is_marked_as_helped(page):
    open_game(page, "minesweeper", "open 0,0", "open 3,0", seats=ALONE, start=CORNERS)
    press(page, "Undo")
    press(page, "Take it back")
    expect(moves(page)).to_have_count(1)
    taps(page, "3,1", "3,2")
    expect(page.locator(".result h2")).to_have_text("You win, with help")
    assert "Helped: undo" in downloaded(page, "Export")


def test_the_same_board_has_the_same_mines_after_another_first_click(page):
    size = {"size": "beginner"}
    first = open_game(page, "minesweeper", "open 0,0", "resign", seats=ALONE, options=size)
    mines = api(page, f"saved/{first}")["view"]["layout"]
    press(page, "Same board")
    expect(moves(page)).to_have_count(0)
    spot(page, "{},{}".format(*mines[-1])).click()
    expect(page.locator(".result")).to_contain_text("A mine was opened")
    assert api(page, f"saved/{page.url.split('=')[1]}")["view"]["layout"] == mines


def test_the_tutor_warns_of_stalemate(page):
    start = "7k/8/6K1/8/8/8/8/5Q2 w"
    open_game(page, "chess", seats=("human", "engine"), start=start, tutor=True)
    taps(page, "f1 f7")
    expect(page.locator(".status")).to_contain_text("Qf7 is a blunder")
    press(page, "Take it back")
    expect(moves(page)).to_have_count(0)


def test_a_tutors_warning_holds_in_a_second_tab(page):
    open_game(page, "tictactoe", seats=("human", "engine"), start="XX./OO./...", tutor=True)
    taps(page, "a1")
    tab = second_tab(page)
    expect(tab.locator(".status")).to_contain_text("a1 is a blunder")
    expect(moves(tab)).to_have_count(1)
    press(tab, "Play on")
    expect(page.locator(".result h2")).to_have_text("Plywise wins")


def test_a_pause_is_never_missed_and_holds_in_a_second_tab(page):
    game_id = open_game(page, "pig", seats=("engine", "engine"))
    page.get_by_role("button", name="Pause").hover()
    page.mouse.down()
    expect(moves(page).nth(moves(page).count())).to_be_visible()
    page.mouse.up()
    expect(page.locator(".status")).to_contain_text("Paused")
    tab = second_tab(page)
    expect(tab.locator(".status")).to_contain_text("Paused")
    assert api(page, f"saved/{game_id}")["hold"] == "pause"


def test_nobody_resigns_for_the_engine(page):
    open_game(page, "chess", seats=("human", "engine"))
    page.get_by_label("Type a move").fill("resign 1")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_have_text("You can resign only for yourself")
    expect(page.locator(".status")).to_have_text("Your move")
