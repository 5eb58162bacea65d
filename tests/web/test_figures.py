"""Every figure names its side and its scope."""

import re

from playwright.sync_api import expect
from web.pages import api, link, moves, open_game, press, upload

import plywise

OPENING = "-b----E-C---eE---c-e----B-"
MATCH = """ 3 point match

 Game 1
 You : 0                            Ben : 0
  1) 31: 24/23 24/21                 Doubles => 2
  2)  Takes                          64: 24/14
      Wins 2 points

 Game 2
 You : 2                            Ben : 0
  1) 61: 13/7 8/7                    52: 13/8 6/4
      Wins 1 point
"""


def figure_row(table, name):
    return table.locator("tr", has=table.page.get_by_role("rowheader", name=name, exact=True))


def test_a_backgammon_review_gives_the_matchs_figures_and_each_games(page, tmp_path):
    upload(page, "match.mat", MATCH)
    whole = page.locator(".figures", has_text="The whole match to 3: You 3, Ben 0")
    (tmp_path / "match.mat").write_text(MATCH)
    review = plywise.review_games(tmp_path / "match.mat", workers=1)
    alone = page.locator(".figures", has_text="Game 1 alone")
    for table, summary in ((whole, review.summary), (alone, review.games[0].summary)):
        wanted = [f"{side['pr']:g}" for side in summary]
        expect(figure_row(table, "PR").locator("td")).to_have_text(wanted)
    expect(page.locator("option").first).to_contain_text("You – Ben · You win 2 points")


def test_with_a_double_on_offer_each_chance_has_its_players_name(page):
    page.goto(f"#/analyse?game=backgammon&position=XGID={OPENING}:0:0:1:D:0:0:0:0:10")
    expect(page.locator(".findings > .chances")).to_contain_text("White wins")
    expect(page.locator(".best-lines .chances").first).to_contain_text("Black wins")
    expect(page.locator(".strip").first).to_contain_text("to take or pass")
    expect(page.locator(".strip").first).to_contain_text("for 1 point")


def test_a_games_result_and_a_roll_that_cannot_move_reach_the_move_list(page):
    closed_board = "XGID=aBBBBBB-C-----------------:0:0:1:21:2:0:1:3:10"
    open_game(page, "backgammon", "8/7 8/6", start=closed_board)
    expect(page.locator(".cell .note")).to_contain_text("cannot move")
    open_game(page, "backgammon", "resign gammon", options={"length": 3}, seed=1)
    expect(page.locator(".offer")).to_contain_text("offers to resign a gammon, worth 2 points")
    press(page, "Accept")
    expect(page.locator(".interruption")).to_contain_text("wins 2 points")
    expect(page.locator(".table")).to_contain_text("2 points, match to 3")


def test_play_from_here_takes_the_positions_own_match_and_cube(page):
    page.goto("#/play?game=backgammon")
    page.get_by_label("Length").fill("3")
    page.get_by_text("Cubeless").click()
    page.get_by_role("radio", name="A friend").check()
    press(page, "Start game")
    expect(page.locator(".moves")).to_be_visible()
    page.goto(f"#/analyse?game=backgammon&position=XGID={OPENING}:1:1:1:31:2:4:0:7:10")
    link(page, "Play from here")
    expect(page.locator("main .callout")).to_contain_text("A match to 7")
    press(page, "Start game")
    expect(page.locator(".strip").last).to_contain_text("2 points, match to 7")
    expect(page.locator(".cube")).to_have_text("2")


def test_chess_scores_are_whites_whoever_is_to_move(page):
    page.goto("#/analyse?game=chess&position=r3k3/pppp4/8/8/8/8/PPPP4/RQ2K3+b+-+-+0+1")
    expect(page.locator(".whose")).to_have_text("Scores for White")
    expect(page.locator(".best-lines .value").first).to_have_text(re.compile(r"^\+"))


def test_a_review_keeps_the_board_as_it_was_played_and_is_kind_to_a_sound_move(page):
    state = api(page, "saved", {"game": "chess", "seats": [{"kind": "engine", "depth": 1}, {}]})
    api(page, f"saved/{state['id']}/engine", {"revision": 0})
    page.goto(f"#/review?saved={state['id']}")
    expect(page.locator(".strip").last).to_contain_text("You")
    upload(page, "sound.pgn", "1. e4 e5 2. Nc3 *")
    for index in range(3):
        moves(page).nth(index).click()
        expect(moves(page).nth(index)).to_have_attribute("aria-current", "true")
        expect(page.locator(".arrow")).to_have_count(1)
        expect(page.locator(".arrow.played")).to_have_count(0)
        expect(page.locator(".verdict")).not_to_contain_text("Best was")


def test_watch_shows_its_time_limit_and_offers_only_what_can_play(page):
    page.goto("#/play?game=chess")
    page.get_by_role("radio", name="Watch").check()
    white = page.get_by_role("group", name="White settings")
    assert "bestfirst" not in white.locator("option").all_inner_texts()
    assert "bestfirst" in api(page, "game?name=fanorona")["algorithms"]
    page.goto("#/play?game=connect4")
    page.get_by_role("radio", name="Watch").check()
    first = page.get_by_role("group", name=re.compile("settings")).first
    first.get_by_role("combobox").select_option("minimax")
    first.get_by_label("Depth").fill("30")
    press(page, "Start game")
    expect(page.locator(".strip").last).to_contain_text("minimax (depth 30, up to 1 s)")
    expect(page.locator(".status")).to_contain_text(re.compile(r"reached depth \d+ of 30"))


def test_a_minesweeper_review_names_its_figures(page):
    words = ("minesweeper", "open 0,0", "open 3,0")
    open_game(page, *words, seats=("human",), start="..../..../..../*..*")
    link(page, "Review")
    expect(figure_row(page.locator(".reviewing .figures"), "3BV")).to_be_visible()
    press(page, "Next mistake")
    press(page, "Try it again")
    page.locator('[data-spot="3,2"]').click()
    expect(page.locator(".verdict")).to_contain_text("Well found")
