import io
import json
import math
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sample_games import Nim, Noughts, Thicket, true_value

import plywise
from plywise.search.tree import literal, svg

TEXTBOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
CHAIN = "BB.B...../BBB.B..../BWBW...W./WWW.....W/WWWWW..W. b"


def texts(drawing):
    return [
        node.text for node in ElementTree.fromstring(drawing).iter() if node.tag.endswith("text")
    ]


def test_the_textbook_tree_is_cut_where_the_textbook_cuts_it():
    tree = plywise.tree(TEXTBOOK)
    nodes = list(tree.root().walk())
    assert [node.value for node in nodes if node.cut] == [4, 6]
    assert [node.shown_value for node in tree.root().children] == ["3", "≤2", "2"]
    assert [node.order for node in nodes if node.chosen] == [1, 2, 3]
    assert (tree.value, tree.best) == (3, 1)
    counts = {"nodes": 11, "leaves": 7, "inner_nodes": 4, "height": 2, "degree": 3, "saved": 2}
    assert counts.items() <= tree.summary.items()


def test_each_step_has_a_sentence_and_the_cut_gives_its_reason():
    steps = plywise.tree(TEXTBOOK).to_json()["steps"]
    assert sum(step["what"] == "visit" for step in steps) == 11
    (cut,) = [step["sentence"] for step in steps if step["what"] == "cut"]
    assert "at most 2" in cut
    assert "α = 3" in cut
    assert "2 branches are cut" in cut
    assert (steps[-1]["node"], steps[-1]["text"]) == (0, "3")


