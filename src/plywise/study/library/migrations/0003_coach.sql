-- The coach: a player's games, their reviews, what is counted in them, and the puzzles.

-- One game, imported or played here. `side` is the player's own, and follows from `own_names`.
-- `identity` is described in collection.py.
-- `family` is the game without its size, and `date` is '' if unknown. While a review is wanted,
-- `wanted` holds its limit and options as JSON, and `claimant` the process that is making it.
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity TEXT NOT NULL UNIQUE,
    family TEXT NOT NULL,
    game TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT,
    first_folded TEXT NOT NULL,
    second_folded TEXT,
    side INTEGER,
    date TEXT NOT NULL,
    score REAL,
    event TEXT NOT NULL,
    eco TEXT,
    opening TEXT,
    opening_family TEXT,
    saved_game INTEGER,
    reviewed REAL,
    problem TEXT,
    wanted TEXT,
    claimant INTEGER,
    claimed REAL
);
CREATE INDEX records_by_date ON records (date, id);
CREATE INDEX records_waiting ON records (date, id) WHERE wanted IS NOT NULL;
CREATE INDEX records_by_saved_game ON records (saved_game) WHERE saved_game IS NOT NULL;

CREATE TABLE record_texts (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    text TEXT NOT NULL
);

CREATE TABLE own_names (
    folded TEXT PRIMARY KEY,
    name TEXT NOT NULL
);

-- The revision at which each game of `games` was last looked at, so that it joins only once.
CREATE TABLE joined_games (
    saved_game INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL
);

-- `effort` is JSON. `review` is a ReviewedGame's JSON and `annotated` its record, both in zlib.
CREATE TABLE reviews (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    engine TEXT NOT NULL,
    effort TEXT NOT NULL,
    review BLOB NOT NULL,
    annotated BLOB NOT NULL
);

-- The next three tables are drawn from the reviews, for both sides, so that insights read none.
CREATE TABLE review_figures (
    record INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    side INTEGER NOT NULL,
    measure TEXT NOT NULL,
    value REAL NOT NULL,
    weight REAL NOT NULL,
    PRIMARY KEY (record, side, measure)
) WITHOUT ROWID;

-- A dimension is a way to divide decisions, such as 'phase', and a topic one part: 'endgame'.
CREATE TABLE review_topics (
    record INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    side INTEGER NOT NULL,
    dimension TEXT NOT NULL,
    topic TEXT NOT NULL,
    decisions INTEGER NOT NULL,
    loss REAL NOT NULL,
    inaccuracies INTEGER NOT NULL,
    mistakes INTEGER NOT NULL,
    blunders INTEGER NOT NULL,
    PRIMARY KEY (dimension, topic, side, record)
) WITHOUT ROWID;
CREATE INDEX review_topics_by_record ON review_topics (record);

-- `move` counts the review's moves from 0. `action` is null unless the error is worth practising.
CREATE TABLE review_errors (
    record INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    side INTEGER NOT NULL,
    move INTEGER NOT NULL,
    loss REAL NOT NULL,
    verdict TEXT NOT NULL,
    phase TEXT NOT NULL,
    error TEXT,
    decision TEXT,
    time_left TEXT,
    label TEXT NOT NULL,
    best_label TEXT NOT NULL,
    position TEXT NOT NULL,
    action TEXT,
    PRIMARY KEY (record, side, move)
) WITHOUT ROWID;

-- No foreign key: deleting by `record` would need a second index as large as the table.
CREATE TABLE explorer_moves (
    position INTEGER NOT NULL,
    record INTEGER NOT NULL,
    move TEXT NOT NULL,
    PRIMARY KEY (position, record)
) WITHOUT ROWID;

-- An error that has had its deeper search. `solution` is JSON, or null if the error did not stand.
-- `card` is fsrs's JSON, from the first attempt on.
CREATE TABLE puzzles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    side INTEGER NOT NULL,
    move INTEGER NOT NULL,
    position TEXT NOT NULL,
    solution TEXT,
    card TEXT,
    due REAL NOT NULL,
    UNIQUE (record, side, move)
);
CREATE INDEX puzzles_by_position ON puzzles (position);
