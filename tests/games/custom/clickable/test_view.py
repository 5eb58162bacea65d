import json
import random

import pytest
from games.custom.clickable import grid_games
from sample_games import Nim

from plywise import games
from plywise.errors import RulesError


def view_of(game, *moves):
    found, position = games.resolve(game)
    for move in moves:
        position = position.play(found.notation.parse_move(position, move))
    return json.loads(json.dumps(found.notation.view(position)))


def paths(view):
    return {move["move"]: move.get("path") for move in view["moves"]}


def stones(view):
    pieces = view["board"]["pieces"]
    cells = enumerate(view["board"]["cells"])
    return {at: pieces[cell["mark"]].get("player") for at, cell in cells if cell["mark"] in pieces}


@pytest.mark.parametrize("style", grid_games.PRINTERS)
def test_the_cells_are_found_however_the_board_is_printed(style):
    view = view_of(grid_games.printed(style), "put 5", "put 14")
    assert len(view["board"]["cells"]) == 16
    assert stones(view) == {5: 0, 14: 1}
    assert paths(view) == {f"put {cell}": [cell] for cell in range(16) if cell not in (5, 14)}
    assert (view["board"]["style"] == "hexagonal") == (style == "hexagonal")


def test_coordinates_and_captions_are_kept():
    corner = view_of(grid_games.printed("labelled"))["board"]["cells"][0]
    assert (corner["column"], corner["row"]) == ("a", "4")
    captions = view_of(grid_games.printed("captioned"), "put 0")["board"]["captions"]
    assert captions == ["O is to move", "X 1 - O 0"]
    assert view_of(grid_games.printed("with an aside"))["board"]["captions"] == ["Player 0"]


def test_a_chain_of_jumps_has_its_whole_path():
    view = view_of(grid_games.Leapers("xo....o........x"))
    (chain,) = [move for move in view["moves"] if len(move["path"]) == 3]
    assert (chain["path"], chain["via"]) == ([0, 2, 10], [2])
    assert chain["changes"] == {"0": ".", "1": ".", "6": ".", "10": "x"}


def test_moves_that_differ_in_one_more_cell_take_one_more_click():
    found = paths(view_of(grid_games.Archers()))
    assert (found["S then S"], found["S then E"]) == ([0, 4, 8], [0, 4, 5])


def test_a_domino_is_its_two_cells_in_any_order():
    first = view_of(grid_games.Dominoes())["moves"][0]
    assert (first["path"], first["unordered"]) == ([0, 4], True)


def test_moves_that_no_cell_tells_apart_share_a_gesture_and_a_pass_has_none():
    view = view_of(grid_games.EitherMark())
    assert [move.get("path") for move in view["moves"]][:3] == [[0], [0], [1]]
    assert paths(view)["pass"] is None
    assert view["board"]["pieces"]["X"]["colour"] != view["board"]["pieces"]["O"]["colour"]


def test_marks_that_only_show_the_legal_moves_are_empty_cells():
    view = view_of(grid_games.Hinted(), "put 3")
    assert stones(view) == {3: 0}
    assert all(path == [int(move[4:])] for move, path in paths(view).items())


def test_a_board_need_not_be_a_rectangle():
    view = view_of(grid_games.Pegs())
    places = [(cell["y"], cell["x"]) for cell in view["board"]["cells"]]
    assert len(places) == 12
    jumps = {tuple(places[cell] for cell in path) for path in paths(view).values()}
    assert jumps == {((0, 2), (2, 2)), ((2, 0), (2, 2))}


def test_a_move_that_names_a_cell_is_one_click_whatever_else_it_changes():
    found = paths(view_of(grid_games.Lights(), "(0, 0)"))
    assert list(found.values()) == [[cell] for cell in range(16)]
    assert paths(view_of(grid_games.Twisted()))["(1, 0, 1)"] == [4]


def test_a_piece_that_is_copied_is_dragged_like_any_other():
    assert paths(view_of(grid_games.Spores())) == {"(0, 0, 1, 0)": [0, 4], "(0, 0, 0, 1)": [0, 1]}


def test_numbered_tiles_are_drawn_and_slide_at_a_click():
    view = view_of(grid_games.Tiles())
    assert {piece["text"] for piece in view["board"]["pieces"].values()} == {
        *map(str, range(1, 16))
    }
    assert paths(view) == {"S": [4], "E": [1]}


def test_blank_light_squares_do_not_make_hexagons():
    board = view_of(grid_games.DarkSquares())["board"]
    assert board["style"] == "checkered"
    assert {(cell["x"] + cell["y"]) % 2 for cell in board["cells"]} == {board["dark"]}


def test_the_lines_that_join_points_are_kept():
    links = view_of(grid_games.Joined())["board"]["links"]
    assert len(links) == 16
    assert {min(link) + max(link) - 4 for link in links if 4 in link} == {0, 1, 2, 3, 5, 6, 7, 8}
    assert view_of(grid_games.printed("ruled"))["board"]["links"] == []


def test_a_line_between_two_dots_is_one_cell():
    view = view_of(grid_games.Boxes(), "put 0", "put 3")
    cells, pieces = view["board"]["cells"], view["board"]["pieces"]
    assert (len(cells), paths(view)["put 1"], paths(view)["put 4"]) == (15, [3], [9])
    assert [pieces[cells[at]["mark"]]["line"] for at in (1, 7)] == ["across", "down"]


def test_hooks_give_any_other_shape():
    view = view_of(grid_games.Ring(), "put 4")
    assert stones(view) == {4: 0}
    assert (paths(view)["put 0"], paths(view)["put 9"]) == (None, [9])
    assert (view["board"]["cells"][4]["x"], view["board"]["cells"][4]["y"]) == (3, 6)

    class Wrong(grid_games.Printing):
        def gesture(self, move):
            return 7

    with pytest.raises(RulesError, match=r"gesture\(\) must give a list of \(row, column\)"):
        view_of(Wrong())


def test_other_games_keep_their_buttons():
    assert "board" not in view_of(Nim())
    assert "board" not in view_of("pig")
    assert set(paths(view_of(grid_games.Shifter())).values()) == {None}


def test_connect_four_drops_its_discs_and_shows_the_winning_four():
    view = view_of("connect4", "4")
    assert (view["board"]["style"], view["board"]["colours"]) == ("drop", ["red", "yellow"])
    assert (paths(view)["4"], paths(view)["1"]) == ([31], [35])
    assert view_of("connect4", *"1122334")["board"]["highlights"] == [35, 36, 37, 38]


def ultimate_cell(board, cell):
    return 9 * (board // 3 * 3 + cell // 3) + board % 3 * 3 + cell % 3


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("othello.py:Othello", lambda move: None if move == "pass" else [8 * move[0] + move[1]]),
        ("draughts.py:Draughts", lambda move: [8 * row + column for row, column in move]),
        ("breakthrough.py:Breakthrough", lambda m: [8 * (7 - m[n]) + m[n + 1] for n in (0, 2)]),
        ("uttt.py:Ultimate", lambda move: [ultimate_cell(*move)]),
        ("kalah.py:Kalah", lambda move: None),
        ("g2048.py:Game2048", lambda move: None),
    ],
)
def test_every_move_of_a_reference_game_has_the_gesture_that_its_value_names(
    name, path, reference_data
):
    game, position = games.resolve(str(reference_data / "games" / name))
    notation, rng = game.notation, random.Random(5)
    for _ in range(70):
        if not (legal := notation.legal(position)):
            break
        found = [move.get("path") for move in notation.view(position)["moves"]]
        assert found == [path(notation.own_move(position, move)) for move in legal]
        position = position.play(rng.choice(legal))
