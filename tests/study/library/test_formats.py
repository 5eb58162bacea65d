"""What a release has stored must open in every later one. Never regenerate these fixtures."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from plywise import games
from plywise.study.library import Database, Library, LiveGame

HERE = Path(__file__).parent


def test_games_saved_in_format_1_replay_with_the_same_dice_and_mines(tmp_path):
    with closing(sqlite3.connect(tmp_path / "library.sqlite")) as database:
        database.executescript((HERE / "format-1.sql").read_text())
    library = Library(Database(tmp_path / "library.sqlite"))
    for number, final in enumerate(json.loads((HERE / "format-1.json").read_text()), 1):
        saved, actions = library.load(number)
        session = LiveGame(games.find(saved.setup.game), saved.setup, actions).session
        mined = hasattr(session, "layout")
        assert (session.layout() if mined else session.notation.format(session.position)) == final
        assert session.result() == saved.result
