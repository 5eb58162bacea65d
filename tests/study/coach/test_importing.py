import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest
import sample_games
from helpers import plywise_cli
from study.coach.coached import FOOLS_MATE, HUNG_QUEEN, SCHOLARS_MATE, pgn, played, store

import plywise
from plywise.game import Result
from plywise.games import find
from plywise.study.coach import reading, reviewing
from plywise.study.coach.public import open_collection
from plywise.study.coach.selection import Selection
from plywise.study.library import Action, Library, LiveGame, Seat, Setup


def listed(*words):
    return plywise_cli("library", *words, "--json").answer


def test_a_game_is_stored_once_however_it_was_saved(tmp_path):
    (tmp_path / "games" / "old").mkdir(parents=True)
    (tmp_path / "games" / "a.pgn").write_text(pgn(FOOLS_MATE) + pgn(FOOLS_MATE, date="2024.03.10"))
    again = pgn("1.f3 e5 2.g4?? {oops} Qh4#", Annotator="X").replace("\n", "\r\n")
    (tmp_path / "games" / "old" / "B.TXT").write_bytes(again.encode("utf-16"))
    (tmp_path / "games" / ".DS_Store").write_bytes(b"\0\1")
    answer = plywise_cli("import", tmp_path / "games", "--no-review", "--json").answer
    assert (answer["added"], answer["duplicates"], answer["problems"]) == (2, 1, [])
    assert answer["waiting"] == 2


LONG = (
    "1. Nf3 Nf6 2. Ng1 Ng8 3. a3 a6 4. b3 b6 5. c3 c6 6. d3 d6 7. e3 e6 8. f3 f6 9. g3 g6 10. h3 h6"
)
ONLINE = {"Event": "Rated blitz", "Site": "https://example.org/1", "UTCTime": "18:00:00"}


@pytest.mark.parametrize(
    ("moves", "changes", "same"),
    [
        (LONG, {"Site": "?", "UTCTime": "?"}, True),
        (LONG, {"Event": "My best games", "white": "ANN"}, True),
        (LONG, {"date": "2024.??.??", "UTCTime": "?"}, True),
        (LONG, {"Round": "3"}, True),
        (LONG, {"UTCTime": "18:10:00"}, False),
        (LONG, {"Site": "https://example.org/2"}, False),
        (LONG, {"date": "2024.03.10"}, False),
        (LONG, {"result": "1-0"}, False),
        (FOOLS_MATE, {"Event": "Another"}, False),
    ],
)
def test_a_copy_may_lack_tags_but_not_contradict_them(moves, changes, same):
    first, second = pgn(moves, **ONLINE), pgn(moves, **ONLINE | changes)
    for games in ((first, second), (second, first)):
        assert store(*games, review=False).duplicates == same
        assert store(*games, review=False).added == 0
        open_collection().remove(Selection())


def test_an_undated_copy_stands_for_only_one_dated_game():
    games = [pgn(FOOLS_MATE, date=date) for date in ("?", "2024.01.01", "2024.01.02", "?")]
    assert store(*games, review=False).added == 2


def test_an_unknown_day_is_not_made_up():
    store(pgn(FOOLS_MATE, date="1997.??.??"), pgn(HUNG_QUEEN, date="1998.05.??"), review=False)
    assert [game["date"] for game in listed("--since", 1997)["games"]] == ["1998-05", "1997"]


def test_an_archive_is_read_as_its_files_are(tmp_path):
    with zipfile.ZipFile(tmp_path / "games.ZIP", "w") as archive:
        archive.writestr("2024/games.pgn", pgn(FOOLS_MATE))
        archive.writestr("__MACOSX/2024/._games.pgn", b"\0\5")
        archive.writestr("README", "eggs")
    (tmp_path / "broken.zip").write_bytes((tmp_path / "games.ZIP").read_bytes()[:-30])
    files = [tmp_path / "broken.zip", tmp_path / "games.ZIP"]
    imported = plywise.import_games(files, review=False)
    review = plywise.review_games(files, depth=3, workers=1)
    assert (imported.added, len(review.games), imported.problems) == (1, 1, review.problems)
    assert [Path(problem["file"]).name for problem in review.problems] == ["broken.zip", "README"]


