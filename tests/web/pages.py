"""What a person does on the page, for the browser tests."""

from pathlib import Path

from playwright.sync_api import expect

CATCH_DOWNLOAD = """() => {
    const create = URL.createObjectURL;
    window.caught = new Promise((resolve, reject) => {
        setTimeout(reject, 90_000, "nothing was downloaded");
        URL.createObjectURL = (blob) => (resolve(blob), create(blob));
    });
}"""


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


def link(page, name, within="main"):
    page.locator(within).get_by_role("link", name=name, exact=True).click()


def paste(page, box, text):
    """As the browser does it: the page may take the event over, or else the text is inserted."""
    script = """(box, text) => {
        const event = new Event("paste", { bubbles: true, cancelable: true });
        event.clipboardData = { getData: () => text };
        if (box.dispatchEvent(event)) document.execCommand("insertText", false, text);
    }"""
    box.evaluate(script, text)


def upload(page, name, text):
    page.goto("#/review")
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def downloaded(page, button):
    if page.context.browser.browser_type.name == "firefox":
        # Playwright hears of no download there, so the file is read as the page hands it over.
        page.evaluate(CATCH_DOWNLOAD)
        press(page, button)
        return page.evaluate("caught.then((blob) => blob.text())")
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_text("utf-8")


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def api(page, path, body=None):
    answer = page.request.fetch(f"api/{path}", method="GET" if body is None else "POST", data=body)
    assert answer.ok, answer.text()
    return answer.json()


def saved_game(page, game, *actions, seats=("human", "human"), **setup):
    """Makes a game through the API, and returns its id."""
    state = api(page, "saved", {"game": game, "seats": [{"kind": k} for k in seats], **setup})
    for action in actions:
        body = {"revision": state["revision"], "action": action}
        state = api(page, f"saved/{state['id']}/actions", body)
    return state["id"]


def open_game(page, *words, **setup):
    game_id = saved_game(page, *words, **setup)
    page.goto(f"#/game?id={game_id}")
    expect(page.locator(".status > *").first).to_be_visible()
    return game_id


def turn_engine_off(page):
    """For the analysis board, which is quicker where its lines do not matter."""
    page.evaluate("localStorage.setItem('plywise.engine', 'false')")


def analysis_board(page, query):
    page.goto("static/icon.svg")
    turn_engine_off(page)
    page.goto(f"/#/analyse?{query}")
    expect(page.get_by_label("Position", exact=True)).not_to_have_value("")


def walk(page, *turns):
    """Each turn is the spots to click on the analysis board, and must change its position."""
    box = page.get_by_label("Position", exact=True)
    for turn in turns:
        before = box.input_value()
        for name in turn.split():
            spot(page, name).click()
        expect(box).not_to_have_value(before)
