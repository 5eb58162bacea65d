"""Touch at 360 px, the keyboard, the middle button, and controls that are redrawn under a press."""

import re

import pytest
from playwright.sync_api import expect
from web.pages import (
    analysis_board,
    api,
    downloaded,
    moves,
    open_game,
    paste,
    saved_game,
    spot,
    upload,
    walk,
)

from plywise import games

CUT_OFF = """() => [...document.querySelectorAll("main :is(h1, h2, strong, small, button)")]
    .filter((each) => !each.closest(".unseen") && each.clientWidth)
    .filter((each) => each.scrollWidth > each.clientWidth + 1
        || each.getBoundingClientRect().right > innerWidth)
    .map((each) => each.textContent)"""
ON_SCREEN = """(element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const seen = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && Boolean(seen?.closest(".surface, .argument"));
}"""
XG_CLIPBOARD = """XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10

X:Player 1   O:Player 2
Score is X:0 O:0. Unlimited Game
Cube: 1
X to play 31

eXtreme Gammon Version: 2.10
"""


@pytest.mark.parametrize("file", ["a", "d"])
def test_two_taps_offer_a_promotion_and_a_third_makes_it(phone, file):
    pawn = {"a": "P7", "d": "3P4"}[file]
    open_game(phone, "chess", start=f"8/{pawn}/8/8/8/8/8/K6k w - - 0 1")
    spot(phone, f"{file}7").tap()
    spot(phone, f"{file}8").tap()
    phone.get_by_role("button", name="white rook").tap()
    expect(moves(phone)).to_have_text([f"{file}8=R"])


def test_a_double_tap_on_done_does_nothing_for_the_other_player(phone):
    game_id = open_game(phone, "backgammon", start="4HPwATDgc/ABMA 31")
    for name in ("8", "5", "6", "5"):
        spot(phone, name).tap()
    box = phone.get_by_role("button", name="Done").bounding_box()
    phone.clock.install()
    phone.clock.pause_at(2**32)
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + 12, box["y"] + 12)
        expect(phone.get_by_role("button", name="Double")).to_be_visible()
    phone.clock.resume()
    phone.get_by_role("button", name="Roll").tap()
    expect(moves(phone)).to_have_count(2)
    assert api(phone, f"saved/{game_id}")["steps"][1]["move"] == "roll"


def test_a_tree_is_saved_straight_after_an_edit(page):
    page.goto("#/tree?typed=[[1,2],[3,4]]")
    expect(page.locator(".figures")).to_be_visible()
    page.locator("textarea.typed").fill("[[71,72],[73,74]]")
    assert "73" in downloaded(page, "Save as SVG")


def test_nothing_is_cut_off_on_a_phone_and_a_new_page_starts_at_its_top(phone):
    engine = {"kind": "engine", "level": 3}
    setup = {"game": "backgammon", "seats": [{}, engine], "options": {"length": 11}}
    state = api(phone, "saved", setup)
    api(phone, f"saved/{state['id']}/actions", {"revision": 0, "action": "resign"})
    for _ in range(12):
        saved_game(phone, "minesweeper", seats=("human",))
    phone.goto("#/library")
    row = phone.locator(f'a[href="#/game?id={state["id"]}"]')
    row.scroll_into_view_if_needed()
    assert phone.evaluate("scrollY") > 0
    assert phone.evaluate(CUT_OFF) == []
    row.tap()
    expect(phone.locator(".result")).to_contain_text("Plywise (Intermediate) wins")
    assert (phone.evaluate("scrollY"), phone.evaluate(CUT_OFF)) == (0, [])
    phone.go_back()
    expect(row).to_be_in_viewport()
    phone.goto("#/play?game=chess")
    expect(phone.get_by_role("button", name="Start game")).to_be_visible()
    assert phone.evaluate(CUT_OFF) == []


def test_a_phone_spells_out_the_game_that_a_reviews_menu_cuts_short(phone):
    game = '[White "Ann Featherstonehaugh"]\n[Black "Ben Cholmondeley"]\n\n1. d4 1-0\n\n'
    upload(phone, "long.pgn", 2 * game)
    expect(phone.locator(".spelled-out")).to_be_visible()
    expect(phone.locator(".spelled-out")).to_contain_text("Ben Cholmondeley · 1-0")
    assert phone.evaluate(CUT_OFF) == []


def test_a_move_in_a_best_line_is_large_enough_to_touch(phone):
    phone.goto("#/analyse?game=tictactoe")
    expect(phone.get_by_role("button", name="Deeper")).to_be_visible()
    second = phone.locator(".best-lines button").nth(1)
    assert min(second.bounding_box()[side] for side in ("width", "height")) >= 44
    second.tap()
    expect(moves(phone)).to_have_count(2)


def test_a_pasted_position_replaces_the_old_and_arrows_work_after_a_move(page):
    analysis_board(page, "game=chess")
    box, fen = page.get_by_label("Position", exact=True), "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    box.click()
    page.keyboard.press("End")
    paste(page, box, fen)
    expect(page.locator(".piece")).to_have_count(3)
    box.click()
    walk(page, "e2 e4")
    page.keyboard.press("ArrowLeft")
    expect(box).to_have_value(fen)


def test_a_position_is_read_from_all_that_xg_copies(page):
    analysis_board(page, "game=backgammon")
    box = page.get_by_label("Position", exact=True)
    paste(page, box, "Have a look at this:\r\n" + XG_CLIPBOARD.replace("\n", "\r\n"))
    expect(box).to_have_value(re.compile("^4HPwATDgc/ABMA:"))
    expect(page.locator(".die")).to_have_count(2)


def test_a_tap_that_asks_why_opens_nothing_and_shows_the_proof_with_its_cells(phone):
    board = "/".join(["." * 30] * 15 + ["." * 26 + "*..*"])
    open_game(phone, "minesweeper", "open 0,0", seats=("human",), start=board)
    phone.get_by_text("Probabilities and proofs").tap()
    spot(phone, "15,27").tap()
    expect(phone.locator(".argument")).to_contain_text("(15,27)")
    expect(moves(phone)).to_have_count(1)
    phone.locator(".field-window").evaluate("field => field.scrollTo(0, 0)")
    phone.locator(".proofs button").first.tap()
    expect(phone.locator(".ruler.rows .named").last).to_have_text("15")
    assert phone.locator(".argument").evaluate(ON_SCREEN)
    assert phone.locator(".outline.subject").first.evaluate(ON_SCREEN)


def test_the_middle_button_chords_and_opens_nothing_else(page):
    words = ("minesweeper", "open 0,0", "flag 3,0")
    open_game(page, *words, seats=("human",), start="..../..../..../*..*")
    spot(page, "3,3").click(button="middle")
    spot(page, "2,1").click(button="middle")
    expect(moves(page).last).to_have_text("chord (2,1)")
    expect(page.locator(".result h2")).to_have_text("You win")


def test_fanoronas_diagrams_show_legal_turns(page):
    page.goto("#/rules?game=fanorona")
    expect(page.get_by_role("heading", name="Notation")).to_be_visible()
    notation, figures = games.find("fanorona").notation, page.locator("figure[data-move]").all()
    assert len(figures) == 4
    for figure in figures:
        view = notation.view(notation.read(figure.get_attribute("data-position")))
        (turn,) = (
            each for each in view["moves"] if each["move"] == figure.get_attribute("data-move")
        )
        taken = [point for step in turn["steps"] for point in step["captured"]]
        assert all(point in figure.inner_text() for point in taken)
        picture = page.request.get(figure.locator("img").get_attribute("src")).text()
        assert picture.count("<circle") == len(view["stones"])
