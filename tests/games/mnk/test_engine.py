import pytest
from games.mnk.boards import (
    notation_of,
    open_lines,
    put,
    random_position,
    score,
    sides_of,
    winning_cells,
    wins_by_fours,
)

from plywise import games
from plywise.game import Limit, Request

GOMOKU = games.find("gomoku")
BOTH_ENGINES = pytest.mark.parametrize("size", [(8, 9, 5), (9, 9, 5)], ids=["generic", "Gomoku's"])


def analyst_of(size):
    return notation_of(size).game.analyst()


def has_double(size, marks, mark):
    cells = {cell for gaps in open_lines(size, marks, mark) if len(gaps) == 2 for cell in gaps}
    return any(len(winning_cells(size, put(marks, cell, mark), mark)) > 1 for cell in cells)


@pytest.mark.parametrize("size", [(3, 4, 3), (4, 4, 4), (5, 5, 4), (2, 7, 3), (6, 6, 5)])
def test_in_endings_the_engine_finds_the_exact_result(size):
    analyst = analyst_of(size)
    for seed in range(12):
        position = random_position(size, size[0] * size[1] - 8, seed)
        if position.empty <= 9:
            true = score(size, *sides_of(position))
            found = analyst.analyse(position, Request(Limit(depth=20))).moves[0]
            assert found.value == (true > 0) - (true < 0)
            assert found.plies == (1000 - abs(true) if true else None)


@BOTH_ENGINES
def test_even_at_depth_one_no_win_by_fours_is_missed(size):
    analyst, lengths = analyst_of(size), []
    for seed in range(60):
        position = random_position(size, 26, seed)
        if not wins_by_fours(size, *sides_of(position)):
            continue
        found = analyst.analyse(position, Request(Limit(depth=1))).moves[0]
        assert found.value == 1
        lengths.append(found.plies)
        winner = position.player
        while position.outcome() is None:
            best = analyst.analyse(position, Request(Limit(depth=1))).moves[0]
            position = position.play(best.code)
        assert position.outcome() == 1 - 2 * winner
    assert len(lengths) > 15
    assert max(lengths) >= 9


@BOTH_ENGINES
def test_an_open_three_is_stopped_or_met_with_a_four(size):
    analyst, met = analyst_of(size), 0
    for seed in range(150):
        position = random_position(size, 11, seed, spread=2)
        marks, mark, other = sides_of(position)
        if not has_double(size, marks, other) or winning_cells(size, marks, other):
            continue

        def answers(cell, marks=marks, mark=mark, other=other):
            after = put(marks, cell, mark)
            return bool(winning_cells(size, after, mark)) or not has_double(size, after, other)

        if any(map(answers, position.moves())):
            met += 1
            for request in Request(Limit(depth=1), top=81), Request(Limit(nodes=2000), seed=seed):
                assert answers(analyst.analyse(position, request).moves[0].code)
    assert met > 15


@BOTH_ENGINES
def test_a_win_that_the_engine_announces_can_be_proved(size):
    analyst, announced = analyst_of(size), 0
    for seed in range(25):
        position = random_position(size, 10, seed, spread=2)
        found = analyst.analyse(position, Request(Limit(nodes=10_000))).moves[0]
        if found.plies and found.plies <= 9:
            announced += 1
            proof = analyst.solve(position, Request(Limit(nodes=5_000_000)))
            assert proof.value == found.value
            assert (proof.plies or 0) <= found.plies
    assert announced > 5


@pytest.mark.bounds
@pytest.mark.parametrize("size", [(1, 1, 1), (22, 1, 2), (22, 22, 3), (22, 22, 5), (22, 22, 22)])
def test_boards_of_extreme_sizes_are_played_to_the_end(size):
    analyst, position = analyst_of(size), random_position(size, size[0] * size[1] * 3 // 4, 0)
    while position.outcome() is None:
        best = analyst.analyse(position, Request(Limit(nodes=300))).moves[0]
        assert best.code in position.moves()
        position = position.play(best.code)


@pytest.mark.portable
@BOTH_ENGINES
def test_the_interpreter_searches_as_compiled_code_does(size):
    position = random_position(size, 14, 3, spread=3)
    answers = [
        analyst_of(size).analyse(position, Request(Limit(depth=2), top=2, compiled=mode)).to_json()
        for mode in (True, False)
    ]
    assert answers[0] | {"seconds": 0} == answers[1] | {"seconds": 0}


def test_a_beginner_overlooks_threats_but_never_a_win():
    game = games.find("tictactoe")

    def moves(board, level):
        position, analyst = game.notation.read(board), game.analyst()
        return {analyst.analyse(position, Request(level=level, seed=n)).best for n in range(20)}

    assert moves("XX./.O./...", 1) > {"c3"}
    assert moves("XX./.O./...", 4) == {"c3"}
    assert moves("XX./OO./...", 1) == {"c3"}


@pytest.mark.parametrize("engine_side", [0, 1])
def test_full_strength_beats_the_casual_level_at_gomoku(engine_side):
    session, analyst = GOMOKU.session(), GOMOKU.analyst()
    while not session.result():
        level = None if session.turn == engine_side else 2
        session.apply(analyst.choose(session, Request(Limit(nodes=3000), level=level, seed=1)))
    assert session.result().winner == engine_side


@pytest.mark.parametrize(
    ("board", "nudge", "move"),
    [
        ("XX./OO./...", "You can complete", "c3"),
        ("XX./.O./...", "X is one move", "c3"),
        ("X../.O./..X", "two threats", "."),
    ],
)
def test_a_hint_points_to_the_threat_before_it_gives_the_move(board, nudge, move):
    game = games.find("tictactoe")
    first, last = game.analyst().hints(game.session(board), Request())
    assert nudge in first
    assert last.startswith("Try")
    assert move in last
