"""The library's SQLite file: transactions, and the numbered migrations that keep it current.

Format N is what `migrations/NNNN_*.sql` and all the files before it make. A released file is never
edited: a change is a further file.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from plywise import paths
from plywise.errors import PlywiseError, StorageError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
SCHEMA_VERSION = len(MIGRATIONS)
BUSY_SECONDS = 20.0
RESTORABLE_SECONDS = 30 * 86_400
"""How long what was deleted can be brought back."""


def default_path() -> Path:
    return paths.data_folder() / "library.sqlite"


class NotFoundError(PlywiseError):
    """There is no such thing in the library."""


class StaleError(PlywiseError):
    """The game has changed since the revision that a change was based on."""

    def __init__(self) -> None:
        super().__init__("this game has moved on in another tab or window")


class Database:
    """Safe to share between threads and processes, as each transaction has its own connection."""

    def __init__(self, path: Path) -> None:
        """Raises StorageError, and writes nothing, if the file is newer, damaged or read-only."""
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"cannot create {path.parent}: {error.strerror}") from error
        self._migrate()

    def _connect(self, path: Path) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None))

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All its changes are on disk when the block ends, and none if the block raises."""
        try:
            with self._connect(self.path) as connection:
                connection.row_factory = sqlite3.Row
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("PRAGMA synchronous = FULL")
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
                connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise StorageError(f"cannot use the saved games in {self.path}: {error}") from error

    def _migrate(self) -> None:
        """One transaction holds every step, so a kill leaves the old format whole."""
        with self.transaction(write=True) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > SCHEMA_VERSION:
                raise StorageError(
                    f"{self.path} was saved by a newer Plywise (format {version}; this one reads "
                    f"{SCHEMA_VERSION}) and has been left untouched; upgrade to open it"
                )
            if 0 < version < SCHEMA_VERSION:
                self._copy_to(self.path.with_stem(f"{self.path.stem}-format-{version}"))
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                for statement in _statements(migration.read_text("utf-8")):
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {number}")

    def _copy_to(self, copy: Path) -> None:
        partial = copy.with_suffix(".partial")
        try:
            partial.unlink(missing_ok=True)
            with self._connect(self.path) as source, self._connect(partial) as target:
                source.backup(target)
            partial.replace(copy)
        except OSError as error:
            raise StorageError(f"cannot keep a copy in {copy}: {error.strerror}") from error


def _statements(script: str) -> Iterator[str]:
    """One by one, since `executescript` would commit the transaction that holds them."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
