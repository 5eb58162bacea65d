import chess
import pytest

from plywise.base.review import Evidence, Problem
from plywise.games.chess.records import reader

HEAD = '[Event "League"]\n[White "Ida"]\n[Black "Max"]\n'
ENDING = '[FEN "8/3k4/8/8/8/8/1P6/2K4R w - - 0 1"]\n'
PROMOTING = "e4 a6 e5 d5 exd6 a5 dxc7 a4 cxb8=N a3"
RUY = "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Qe7 Re1 Kd8"


def read(text):
    """Each game's main line in SAN, and the problems."""
    assert reader.evidence(text)
    games, problems = [], []
    for item in reader.read(text):
        if isinstance(item, Problem):
            problems.append(item.message)
        else:
            games.append(" ".join(node.san() for node in item.tree().mainline()))
    return games, problems


def trees(text):
    return [game.tree() for game in reader.read(text)]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        (f'{HEAD}{ENDING}[Variant "From Position"]\n{ENDING}\n1. b4 Kc6 *', "b4 Kc6"),
        (f'{ENDING}{HEAD}[Site "?"]\n[Site "Oslo"]\n[Event "Cup"]\n\n1. b4 *', "b4"),
        (f'{HEAD}\n[Event "League"]\n[ECO "A00"]\n\n1. a3 *', "a3"),
        (f'{HEAD}[Annotator "a \\"b\\"]"]\n[Time-Control "5"]\n1. a3 *', "a3"),
        (f"{HEAD}\n1. d4 (1. c4 c5)\n1. ... d5 (1... f5)\n2. c4 *", "d4 d5 c4"),
        ("1. d4 (1. c4 c5 2. g3)\n1. d5", "d4 d5"),
        ("1.- d4 d5 2.- c4", "d4 d5 c4"),
        ("1.\nd4\nd5\n2.\nc4", "d4 d5 c4"),
        ("d4 {solid} d5 c4", "d4 d5 c4"),
        ("d4 (c4) d5", "d4 d5"),
        ("{From a book} d4 $1 d5", "d4 d5"),
        ("1. d4 {one \\} two} d5 2. c4 *", "d4 d5 c4"),
        ("1. d4 {hm :-\\} d5 {yes} 2. c4 *", "d4 d5 c4"),
        ("1. d4 {a {nested} note} d5 {open { only} 2. c4 *", "d4 d5 c4"),
        ("1. d4 d5 RR 2. c4 N e6 D 3. Nc3N Nf6 [#] *", "d4 d5 c4 e6 Nc3 Nf6"),
        ("1. d4± d5= 2. c4+/= e6–+ ⌓3. Nc3□ Bb4+- 4. a3→ Bxc3+∓", "d4 d5 c4 e6 Nc3 Bb4 a3 Bxc3+"),
        ("1. d4 (0:01) d5 (0:03.2) 2. c4 [%clk 0:02:58]", "d4 d5 c4"),
        ("1. e4 a6 2. e5 d5 3. exd6 (e.p.) a5 4. dxc7 a4 5. cxb8(N) a3", PROMOTING),
        (
            f'{HEAD}[Variant "Odds Chess"]\n[FEN "{chess.STARTING_FEN[:-14]}1 w KQkq - 0 1"]\ne4',
            "e4",
        ),
        ('[FEN "rk5r/8/8/8/8/8/8/4K2R w KQkq - 0 1"]\n1. O-O', "O-O"),
        ('[FEN "bqnnrkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNNRKRB w KQkq - 0 1"]\n1. O-O', "O-O"),
        (f'{HEAD}[Result "0-0"]\n\n0-0', ""),
    ],
)
def test_what_programs_write_is_one_whole_game(text, moves):
    assert read(text) == ([moves], [])


@pytest.mark.parametrize(
    "letters", ["K D T L S", "R D T F C", "R D T A C", "K D T L P", "K H W G S", "Кр Ф Л С К"]
)
def test_piece_letters_are_read_in_other_languages(letters):
    table = dict(zip("KQRBN", letters.split(), strict=True))
    assert read("1. " + RUY.translate(str.maketrans(table))) == ([RUY], [])


def test_a_foreign_letter_is_not_taken_for_a_pawn_file():
    assert read("1. e4 e5 2. Cc3 Cc6") == (["e4 e5 Nc3 Nc6"], [])
    assert read("1. E4 C5 2. D4 Cxd4") == (["e4 c5 d4 cxd4"], [])


def test_a_file_keeps_its_language_where_a_game_could_be_english():
    games, _ = read(f"1. e4 e5 2. Cf3 *\n\n{ENDING}\n1. Rd1 *")
    assert games[1] == "Kd1"
    assert read(f"{ENDING}\n1. Rd1 *")[0] == ["Rd1+"]


def test_letters_that_fit_two_languages_name_both():
    _, (problem,) = read('[FEN "6k1/8/8/8/8/8/8/K1B4Q w - - 0 1"]\n1. Lh6 *')
    assert "German or Estonian" in problem


def test_an_illegal_foreign_move_is_reported_where_it_stands():
    games, (problem,) = read("1. e4 e5 2. Sf3 Sc6 3. Lb6 a6")
    assert games == ["e4 e5 Nf3 Nc6"]
    assert "move 3 of White" in problem


def test_games_without_moves_or_results_stay_apart():
    other = HEAD.replace("Ida", "Eva").replace("Max", "Tom")
    assert read(f"{HEAD}\n{other}\n1. e4 *") == (["", "e4"], [])
    assert read("1. e4 e5\n1. d4 d5\n\n1. c4\n\n1. g3") == (["e4 e5", "d4 d5", "c4", "g3"], [])


def test_two_different_starts_are_reported():
    games, (problem,) = read(f'{HEAD}[FEN "{chess.STARTING_FEN}"]\n{ENDING}\n1. Rh7+ *')
    assert (games, "two different FEN" in problem) == (["Rh7+"], True)


def test_comments_outside_the_moves_go_to_their_own_game():
    first, second = trees("{intro} 1. e4 1-0\n{on time}\n\n{next} 1. d4 *\n\n{the end}\n")
    assert (first.comments, first.end().comments) == (["intro"], ["on time"])
    assert (second.comments, second.end().comments) == (["next"], ["the end"])
    first, second = trees(f"{HEAD}\n1. e4 1-0 {{a}}\n\n{{b}}\n\n{HEAD}\n1. d4 *")
    assert (first.end().comments, second.comments) == (["a", "b"], [])


def test_a_sign_before_a_move_belongs_to_that_move():
    (game,) = trees("1. d4! RR d5 ($142 1... f5 ±) *")
    first = game.next()
    assert [node.nags for node in (first, *first.variations)] == [{1}, {145}, {142, 16}]


@pytest.mark.parametrize(
    "text",
    [
        "Dear all,\nthe club meets on Friday.",
        " 5 point match\n\n Game 1\n A : 0     B : 0\n  1) 31: 8/5 6/5     42: 8/4 6/4\n",
        "(;FF[4]GM[6];B[31hefe])",
        "1. e2-e3a f4-e5w",
        "Opening study\n1. h8 i9 2. i7",
    ],
)
def test_other_texts_are_not_taken_for_pgn(text):
    assert reader.evidence(text) == Evidence.NONE
