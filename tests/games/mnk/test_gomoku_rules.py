import pickle
import random
from collections import Counter

import numpy as np
import pytest
from games.mnk.boards import crowded, literal

import plywise
from plywise import games
from plywise.errors import IllegalMoveError, InputError, PositionError
from plywise.game import Limit, Request
from plywise.games.mnk import line_counts, renju
from plywise.games.mnk.rules import set_up
from plywise.search.count import perft

RULES = ["freestyle", "standard", "renju"]


def with_black(stones, white=""):
    """A renju position with Black to move, whose count White makes up along the edge."""
    spare = [f"{letter}{row}" for row in (1, 15) for letter in "acegikmo"]
    whites = [*white.split(), *spare][: len(stones.split())]
    rows = [["."] * 15 for _ in range(15)]
    for mark, names in ("X", stones.split()), ("O", whites):
        for name in names:
            rows[15 - int(name[1:])][ord(name[0]) - ord("a")] = mark
    return plywise.position("gomoku:renju", "/".join(map("".join, rows)))


@pytest.mark.parametrize(
    ("black", "white", "foul"),
    [
        ("f8 g8 h9 h10", "", "two open threes"),
        ("e8 g8 h9 h11", "", "two open threes"),
        ("f8 g8 h9 h10", "e8", None),
        ("f8 g8 h9 h10", "d8 j8", None),
        ("f8 g8 h9 h10 c8 k8", "", None),
        ("e8 f8 g8 h9 h10", "", None),
        ("e8 f8 g8 h9 h10 h11", "d8 h12", "two fours"),
        ("e8 g8 i8 k8", "", "two fours"),
        ("e8 f8 i8 k8 l8", "", "two fours"),
        ("e8 f8 g8 i8 j8", "", "an overline"),
        ("d8 e8 f8 g8 h9 h10 h11 h7 h6", "", None),
        ("e8 g8 h9 h10 f9 f10 f7", "", None),
    ],
)
def test_the_textbook_shapes_are_forbidden_or_allowed(black, white, foul):
    game, position = games.find("gomoku:renju"), with_black(black, white)
    assert literal(game, position).foul((7, 7)) == foul
    assert ("h8" in game.notation.view(position)["forbidden"]) == bool(foul)
    if foul:
        with pytest.raises(IllegalMoveError, match=f"h8 is forbidden .* {foul}"):
            game.notation.parse_move(position, "h8")


@pytest.mark.bounds
def test_forbidden_moves_agree_with_a_literal_reading_of_the_rules():
    game, fouls = games.find("gomoku:9,renju"), Counter()
    for seed in range(30):
        cells, blacks = random.Random(seed).sample(range(81), 81), 14 + seed % 14
        position = set_up(
            game.notation.start().geometry, cells[:blacks], cells[-(seed % 5) - 1 :], 0
        )
        board = literal(game, position)
        expected = {row * 9 + column: board.foul((row, column)) for row, column in board.empty()}
        assert {cell: position.foul(cell) for cell in expected} == expected
        assert list(position.moves()) == [cell for cell in expected if not expected[cell]]
        assert perft(position, 1).leaves == len(list(position.moves()))
        fouls.update(expected.values())
        stones = np.array([position.owner(cell) + 1 for cell in range(81)])
        fouls["false threes"] += sum(
            renju.classify(position.geometry, stones, 1, cell, False) == renju.DOUBLE_THREE
            for cell in position.moves()
        )
    assert min(fouls.values()) >= 10
    assert len(fouls) == 5


@pytest.mark.parametrize("rule", RULES)
def test_a_move_wins_just_when_the_literal_rules_say_so(rule):
    game, wins = games.find(f"gomoku:8,{rule}"), 0
    for seed in range(15):
        position = crowded(game, 30 + seed, seed, fours=True)
        board, mark = literal(game, position), "XO"[position.player]
        winning = [move for move in position.moves() if board.wins(divmod(move, 8), mark)]
        assert [move for move in position.moves() if position.play(move).lost] == winning
        assert bool(line_counts.lacking(position.my_lines, 1)) == bool(winning)
        for after in (position, *map(position.play, winning[:1])):
            assert game.notation.read(game.notation.format(after)) == after
        wins += len(winning)
    assert wins > 15


