"""The Smart Game Format as GNU Backgammon writes it. White is player 0. Variations are skipped.

Three properties are our own, for what the format cannot say: XT is the time of day, CL the cube's
limit, and BV allows beavers.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from plywise import text as texts
from plywise.base.coaching import iso_date
from plywise.base.review import Problem
from plywise.errors import InputError, LimitError
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.notation.plays import FROM_BAR, TO_TRAY
from plywise.games.backgammon.position import (
    BEAVER,
    DOUBLE,
    NOT_ROLLED,
    PASS,
    RACCOON,
    TAKE,
    Position,
    position_of,
)
from plywise.games.backgammon.records.record import Event, GameRecord, on_roll
from plywise.games.backgammon.records.replay import Entry, Replay, StatedResult
from plywise.games.backgammon.rules.board import BAR, POINTS, START
from plywise.games.backgammon.rules.stakes import (
    CENTRED,
    OFFERED,
    USUAL_LIMIT,
    Cube,
    Terms,
    cube_limit,
)

Node = tuple[int, dict[str, list[str]]]
"""A line number, and the values of each property."""

_TOKEN = re.compile(r"[();]|[A-Za-z]+|\[((?:[^\]\\]|\\.)*+)(\]?)", re.DOTALL)
_COLOURS = "WB"
_CUBE_WORDS = {DOUBLE: "double", TAKE: "take", PASS: "drop"}
_ACTIONS = {word: action for action, word in _CUBE_WORDS.items()}
_OWNERS = {"c": CENTRED, "w": 0, "b": 1}
_SET_UP = {"AE", "AW", "AB", "PL", "CV", "CP"}


def recognises(text: str) -> bool:
    return bool(re.search(r"\(\s*;", text) and re.search(r"GM\s*\[\s*6\s*\]", text, re.IGNORECASE))


def _trees(text: str) -> Iterator[tuple[list[Node], bool]]:
    """Each game's main line, and whether its text is whole."""
    opening = re.compile(r"\(\s*;")
    at = counted = 0
    line = 1
    while start := opening.search(text, at):
        nodes: list[Node] = []
        depth, main, name = 0, True, ""
        for token in _TOKEN.finditer(text, start.start()):
            at, mark = token.end(), token[0][0]
            if mark in "()":
                depth, main = depth + (1 if mark == "(" else -1), main and mark == "("
                if depth == 0:
                    break
            elif main and mark == ";":
                line, counted = line + text.count("\n", counted, at), at
                nodes.append((line, {}))
            elif mark != "[":
                name = token[0].upper()
            elif main and token[2]:
                value = re.sub(r"\\(.)", r"\1", token[1], flags=re.DOTALL)
                nodes[-1][1].setdefault(name, []).append(value.strip())
        yield nodes, depth == 0


def count(text: str) -> int:
    return len(re.findall(r"GM\s*\[\s*6\s*\]", text, re.IGNORECASE))


def read(text: str) -> Iterator[GameRecord | Problem]:
    previous: GameRecord | None = None
    for game, (nodes, whole) in enumerate(_trees(text), 1):
        try:
            replay = _replayed(nodes, game)
            record = replay.record
            # GNU Backgammon gives a match's date and event only with its first game.
            if previous and (previous.players, previous.number) == (
                record.players,
                record.number - 1,
            ):
                record.date, record.event = (
                    record.date or previous.date,
                    record.event or previous.event,
                )
            previous = record
            if not whole:
                replay.report("the file ends in the middle of this game", nodes[-1][0])
            yield from replay.findings()
        except LimitError:
            raise
        except InputError as error:
            yield Problem(f"{error}; this game is left out", game, nodes[0][0])


