"""Going back, reloading, a second tab or a mistake never costs a person their work."""

import re

import pytest
from playwright.sync_api import expect
from web.pages import (
    analysis_board,
    api,
    downloaded,
    link,
    moves,
    open_game,
    paste,
    press,
    saved_game,
    spot,
    turn_engine_off,
    upload,
)

SCHOLAR = '[White "Ann"]\n[Black "Ben"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n'


def test_a_review_comes_back_at_the_same_game_and_move(page):
    upload(page, "two.pgn", '[White "Cy"]\n[Black "Di"]\n\n1. d4 1/2-1/2\n\n' + SCHOLAR)
    menu = page.get_by_label("Game", exact=True)
    expect(menu.locator("option")).to_have_text(["1. Cy – Di · ½-½", "2. Ann – Ben · 1-0"])
    menu.select_option(index=1)
    page.get_by_role("button", name="3... Nf6").click()
    press(page, "Flip the board")
    turn_engine_off(page)
    expect(page.locator(".verdict")).to_contain_text("Nf6")
    link(page, "Analyse")
    expect(page.locator(".analysis .strip").last).to_contain_text("Black")
    expect(moves(page)).to_have_count(7)
    expect(page.locator(".cell [aria-current=true]")).to_have_text("Bc4")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator(".verdict .prompt")).to_contain_text("3... Nf6")
        expect(page.locator(".strip").last).to_contain_text("Ben")


def test_an_export_asked_for_at_once_waits_for_all_six_games(page):
    upload(page, "six.pgn", "".join(f'[White "{n}"]\n\n1. {n}3 *\n\n' for n in "abcdef"))
    assert downloaded(page, "Export the review").count("[White ") == 6


def test_an_export_says_how_many_games_it_waits_for(page):
    def as_if_running(route):
        state = route.fetch().json()
        route.fulfill(json=state | {"done": False, "fraction": 0.5, "games": state["games"][:1]})

    page.route(re.compile(r"/api/uploads/\w+(/start)?$"), as_if_running)
    upload(page, "two.pgn", '[White "A"]\n\n1. g3 *\n\n[White "B"]\n\n1. h3 *\n')
    press(page, "Export the review")
    expect(page.locator(".advance")).to_contain_text("1 of 2 games judged. The export will start")
    page.unroute_all(behavior="ignoreErrors")


def test_the_library_lists_each_game_once_and_follows_other_tabs(page):
    ids = [saved_game(page, "tictactoe") for _ in range(52)]
    page.goto("#/library")
    rows = page.locator(".games li > a")
    expect(rows).to_have_count(50)
    api(page, f"saved/{ids[0]}/actions", {"revision": 0, "action": "b2"})
    expect(rows.first).to_have_attribute("href", f"#/game?id={ids[0]}")
    press(page, "Show older games")
    expect(rows.nth(51)).to_be_visible()
    listed = rows.evaluate_all("rows => rows.map((row) => Number(row.hash.split('=')[1]))")
    assert listed[:52] == [ids[0], *ids[:0:-1]]

    tab = page.context.new_page()
    tab.goto(f"#/game?id={ids[0]}")
    expect(moves(tab)).to_have_text(["b2"])
    page.bring_to_front()
    page.locator(".games li").first.get_by_role("button", name="Delete").click()
    expect(tab.locator(".status")).to_contain_text("has been deleted")
    expect(rows.first).to_have_attribute("href", f"#/game?id={ids[-1]}")
    press(page, "Undo")
    expect(rows.first).to_have_attribute("href", f"#/game?id={ids[0]}")
    expect(tab.locator(".status")).to_contain_text("to move")


@pytest.mark.parametrize("text", ["1. e4 e5 2. Ke3 Nc6", '[White "Ann"]\n\n1. e5 e6'])
def test_pasted_text_with_an_illegal_move_stays(page, text):
    page.goto("#/review")
    page.get_by_label("A game as text").fill(text)
    press(page, "Review the text")
    expect(page.locator("main .callout")).to_contain_text("illegal")
    page.reload()
    expect(page.get_by_label("A game as text")).to_have_value(text)


def test_a_game_with_an_illegal_move_stays_in_the_position_box(page):
    analysis_board(page, "game=chess")
    box, text = page.get_by_label("Position", exact=True), SCHOLAR + "1. e4 e5 2. Ke3 Nc6 *"
    paste(page, box, text)
    expect(page.locator(".fault")).to_contain_text("illegal")
    expect(box).to_have_value(text)
    press(page, "Open what can be read")
    expect(moves(page)).to_have_count(7)


def test_another_programs_file_is_named_with_how_to_export_it(page):
    for suffix, name, advice in (
        ("xg", "eXtreme Gammon file", "export the match as text"),
        ("xgp", "eXtreme Gammon position", "XGID"),
        ("cbh", "ChessBase", "as PGN"),
        ("mvf", "Minesweeper Clone", ".evf"),
    ):
        upload(page, f"mine.{suffix}", "\1\0\0\0\0\2")
        expect(page.locator("main .callout")).to_contain_text(re.compile(f"{name}.*{advice}"))


def test_a_typed_move_that_is_refused_stays_and_is_quoted_as_typed(page):
    open_game(page, "chess")
    page.get_by_label("Type a move").fill("e5")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_have_text(re.compile("^e5 is illegal"))
    expect(page.get_by_label("Type a move")).to_have_value("e5")


def test_a_position_that_was_set_up_is_kept_with_its_en_passant_square(page):
    page.goto("#/edit?game=chess&position=4k3/8/8/3pP3/8/8/8/4K3+w+-+d6+0+9")
    press(page, "White queen")
    spot(page, "a1").click()
    press(page, "Analyse")
    edited = "4k3/8/8/3pP3/8/8/8/Q3K3 w - d6 0 9"
    expect(page.get_by_label("Position", exact=True)).to_have_value(edited)
    page.go_back()
    expect(page.locator(".position-text")).to_have_text(edited)
    page.get_by_label("En passant").last.select_option("None")
    page.reload()
    expect(page.locator(".position-text")).to_have_text(edited.replace("d6", "-"))


def test_undo_in_a_finished_game_asks_first(page):
    open_game(page, "tictactoe", "a1", "b1", "a2", "b2", "a3")
    page.keyboard.press("u")
    press(page, "Cancel")
    expect(page.locator(".result")).to_be_visible()
    press(page, "Undo")
    press(page, "Take it back")
    expect(moves(page)).to_have_count(4)


@pytest.mark.parametrize(
    ("game", "actions"),
    [
        ("tictactoe", ["b2", "a2"]),
        ("connect4", ["4"]),
        ("pig", ["roll"]),
        ("fanorona", ["e2-e3A"]),
        ("nim", ["1"]),
    ],
)
def test_our_own_export_has_its_date_and_is_reviewed(page, game, actions):
    name = api(page, "games")["featured"] if game == "nim" else game
    open_game(page, name, *actions)
    record = downloaded(page, "Export")
    assert re.search(r"Date: \d{4}\.\d\d\.\d\d", record)
    upload(page, "game.txt", record)
    expect(moves(page)).to_have_count(len(actions) + 1)


@pytest.mark.parametrize(
    ("game", "seats"), [("chess", 2), ("backgammon", 2), ("minesweeper", 1), ("gomoku", 2)]
)
def test_an_export_in_a_games_own_format_has_its_date(page, game, seats):
    actions = ["open 0,0", "resign"] if game == "minesweeper" else ["resign"]
    open_game(page, game, *actions, seats=["human"] * seats)
    assert re.search(r"20\d\d[.-]\d\d[.-]\d\d", downloaded(page, "Export"))
