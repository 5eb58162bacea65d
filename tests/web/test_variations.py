"""The analysis board keeps a tree, in every game, through reloads, Back and second tabs."""

import io
import re
from urllib.parse import urlsplit

import chess.pgn
import pytest
from playwright.sync_api import expect
from web.pages import (
    analysis_board,
    downloaded,
    link,
    moves,
    open_game,
    paste,
    press,
    second_tab,
    turn_engine_off,
    upload,
    walk,
)
from web.servers import served

PGN = """[White "Ann"]
[Black "Ben"]
[Result "*"]

1. e4! {Best by <b>test</b> [%clk 0:03:00]} e5
(1... c5 {The Sicilian} 2. b4 (2. Nf3 d6)) 2. Nf3 *"""


def side_lines(page):
    return page.locator(".interruption > .variation")


def test_a_line_outlives_a_branch_a_reload_and_a_visit_elsewhere(page):
    analysis_board(page, "game=chess")
    walk(page, "e2 e4", "c7 c5", "b2 b4")
    press(page, "Start")
    expect(page.get_by_role("button", name="Previous move")).to_be_disabled()
    walk(page, "d2 d4")
    page.reload()
    link(page, "Set up")
    expect(page.get_by_role("heading", name="Set up a position")).to_be_visible()
    page.go_back()
    expect(moves(page)).to_have_text(["e4", "c5", "b4"])
    expect(side_lines(page).locator("[aria-current=true]")).to_have_text("1. d4")


@pytest.mark.parametrize(
    ("game", "first", "other"), [("tictactoe", "b2", "a1"), ("fanorona", "e2 e3", "d2 e3")]
)
def test_a_variation_is_promoted_commented_deleted_restored_and_saved(page, game, first, other):
    analysis_board(page, f"game={game}")
    walk(page, first)
    main = moves(page).inner_text()
    press(page, "Start")
    expect(page.get_by_role("button", name="Previous move")).to_be_disabled()
    walk(page, other)
    tab = second_tab(page)
    page.bring_to_front()
    press(page, "Promote")
    expect(side_lines(page)).to_have_text(f"1. {main}")
    press(page, "Comment")
    page.keyboard.type("worth a <try>")
    expect(tab.locator(".comment")).to_have_text("worth a <try>")
    press(page, "Delete")
    expect(moves(tab)).to_have_text([main])
    press(page, "Undo")
    expect(side_lines(page)).to_have_text(f"1. {main}")
    press(page, "Save to the library")
    page.keyboard.type(f"My {game}")
    page.keyboard.press("Enter")
    expect(page.locator(".analysis-name")).to_have_text(f"My {game}")
    link(page, "Library", ".masthead")
    page.get_by_role("link", name=f"My {game}").click()
    expect(page.locator(".comment")).to_have_text("worth a <try>")


def test_a_tab_catches_up_with_an_edit_made_while_it_was_opening(page):
    analysis_board(page, "game=tictactoe")
    walk(page, "b2")
    expect(page).to_have_url(re.compile("id="))
    tab, held = page.context.new_page(), []
    tab.route("**/api/board", lambda route: held.append(route))
    with tab.expect_request("**/api/board"):
        tab.goto(page.url)
    page.bring_to_front()
    press(page, "Comment")
    page.get_by_role("textbox", name="Comment").fill("the centre")
    expect(page.locator(".comment")).to_have_text("the centre")
    held[0].continue_()
    tab.unroute("**/api/board")
    expect(tab.locator(".comment")).to_have_text("the centre")


def test_a_game_brings_its_moves_and_they_outlive_a_step_back_and_a_reload(page):
    open_game(page, "chess960", "a2a3", "a7a6", "h2h3", "resign")
    turn_engine_off(page)
    press(page, "Analyse this position")
    expect(page.locator(".analysis .cell [aria-current=true]")).to_have_text("h3")
    press(page, "Start")
    expect(page.get_by_role("button", name="Previous move")).to_be_disabled()
    page.reload()
    expect(moves(page)).to_have_text(["a3", "a6", "h3"])
    walk(page, "b2 b3")
    expect(side_lines(page)).to_have_text("1. b3")
    expect(moves(page)).to_have_text(["a3", "a6", "h3"])


def test_a_comment_typed_while_the_server_is_down_is_stored_when_it_is_back(
    tmp_path, running_browser
):
    with running_browser.new_context() as context:
        page = context.new_page()
        with served(tmp_path) as (address, _):
            page.goto(f"{address}static/icon.svg")
            turn_engine_off(page)
            page.goto(f"{address}#/analyse?game=tictactoe&moves=b2")
            press(page, "Comment")
        page.keyboard.type("the centre")
        expect(page.locator("#toasts")).to_contain_text("not answering")
        with served(tmp_path, port=urlsplit(address).port):
            expect(page.locator(".comment")).to_have_text("the centre")


def test_a_chess_tree_goes_in_and_out_as_pgn(page):
    analysis_board(page, "game=chess")
    paste(page, page.get_by_label("Position", exact=True), PGN)
    expect(moves(page)).to_have_text(["e4!", "e5", "Nf3"])
    expect(page.locator(".comment").first).to_have_text("Best by <b>test</b>")
    press(page, "2. b4")
    expect(page.get_by_label("Position", exact=True)).to_have_value(re.compile("1P2P3"))
    page.keyboard.press("ArrowLeft")
    expect(side_lines(page).locator("[aria-current=true]")).to_have_text("1… c5")
    written = downloaded(page, "Export as PGN")
    ours, theirs = (chess.pgn.read_game(io.StringIO(text)) for text in (written, PGN))
    assert str(ours.mainline()) == str(theirs.mainline())
    assert [str(node) for node in ours.next().variations] == [
        str(node) for node in theirs.next().variations
    ]
    assert re.fullmatch(r"\d{4}\.\d\d\.\d\d", ours.headers["Date"])


def test_a_review_shows_the_files_own_variations_and_comments(page):
    upload(page, "study.pgn", PGN)
    expect(page.locator(".comment")).to_have_text(["Best by <b>test</b>", "The Sicilian"])
    press(page, "2. b4")
    expect(page.locator(".verdict")).to_contain_text("After b4")
    turn_engine_off(page)
    press(page, "Analyse")
    expect(page.locator(".analysis .variation [aria-current=true]")).to_have_text("2. b4")


def test_no_double_is_listed_once_and_offers_the_dice(page):
    page.goto(
        "#/analyse?game=backgammon&position=XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10"
    )
    expect(page.locator(".strip").last).to_contain_text("on roll")
    no_double = page.locator(".best-lines").get_by_role("button", name="no double")
    no_double.click()
    expect(page.locator(".rolls button")).to_have_count(21)
    with page.expect_response("**/api/board"):
        no_double.click()
    page.locator(".rolls").get_by_role("button", name="31").click()
    expect(moves(page)).to_have_text(["no double", "31"])
