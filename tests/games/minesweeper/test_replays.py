import random

import ms_toollib
import pytest

import plywise
from plywise.errors import InputError

LAYOUT = [[0, 0, 0, 1, -1], [1, 1, 0, 1, 1], [-1, 1, 0, 1, 1], [1, 1, 0, 1, -1], [0, 0, 0, 1, 1]]
LEFT, RIGHT, BOTH = ("lc", "lr"), ("rc", "rr"), ("lc", "cc", "lr", "rr")


def replay_of(*clicks):
    """An .evf file, written by ms-toollib."""
    video = ms_toollib.BaseVideo(LAYOUT, 16)
    for buttons, row, column in clicks:
        for event in buttons:
            video.step(event, (16 * row + 8, 16 * column + 8))
    video.software, video.player_identifier, video.mode = "test", "Ann", 0
    video.generate_evf_v4_raw_data()
    return bytes(video.raw_data)


def reviewed(tmp_path, data, name="game.evf"):
    (tmp_path / name).write_bytes(data)
    review = plywise.review_games(tmp_path / name, depth=1, workers=1)
    assert review.problems == []
    return review.games[0]


@pytest.mark.parametrize("name", ["game.evf", "renamed.bin"])
def test_a_won_replay_gives_its_opens_flags_and_chords(tmp_path, name):
    clicks = [(LEFT, 0, 0), (LEFT, 0, 0), (RIGHT, 0, 4), (BOTH, 1, 3), (LEFT, 4, 4)]
    game = reviewed(tmp_path, replay_of(*clicks), name)
    assert [(move.action, move.move) for move in game.moves] == [
        ("open", [0, 0]),
        ("flag", [0, 4]),
        ("chord", [1, 3]),
        ("open", [4, 4]),
    ]
    summary = game.summary[0]
    assert (game.players, summary["result"], summary["clicks"]) == (["Ann"], "won", 5)
    assert game.moves[0].kind == "first"


def test_a_lost_replay_ends_on_its_mine(tmp_path):
    game = reviewed(tmp_path, replay_of((LEFT, 0, 0), (LEFT, 2, 0)))
    assert (game.summary[0]["result"], game.moves[-1].kind) == ("lost", "known mine")


@pytest.mark.parametrize("suffix", [".avf", ".rmv", ".evf"])
def test_a_damaged_replay_gets_a_message_and_leaves_no_file(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    whole = replay_of((LEFT, 0, 0), (LEFT, 2, 0))
    for data in (whole[:20], b"\0" * 300, random.Random(1).randbytes(999)):
        (tmp_path / f"game{suffix}").write_bytes(data)
        with pytest.raises(InputError, match="damaged"):
            plywise.review_games(tmp_path / f"game{suffix}", workers=1)
    assert [path.name for path in tmp_path.iterdir()] == [f"game{suffix}"]


@pytest.mark.parametrize(
    ("name", "bbbv", "seconds"),
    [
        ("beginner.avf", 28, 3.07),
        ("custom.avf", 47, 21.54),
        ("beginner.rmv", 2, 0.515),
        ("preflagged.rmv", 16, 16.032),
        ("custom.evf", 1021, 1184.575),
    ],
)
def test_real_replays_have_their_programs_figures(reference_data, tmp_path, name, bbbv, seconds):
    data = (reference_data / "minesweeper" / "replays" / name).read_bytes()
    summary = reviewed(tmp_path, data, "no suffix").summary[0]
    assert (summary["result"], summary["bbbv"], summary["seconds"]) == ("won", bbbv, seconds)
