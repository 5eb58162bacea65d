import pytest
from games.minesweeper.plain import GAME
from hypothesis import given
from hypothesis import strategies as st

from plywise import text as texts
from plywise.base.coaching import coach_of
from plywise.base.judge import judge_of
from plywise.base.review import Problem
from plywise.base.reviewer import reviewer_of
from plywise.errors import LimitError
from plywise.game import Limit, Request

pytestmark = pytest.mark.bounds

REVIEWER = reviewer_of(GAME)


def recorded(start, *actions, **options):
    session = GAME.session(start, 3, options)
    for action in actions:
        session.apply(action)
    return session.record(["Player"])


def reviewed(text):
    [record] = REVIEWER.read(text, {})
    return REVIEWER.judge(record, Limit(), {})


def test_each_click_is_proved_needless_or_forced():
    game = reviewed(recorded("0.*..*..*.. 3", "0 4", "0 1", "f 0 5", "0 9", "0 2"))
    kinds = ["needless guess", "proved", "mark", "forced guess", "known mine"]
    assert [move.kind for move in game.moves] == kinds
    assert [move.fatal for move in game.moves] == [False] * 4 + [True]


def test_a_needless_guess_is_marked_even_if_it_was_lucky():
    [move] = reviewed(recorded("0..../...*. 1", "0 4")).moves
    assert (move.kind, move.verdict, move.fatal) == ("needless guess", "blunder", False)
    assert move.safety == pytest.approx(5 / 6)
    assert move.best in ([0, 1], [1, 0], [1, 1])


def test_a_forced_guess_is_not_blamed_for_bad_luck():
    game = reviewed(recorded("1*/1. 1", "0 1"))
    [move] = game.moves
    assert (move.kind, move.verdict, move.loss, move.fatal) == ("forced guess", None, 0, True)
    assert (move.safety, move.win, move.best_win) == (0.5, 0.5, 0.5)
    assert (game.summary[0]["result"], game.summary[0]["forced_guesses"]) == ("lost", 1)


def test_a_poor_forced_guess_loses_winning_chances():
    """At an end the number tells all; in the middle it tells nothing."""
    [move] = reviewed(recorded("*..", "0 1", first_click="safe")).moves
    assert (move.win, move.best_win) == pytest.approx((1 / 3, 2 / 3))
    assert (move.loss, move.verdict) == (33.33, "blunder")


def test_a_chord_is_as_safe_as_all_its_cells_together():
    move = reviewed(recorded("1*/.. 1", "f 0 1", "c 0 0")).moves[-1]
    assert move.safety == pytest.approx(1 / 3)


def test_a_provably_wrong_flag_is_noted():
    assert "wrong flag" in reviewed(recorded("0.* 1", "f 0 1")).moves[0].comment


@pytest.mark.parametrize("mode", ["classic", "no-guess", "fair"])
def test_the_engines_own_games_replay_and_have_no_fault(mode):
    session = GAME.session(None, 5, {"size": "8x8x16", "mode": mode})
    while not session.result():
        session.apply(GAME.analyst().choose(session, Request()))
    game = reviewed(session.record(["Plywise"]))
    assert game.final == GAME.notation.format(session.position)
    assert game.moves[0].kind == "first"
    assert not any(move.loss for move in game.moves)
    assert session.view()["figures"].items() <= game.summary[0].items()


def test_an_untidy_or_annotated_record_reads_the_same():
    text = recorded(None, "0 0 @0", "f 8 8 @1", "resign", size="beginner")
    [record] = REVIEWER.read(text, {})
    untidy = "My best game\n" + text.upper().replace("PLAYER\n", "Player\n").replace(" ", "\t")
    untidy = texts.decode(untidy.replace("\n", "\r\n\r\n").strip().encode("utf-16"))
    assert reviewed(untidy) == reviewed(REVIEWER.annotate(record, reviewed(text))) == reviewed(text)


def test_a_record_may_give_its_layout_in_place_of_a_seed():
    assert reviewed("Game: minesweeper\nLayout: ..*\n\n0 0").summary[0]["result"] == "won"


