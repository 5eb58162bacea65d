import csv
import io
import itertools
import random
from html.parser import HTMLParser

import pytest
from helpers import plywise_cli

import plywise
from plywise.arena import statistics, tournament
from plywise.arena.tournaments import ratings

FIELD = ("random", "greedy", "alphabeta:depth=3")
QUICK = {"games": 6, "workers": 1}
FIRST = "def agent(position, seconds):\n    return next(iter(position.moves()))\n"


def test_each_cell_of_the_cross_table_is_the_match_between_the_two():
    result = tournament("connect4", *FIELD, **QUICK)
    rows = {row.player: row for row in result.table}
    for a, b in itertools.combinations(sorted(FIELD), 2):
        match = plywise.match("connect4", a, b, **QUICK)
        assert rows[a].against[b] == [match.wins, match.draws, match.losses]
        assert rows[b].against[a] == rows[a].against[b][::-1]
    assert [row.elo for row in result.table] == sorted(row.elo for row in rows.values())[::-1]
    assert (result.games, result.table[0].player) == (18, "alphabeta:depth=3")


def test_a_gauntlet_pairs_the_first_player_alone():
    result = tournament("connect4", [*FIELD, "random"], gauntlet=True, **QUICK)
    games = {row.player: row.games for row in result.table}
    assert games == {"random": 18, "greedy": 6, "alphabeta:depth=3": 6, "random (2)": 6}


def test_a_player_is_added_or_changed_without_replaying_the_rest(tmp_path):
    settings = QUICK | {"output": tmp_path / "games"}
    bot = tmp_path / "bot.py"
    bot.write_text(f"import helper\n{FIRST}")
    (tmp_path / "helper.py").write_text("")
    tournament("connect4", *FIELD, **settings)
    grown = tournament("connect4", bot, *FIELD[::-1], **settings)
    assert (grown.resumed, grown.games) == (18, 36)
    assert grown.table == tournament("connect4", *FIELD, bot, games=6, workers=2).table
    assert tournament("connect4", bot, *FIELD, **settings).resumed == 36
    (tmp_path / "helper.py").write_text("DEPTH = 2")
    assert tournament("connect4", bot, *FIELD, **settings).resumed == 18
    assert (tmp_path / "games").read_text().count("Game: connect4") == 36
    assert tournament("connect4", *FIELD, fresh=True, **settings).resumed == 0


def test_a_function_keeps_its_games_until_it_or_what_it_uses_changes(tmp_path):
    def resumed(cell, column):
        scope = {"__name__": "__main__"}
        source = (
            f"COLUMN = {column}\nclass Bot:\n def choose(self, position, seconds): return COLUMN"
        )
        exec(compile(source, cell, "exec"), scope)
        players = {"mine": scope["Bot"](), "other": "random"}
        return tournament("connect4", players, games=2, workers=1, output=tmp_path / "g").resumed

    assert [resumed("<1>", 3), resumed("<2>", 3), resumed("<3>", 4)] == [0, 2, 0]


def test_ctrl_c_gives_the_table_so_far_and_the_same_call_resumes(tmp_path):
    def interrupt(what, done, total):
        if done:
            raise KeyboardInterrupt

    settings = QUICK | {"output": tmp_path / "games"}
    cut = tournament("connect4", *FIELD, progress=interrupt, **settings)
    assert (cut.interrupted, 0 < cut.games < 18, "Interrupted" in cut.to_html()) == (True,) * 3
    whole = tournament("connect4", *FIELD, **settings)
    assert (whole.resumed, whole.table) == (
        cut.games,
        tournament("connect4", *FIELD, **QUICK).table,
    )


def test_a_folder_enters_every_student_even_one_whose_file_is_broken(tmp_path):
    files = {"ann": f"import shared\n{FIRST}", "shared": "", "ben": "def agent(:", "cy": "x = 1"}
    for name, source in files.items():
        (tmp_path / f"{name}.py").write_text(source)
    words = ("tournament", "tictactoe", f"{tmp_path},timeout=20", "random", "--workers", 1)
    words += ("--games", 2, "--opening-plies", 0, "-o", tmp_path / "games.txt")
    ran = plywise_cli(*words, "--json")
    table = {row["player"]: row for row in ran.answer["table"]}
    assert {name: row["forfeits"] for name, row in table.items()} == {
        "ann": 0,
        "random": 0,
        "ben": 5,
        "cy": 5,
    }
    assert table["ann"]["interval"][0] < table["ann"]["elo"] < table["ann"]["interval"][1]
    assert "shared.py" in ran.err
    shown = plywise_cli(*words).out
    assert "ben forfeits 5 games (crash: SyntaxError" in shown
    assert "cy.py has no 'agent'" in shown


