"""What a person does on the page, for the browser tests."""

from playwright.sync_api import expect


def spot(page, name):
    return page.locator(f'[data-spot="{name}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def begin(page, game, position=None, opponent="A friend", **choices):
    page.goto(f"#/play?game={game}" + (f"&position={position}" if position else ""))
    if opponent:
        page.get_by_role("radio", name=opponent).check()
    for label, value in choices.items():
        page.get_by_label(label, exact=True).select_option(value)
    press(page, "Start game")
    expect(page.locator(".status .prompt")).to_be_visible()


def moves(page):
    return page.locator(".moves .cell button")


def taps(page, *turns):
    """Each turn is the spots to tap, and must add one move to the list."""
    for turn in turns:
        count = moves(page).count()
        for name in turn.split():
            spot(page, name).click()
        expect(moves(page)).to_have_count(count + 1)