def test_an_archive_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "games.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("games.pgn", " " * 2**21)
    monkeypatch.setattr("plywise.text.MAX_FILE_BYTES", 2**20)
    assert "over 1 MB" in plywise_cli("import", tmp_path / "games.zip").refusal


def test_a_limit_applies_to_the_games_that_still_wait():
    store(pgn(FOOLS_MATE), pgn(HUNG_QUEEN), depth=40, review=False)
    store(pgn(FOOLS_MATE), depth=30, review=False)
    queue = reviewing.ReviewQueue(open_collection())
    assert [json.loads(queue.job(record).wanted)["depth"] for record in (1, 2)] == [30, 40]
    assert plywise.import_games(depth=2, workers=1).reviewed == 2
    assert listed("--id", 2)["effort"]["depth"] == 2


def test_a_bad_game_is_reported_and_the_rest_are_kept():
    imported = store(pgn(FOOLS_MATE), pgn("1. e4 e5 2. Ke3 Nf6"), pgn(HUNG_QUEEN))
    assert (imported.added, imported.reviewed) == (2, 2)
    assert [problem["game"] for problem in imported.problems] == [2]
    assert "not stored" in imported.problems[0]["message"]
    with pytest.raises(plywise.InputError, match="no recorded game"):
        store("eggs")


def test_what_was_stored_is_told_before_the_reviews_begin(tmp_path):
    (tmp_path / "games.pgn").write_text(pgn(FOOLS_MATE) + pgn(HUNG_QUEEN, black="Cy"))
    with mock.patch.object(reviewing, "review_record", side_effect=KeyboardInterrupt):
        ran = plywise_cli("import", tmp_path / "games.pgn", "--depth", 2, "--workers", 1)
    assert ran.status == 130
    assert ran.out.index("2 added") < ran.out.index("Ann") < ran.out.index("Reviewing 2")
    assert "2 reviewed" in plywise_cli("import", "--workers", 1).out
    assert listed("--id", 1)["effort"]["depth"] == 2


def test_a_file_read_in_pieces_gives_the_same_games_and_problems(monkeypatch):
    games = [pgn("1. e5" if number % 7 == 6 else HUNG_QUEEN, Round=number) for number in range(30)]
    whole = store(*games, review=False)
    monkeypatch.setattr("plywise.study.coach.reading.PIECE_BYTES", 400)
    with mock.patch.object(reading, "_read", wraps=reading._read) as spy:
        cut = store(*games, review=False)
    assert spy.call_count > 5
    assert (cut.added, cut.duplicates, cut.problems) == (0, 26, whole.problems)


def test_the_commonest_name_is_suggested_and_said_once():
    games = [pgn(FOOLS_MATE, "Zoë", "Ben"), pgn(FOOLS_MATE, "Cy", "ZOË")]
    assert store(*games, me=()).suggested == "Zoë"
    assert plywise.insights("chess").games == 0
    assert plywise.import_games(me=" zoë").suggested is None
    store(pgn(HUNG_QUEEN, "Zoë"), me=())
    assert plywise.insights("chess").results == {
        "score": 0.3333,
        "wins": 1,
        "draws": 0,
        "losses": 2,
    }
    plywise.import_games(not_me="Zoë")
    assert plywise.insights("chess").games == 0


def test_the_replays_of_others_count_only_until_the_user_has_named_their_own():
    def replay(name):
        return played("minesweeper", ["1 3"], "1*.*/11../00..", [name])

    store(replay("Champion"), replay("Ben"), review=False)
    assert plywise.insights("minesweeper").games == 2
    store(replay("ann"), replay("You"), replay("Cy"), review=False)
    own = [game["players"] for game in listed()["games"] if game["side"] == 0]
    assert own == [["You"], ["ann"]]