def test_an_overline_wins_loses_its_force_or_is_forbidden():
    black, white = "a1a9b1c9c1e9e1g9f1i9d1", "a9a1c9b1e9c1g9e1i9f1k9d1"
    assert [plywise.position(f"gomoku:{rule}", white).outcome() for rule in RULES] == [-1, None, -1]
    assert [plywise.position(f"gomoku:{rule}", black).outcome() for rule in RULES[:2]] == [1, None]
    board = games.find("gomoku").notation.format(plywise.position("gomoku", black))
    for text in black, board:
        with pytest.raises(PositionError, match="renju"):
            plywise.position("gomoku:renju", text)


@pytest.mark.parametrize("rule", ["standard", "renju"])
def test_in_endings_the_engine_and_the_solver_find_the_true_result(rule):
    game, decided = games.find(f"gomoku:7,{rule}"), 0
    analyst = game.analyst()
    for seed in range(40):
        position = crowded(game, 42 + seed % 2, seed)
        if position.empty > 7:
            continue
        true = literal(game, position).score("XO"[position.player])
        expected = (true > 0) - (true < 0), 1000 - abs(true) if true else None
        found = analyst.analyse(position, Request(Limit(depth=12))).moves[0]
        proof = analyst.solve(position, Request())
        assert (found.value, found.plies) == (proof.value, proof.plies) == expected
        decided += true != 0
    assert decided >= 3


@pytest.mark.parametrize("side", [8, 9], ids=["generic engine", "Gomoku's own"])
@pytest.mark.parametrize("rule", ["standard", "renju"])
def test_an_announced_win_holds_against_every_defence(rule, side):
    game, announced = games.find(f"gomoku:{side},{rule}"), 0
    analyst = game.analyst()

    def holds(position, plies):
        """Follows the engine for the winner, and tries every legal reply for the loser."""
        move = analyst.analyse(position, Request(Limit(depth=plies))).moves[0].code
        assert move in position.moves()
        after = position.play(move)
        if after.outcome() is not None:
            return after.outcome() == 1 - 2 * position.player
        replies = [after.play(reply) for reply in after.moves()]
        return plies > 2 and all(
            one.outcome() is None
            and (line_counts.lacking(one.my_lines, 1) or holds(one, plies - 2))
            for one in replies
        )

    for seed in range(24):
        position = crowded(game, 18 + seed % 4, seed)
        found = analyst.analyse(position, Request(Limit(depth=3))).moves[0]
        if found.value == 1 and found.plies <= 7:
            announced += 1
            assert holds(position, found.plies)
    assert announced >= 8


def test_white_wins_by_a_four_that_black_may_not_block():
    moves = "f8e5g8f6h9g7h10a1d4"
    found = plywise.analyse("gomoku:renju", moves, depth=1).moves[0]
    assert (found.move, found.value, found.plies) == ("i9", 1, 3)
    assert plywise.analyse("gomoku:standard", moves, depth=1).value < 1


@pytest.mark.parametrize(("bottom", "score"), [("OXOOXOX", 0), ("OXXOXOX", -1)])
def test_a_game_ends_when_black_has_only_forbidden_moves(bottom, score):
    notation = games.find("gomoku:5x7,renju").notation
    middle = "OOXOOXO/XOOOXOO" if score else "OOXOOXO/XOOXXOO"
    result = notation.result(notation.read(f"XXX.XXO/{middle}/OXXOOXX/{bottom}"))
    assert (result.score, result.reason) == (score, "X has only forbidden moves")


@pytest.mark.parametrize(
    ("name", "shortest"),
    [
        ("gomoku:15,freestyle", "gomoku"),
        ("gomoku:22", "gomoku:22"),
        ("gomoku:Renju", "gomoku:renju"),
        ("gomoku:20x20, standard", "gomoku:20,standard"),
        ("gomoku:9x12,renju", "gomoku:9x12,renju"),
    ],
)
def test_a_position_knows_its_size_and_rule(name, shortest):
    position = pickle.loads(pickle.dumps(plywise.position(name, "e5")))
    assert games.of(position).name == shortest
    assert position == plywise.position(shortest, "e5")


@pytest.mark.parametrize("argument", ["23", "4", "caro", "renju,standard", "15,15,5", "-1"])
def test_a_bad_size_or_rule_is_refused(argument):
    with pytest.raises(InputError):
        games.find(f"gomoku:{argument}")


def test_the_rule_as_an_option_names_the_same_game():
    assert plywise.new_game("gomoku:20", rule="renju").game.name == "gomoku:20,renju"
    assert len({plywise.position(f"gomoku:{rule}").key() for rule in RULES}) == 3
