"""Gomoku in the Smart Game Format. Variations are skipped.

The standard's number for the game is 4, but many programs write Go's 1, or 5, or none.
"""

import re
import string
from collections.abc import Iterator

from sgfmill import sgf_grammar

from plywise import text as texts
from plywise.base.record import player_tags
from plywise.base.review import Problem
from plywise.errors import InputError
from plywise.games.mnk.geometry import MAX_SIDE
from plywise.games.mnk.records.transcript import Transcript, rule_in

Node = dict[str, list[str]]

_START = re.compile(rb"\(\s*;")
_GAME = re.compile(r"GM\s*\[\s*([0-9]+)\s*\]")
_FIVE_IN_A_ROW = re.compile("gomoku|renju|renlib|wuzi|omok|gobang|piskvor|五子|五目|连珠|連珠")
_GO_RULES = re.compile("japanese|chinese|korean|aga|tromp")
_POINT = re.compile(r"([a-z])(?:([a-z])|([0-9]{1,2}))")
_QUEST_OPENING = {"QPR", "QSLW"}
"""Gomoku Quest's own properties for the first stones, which no specification describes."""
_GOMOKU_SIDES = (15, 20)
_RESULTS = {"b+": "1-0", "w+": "0-1", "0": "1/2-1/2", "dr": "1/2-1/2", "ji": "1/2-1/2"}


def game_number(text: str) -> int | None:
    """The GM of the first game, which is 1 unless it is given, or None if the text is no SGF."""
    if not re.search(r"\(\s*;\s*[A-Za-z]+\s*\[", text):
        return None
    found = _GAME.search(text)
    return int(found[1][:9]) if found else 1


def read(text: str) -> Iterator[Transcript | Problem]:
    data, end, counted, line, number = text.encode(errors="replace"), 0, 0, 1, 0
    while start := _START.search(data, end):
        line, counted = line + data.count(b"\n", counted, start.start()), start.start()
        tokens, end = sgf_grammar.tokenise(data, counted)
        number += 1
        unclosed = tokens.count(("D", b"(")) - tokens.count(("D", b")"))
        body = data[counted:end].rstrip(string.ascii_letters.encode())  # A property cut short.
        try:
            tree = sgf_grammar.parse_sgf_game(body + b")" * unclosed)
            nodes = [
                {name: [_text(value) for value in values] for name, values in node.items()}
                for node in sgf_grammar.main_sequence_iter(tree)
            ]
            game = _game(nodes, line)
            if unclosed and not game.fault:
                game.stop("is missing: the SGF breaks off there")
            yield game
        except ValueError as error:
            yield Problem(f"{error}; this game is left out", number, line)
        if unclosed:  # What follows is its variations, until the next root node.
            root = re.compile(rb"\(\s*;[^;()]*?(?:GM|FF|SZ)\s*\[").search(data, end)
            end = root.start() if root else len(data)


def _text(value: bytes) -> str:
    return texts.one_line(sgf_grammar.simpletext_value(value).decode(errors="replace"))


def _game(nodes: list[Node], line: int) -> Transcript:
    root = {name: values[0] for name, values in nodes[0].items()}
    kind, rules = root.get("GM", "1"), root.get("RU", "").lower()
    if kind not in ("1", "4", "5"):
        raise InputError(f"GM[{kind[:9]}] is not Gomoku")
    if any(node.keys() & _QUEST_OPENING for node in nodes):
        raise InputError("its opening is in Gomoku Quest's QPR property; write it as B and W moves")
    size = re.fullmatch(
        r"([0-9]{1,4})(?: ?[:x] ?([0-9]{1,4}))?",
        root.get("SZ", "19" if root.get("GM") == "1" else "15"),
    )
    if not size or max(int(side or 0) for side in size.groups()) > MAX_SIDE:
        raise InputError(f"SZ[{root['SZ'][:20]}] is no board of up to {MAX_SIDE}×{MAX_SIDE}")
    game = Transcript(line, (int(size[2] or size[1]), int(size[1])), rule_in(rules))
    about = " ".join(root.get(name, "") for name in ("RU", "AP", "GN", "EV", "SO")).lower()
    usual_board = int(size[1]) in _GOMOKU_SIDES and not _GO_RULES.search(rules)
    game.may_be_go = not (kind == "4" or game.rule or usual_board or _FIVE_IN_A_ROW.search(about))
    colours = _follow(game, nodes)
    players = [root.get(f"P{colour}") or name for colour, name in zip(colours, "XO", strict=True)]
    result = _RESULTS.get(root.get("RE", "").lower()[:2], "")
    tags = {"Event": root.get("EV") or root.get("GN"), "Date": root.get("DT")}
    tags["Result"] = result[::-1] if colours == "WB" and "/" not in result else result
    game.tags |= player_tags(players) | {tag: value for tag, value in tags.items() if value}
    return game


def _follow(game: Transcript, nodes: list[Node]) -> str:
    """Takes down the stones that are set up and the moves. Returns the colours of X and O."""
    plays = [
        (colour, value.lower())
        for node in nodes
        for colour in "BW"
        for value in node.get(colour, ())
    ]
    while plays and not _point(game, plays[-1][1]):  # Passes and resignations at the end.
        if plays[-1][1] not in ("", "tt", "pass", "resign"):
            break
        plays.pop()
    first = next((at for at, node in enumerate(nodes) if node.keys() & {"B", "W"}), len(nodes))
    if any(node.keys() & {"AB", "AW", "AE"} for node in nodes[first + 1 :]):
        raise InputError("stones are added or removed in the middle of it")
    stones = _set_up(game, nodes[: first + 1])
    counts = [sum(held == colour for held in stones.values()) for colour in "BW"]
    white_began = counts[1] > counts[0] or (
        counts[1] == counts[0] and plays[:1] and plays[0][0] == "W"
    )
    colours = "WB" if white_began else "BW"
    if stones and game.size:
        marks = {point: "XO"[colours.index(colour)] for point, colour in stones.items()}
        rows, columns = map(range, game.size)
        game.tags["Start"] = "/".join(
            "".join(marks.get((r, c), ".") for c in columns) for r in rows
        )
    for colour, value in plays:
        if colour != colours[(len(stones) + len(game.moves)) % 2]:
            game.stop("is made out of turn")
        elif point := _point(game, value):
            game.add(game.line, *point)
        else:
            game.stop(f"is {colour}[{value[:20]}], which places no stone")
        if game.fault:
            break
    return colours


def _set_up(game: Transcript, nodes: list[Node]) -> dict[tuple[int, int], str]:
    stones: dict[tuple[int, int], str] = {}
    for node in nodes:
        for colour in "BWE":
            for value in node.get(f"A{colour}", ()):
                corners = [_point(game, corner) for corner in value.lower().split(":")]
                if not (corners[0] and corners[-1]):
                    raise InputError(f"A{colour}[{value[:20]}] is no point of the board")
                (top, left), (bottom, right) = corners[0], corners[-1]
                for row in range(top, bottom + 1):
                    stones |= {(row, column): colour for column in range(left, right + 1)}
    return {point: colour for point, colour in stones.items() if colour != "E"}


def _point(game: Transcript, value: str) -> tuple[int, int] | None:
    """The row and column of `hh`, or of `h8` as some sites write it, if that is on the board."""
    assert game.size
    (rows, columns), found = game.size, _POINT.fullmatch(value)
    if not found:
        return None
    row = ord(found[2]) - ord("a") if found[2] else rows - int(found[3])
    column = ord(found[1]) - ord("a")
    return (row, column) if 0 <= row < rows and column < columns else None