@pytest.mark.parametrize(("degree", "depth"), [(2, 5), (3, 4), (4, 3)])
def test_the_best_order_visits_knuth_and_moores_minimal_tree(degree, depth):
    leaves = iter(sorted(range(degree**depth), key=lambda n: n * 7919 % 1009))

    def grown(level):
        return [grown(level - 1) for _ in range(degree)] if level else next(leaves)

    orders = plywise.compare_orders(grown(depth))
    assert orders["best"]["leaves"] == degree ** -(-depth // 2) + degree ** (depth // 2) - 1
    assert orders["best"]["leaves"] < orders["given"]["leaves"] < orders["worst"]["leaves"]


@pytest.mark.parametrize("algorithm", ["expectiminimax", "alphabeta", "star1", "star2", "mtdf"])
def test_every_value_and_bound_in_a_tree_is_true(algorithm):
    for seed in range(25):
        position = Thicket(7919 * seed + 1, seed % 2, 5)
        tree = plywise.tree(position, algorithm=algorithm, depth=3)
        assert (
            tree.summary["nodes"] == plywise.analyse(position, algorithm=algorithm, depth=3).nodes
        )
        root = tree.root()
        for start in root.children if root.kind == "passes" else [root]:
            assert_true(start, position, 3)


def assert_true(node, position, depth):
    error = node.value - true_value(position, depth)
    assert {"exact": abs(error), "lower": error, "upper": -error}[node.bound] < 1e-9
    for child in node.children:
        if not child.cut:
            assert_true(child, position.play(int(child.label)), depth - (node.kind != "chance"))


@pytest.mark.parametrize(
    "written",
    [
        "[{0.5: [2,4], 0.5: [7,4]}, 1]",
        "[chance([2,4],[7,4]),1]",
        "[[(1/2,[2,4]),(.5,[7,4])],\r\n+1,]",
    ],
)
def test_chance_may_be_typed_in_several_ways(written):
    tree = plywise.tree(written, algorithm="expectiminimax")
    assert tree.value == 3
    assert [child.probability for child in tree.root().children[0].children] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("[[1,2],[3", "cannot be read"),
        ("[[1,x]]", "character 5"),
        ("[[],[1]]", "no children"),
        ("[{0.5:1,0.4:2}]", "sum to 1"),
        ("[1e999]", "within"),
        ("[1/0]", "cannot be read"),
        ("[" * 5000 + "]" * 5000, "levels"),
        ("[" + "1," * 30000 + "]", "20,000 nodes"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_tree_is_refused_with_its_fault(written, words):
    with pytest.raises(plywise.InputError, match=words):
        plywise.tree(written)


@pytest.mark.bounds
@given(st.lists(st.sampled_from([*"[[[]]]{}(),,,:-/. 0129e", "chance(", "0.5", "\0"])).map("".join))
def test_any_text_is_read_or_refused(written):
    try:
        tree = literal.read(f"[{written}]")
    except plywise.InputError:
        return
    assert literal.read(str(tree)).value == pytest.approx(tree.value)


def test_an_exercise_follows_its_seed_and_its_blank_gives_nothing_away():
    written = plywise.exercise(4, depth=2, chance=True)
    assert written == plywise.exercise(4, depth=2, chance=True) != plywise.exercise(5, depth=2)
    tree = plywise.tree(written, algorithm="star1")
    nodes = tree.to_json(blank=True)["nodes"]
    assert [node["value"] for node in nodes if node["leaf"]] == literal.read(written).leaves()
    for node in nodes:
        assert not any(node[key] for key in ("cut", "chosen", "order", "alpha"))
        assert node["leaf"] or node["value"] is None
    assert "chosen line" in texts(tree.svg())
    assert "chosen line" not in texts(tree.svg(blank=True))


def test_a_large_tree_is_folded_says_so_and_accounts_for_every_node():
    tree = plywise.tree(Noughts(), algorithm="minimax", depth=9)
    assert (tree.summary["nodes"], tree.summary["leaves"]) == (549_946, 255_168)
    assert any(text.endswith("nodes are not drawn") for text in texts(tree.svg()))
    answer = tree.to_json(max_nodes=200)
    assert len(answer["nodes"]) + answer["folded"] == 549_946
    assert len(answer["nodes"]) <= 200


def test_a_search_too_large_to_record_is_refused():
    with pytest.raises(plywise.LimitError, match="lower the depth"):
        plywise.tree(Nim(60), algorithm="alphabeta", depth=60)


def test_no_two_nodes_of_a_drawing_overlap():
    for seed in range(10):
        top = svg._boxed(plywise.tree(Thicket(seed * 97 + 22, 0, 6), depth=4).root(), False)
        svg._arrange(top)
        row = [(top, 0.0)]
        while row:
            assert all(x + a.width / 2 < y - b.width / 2 for (a, x), (b, y) in pairwise(row))
            row = [(child, x + child.x) for box, x in row for child in box.children]


def test_the_steps_of_a_turn_and_simulations_are_drawn_too():
    chain = plywise.tree("fanorona", CHAIN, algorithm="branch-and-bound")
    assert [node.label for node in chain.root().walk() if node.chosen] == ["", "c3-d2A", "d2-e2W"]
    assert plywise.tree("fanorona", CHAIN, algorithm="bestfirst").value == 2
    sampled = plywise.tree(Nim(), algorithm="mcts", nodes=30).root()
    assert sampled.note == "30 visits"
    assert sum(int(child.note.split()[0]) for child in sampled.children) == 29


class Spiteful(Nim):
    def play(self, move):
        return Spiteful(*super().play(move))

    def name(self, move):
        return f'<b>"&\x07{move}\\'

    def __str__(self):
        return "</text> <script>"


def test_a_games_words_stay_text_in_every_format(tmp_path):
    tree = plywise.tree(Spiteful(3), compiled=False)
    assert '<b>"&\ufffd1\\' in texts(tree._repr_svg_())
    assert r'label="<b>\"&amp;�1\\"' in tree.dot()
    tree.save(tmp_path / "tree.JSON")
    assert json.loads((tmp_path / "tree.JSON").read_text())["format"] == 1
    with pytest.raises(plywise.InputError, match=r"\.pdf, \.dot or \.json"):
        tree.save(tmp_path / "tree.gif")


def test_a_tree_is_saved_as_the_first_release_saved_it():
    stored = json.loads(Path(__file__).with_name("format-1.json").read_text())
    assert plywise.tree("[[3,12],[2,4],{0.5:1,0.5:6}]").to_json() == stored


def test_png_and_pdf_hold_the_drawing(tmp_path):
    tree = plywise.tree(TEXTBOOK)
    drawing = ElementTree.fromstring(tree.svg())
    picture = Image.open(io.BytesIO(tree.png())).convert("RGB")
    assert picture.width == pytest.approx(2 * float(drawing.get("width")), abs=1)
    triangle = next(
        node
        for node in drawing.iter()
        if node.tag.endswith("polygon")
        and "," in node.get("points")
        and float(node.get("points").split(",")[0]) > 50
    )
    x, y = map(float, triangle.get("points").split()[0].split(","))
    assert bytes(picture.getpixel((round(2 * x), round(2 * y) + 30))).hex() == "dbeafe"
    title = picture.crop((48, 30, 240, 74)).convert("L")
    assert title.getextrema()[0] < 80
    tree.save(tmp_path / "tree.pdf")
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "tree.pdf").read_bytes() == tree.pdf()


def test_monte_carlo_nodes_show_the_terms_that_choose_the_next_simulation():
    for count in range(12, 30):
        tree = plywise.tree(Noughts(), algorithm="mcts", nodes=count, exploration=2)
        children = tree.root().children
        for child in children:
            bonus = 2 * math.sqrt(math.log(count) / int(child.note.split()[0]))
            assert child.ucb == pytest.approx((child.value, bonus))
        favourite = max(children, key=lambda child: child.ucb.score)
        later = plywise.tree(Noughts(), algorithm="mcts", nodes=count + 1, exploration=2)
        step = later.to_json()["steps"][-2]["sentence"]
        assert f"took {favourite.label} " in step
        assert f"= {round(favourite.ucb.score, 3):g}." in step
    assert favourite.ucb_lines[1] in texts(tree.svg(max_nodes=30))
    assert tree.to_json()["format"] == 2


def test_no_edge_crosses_the_words_under_a_node():
    drawing = ElementTree.fromstring(plywise.tree(Noughts(), algorithm="mcts", nodes=60).svg())
    notes = [
        node
        for node in drawing.iter()
        if re.match(r"\d+ visits?$|UCB \S+$|Q \S+ \+", node.text or "")
    ]
    edges = [
        re.findall(r"[0-9.]+", node.get("d")) for node in drawing if node.get("fill") == "none"
    ]
    assert len(notes) > 20 < 2 * len(edges)
    for note in notes:
        x, y = float(note.get("x")), float(note.get("y"))
        for left, top, start, _, knee, _ in (map(float, edge) for edge in edges):
            assert not start - 2 < y < knee + 10
            assert abs(left - x) >= 1 or not top - 2 < y < start + 10


@dataclass(frozen=True)
class Dial:
    """Its moves are of every kind."""

    turns: int = 3
    player: int = 0

    def moves(self):
        return [None, (1, "a"), "left", frozenset({2})]

    def play(self, move):
        return Dial(self.turns - 1 - (move == "left"), 1 - self.player)

    def outcome(self):
        return 1 - 2 * self.player if self.turns <= 0 else None


@pytest.mark.parametrize("algorithm", ["alphabeta", "mtdf", "mcts"])
def test_moves_of_any_kind_label_the_edges(algorithm):
    tree = plywise.tree(Dial(), algorithm=algorithm, depth=3, compiled=False)
    labels = {node["label"] for node in json.loads(json.dumps(tree.to_json()))["nodes"]}
    assert labels >= {"None", "left", "(1, 'a')"}