def test_reviews_go_newest_first_and_resume_after_their_process_has_died(library):
    store(*(pgn(FOOLS_MATE, date=f"{year}.01.01") for year in (2021, 2023, 2022)), review=False)
    claim_and_die = (
        "import os, pathlib, sys; from plywise.study.library import Database;"
        "from plywise.study.coach.collection import Collection;"
        "from plywise.study.coach.reviewing import ReviewQueue;"
        "ReviewQueue(Collection(Database(pathlib.Path(sys.argv[1]))))._claim(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", claim_and_die, library]).returncode == 9
    with mock.patch.object(reviewing, "review_record", wraps=reviewing.review_record) as spy:
        assert plywise.import_games(workers=1).reviewed == 3
    assert [call.args[0].record for call in spy.call_args_list] == [2, 3, 1]


def test_a_review_that_fails_holds_up_no_other():
    store(pgn(FOOLS_MATE), pgn(HUNG_QUEEN), review=False)
    with open_collection().transaction(write=True) as database:
        database.execute("UPDATE record_texts SET text = '' WHERE record = 2")
    imported = plywise.import_games(workers=1)
    assert (imported.reviewed, imported.waiting, len(imported.problems)) == (1, 0, 1)


def test_a_stored_review_names_its_engine_and_can_be_redone_deeper():
    store(pgn(FOOLS_MATE), depth=2)
    before = listed("--id", 1)
    assert (before["effort"]["depth"], before["engine"][:8]) == (2, "Plywise ")
    assert before["review"]["moves"][2]["verdict"] == "blunder"
    assert "blunder" in plywise_cli("library", "--id", 1).out
    assert listed("--id", 1, "--redo", "--depth", 4, "--workers", 1)["effort"]["depth"] == 4
    reviewing.ReviewQueue(open_collection()).redo(Selection(id=1), plywise.Limit())
    assert listed("--id", 1)["effort"]["depth"] == 4, "the old review stands until the new is made"
    assert listed("--id", 1)["games"][0]["waiting"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ((), [4, 3, 2, 1]),
        (("tictactoe",), [4]),
        (("--player", "o'brien"), [2]),
        (("--player", "%"), [2]),
        (("--player", "' OR 1=1 --"), []),
        (("--result", "win"), [2]),
        (("--result", "win", "--player", "Ben"), [3, 1]),
        (("--result", "1-0"), [2]),
        (("--result", "unfinished"), [4]),
        (("--since", "2023-02", "--until", "2024"), [3, 2]),
        (("--until", "2022-12-31"), [1]),
        (("--opening", "sicilian"), [3]),
        (("--opening", "b2"), [3]),
    ],
)
def test_the_library_is_searched(words, found):
    store(
        pgn(FOOLS_MATE, date="2022.12.31", UTCTime="23:59:00"),
        pgn(SCHOLARS_MATE, black="O'Brien 100%", result="1-0", date="2023.02.01"),
        pgn(HUNG_QUEEN, date="2024.12.31"),
        review=False,
    )
    store(played("tictactoe", ["b2"]).replace("Start", "Date: 2025.01.01\nStart"), review=False)
    assert [game["id"] for game in listed(*words)["games"]] == found


def test_a_search_that_cannot_be_meant_is_refused():
    assert "no date" in plywise_cli("library", "--since", "03/04/2024").refusal
    assert "no result" in plywise_cli("library", "--result", "good").refusal


def test_an_export_holds_the_same_games(tmp_path):
    store(pgn(FOOLS_MATE, black='<b>[red]\\"B\\"'), pgn(HUNG_QUEEN))
    store(played("pig", ["roll", "roll"]))
    assert ".zip" in plywise_cli("library", "-o", tmp_path / "all.txt").refusal
    plywise_cli("library", "--annotated", "-o", tmp_path / "all.zip")
    shutil.unpack_archive(tmp_path / "all.zip", tmp_path / "all")
    assert "Blunder" in (tmp_path / "all" / "chess-games.pgn").read_text()
    again = plywise.import_games(tmp_path / "all.zip")
    assert (again.added, again.duplicates, again.problems) == (0, 3, [])
    assert '<b>[red]"B"' in plywise_cli("library", "chess").out


