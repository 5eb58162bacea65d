"""The board that is found in a game's text, by mouse, touch and keyboard."""

from contextlib import contextmanager

import pytest
from games.custom.clickable import grid_games
from playwright.sync_api import expect
from web.conftest import watched_page
from web.pages import api, moves, open_game, press, spot
from web.servers import served

TWO_LEAPS = "Leapers(board='xo....o........x', player=0, left=20)"
CHAIN = "((0, 0), (0, 2), (2, 2))"


def cell(page, number):
    return spot(page, f"cell {number}")


def middle(page, number):
    box = cell(page, number).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def by_clicks(page, path):
    for number in path:
        cell(page, number).click()


def by_taps(page, path):
    for number in path:
        cell(page, number).tap()


def by_mouse_drag(page, path):
    page.mouse.move(**middle(page, path[0]))
    page.mouse.down()
    page.mouse.move(**middle(page, path[-1]), steps=3)
    page.mouse.up()


def by_finger_drag(page, path):
    screen = page.context.new_cdp_session(page)
    start, end = middle(page, path[0]), middle(page, path[-1])
    for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def by_keys(page, path):
    page.locator(".surface").focus()
    ring = page.locator(".surface .cursor")
    for number in path:
        for axis, back, on in (("x", "ArrowLeft", "ArrowRight"), ("y", "ArrowUp", "ArrowDown")):
            goal = float(cell(page, number).get_attribute(axis))
            while (here := float(ring.get_attribute(axis))) != goal:
                page.keyboard.press(on if here < goal else back)
                assert float(ring.get_attribute(axis)) != here
        page.keyboard.press("Enter")


@contextmanager
def serving(name, browser, home):
    """A page that takes touches, and the game's name."""
    game = f"{grid_games.__file__}:{name}"
    with served(home, game) as (address, _), watched_page(browser, address, has_touch=True) as page:
        api(page, "coach/pause", {"paused": True})
        yield page, game


@pytest.fixture(scope="module")
def leapers(running_browser, tmp_path_factory):
    with serving("Leapers", running_browser, tmp_path_factory.mktemp("home")) as opened:
        yield opened


@pytest.mark.parametrize("gesture", [by_clicks, by_taps, by_mouse_drag, by_finger_drag, by_keys])
def test_a_chain_of_jumps_is_made_in_every_way(leapers, gesture):
    page, game = leapers
    open_game(page, game, start=TWO_LEAPS)
    expect(page.locator(".man")).to_have_count(4)
    gesture(page, [0, 2, 10])
    expect(moves(page)).to_have_text([CHAIN])
    expect(page.locator(".surface .last")).to_have_count(3)
    expect(page.locator(".surface .taken")).to_have_count(2)


def test_a_lifted_piece_shows_its_targets_and_can_be_put_back(leapers):
    page, game = leapers
    open_game(page, game, start=TWO_LEAPS)
    expect(page.locator(".movable")).to_have_count(2)
    by_clicks(page, [0])
    expect(page.locator(".surface .target")).to_have_count(2)
    by_clicks(page, [7])
    expect(page.locator(".surface .target")).to_have_count(0)
    by_clicks(page, [0, 15, 11])
    expect(moves(page)).to_have_text(["((3, 3), (2, 3))"])


def test_a_click_that_fits_several_moves_asks_and_a_pass_has_a_button(running_browser, tmp_path):
    with serving("EitherMark", running_browser, tmp_path) as (page, game):
        open_game(page, game)
        expect(page.locator(".move-buttons button")).to_have_text(["pass"])
        by_clicks(page, [5])
        press(page, "Cancel")
        by_clicks(page, [6])
        press(page, "(1, 2, 'O')")
        expect(moves(page)).to_have_text(["(1, 2, 'O')"])


def test_a_click_anywhere_in_a_column_drops_a_disc_and_the_four_are_ringed(page):
    open_game(page, "connect4", *"1122")
    for count, number in enumerate((2, 37), 5):
        by_clicks(page, [number])
        expect(moves(page)).to_have_count(count)
    by_keys(page, [17])
    expect(moves(page)).to_have_text([*"1122334"])
    expect(page.locator(".surface .highlight")).to_have_count(4)
