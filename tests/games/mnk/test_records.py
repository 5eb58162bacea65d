import pytest

import plywise
from plywise import games
from plywise.base.review import Problem
from plywise.base.reviewer import reviewer_of

WIN = "h8 h9 i8 i9 j8 j9 k8 a1 l8".split()
OVERLINE = "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1".split()


def points(moves, side=15):
    return [(ord(move[0]) - ord("a"), side - int(move[1:])) for move in moves]


def psq(moves, trailer="", side=15, opening=0, began=0):
    rows = [
        f"{x + 1},{y + 1},{0 if n < opening else 250}"
        for n, (x, y) in enumerate(points(moves, side))
    ]
    return "\n".join([f"Piskvorky {side}x{side}, 11:11, {began}", *rows, trailer])


def sgf(moves, root="GM[4]SZ[15]", side=15, colours="BW"):
    nodes = (
        f";{colours[n % 2]}[{chr(97 + x)}{chr(97 + y)}]"
        for n, (x, y) in enumerate(points(moves, side))
    )
    return f"(;FF[4]{root}{''.join(nodes)})"


def read(text, game="gomoku", **options):
    found = list(reviewer_of(games.find(game).selected(options)).read(text, options))
    problems = [one.message for one in found if isinstance(one, Problem)]
    return [one for one in found if not isinstance(one, Problem)], problems


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (psq(WIN, "-1"), "gomoku"),
        (psq(WIN, side=20), "gomoku:20"),
        (psq(WIN, "A.zip\nB.zip\n-1\n1,Standard2"), "gomoku:standard"),
        (psq(WIN, "A.zip\nB.zip\n-1\n1,Renju"), "gomoku:renju"),
        (sgf(WIN), "gomoku"),
        (sgf(WIN, "GM[1]SZ[15]"), "gomoku"),
        (sgf(WIN, "GM[5]SZ[15]RU[Renju]"), "gomoku:renju"),
        (sgf(WIN, "GM[4]RU[4]"), "gomoku:renju"),
        (sgf(WIN, "GM[1]", 19), "gomoku:19"),
        (sgf(WIN, "GM[4]RU[Gomoku Standard]C[a \\] ;B[aa\\]]"), "gomoku:standard"),
        (sgf(WIN, colours="WB"), "gomoku"),
        (sgf(WIN)[:-1] + ";W[])", "gomoku"),
        (sgf(WIN).replace(";B[lh]", "(;B[lh])(;B[gh])"), "gomoku"),
        ("1. h8 h9 2. i8 i9 3. j8 j9 4. k8 a1 5. l8 1-0", "gomoku"),
    ],
)
def test_a_game_is_read_with_its_size_and_rule(text, name):
    (game,), problems = read(text)
    assert (game.moves, game.tags["Game"], game.score, problems) == (WIN, name, 1, [])


@pytest.mark.parametrize(
    ("text", "players"),
    [
        (psq(WIN, "pbrain-one.exe\npbrain-two.exe\n0"), "one - two"),
        (psq(WIN, "pbrain-one.exe\npbrain-two.exe\n0", began=1), "two - one"),
        (psq(WIN, "ONE.zip\nTWO.zip\n-1\n1,Freestyle15", opening=4), "ONE - TWO"),
        (psq(WIN, "ONE.zip\nTWO.zip\n-1\n1,Freestyle15", opening=3), "TWO - ONE"),
        (sgf(WIN, "GM[4]PB[Ann]PW[Bén]"), "Ann - Bén"),
        (sgf(WIN, "GM[4]PB[Ann]PW[Ben]RE[W+]", colours="WB"), "Ben - Ann"),
    ],
)
def test_the_player_who_began_is_named_first(text, players):
    (game,), problems = read(text)
    assert (game.tags["Players"], problems) == (players, [])


def test_an_unstated_rule_follows_from_the_moves_or_the_option():
    assert read(psq(OVERLINE))[0][0].tags["Game"] == "gomoku"
    assert read(psq([*OVERLINE, "h8"]))[0][0].tags["Game"] == "gomoku:standard"
    (game,), (problem,) = read(psq(OVERLINE), rule="renju")
    assert game.moves == OVERLINE[:-1]
    assert "d1 is forbidden" in problem


def test_an_opening_in_a_private_property_is_not_passed_over():
    found, (problem,) = read("(;GM[4]SZ[15];QPR[hh,hg,jf];QSLW[ig];B[gg];W[ii])")
    assert (found, "QPR" in problem) == ([], True)


def test_stones_may_be_set_up():
    (game,), _ = read("(;GM[4]SZ[9]AB[aa:ab]AW[cc];W[dd];B[ee])")
    assert game.start.startswith("X......../X......../..O")
    assert game.moves == ["d6", "e5"]


@pytest.mark.parametrize(
    ("text", "kept", "words"),
    [
        (sgf(["d4", "q16", "q4"], "GM[1]SZ[19]KM[6.5]", 19), 0, "game of Go"),
        (sgf(WIN, "GM[4]SZ[40]"), 0, "up to 22×22"),
        (sgf(WIN, "GM[4]RU[Caro]"), 0, "caro"),
        (sgf(WIN)[:-16], 6, "breaks off"),
        (sgf(WIN).replace("W[ig]", "B[ig]"), 3, "move 4 is made out of turn"),
        (sgf(WIN).replace("W[ig]", "W[zz]"), 3, "places no stone"),
        (psq(WIN).replace("9,7,", "0,7,"), 3, "move 4 is off the 15×15 board"),
        (psq(WIN).replace("9,7,", "9 7 "), 3, "move 4 is not written"),
        (psq(WIN).replace("9,7,", "8,8,"), 3, "already taken"),
        (psq([]), 0, "no moves"),
    ],
)
def test_a_fault_is_named_and_the_moves_before_it_are_kept(text, kept, words):
    found, (problem,) = read(text)
    assert words in problem
    assert [game.moves for game in found] == ([WIN[:kept]] if kept else [])


def test_a_file_of_several_sizes_is_reviewed_and_its_annotation_reads_back(tmp_path):
    file = tmp_path / "games.sgf"
    file.write_text(sgf(WIN, "GM[1]SZ[20]", 20) + "\n" + sgf(WIN, "GM[4]RU[Renju]"))
    review = plywise.review_games(file, depth=2, workers=1, annotate=True)
    assert [game.game for game in review.games] == ["gomoku:20", "gomoku:renju"]
    ignores_the_three = review.games[0].moves[5]
    assert ignores_the_three.verdict in ("mistake", "blunder")
    assert ignores_the_three.comment == "loses by force"
    file.write_text(review.annotated)
    again = plywise.review_games(file, depth=2, workers=1)
    assert [game.final for game in again.games] == [game.final for game in review.games]
