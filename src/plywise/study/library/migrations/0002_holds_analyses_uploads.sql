-- What a reload or a second tab must find: holds and timers, analyses, and reviewed files.
-- From this format on, a setup may have `same_board`, a seat `player`, and an action may be a
-- forfeit. saved.py describes the columns of `games`.
ALTER TABLE games ADD COLUMN created REAL NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN deleted REAL;
ALTER TABLE games ADD COLUMN helped TEXT NOT NULL DEFAULT '';
ALTER TABLE games ADD COLUMN hold TEXT;
ALTER TABLE games ADD COLUMN spent REAL NOT NULL DEFAULT 0;
-- Format 1 knew only when a game was last played.
UPDATE games SET created = updated;

-- `tree` is a MoveTree as JSON. An analysis with no title is a draft.
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL DEFAULT 0,
    game TEXT NOT NULL,
    title TEXT,
    opening TEXT NOT NULL,
    moves INTEGER NOT NULL,
    updated REAL NOT NULL,
    deleted REAL,
    tree TEXT NOT NULL
);

-- A file given to the review page. `conclusion` is null until its review has ended.
CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    expected INTEGER NOT NULL,
    suffix TEXT NOT NULL,
    opened REAL NOT NULL,
    conclusion TEXT,
    data BLOB NOT NULL
);

CREATE TABLE upload_games (
    upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE,
    number INTEGER NOT NULL,
    heading TEXT NOT NULL,
    review TEXT NOT NULL,
    annotated TEXT NOT NULL,
    PRIMARY KEY (upload, number)
);
