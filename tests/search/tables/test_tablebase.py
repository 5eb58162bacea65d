"""Tables of random graphs with cycles, in the interpreter, and their files."""

import random
from typing import NamedTuple

import numpy as np
import pytest

from plywise.errors import LimitError, RulesError, StorageError
from plywise.search.tables import codes, retrograde
from plywise.search.tables.retrograde import Table
from plywise.search.tables.tablebase import Tablebase

SIZE = 40
TABLES = [Table(name, index * SIZE, (index + 1) * SIZE) for index, name in enumerate("abc")]


@pytest.fixture(autouse=True)
def _interpreted(monkeypatch):
    for kernel in ("survey", "spread"):
        monkeypatch.setattr(retrograde, kernel, getattr(retrograde, kernel).plain)


class Node(NamedTuple):
    """The mover at a node with no edges loses, or draws if its number ends in 0."""

    edges: list
    node: int = 0
    player: int = 0

    def moves(self):
        return self.edges[self.node]

    def play(self, move):
        return self._replace(node=move, player=1 - self.player)

    def outcome(self):
        return None if self.moves() else (2.0 * self.player - 1) * (self.node % 10 > 0)

    def number(self):
        return self.node

    def numbered(self, number):
        return self._replace(node=number)

    def predecessors(self, out):
        table = TABLES[self.node // SIZE]
        found = [
            node
            for node in range(table.start, table.stop)
            for target in self.edges[node]
            if target == self.node
        ]
        out[: len(found)] = found
        return len(found)


def random_edges(seed):
    rng = random.Random(seed)
    return [
        [
            rng.randrange(table.start if rng.random() < 0.8 else 0, table.stop)
            for _ in range(rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4]))
        ]
        for table in TABLES
        for _ in range(SIZE)
    ]


def by_definition(edges):
    """Node to (outcome, plies). Round p finds the games that are over in p moves."""
    known = {node: (-1, 0) for node, targets in enumerate(edges) if not targets and node % 10}
    for plies in range(1, len(edges)):
        before = dict(known)
        for node, targets in enumerate(edges):
            replies = [before.get(target, (0, 0))[0] for target in targets]
            if node not in known and replies and (-1 in replies or set(replies) == {1}):
                known[node] = (-min(replies), plies)
    return [known.get(node, (0, 0)) for node in range(len(edges))]


def tablebase(folder, seed=0, title="random graphs"):
    return Tablebase(
        folder / "graphs.tables", title, Node(random_edges(seed)), TABLES, "build it again"
    )


def load(folder, wanted, **keywords):
    """The results, and the names of the tables that had to be built."""
    built = set()
    results = tablebase(folder, **keywords).load(wanted, lambda what, *_: built.add(what[0]))
    return results.tolist(), "".join(sorted(built))


@pytest.mark.parametrize("seed", range(12))
def test_results_and_distances_are_those_of_the_definition(tmp_path, seed):
    results = tablebase(tmp_path, seed).load(3, threads=2).tolist()
    decoded = [(codes.outcome_of(code), codes.plies_of(code)) for code in results]
    assert decoded == by_definition(random_edges(seed))


def test_verifying_finds_any_one_wrong_result(tmp_path):
    example, results = Node(random_edges(0)), tablebase(tmp_path).load(1)
    for number in range(SIZE):
        wrong = results.copy()
        wrong[number] = 0 if wrong[number] else codes.NOW - 5
        with pytest.raises(RulesError, match="does not agree with its successors"):
            retrograde.verify(example, wrong, TABLES[0], lambda *_: None)


def test_a_win_too_long_for_a_byte_is_refused():
    with pytest.raises(LimitError, match="126 moves"):
        codes.before(1)


def test_stored_tables_are_mapped_and_not_built_again(tmp_path):
    results, built = load(tmp_path, 3)
    assert built == "abc"
    assert load(tmp_path, 1) == (results, "")
    assert not tablebase(tmp_path).load(1).flags.writeable


def test_an_interrupted_build_resumes_with_the_next_table(tmp_path):
    def interrupt(what, done, total):
        if what.startswith("c"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tablebase(tmp_path).load(3, interrupt)
    assert [path.name for path in tmp_path.iterdir()] == ["graphs.tables"]
    assert load(tmp_path, 3) == (load(tmp_path / "afresh", 3)[0], "c")


def flipped(data, index):
    changed = np.frombuffer(data, np.uint8).copy()
    changed[index] ^= 1
    return changed.tobytes()


@pytest.mark.parametrize(
    ("damage", "rebuilt"),
    [
        (lambda data: flipped(data, -SIZE - 1), "b"),
        (lambda data: flipped(data, -3 * SIZE - 2), "c"),
        (lambda data: data[:-1], "c"),
        (lambda data: data[: -3 * SIZE], "abc"),
        (lambda data: data.replace(b"tables 1", b"tables 2"), "abc"),
        (lambda data: data.replace(b"random", b"rival"), "abc"),
        (lambda data: b"", "abc"),
    ],
)
def test_what_is_damaged_is_rebuilt(tmp_path, damage, rebuilt):
    results, _ = load(tmp_path, 3)
    path = tmp_path / "graphs.tables"
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    assert load(tmp_path, 3) == (results, rebuilt)
    assert path.read_bytes() == sound


def test_a_damaged_table_that_is_not_wanted_is_left_out_with_a_warning(tmp_path, caplog):
    results, _ = load(tmp_path, 3)
    path = tmp_path / "graphs.tables"
    path.write_bytes(flipped(path.read_bytes(), -1))
    assert load(tmp_path, 1) == (results[: 2 * SIZE], "")
    assert "damaged at the table c; build it again" in caplog.text


def test_tables_that_cannot_be_saved_are_still_used(tmp_path):
    (tmp_path / "file").touch()
    assert load(tmp_path / "file", 2) == load(tmp_path, 2)
    with pytest.raises(StorageError, match="cannot write"):
        tablebase(tmp_path / "file").load(1, must_save=True)
