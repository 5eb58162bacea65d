import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plywise
from plywise import games
from plywise.base.review import Problem
from plywise.base.reviewer import reviewer_of
from plywise.study.review import Upload

NOTATION = games.find("fanorona").notation
REVIEWER = reviewer_of(games.find("fanorona"))
SAMPLE = "BB.B...../BBB.B..../BWBW...W./WWW.....W/WWWWW..W. b"
LONG_CHAINS = ".BBB..B../.B..B..B./B.BBWB..B/..BB..BB./BB..B.BBB w"


def random_game(game="fanorona"):
    session, rng = plywise.new_game(game), random.Random(2)
    while not session.result() and len(session.steps) < 12:
        session.apply(rng.choice(session.legal()))
    return session


RECORD = random_game().record(["René", "Zoë"])


def reviewed(data, **settings):
    data = data.encode() if isinstance(data, str) else data
    return plywise.review_games(Upload("game", data), depth=4, workers=1, **settings)


@pytest.mark.parametrize(
    "data",
    [
        RECORD.encode("utf-16"),
        RECORD.encode("latin-1"),
        RECORD.replace("\n", "\r\n\r\n").replace(" ", "\u00a0").rstrip().encode("utf-8-sig"),
        RECORD.replace("A", "a").replace("Game", "GAME").replace(" ", "\t").encode(),
        f"A friendly game\n{RECORD}".encode(),
    ],
)
def test_an_untidy_record_gives_the_tidy_result(data):
    review = reviewed(data)
    assert (review.games[0].players, review.problems) == (["René", "Zoë"], [])
    assert [move.move for move in review.games[0].moves] == [s.action for s in random_game().steps]


def test_a_small_boards_record_and_its_annotations_read_back():
    session = random_game("fanorona:5x5")
    again = reviewed(reviewed(session.record(["Ann", "Ben"]), annotate=True).annotated)
    assert again.games[0].final == session.notation.format(session.position)


def test_a_missed_chain_is_named():
    (move,) = reviewed(f"Game: fanorona\nStart: {SAMPLE}\n\n1... c3-d2A\n").games[0].moves
    assert move.loss > 0
    assert f"Missed {move.missed}, which takes" in move.comment


def test_a_bad_turn_is_placed_and_the_game_is_kept_up_to_it():
    review = reviewed("Game: fanorona\n\n1. e2-e3A\n1... a5-a4\n")
    assert (len(review.games[0].moves), review.problems[0]["line"]) == (1, 4)
    assert "a4 is occupied" in review.problems[0]["message"]


def test_a_newer_format_is_not_guessed_at():
    with pytest.raises(plywise.InputError, match="format is '3'"):
        reviewed(RECORD.replace("Format: 1", "Format: 3"))


@pytest.mark.bounds
def test_the_longest_chains_are_named_and_read_back():
    position = NOTATION.parse(LONG_CHAINS)
    names = {NOTATION.name(position, move): move for move in NOTATION.legal(position)}
    longest = sorted(names, key=len)[-50:]
    assert longest[-1].count("-") >= 12
    assert all(
        position.play(NOTATION.parse_move(position, n)) == position.play(names[n]) for n in longest
    )


@pytest.mark.bounds
@given(
    st.lists(st.tuples(st.integers(0, len(RECORD)), st.sampled_from("az09AW-:#. \n")), max_size=4)
)
def test_a_damaged_record_gives_legal_games_or_problems(changes):
    text = RECORD
    for place, symbol in changes:
        text = text[:place] + symbol + text[place + 1 :]
    items = list(REVIEWER.read(text, {}))
    assert items
    for item in items:
        if not isinstance(item, Problem):
            assert len(REVIEWER.positions(item)) == len(item.moves) + 1


@pytest.mark.bounds
@given(st.lists(st.sampled_from([*"BW./ 39wbx", "BBB", "W.W", "B.W/"]), max_size=20).map("".join))
def test_any_text_is_a_position_that_reads_back_or_is_refused(text):
    try:
        position = NOTATION.read(text)
    except plywise.InputError:
        return
    assert NOTATION.read(NOTATION.format(position)) == position