def test_a_student_may_hand_in_a_folder_or_a_class(tmp_path):
    files = {
        "Ann Lee/main.py": "from tools import pick\ndef agent(position, _): return pick(position)",
        "Ann Lee/tools.py": "def pick(position): return min(position.moves())",
        "ben.py": "class Bot:\n    def choose(self, position, _): return max(position.moves())",
        "cy/notes.txt": "",
        "di.ipynb": "{}",
    }
    for name, source in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    said = []
    result = tournament("connect4", tmp_path, games=2, workers=1, say=said.append)
    assert ({row.player for row in result.table}, result.forfeits) == ({"Ann Lee", "ben"}, [])
    assert said == ["Not entered, having no .py file that defines agent(): di.ipynb, cy"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_in_the_spreadsheet_and_the_report(tmp_path):
    names = ["=1+1", " @x;=2", '"><script>alert(1)</script>', "Zoë, B"]
    result = tournament("tictactoe", dict.fromkeys(names, "random"), games=2, workers=1)
    result.save(tmp_path / "table.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "table.csv").read_text("utf-8-sig"))))
    assert {row["player"] for row in rows} == {"'=1+1", "'@x;'=2", *names[2:]}
    assert [float(row["elo"]) for row in rows] == [round(row.elo, 1) for row in result.table]
    page = Page(result.to_html())
    assert all(name in page.text for name in names)
    assert not {"script", "link", "img", "src", "href"} & (page.tags | page.attributes)


DICE = """
from typing import NamedTuple
class Bet(NamedTuple):
    stake: int = 0
    player: int = 0
    won: int = 0
    max_score = 3
    interpreted = True
    def moves(self): return [1, 3]
    def chances(self): return [(1, 0.75), (-1, 0.25)]
    def play(self, move): return Bet(self.stake, 0, move) if self.stake else Bet(move, -1)
    def outcome(self): return self.stake * self.won or None
"""


def test_a_game_for_one_gets_a_mean_and_a_win_rate(tmp_path):
    (tmp_path / "bet.py").write_text(DICE)
    game, settings = f"{tmp_path}/bet.py", {"games": 400, "workers": 1}
    alone = plywise.match(game, "expectiminimax:depth=2", **settings)
    assert alone.interval[0] < 0.75 < alone.interval[1]
    assert alone.mean_interval[0] < 1.5 < alone.mean_interval[1]
    assert alone.mean == pytest.approx(3 * (2 * alone.win_rate - 1))
    best, other = tournament(game, "random", "expectiminimax:depth=2", **settings).table
    assert (best.mean, best.score, other.score) == (alone.mean, alone.win_rate, alone.win_rate)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("connect4 random", "two players at least"),
        ("connect4 random absent/", "no folder absent/"),
        ("connect4 random psychic", "no algorithm 'psychic'"),
        ("connect4 random greedy --games 0", "at least 1"),
        ("connect4 random greedy --csv same --html same", "a file each"),
    ],
)
def test_a_tournament_that_cannot_be_played_is_refused(words, told):
    assert told in plywise_cli("tournament", *words.split(), "--workers", 1).refusal


def simulated(truth, pairs, dice):
    samples = []
    for (a, one), (b, other) in itertools.combinations(enumerate(truth), 2):
        share = statistics.share_of(one - other)
        draws = min(0.3, share, 1 - share)
        for _ in range(pairs):
            games = dice.choices(
                (1, 0.5, 0), (share - draws / 2, draws, 1 - share - draws / 2), k=2
            )
            samples.append(ratings.Sample(a, b, 2, sum(games)))
    return samples


@pytest.mark.parametrize(("players", "pairs"), [(4, 20), (12, 1)])
def test_the_intervals_hold_the_true_ratings_nineteen_times_in_twenty(players, pairs):
    dice = random.Random(1)
    truth = [400 * (place / (players - 1) - 0.5) for place in range(players)]
    held = [
        low <= true <= high
        for _ in range(200)
        for true, (_, (low, high)) in zip(
            truth, ratings.fit(players, simulated(truth, pairs, dice)), strict=True
        )
    ]
    assert 0.92 <= sum(held) / len(held) <= 0.98


def test_two_players_are_as_far_apart_as_a_match_says():
    samples = [ratings.Sample(0, 1, 2, score) for score in (2, 1) * 5000]
    (a, _), (b, _) = ratings.fit(2, samples)
    assert (a - b, a + b) == (pytest.approx(190.85, abs=0.1), 0)


def test_a_player_who_wins_everything_has_a_finite_rating():
    samples = [ratings.Sample(a, b, 2, 2) for a, b in itertools.combinations(range(30), 2)] * 50
    rated = ratings.fit(30, samples)
    assert all(-20_000 < low < elo < high < 20_000 for elo, (low, high) in rated)
    assert rated == sorted(rated, reverse=True)
