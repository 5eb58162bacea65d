import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from plywise.errors import StorageError
from plywise.study.library import Database, Library, database

KILLED_AFTER_THE_LAST_STATEMENT = """
import os, pathlib, sys
from plywise.study.library import database
statements = database._statements
def dying(script):
    yield from statements(script)
    if script == database.MIGRATIONS[-1].read_text("utf-8"):
        yield "PRAGMA cache_size = 1"  # So that the changes spill into the file itself.
        yield "CREATE TABLE ballast AS SELECT zeroblob(1000000)"
        os._exit(9)
database._statements = dying
database.Database(pathlib.Path(sys.argv[1]))
"""


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


@pytest.fixture
def released(tmp_path):
    with closing(sqlite3.connect(tmp_path / "library.sqlite")) as connection:
        connection.executescript((Path(__file__).parent / "format-1.sql").read_text())
    return tmp_path / "library.sqlite"


def test_migrations_are_numbered_without_a_gap():
    numbers = [int(path.name[:4]) for path in database.MIGRATIONS]
    assert numbers == list(range(1, database.SCHEMA_VERSION + 1))


def test_a_copy_of_the_old_format_is_kept_and_a_new_library_needs_none(released, tmp_path):
    before = dump(released)
    Database(released)
    Database(released)
    Database(tmp_path / "new.sqlite")
    assert dump(released)[0] == database.SCHEMA_VERSION
    assert dump(tmp_path / "library-format-1.sqlite") == before
    assert len(list(tmp_path.iterdir())) == 3


def test_a_kill_in_mid_migration_loses_nothing(released):
    before = dump(released)
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_THE_LAST_STATEMENT, released])
    assert killed.returncode == 9
    assert dump(released) == before
    count = sum(line.startswith('INSERT INTO "games"') for line in before[1])
    assert len(Library(Database(released)).recent(100)) == count > 0


def test_nothing_is_migrated_if_no_copy_can_be_kept(released, tmp_path):
    before = dump(released)
    (tmp_path / "library-format-1.sqlite" / "in the way").mkdir(parents=True)
    with pytest.raises(StorageError, match="cannot keep a copy"):
        Database(released)
    assert dump(released) == before
