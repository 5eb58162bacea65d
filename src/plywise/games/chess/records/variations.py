"""PGN to and from a tree of variations. Neither way recurses, since a game can be very long."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import chess
import chess.pgn

from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.review import Problem
from plywise.base.variations import ROOT, MoveNode, MoveTree
from plywise.games.chess.notation import fen
from plywise.games.chess.notation.boards import to_board
from plywise.games.chess.records import reader, writer

_COMMAND = re.compile(r"\[%[^\]]*\]")
"""A clock, an evaluation or an arrow, which is in a comment but not meant to be read."""


class PgnVariations:
    """The `variations` ability."""

    suffix = ".pgn"

    def __init__(self, game: GameType) -> None:
        pass

    def read(self, text: str) -> Iterator[MoveTree | Problem]:
        if reader.evidence(text):
            for game in reader.read(text):
                yield game if isinstance(game, Problem) else tree_of(game.tree())

    def write(self, tree: MoveTree) -> str:
        game = chess.pgn.Game()
        writer.set_tags(game, tree.tags)
        game.setup(to_board(fen.parse(tree.start or "startpos", tree.game == "chess960")))
        game.comments = _comments(tree.nodes[ROOT].comment)
        written: list[chess.pgn.GameNode] = [game]
        for node in tree.nodes[1:]:
            written.append(
                written[node.parent].add_variation(
                    chess.Move.from_uci(node.move),
                    comment=_comments(node.comment),
                    starting_comment=_comments(node.starting_comment),
                    nags=node.glyphs,
                )
            )
        return writer.exported(game)


def _comments(words: str) -> list[str]:
    return [texts.printable(words.strip())] if words.strip() else []


def tree_of(game: chess.pgn.Game) -> MoveTree:
    """A move that is given twice in one position becomes one node.

    A board has no null move, so a line that has one is kept from there on as a comment.
    """
    board = game.board()
    tags = {name: value for name, value in game.headers.items() if name not in writer.START_TAGS}
    start = None if board == chess.Board() and not board.chess960 else board.fen()
    root = MoveNode(comment=" ".join(game.comments))
    tree = MoveTree("chess960" if board.chess960 else "chess", start, [root], tags)
    known: dict[tuple[int, chess.Move], int] = {}
    waiting = [(child, ROOT, 0) for child in reversed(game.variations)]
    while waiting:
        node, parent, depth = waiting.pop()
        while len(board.move_stack) > depth:
            board.pop()
        if not node.move:
            _add_notes(tree, parent, f"({_as_text(node, board)})")
            continue
        player, label = int(board.turn == chess.BLACK), board.san_and_push(node.move)
        if (parent, node.move) not in known:
            known[parent, node.move] = len(tree.nodes)
            before = " ".join(node.starting_comments)
            tree.nodes.append(MoveNode(parent, node.move.uci(), label, player, "", before))
            notes = node.comments
        else:
            notes = [*node.starting_comments, *node.comments]
        index = known[parent, node.move]
        _add_notes(tree, index, " ".join(notes), node.nags)
        waiting += [(child, index, depth + 1) for child in reversed(node.variations)]
    return tree


def _as_text(first: chess.pgn.ChildNode, board: chess.Board) -> str:
    line = chess.pgn.Game()
    line.setup(board)
    waiting: list[tuple[chess.pgn.ChildNode, chess.pgn.GameNode]] = [(first, line)]
    for node, parent in waiting:
        copy = parent.add_variation(
            node.move,
            comment=node.comments,
            starting_comment=node.starting_comments,
            nags=node.nags,
        )
        waiting += [(child, copy) for child in node.variations]
    written = line.accept(writer.Exporter(columns=None, headers=False))
    return re.sub(r"\{ | \}", "", written).removesuffix(" *")


def _add_notes(tree: MoveTree, index: int, words: str, glyphs: Iterable[int] = ()) -> None:
    node = tree.nodes[index]
    if words or glyphs:
        comment = f"{node.comment} {words}".strip()
        tree.nodes[index] = replace(node, comment=comment, glyphs=sorted({*node.glyphs, *glyphs}))


def is_annotated(tree: MoveTree) -> bool:
    """Whether the tree has more for a reader than its main line."""
    return any(
        node.parent != index - 1
        or node.glyphs
        or _COMMAND.sub("", node.comment + node.starting_comment).strip()
        for index, node in enumerate(tree.nodes)
    )
