from statistics import fmean

import pytest
from helpers import plywise_cli
from study.coach.coached import FOOLS_MATE, HUNG_QUEEN, SCHOLARS_MATE, pgn, store

import plywise
from plywise import games
from plywise.study.coach.breakdown import Results, Topic
from plywise.study.coach.explorer import explore
from plywise.study.coach.insights import errors_behind
from plywise.study.coach.public import open_collection
from plywise.study.coach.selection import Selection
from plywise.study.coach.weaknesses import weaknesses
from plywise.study.review import Upload

GAMES = [
    pgn(FOOLS_MATE, date="2024.01.03"),
    pgn(SCHOLARS_MATE, "Ben", "Ann", "1-0", date="2024.01.01"),
    pgn(HUNG_QUEEN, "Ben", "Ann", date="2024.01.02"),
    pgn(HUNG_QUEEN, "Cy", "Di"),
]


def test_the_figures_are_those_of_the_players_own_moves():
    store(*GAMES)
    reviews = plywise.review_games(Upload("games", "".join(GAMES[:3]).encode()), depth=3, workers=1)
    sides = [(game, game.players.index("Ann")) for game in reviews.games]
    accuracies = [game.summary[side]["accuracy"] for game, side in sides]
    own = [move for game, side in sides for move in game.moves if move.player == side]
    found = plywise_cli("insights", "chess", "--json").answer
    assert found["games"] == 3
    assert [point["accuracy"] for point in found["trend"]] == [accuracies[at] for at in (1, 2, 0)]
    assert found["measures"][0]["mean"] == pytest.approx(fmean(accuracies), abs=0.001)
    for parts in (found["by_phase"], found["by_side"]):
        assert sum(part["decisions"] for part in parts) == len(own)
        assert sum(part["errors"] for part in parts) == sum(bool(move.verdict) for move in own)
    assert [(one["side"], one["games"], one["score"]) for one in found["by_side"]] == [
        ("White", 1, 0),
        ("Black", 2, 0.5),
    ]
    sicilian = next(one for one in found["by_opening"] if one["name"].startswith("Sicilian"))
    assert (sicilian["eco"], sicilian["games"], sicilian["score"]) == ("B20", 1, 1)
    assert {one["error"]: one["blunders"] for one in found["by_error"]}["allowed mate"] == 2
    assert (found["weaknesses"], "Too few" in found["note"]) == ([], True)
    hurried = Selection(dimension="time_left", topic="under 10 seconds")
    assert [one["label"] for one in errors_behind(open_collection(), hurried, 9)] == ["2. g4"]


def test_a_repeated_error_is_named_in_plain_words():
    store(*(pgn(FOOLS_MATE, Round=number) for number in range(10)))
    assert plywise.insights("chess").weaknesses[0]["topic"] == "allowed mate"
    assert "It happened in 10 of your 10 reviewed games" in plywise_cli("insights", "chess").out


def phase(name, decisions, blunders):
    return Topic("phase", name, 20, min(blunders, 20), decisions, 20.0 * blunders, 0, 0, blunders)


def test_a_difference_that_chance_explains_is_not_called_a_weakness():
    level = {"French Defense": Results(4, 0, 6), "Italian Game": Results(6, 0, 4)}
    found = weaknesses([phase("opening", 100, 6), phase("endgame", 100, 9)], level, 20, {})
    assert [one.cost for one in found] == [0], "only where most was lost is told"
    clear = {"French Defense": Results(2, 0, 18), "Italian Game": Results(12, 0, 8)}
    found = weaknesses([phase("opening", 100, 6), phase("endgame", 100, 20)], clear, 40, {})
    assert [(one.topic, round(one.cost)) for one in found] == [
        ("French Defense", 1000),
        ("endgame", 280),
    ]


def test_a_long_trend_has_runs_of_games_that_the_library_can_list(monkeypatch):
    monkeypatch.setattr("plywise.study.coach.insights.MOST_POINTS", 2)
    store(*(pgn(FOOLS_MATE, date=f"2024.01.0{day}") for day in range(1, 6)))
    old, new = plywise.insights("chess").trend
    behind = open_collection().search(Selection(measure="accuracy"), old["games"], old["skip"])
    assert ([game.id for game in behind], new["games"]) == ([2, 1], 3)


def test_the_explorer_follows_transpositions_in_the_players_games_only():
    store(
        pgn("1. d4 Nf6 2. c4 e6 3. Nc3", result="1-0"),
        pgn("1. c4 e6 2. d4 Nf6 3. Nc3", result="1/2-1/2"),
        pgn("1. c4 Nf6 2. d4 e6 3. g3", "Ben", "Ann", "1-0"),
        pgn("1. d4 Nf6 2. c4 e6 3. a3", "Cy", "Di"),
        review=False,
    )
    chess = games.find("chess")
    reached = chess.notation.read("rnbqkb1r/pppp1ppp/4pn2/8/2PP4/8/PP2PPPP/RNBQKBNR w KQkq - 0 3")
    assert explore(open_collection(), chess, reached)["moves"] == [
        {"move": "b1c3", "label": "Nc3", "games": 2, "wins": 1, "draws": 1, "losses": 0},
        {"move": "g2g3", "label": "g3", "games": 1, "wins": 0, "draws": 0, "losses": 1},
    ]
    assert [
        one["label"] for one in explore(open_collection(), chess, reached, side=1)["moves"]
    ] == ["g3"]
    open_collection().remove(Selection(side=1))
    assert [one["label"] for one in explore(open_collection(), chess, reached)["moves"]] == ["Nc3"]


@pytest.mark.parametrize("command", ["insights", "practice", "library"])
def test_a_newcomer_is_told_what_to_do_first(command):
    assert "plywise import" in plywise_cli(command, "chess").out
