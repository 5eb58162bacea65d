import chess
import pytest

import plywise
from plywise import games
from plywise.base.coaching import coach_of
from plywise.games.chess.records import reader
from plywise.study.review import Upload

CHESS = games.find("chess")
COACH = coach_of(CHESS)
BLITZ = """[White "Ida"]
[Black "Max"]
[UTCDate "2024.03.09"]
[UTCTime "18:05:00"]

1. Nf3 {[%clk 0:03:00]} Nc6 {[%clk 0:02:58.5]} 2. e4 e5 3. Bb5 a6 4. h4 h5 0-1"""


def reviewed(text):
    return plywise.review_games(Upload("game.pgn", text.encode()), depth=8, workers=1).games[0]


def facts(text):
    return [COACH.facts(record) for record in reader.read(text)]


def test_a_transposition_has_its_name_book_moves_and_clocks():
    game = reviewed(BLITZ)
    assert game.to_json()["opening"] == {"eco": "C70", "name": "Ruy Lopez: Morphy Defense"}
    assert [move.book for move in game.moves[3:]] == [True, True, True, False, False]
    assert [move.clock for move in game.moves[:3]] == [180, 178.5, None]
    assert (game.date, game.variations) == ("2024-03-09 18:05:00", None)


def test_a_position_keeps_the_last_name_on_the_way_to_it():
    game, names = plywise.new_game("chess"), CHESS.ability("openings")(CHESS)
    assert names.name(game.position) is None
    for move in ("e4", "c5", "Ba6"):
        game.apply(move)
    assert names.name(game.position) is None
    assert names.name(game.position, game.history) == {"eco": "B20", "name": "Sicilian Defense"}


def test_every_line_of_the_source_table_gets_its_name(reference_data):
    rows = [
        row.split("\t")
        for path in sorted((reference_data / "chess/opening-names").glob("*.tsv"))
        for row in path.read_text(encoding="utf-8").splitlines()[1::10]
    ]
    assert len(rows) > 300
    assert [facts(pgn)[0].opening for _, _, pgn in rows] == [(eco, name) for eco, name, _ in rows]


def test_a_review_carries_the_files_own_notes():
    nodes = reviewed("1. e4 {Mine} (1. d4) e5 *").variations["nodes"]
    assert [(node["label"], node["comment"]) for node in nodes[1:]] == [
        ("e4", "Mine"),
        ("e5", ""),
        ("d4", ""),
    ]


@pytest.mark.parametrize(
    ("fen", "move", "kind"),
    [
        ("r5k1/1pp2ppp/8/8/8/8/1PP1BPPP/6K1 w - - 0 1", "Bg4", "allowed mate"),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", "Kf1", "missed mate"),
        ("6k1/1p2bpp1/7p/8/8/7P/1P2BPP1/6K1 w - - 0 1", "Ba6", "hung piece"),
        ("6k1/1p3pp1/b6p/8/8/7P/1P2NPP1/2R2K2 b - - 0 1", "Kh7", None),
        ("r3k3/1p3ppp/8/3N4/8/8/1P3PPP/6K1 w - - 0 1", "g3", "missed fork"),
        ("r4k2/1p3ppp/8/3N4/8/7P/1P3PP1/6K1 b - - 0 1", "Ke8", "allowed fork"),
        ("6k1/1p3pp1/7p/1n6/8/7P/1P2BPP1/6K1 w - - 0 1", "g3", "missed capture"),
    ],
)
def test_an_error_is_given_its_kind(fen, move, kind):
    (judged,) = reviewed(f'[FEN "{fen}"]\n\n{move} *').moves
    assert (judged.kind, judged.phase) == (kind, "endgame")
    assert kind is None or (judged.verdict and COACH.advice[COACH.error(judged)])


def test_the_opening_ends_when_the_first_rank_empties():
    moves = "d4 d5 Nc3 Nc6 Nf3 Nf6 Bf4 Bf5 e3 e6 Be2 Be7 Qd2 Qd7 Rd1 Rd8 Nb1 Nb8"
    assert [move.phase for move in reviewed(moves).moves] == ["opening"] * 13 + ["middlegame"] * 5


def test_a_games_facts_do_not_depend_on_how_it_was_saved():
    german = BLITZ.replace("N", "S").replace("Bb5", "Lb5! {gut}")
    first, second, third = facts(f"Club games\n\n{BLITZ}\n{{lost}}\n\n{german}\n\n1. Nf3 *\n")
    assert first.identity == second.identity != third.identity
    assert (first.text, third.text) == (f"{BLITZ}\n{{lost}}", "1. Nf3 *")
    assert facts(second.text)[0].identity == first.identity
    assert (first.players, first.score, third.score) == (["Ida", "Max"], -1, None)


def test_the_explorers_keys_are_those_of_the_positions_and_never_change():
    (game,) = facts("1. e4 a6 2. e5 d5 3. Ke2 a5")
    board = chess.Board()
    for key, move in game.moves:
        assert key == COACH.position_key(plywise.position("chess", board.fen()))
        board.push_uci(move)
    assert (len(game.moves), game.moves[0][0]) == (6, 8365297329572899538)
