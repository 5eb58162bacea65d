import datetime
import io

import chess.pgn
import pytest

import plywise
from plywise import games
from plywise.base.variations import MoveNode, MoveTree

PGN = games.find("chess").ability("variations")(games.find("chess"))
STUDY = """[Event "Notes"]
[White "Ida"]

{Start} 1. e4! {Best by test} c5 ({Or} 1... e5 2. Nf3 (2. f4?! exf4) Nc6) (1... e6) 2. b4 $5 *
"""


def outline(game):
    """Every node as python-chess reads it, by the moves that lead there."""
    nodes, waiting = [], [((), game)]
    while waiting:
        path, node = waiting.pop()
        nodes.append(
            (
                path,
                node.comments,
                getattr(node, "starting_comments", []),
                set(getattr(node, "nags", ())),
            )
        )
        waiting += [((*path, child.move), child) for child in node.variations]
    return nodes


def test_a_study_goes_in_and_out_whole():
    (tree,) = PGN.read(STUDY)
    assert [node.label for node in tree.nodes[:4]] == ["", "e4", "c5", "b4"]
    assert tree.nodes[tree.find(["e2e4", "e7e5"])].starting_comment == "Or"
    written = PGN.write(MoveTree.from_json(tree.to_json()))
    theirs, ours = (chess.pgn.read_game(io.StringIO(text)) for text in (STUDY, written))
    assert outline(ours) == outline(theirs)
    assert ours.headers["White"] == "Ida"


def test_any_comment_is_written_so_that_the_moves_survive():
    tree = MoveTree("chess")
    tree.add(MoveNode(0, "e2e4", comment='a } b {\n\n[Event "x"]\n% c \\'))
    tree.add(MoveNode(1, "e7e5"))
    (again,) = PGN.read(PGN.write(tree))
    assert [node.move for node in again.nodes] == ["", "e2e4", "e7e5"]
    assert again.nodes[1].comment.split() == 'a ) b ( [Event "x"] % c \\'.split()


def test_a_chess960_start_and_its_castling_are_kept():
    fen = "bqnnrkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNNRKRB w KQkq - 0 1"
    (tree,) = PGN.read(f'[Variant "Chess960"]\n[FEN "{fen}"]\n\n1. O-O *')
    assert (tree.game, tree.start, tree.nodes[1].move) == ("chess960", fen, "f1g1")
    assert list(PGN.read(PGN.write(tree))) == [tree]


def test_a_null_move_becomes_a_comment_and_a_repeated_move_one_node():
    (tree,) = PGN.read("1. e4 (1. e4 {again} c5) e5 (1... -- 2. d4 {the threat}) *")
    assert [node.label for node in tree.nodes] == ["", "e4", "e5", "c5"]
    assert tree.nodes[1].comment == "(1... -- 2. d4 the threat) again"


def test_a_long_game_needs_no_recursion():
    (tree,) = PGN.read("Nf3 Nf6 Ng1 Ng8 " * 400)
    assert len(next(PGN.read(PGN.write(tree))).nodes) == 1601


def test_a_bare_position_is_no_pgn():
    assert list(PGN.read(chess.STARTING_FEN)) == []


@pytest.mark.parametrize(
    ("loser", "reason", "result"),
    [(0, "time", "1/2-1/2"), (0, "time forfeit: 0.1 s over", "1/2-1/2"), (1, "time", "1-0")],
)
def test_a_lone_king_cannot_win_on_time(loser, reason, result):
    game = plywise.new_game("chess", "7k/8/8/8/8/8/8/KQ6 w - - 0 1")
    game.concede(loser, reason)
    headers = chess.pgn.read_headers(io.StringIO(game.record(["Ida", "Max"])))
    assert (headers["Result"], headers["Termination"]) == (result, "time forfeit")


def test_an_export_has_the_date_given_or_else_today():
    game = plywise.new_game("chess")
    assert '[Date "2020.02.03"]' in game.record(["Ida", "Max"], {"Date": "2020-02-03"})
    written = chess.pgn.read_headers(io.StringIO(game.record(["Ida", "Max"])))["Date"]
    assert (datetime.datetime.now() - datetime.datetime.strptime(written, "%Y.%m.%d")).days <= 1
