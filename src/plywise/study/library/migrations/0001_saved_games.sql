-- A saved game is its setup and its actions.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL DEFAULT 0,
    setup TEXT NOT NULL,
    players TEXT NOT NULL,
    played INTEGER NOT NULL DEFAULT 0,
    score REAL,
    reason TEXT,
    updated REAL NOT NULL
);

CREATE TABLE actions (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    player INTEGER NOT NULL,
    text TEXT NOT NULL,
    label TEXT NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

CREATE INDEX games_by_age ON games (updated);