def test_a_game_is_kept_up_to_a_bad_action_and_the_next_is_read():
    text = recorded("*...*", "0 1") + "open 9,9\nopen 0,2\n" + recorded("*..", "0 2")
    problem, first, second = REVIEWER.read(text, {})
    assert (problem.game, text.split("\n")[problem.line - 1]) == (1, "open 9,9")
    assert "off the board" in problem.message
    assert (len(first.actions), second.number) == (1, 2)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Format: 1", "Format: 9", "format is '9'"),
        ("Seed: 3", "Seed: three", "Seed line"),
        ("Seed: 3", "Seed: 4", "another layout"),
        ("Mode: classic", "Mode: easy", "mode must be"),
        ("Mode: classic", "Mode: classic\nMode: fair", "twice"),
    ],
)
def test_a_record_that_cannot_be_replayed_is_a_problem(old, new, complaint):
    text = recorded(None, "0 0", "resign", size="beginner").replace(old, new)
    [problem] = REVIEWER.read(text, {})
    assert complaint in problem.message


def test_a_game_too_long_to_review_is_refused():
    with pytest.raises(LimitError, match="1,537 actions"):
        list(REVIEWER.read(recorded(None, size="255x255x9") + "f 0 0\n" * 2000, {}))


@given(st.data())
def test_a_damaged_record_gives_problems_and_never_a_crash(data):
    text = recorded(None, "0 0 @0", "f 4 4 @1", "resign", size="5x5x6")
    start = data.draw(st.integers(0, len(text)))
    damage = data.draw(st.text("0189x:*.#@ \n", max_size=3))
    for found in REVIEWER.read(
        text[:start] + damage + text[start + data.draw(st.integers(0, 9)) :], {}
    ):
        assert isinstance(found, Problem) or REVIEWER.judge(found, Limit(1), {}).summary


@pytest.mark.parametrize("idle", ["chord 0,0", "open 0,0", "flag 0,0", "clear 0,4", "chord 0,4"])
def test_a_click_that_changes_nothing_is_skipped_and_stays_in_the_record(idle):
    head = "Game: minesweeper\nFormat: 1\nLayout: ...*./...*./...*./...*.\n\nopen 0,0 @0\n"
    [record] = REVIEWER.read(f"{head}{idle} @1\nopen 0,4 @2\n", {})
    game = REVIEWER.judge(record, Limit(), {})
    assert game == reviewed(f"{head}open 0,4 @2\n")
    assert f"\n{idle} @1\nopen 0,4 @2  # " in REVIEWER.annotate(record, game)


def test_a_needless_guess_comes_with_the_proof_of_a_safe_cell():
    [move] = reviewed(recorded("0..../...*. 1", "0 4")).moves
    assert move.best in move.proof[-1]["safe"]
    assert move.proof[-1]["text"] in move.comment


def test_a_retry_is_judged_as_the_review_judged_the_click():
    game = reviewed(recorded("0..../...*. 1", "0 4"))
    [move], [decision] = game.moves, coach_of(GAME).decisions(game)
    judge, position = judge_of(GAME), GAME.notation.read(move.position)
    again = judge.assess(position, decision.action)
    assert (again.loss, again.verdict, decision.error) == (move.loss, "blunder", "needless guess")
    answers = [good.move for good in judge.good_moves(position)]
    assert answers == ["open 0,1", "open 1,0", "open 1,1"]
    assert not any(judge.assess(position, answer).verdict for answer in answers)


def test_the_coach_takes_no_figures_from_a_helped_game_and_no_speed_from_a_lost_one():
    coach, won = coach_of(GAME), recorded("..*.", "0 0 @0", "0 3 @2")
    assert coach.figures(reviewed(won), 0)["bbbv_per_second"] == (1.0, 1)
    assert coach.figures(reviewed(won.replace("Mode:", "Helped: undo\nMode:")), 0) == {}
    lost = reviewed(recorded("..*.", "0 0 @0", "0 2 @2"))
    assert set(coach.figures(lost, 0)) == {"efficiency", "needless_guesses"}
    [record] = REVIEWER.read(won, {})
    [annotated] = REVIEWER.read(REVIEWER.annotate(record, reviewed(won)), {})
    assert coach.facts(record).identity == coach.facts(annotated).identity
    assert reviewed(coach.facts(record).text) == reviewed(won)