def _number(what: str, value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", value.strip()):
        raise InputError(f"{what} must be a whole number, not {texts.quoted(value)}")
    return int(value)


def _replayed(nodes: list[Node], game: int) -> Replay:
    root = {name: values[0] for name, values in nodes[0][1].items()}
    rules = root.get("RU", "").lower().split(":")
    if root.get("GM") != "6" or any("gammon" in rule for rule in rules):
        raise InputError("it is not standard backgammon")
    facts = dict(value.lower().partition(":")[::2] for value in nodes[0][1].get("MI", ()))
    length, number, *score = (
        _number(f"MI[{name}]", facts.get(name, "0")) for name in ("length", "game", "ws", "bs")
    )
    terms = Terms(length, (score[0], score[1]), "crawfordgame" in rules, "jacoby" in rules)
    limit = 1 if "nocube" in rules else cube_limit(_number("CL", root.get("CL", "0")))
    terms = ids.checked_terms(terms._replace(limit=limit, beavers="BV" in root), Cube())
    players = texts.one_line(root.get("PW", "White")), texts.one_line(root.get("PB", "Black"))
    date, event = iso_date(f"{root.get('DT')} {root.get('XT')}"), root.get("EV", "")
    record = GameRecord(players, number + 1, position_of(terms=terms), date=date, event=event)
    replay = Replay(record, game)
    moves = [node for node in nodes if node[1].keys() & set(_COLOURS)]
    for node in nodes:
        try:
            _take(replay, node, bool(moves) and node is moves[-1])
        except LimitError:
            raise
        except InputError as error:
            replay.abandon(str(error), node[0])
    result = re.match(r"([WB])\+([0-9]{1,9})(R?)", root.get("RE", "").upper())
    winner, points = (_COLOURS.index(result[1]), int(result[2])) if result else (None, 0)
    ends_match = bool(result and result[3])
    replay.settle(StatedResult(nodes[0 if result else -1][0], winner, points, ends_match))
    return replay


def _take(replay: Replay, node: Node, last: bool) -> None:
    line, properties = node
    record = replay.record
    if properties.keys() & _SET_UP and not replay.broken:
        record.position = _set_up(record.position, properties)
    for player, colour in enumerate(_COLOURS):
        for value in properties.get(colour, ()):
            replay.take(_entry(line, player, value.lower()), last)


def _entry(line: int, player: int, value: str) -> Entry:
    if value in _ACTIONS:
        return Entry(line, player, _ACTIONS[value])
    if not re.fullmatch(r"[1-6]{2}(?:[a-y][a-xz]){0,4}", value):
        raise InputError(f"{texts.quoted(value)} is no move; one looks like 31fehe")
    places = [_place(player, letter) for letter in value[2:]]
    play = " ".join(f"{start}/{end}" for start, end in zip(places[::2], places[1::2], strict=True))
    return Entry(line, player, dice=(int(value[0]), int(value[1])), play=play)


def _place(player: int, letter: str) -> int:
    index = ord(letter) - ord("a")
    if index >= POINTS:
        return FROM_BAR if index == BAR else TO_TRAY
    return POINTS - index if player else index + 1


def _letter(player: int, place: int) -> str:
    if place in (FROM_BAR, TO_TRAY):
        return "y" if place else "z"
    return chr(ord("a") + (POINTS - place if player else place - 1))


def _letters(values: Sequence[str]) -> Iterator[str]:
    for value in values:
        if not (found := re.fullmatch(r"([a-y])(?::([a-y]))?|z", value.lower())):
            raise InputError(f"{texts.quoted(value)} is no point; the points are a to y")
        if found[1]:
            yield from map(chr, range(ord(found[1]), ord(found[2] or found[1]) + 1))


def _set_up(position: Position, properties: Mapping[str, list[str]]) -> Position:
    counts = [side.counts() for side in position.sides()]
    for player, colour in enumerate(_COLOURS):
        for letter in _letters(properties.get("AE", ())):
            counts[player][_place(player, letter) - 1] = 0
        for letter in _letters(properties.get(f"A{colour}", ())):
            counts[player][_place(player, letter) - 1] += 1
    turn = properties.get("PL", [_COLOURS[position.turn]])[0].upper()
    value = _number("CV", properties.get("CV", [str(position.cube.value)])[0])
    owner = _OWNERS.get(properties["CP"][0].lower()) if "CP" in properties else position.cube.owner
    if turn not in ("W", "B") or value.bit_count() != 1 or owner is None:
        raise InputError("PL must be W or B, CV a power of 2, and CP one of c, w and b")
    board, cube = ids.checked_board(*counts), Cube(value, owner)
    position = position_of(board, 0, NOT_ROLLED, cube, position.terms)
    return ids.checked(on_roll(position, _COLOURS.index(turn)))


def _escaped(words: str) -> str:
    return re.sub(r"([\]\\])", r"\\\1", texts.printable(words))


def _set_up_text(position: Position) -> str:
    stones = ""
    for player, side in enumerate(position.sides()):
        places = (f"[{_letter(player, at)}]" * count for at, count in enumerate(side.counts(), 1))
        stones += f"A{_COLOURS[player]}{''.join(places)}" if side.occupied() else ""
    colour, cube = _COLOURS[position.turn], position.cube
    owner = next(letter for letter, player in _OWNERS.items() if player == cube.owner)
    offer = f"\n;{colour}[double]" if cube.offer == OFFERED else ""
    return f";PL[{colour}]AE[a:y]{stones}\n;CV[{cube.value}]\n;CP[{owner}]{offer}"


def _event_text(event: Event, note: str, raccooned: bool) -> str:
    player = event.position.actor()
    if event.move in (BEAVER, RACCOON):
        taken = "" if raccooned else f"\n;{_COLOURS[1 - player]}[take]"
        return f";{_COLOURS[player]}[double]{note}{taken}"
    if event.move in _CUBE_WORDS:
        return f";{_COLOURS[player]}[{_CUBE_WORDS[event.move]}]{note}"
    letters = "".join(_letter(player, hop.start) + _letter(player, hop.end) for hop in event.hops)
    return ";{}[{}{}{}]{}".format(_COLOURS[player], *event.position.dice() or (), letters, note)


def game_text(record: GameRecord, comments: Mapping[int, str] | None = None) -> str:
    """One game, with a comment for any of its events, which are numbered from 0."""
    start = record.start
    terms = start.terms
    rules = {
        "Crawford": terms.length > 0,
        "CrawfordGame": terms.crawford,
        "Jacoby": terms.jacoby,
        "NoCube": terms.limit == 1,
    }
    root = "(;FF[4]GM[6]CA[UTF-8]AP[Plywise:1]MI[length:{}][game:{}][ws:{}][bs:{}]".format(
        terms.length, max(record.number - 1, 0), *terms.score
    )
    root += "PW[{}]PB[{}]".format(*map(_escaped, record.players))
    day, _, time = (record.date or "").partition(" ")
    optional = {
        "RU": ":".join(rule for rule, applies in rules.items() if applies),
        "EV": _escaped(record.event),
        "DT": day,
        "XT": time,
        "CL": 1 < terms.limit < USUAL_LIMIT and terms.limit,
        "BV": int(terms.beavers),
    }
    root += "".join(f"{name}[{value}]" for name, value in optional.items() if value)
    if record.winner is not None:
        resigned = "" if record.natural_result() else "R"
        root += f"RE[{_COLOURS[record.winner]}+{record.points}{resigned}]"
    lines = [root, *([_set_up_text(start)] if start.board != START or start.cube != Cube() else [])]
    for number, event in enumerate(record.events):
        comment = (comments or {}).get(number)
        raccooned = any(later.move == RACCOON for later in record.events[number + 1 : number + 2])
        lines.append(_event_text(event, f"C[{_escaped(comment)}]" if comment else "", raccooned))
        if event.stood and not event.hops:
            lines.append(_set_up_text(event.stood))
    return "\n".join(lines) + ")\n"
