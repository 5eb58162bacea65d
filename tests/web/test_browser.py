"""Drives a browser as a person would."""

import re

from playwright.sync_api import expect
from web.pages import begin, downloaded, moves, press, spot, taps

import plywise


def test_chess_is_played_by_click_drag_and_typing_then_resumed_and_reviewed(page):
    begin(page, "chess")
    taps(page, "f2 f3")
    spot(page, "e7").drag_to(spot(page, "e5"))
    expect(moves(page)).to_have_text(["f3", "e5"])
    press(page, "Undo")
    expect(moves(page)).to_have_text(["f3"])
    press(page, "Redo")
    expect(moves(page)).to_have_count(2)
    page.reload()
    page.get_by_label("Type a move").fill("g4")
    page.keyboard.press("Enter")
    expect(moves(page)).to_have_count(3)
    taps(page, "d8 h4")
    expect(page.locator(".result")).to_contain_text("Checkmate")
    page.locator(".result").get_by_role("link", name="Review").click()
    expect(page.locator(".verdict")).to_be_visible()
    moves(page).nth(2).click()
    expect(page.locator(".verdict")).to_contain_text("Allows mate in 1")


def test_a_pawn_promotes_to_the_chosen_piece(page):
    begin(page, "chess", "7k/P7/8/8/8/8/8/K7+w+-+-")
    for name in ("a7", "a8"):
        spot(page, name).click()
    page.get_by_role("button", name=re.compile("rook", re.I)).click()
    expect(moves(page)).to_have_text(["a8=R+"])


def test_the_tutor_offers_to_take_a_blunder_back(page):
    page.goto("#/play?game=tictactoe&position=XX./OO./...")
    page.get_by_text("Tutor").click()
    press(page, "Start game")
    taps(page, "a1")
    press(page, "Take it back")
    expect(moves(page)).to_have_count(0)
    press(page, "Hint")
    press(page, "More")
    expect(page.locator(".hint")).to_contain_text("c3")


def test_tictactoe_is_played_against_the_engine_by_keyboard(page):
    begin(page, "tictactoe", opponent="The engine")
    page.locator(".surface").focus()
    for key in ("ArrowUp", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(moves(page)).to_have_count(2)
    expect(moves(page).first).to_have_text("a3")
    press(page, "Resign")
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(page.locator(".result")).to_contain_text("Resignation")


def test_two_algorithms_are_watched_to_the_end(page):
    begin(page, "tictactoe", "X.O/.X./..O", opponent="Watch")
    expect(page.locator(".result")).to_contain_text("Draw")


def test_backgammon_is_played_checker_by_checker_with_the_cube(page):
    begin(page, "backgammon", "4HPwATDgc/ABMA+31")
    for name in ("24", "21"):
        spot(page, name).click()
    press(page, "Take back")
    for name in ("8", "5", "6", "5"):
        spot(page, name).click()
    press(page, "Done")
    expect(moves(page)).to_have_text(["31: 8/5 6/5"])
    expect(page.locator(".strip").last).to_contain_text("163 pips")
    press(page, "Double")
    expect(page.locator(".offer")).to_contain_text("Black doubles to 2. White may take")
    press(page, "Pass")
    expect(page.locator(".result h2")).to_have_text("Black wins 1 point")
    expect(page.locator(".result")).to_contain_text("Double passed")


def test_fanorona_asks_which_way_to_capture_and_lets_a_chain_stop(page):
    begin(page, "fanorona")
    for name in ("d3", "e3"):
        spot(page, name).click()
    press(page, "Withdraw: take 1")
    expect(moves(page)).to_have_text(["d3-e3W"])
    begin(page, "fanorona", "BB.B...../BBB.B..../BWBW...W./WWW.....W/WWWWW..W.+b")
    for name in ("c3", "d2"):
        spot(page, name).click()
    press(page, "Stop here")
    expect(moves(page)).to_have_text(["c3-d2A"])


def test_minesweeper_is_won_with_flags_and_proofs(page):
    begin(page, "minesweeper", "..../..../..../*..*", opponent=None)
    spot(page, "0,0").click()
    expect(moves(page)).to_have_count(1)
    page.get_by_text("Probabilities and proofs").click()
    page.locator(".proofs button").first.click()
    expect(page.locator(".argument")).to_contain_text("=")
    spot(page, "3,0").click(button="right")
    expect(moves(page)).to_have_count(2)
    page.get_by_role("radio", name="Open").check()
    taps(page, "2,0", "3,2")
    expect(page.locator(".result")).to_contain_text("3BV")


def test_a_users_game_is_played_through_the_plain_view(page):
    page.goto("")
    press(page, "Start game")
    spot(page, "1").click()
    expect(moves(page)).to_have_count(2)


def test_a_pasted_position_is_analysed_and_has_its_own_address(page):
    page.goto("#/analyse?game=chess")
    page.get_by_label("Position", exact=True).fill("4r2k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1")
    page.keyboard.press("Enter")
    expect(page.locator(".best-lines li").first).to_contain_text("mate in 2")
    page.reload()
    page.locator(".best-lines li").first.get_by_role("button", name="Nf7#").click()
    expect(page.locator(".result")).to_contain_text("Checkmate")


def test_a_position_is_set_up_on_the_board(page):
    page.goto("#/edit?game=tictactoe")
    spot(page, "b2").click()
    press(page, "Analyse")
    expect(page.get_by_label("Position", exact=True)).to_have_value(".../.X./...")


def test_a_file_is_reviewed_and_a_mistake_is_tried_again(page):
    name = "<img src=x onerror=alert(1)>"
    text = f'[White "{name}"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0'
    page.goto("#/review")
    upload = {"name": "game.pgn", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.locator(".strip").last).to_contain_text(name)
    moves(page).nth(5).click()
    press(page, "Try it again")
    for square in ("g7", "g6"):
        spot(page, square).click()
    expect(page.locator(".verdict")).to_contain_text("Well found")
    assert "Nf6 $4" in downloaded(page, "Export the review")


def test_a_search_is_stepped_through_compared_and_saved(page):
    typed = "[[3,12,8],[2,4,6],[14,5,2]]"
    page.goto(f"#/tree?typed={typed}")
    counts = [
        str(plywise.tree(typed, algorithm=name).summary["nodes"])
        for name in ("alphabeta", "minimax")
    ]
    expect(page.locator(".figures tr").nth(1).locator("td")).to_have_text(counts)
    expect(page.locator(".sentence")).to_contain_text("worth 3")
    press(page, "First step")
    first = page.locator(".sentence").inner_text()
    press(page, "Next step")
    expect(page.locator(".sentence")).not_to_have_text(first)
    assert downloaded(page, "Save as SVG").startswith("<svg")


def test_every_game_fits_a_phone_and_has_its_rules(phone):
    page = phone
    for game in plywise.list_games():
        for section, shown in (
            ("play", "main h1"),
            ("analyse", ".stage .board"),
            ("rules", "main h1"),
        ):
            page.goto("about:blank")
            page.goto(f"#/{section}?game={game['game']}")
            expect(page.locator(shown).first).to_be_visible()
            assert "cannot be shown" not in page.locator("main").inner_text()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url