def test_deleting_asks_first():
    store(pgn(FOOLS_MATE), pgn(HUNG_QUEEN))
    plywise_cli("library", "--id", 1, "--delete", stdin="n\n")
    assert listed()["total"] == 2
    plywise_cli("library", "--id", 1, "--delete", stdin="y\n")
    assert [game["id"] for game in listed()["games"]] == [2]


def test_a_game_finished_in_the_app_joins_and_leaves_with_its_last_move():
    saved_games = Library(open_collection().database)
    saved = saved_games.create(
        Setup("chess", (Seat(), Seat("engine")), 0), ("You", "Plywise"), None
    )
    for ply, move in enumerate(("f2f3", "e7e5", "g2g4", "d8h4")):
        assert plywise.insights("chess").games == 0
        result = Result(-1, "checkmate") if ply == 3 else None
        saved = saved_games.append(saved, Action(ply % 2, move, move, 1), result)
    assert plywise.insights("chess").results["losses"] == 1
    saved_games.delete(saved.id)
    assert plywise.insights("chess").games == 0
    saved_games.restore(saved.id)
    assert plywise.insights("chess").games == 1


def test_the_finished_games_of_a_released_library_join(library):
    library.parent.mkdir()
    with closing(sqlite3.connect(library)) as database:
        database.executescript((Path(__file__).parents[1] / "library/format-1.sql").read_text())
    with open_collection().transaction() as database:
        joined = {row[0] for row in database.execute("SELECT saved_game FROM records")}
    assert joined == {7, 8, 9, 10}, "1 to 6 are unfinished"


def test_a_game_of_the_app_is_not_imported_twice_and_then_outlives_its_saved_game():
    saved_games, setup = Library(open_collection().database), Setup("chess", (Seat(), Seat()), 0)
    for _ in range(2):
        saved = saved_games.create(setup, ("You", "Ben"), None)
        for ply, move in enumerate(("f2f3", "e7e5", "g2g4", "d8h4")):
            result = Result(-1, "checkmate") if ply == 3 else None
            saved = saved_games.append(saved, Action(ply % 2, move, move, 1), result)
    exported = LiveGame(find("chess"), setup, saved_games.load(saved.id)[1]).record(saved)
    assert (store(exported, review=False).duplicates, listed()["total"]) == (1, 2)
    for number in (1, 2):
        saved_games.delete(number)
    assert listed()["total"] == 1


def test_a_game_of_openspiel_is_read_when_it_is_named_and_holds_up_no_other(tmp_path):
    pytest.importorskip("pyspiel")
    name = "openspiel:tic_tac_toe"
    record = played(name, ["x(1,1)", "o(0,1)"])
    with pytest.raises(plywise.InputError, match="--game"):
        store(record)
    assert store(record, game=name, review=False).added == 1
    assert store(pgn(FOOLS_MATE)).reviewed == 1
    plywise_cli("library", "-o", tmp_path / "all.zip")
    again = plywise.import_games(tmp_path / "all.zip", game=name, depth=2, workers=1)
    assert (again.duplicates, again.reviewed, again.problems) == (2, 1, [])


def test_a_users_game_is_reviewed_only_when_it_is_named():
    name = f"{sample_games.__file__}:Nim"
    store(played(name, ["2", "3", "1"]), game=name, review=False)
    with mock.patch("plywise.games.custom.loading.from_file", side_effect=AssertionError):
        assert plywise.import_games().reviewed == 0
    assert plywise.import_games(game=name, workers=1).reviewed == 1
    assert plywise.insights(name).reviewed == 1
