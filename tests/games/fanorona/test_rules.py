import json
import random

import pytest

from plywise import games
from plywise.game import Limit, Request
from plywise.search.count import perft

pytestmark = pytest.mark.bounds

GAME = games.find("fanorona")
NOTATION = GAME.notation


def turns_of(text):
    position = NOTATION.parse(text)
    return {NOTATION.name(position, move): position.gain(move) for move in NOTATION.legal(position)}


def turns_on_a_grid(text):
    """The rules again, on coordinates: every turn's name and the stones that it takes."""
    layout, side = text.split()
    rows = layout.split("/")[::-1]
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    mine, theirs = ("W", "B") if side == "w" else ("B", "W")

    def name(x, y):
        return f"{'abcdefghi'[x]}{y + 1}"

    def steps(cells, x, y):
        ways = [(1, 0), (-1, 0), (0, 1), (0, -1)]
        ways += [(1, 1), (1, -1), (-1, 1), (-1, -1)] * ((x + y) % 2 == 0)
        return [(dx, dy) for dx, dy in ways if cells.get((x + dx, y + dy)) == "."]

    def line(cells, x, y, dx, dy):
        return [(x, y), *line(cells, x + dx, y + dy, dx, dy)] if cells.get((x, y)) == theirs else []

    def chains(cells, trail, last, written, count):
        x, y = trail[-1]
        for dx, dy in steps(cells, x, y):
            end = (x + dx, y + dy)
            ahead, behind = (x + 2 * dx, y + 2 * dy, dx, dy), (x - dx, y - dy, -dx, -dy)
            for kind, taken in (("A", line(cells, *ahead)), ("W", line(cells, *behind))):
                if taken and end not in trail and (dx, dy) != last:
                    longer = f"{written}-{name(*end)}{kind}", count + len(taken)
                    after = cells | dict.fromkeys([(x, y), *taken], ".") | {end: mine}
                    yield longer
                    yield from chains(after, [*trail, end], (dx, dy), *longer)

    stones = [point for point, cell in cells.items() if cell == mine]
    captures = dict(turn for at in stones for turn in chains(cells, [at], None, name(*at), 0))
    return captures or {
        f"{name(x, y)}-{name(x + dx, y + dy)}": 0
        for x, y in stones
        for dx, dy in steps(cells, x, y)
    }


def scattered(seed):
    rng = random.Random(seed)
    rows, columns = rng.choice([(5, 9), (5, 9), (9, 5), (5, 5), (3, 3), (7, 3), (3, 9), (5, 7)])
    army = rows * columns // 2
    cells = list(("W" * rng.randint(1, army) + "B" * rng.randint(1, army)).ljust(2 * army + 1, "."))
    rng.shuffle(cells)
    layout = "/".join("".join(cells[at : at + columns]) for at in range(0, len(cells), columns))
    return f"{layout} {rng.choice('wb')}"


@pytest.mark.portable
@pytest.mark.parametrize(
    ("size", "counts"),
    [
        ("5x9", [5, 39, 724, 18_026, 431_852, 9_205_774]),
        ("5x5", [5, 21, 202, 3_469, 34_608, 306_837]),
        ("3x3", [4, 7, 14, 67, 137, 280]),
    ],
)
def test_perft_has_the_published_counts(size, counts):
    start = games.find(f"fanorona:{size}").notation.start()
    assert [perft(start, depth).leaves for depth in range(1, 7)] == counts


def test_turns_are_those_of_the_rules_on_a_grid():
    for text in map(scattered, range(150)):
        position, expected = NOTATION.parse(text), turns_on_a_grid(text)
        assert turns_of(text) == expected
        assert position.count_moves() == len(expected)
        assert sorted(one["move"] for one in NOTATION.successors(position)) == sorted(expected)


def test_the_search_gets_one_turn_for_each_board():
    merged = 0
    tangled = ".BBB..B../.B..B..B./B.BBWB..B/..BB..BB./BB..B.BBB w"
    for position in map(NOTATION.parse, [tangled, *map(scattered, range(150))]):
        room = [0] * position.max_moves
        boards = [position.play(move) for move in room[: position.search_moves(room)]]
        assert sorted(boards) == sorted({position.play(move) for move in position.moves()})
        merged += position.count_moves() - len(boards)
    assert merged > 0


def test_turns_are_those_of_the_reference(reference_data):
    for line in (reference_data / "fanorona/turns.jsonl").read_text().splitlines():
        row = json.loads(line)
        assert turns_of(row["position"]) == row["turns"]


@pytest.mark.parametrize(
    ("text", "score", "reason"),
    [
        ("3/1W1/3 b", 1, "Black has no stones"),
        ("3/1B1/3 b", -1, "White has no stones"),
        ("3/BB1/WB1 w", -1, "White has no move"),
    ],
)
def test_a_side_with_no_stones_or_no_move_loses(text, score, reason):
    result = NOTATION.result(NOTATION.parse(text))
    assert (result.score, result.reason) == (score, reason)


def test_the_third_repetition_draws():
    session = GAME.session("8B/9/9/9/W8 w")
    for turn in ["a1-a2", "i5-i4", "a2-a1", "i4-i5"] * 2:
        assert session.result() is None
        session.apply(turn)
    assert session.result().reason == "threefold repetition"


def test_boards_of_different_sizes_have_different_keys():
    assert NOTATION.parse("3/2B/W2 w").key() != NOTATION.parse("5/2B2/W4 w").key()


def choice(text, algorithm, **asked):
    request = Request(Limit(), algorithm, **asked)
    return GAME.analyst().analyse(NOTATION.read(text), request)


def test_best_first_scores_the_opening_moves():
    assert [move.value for move in choice(None, "bestfirst").moves] == [2, 2, 2, 1, 1]


def test_branch_and_bound_finds_the_chain_that_best_first_misses():
    assert choice(GAME.entry.sample, "bestfirst").value == 2
    found = choice(GAME.entry.sample, "branch-and-bound")
    assert (found.best, found.value) == ("c3-d2A-e2W", 4)


def test_branch_and_bound_always_takes_most():
    for text in map(scattered, range(150)):
        if turns := turns_on_a_grid(text):
            assert turns[choice(text, "branch-and-bound").best] == max(turns.values())


def test_the_bound_is_never_too_low():
    for position in map(NOTATION.parse, map(scattered, range(40))):
        start = position.begin_turn()
        for path in start.paths():
            most = start.after(path).gain()
            assert all(start.after(path[:made]).bound() >= most for made in range(len(path) + 1))


@pytest.mark.parametrize(("algorithm", "missed"), [("bestfirst", 39), ("branch-and-bound", 0)])
def test_largest_captures_missed_in_the_reference(reference_data, algorithm, missed):
    rows = map(json.loads, (reference_data / "fanorona/turns.jsonl").read_text().splitlines())
    shortfalls = [
        max(row["turns"].values()) - choice(row["position"], algorithm).value
        for row in rows
        if any(row["turns"].values())
    ]
    assert (len(shortfalls), sum(map(bool, shortfalls))) == (138, missed)


@pytest.mark.parametrize("algorithm", ["bestfirst", "branch-and-bound"])
def test_with_nothing_to_take_the_paika_gives_nothing_away(algorithm):
    position = NOTATION.parse("5/3B1/5/W2B1/5 w")
    assert {position.play(move).noisy() for move in position.moves()} == {True, False}
    for seed in range(8):
        found = choice(NOTATION.format(position), algorithm, seed=seed)
        assert not position.play(found.moves[0].code).noisy()
