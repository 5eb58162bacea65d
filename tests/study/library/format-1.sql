BEGIN TRANSACTION;
CREATE TABLE actions (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        player INTEGER NOT NULL,
        text TEXT NOT NULL,
        label TEXT NOT NULL,
        seconds REAL NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
INSERT INTO "actions" VALUES(1,0,0,'e2e3','e3',1.0);
INSERT INTO "actions" VALUES(1,1,1,'c8b6','Nb6',1.0);
INSERT INTO "actions" VALUES(1,2,0,'c2c3','c3',1.0);
INSERT INTO "actions" VALUES(1,3,1,'c7c5','c5',1.0);
INSERT INTO "actions" VALUES(2,0,1,'13/5','53: 13/5',1.0);
INSERT INTO "actions" VALUES(2,1,0,'roll','rolls',1.0);
INSERT INTO "actions" VALUES(2,2,0,'13/9 6/3','43: 13/9 6/3',1.0);
INSERT INTO "actions" VALUES(2,3,1,'roll','rolls',1.0);
INSERT INTO "actions" VALUES(3,0,0,'c2-c3A','c2-c3A',1.0);
INSERT INTO "actions" VALUES(3,1,1,'d4-c5W','d4-c5W',1.0);
INSERT INTO "actions" VALUES(3,2,0,'c3-c4A-d4A','c3-c4A-d4A',1.0);
INSERT INTO "actions" VALUES(3,3,1,'d3-c3A','d3-c3A',1.0);
INSERT INTO "actions" VALUES(4,0,0,'e13','e13',1.0);
INSERT INTO "actions" VALUES(4,1,1,'l6','l6',1.0);
INSERT INTO "actions" VALUES(4,2,0,'i1','i1',1.0);
INSERT INTO "actions" VALUES(4,3,1,'m2','m2',1.0);
INSERT INTO "actions" VALUES(5,0,0,'roll','roll',1.0);
INSERT INTO "actions" VALUES(5,1,0,'roll','roll',1.0);
INSERT INTO "actions" VALUES(5,2,0,'hold','hold',1.0);
INSERT INTO "actions" VALUES(5,3,1,'roll','roll',1.0);
INSERT INTO "actions" VALUES(6,0,0,'3','3',1.0);
INSERT INTO "actions" VALUES(6,1,1,'6','6',1.0);
INSERT INTO "actions" VALUES(6,2,0,'7','7',1.0);
INSERT INTO "actions" VALUES(6,3,1,'7','7',1.0);
INSERT INTO "actions" VALUES(7,0,0,'open 2,2 @0.00','open (2,2)',1.0);
INSERT INTO "actions" VALUES(7,1,0,'open 2,4 @1.00','open (2,4)',1.0);
INSERT INTO "actions" VALUES(7,2,0,'open 1,5 @2.00','open (1,5)',1.0);
INSERT INTO "actions" VALUES(7,3,0,'open 2,5 @3.00','open (2,5)',1.0);
INSERT INTO "actions" VALUES(7,4,0,'resign 0','resigns',1.0);
INSERT INTO "actions" VALUES(8,0,0,'open 2,2 @0.00','open (2,2)',1.0);
INSERT INTO "actions" VALUES(8,1,0,'open 2,4 @1.00','open (2,4)',1.0);
INSERT INTO "actions" VALUES(8,2,0,'open 1,5 @2.00','open (1,5)',1.0);
INSERT INTO "actions" VALUES(8,3,0,'open 2,5 @3.00','open (2,5)',1.0);
INSERT INTO "actions" VALUES(8,4,0,'resign 0','resigns',1.0);
INSERT INTO "actions" VALUES(9,0,0,'open 3,3 @0.00','open (3,3)',1.0);
INSERT INTO "actions" VALUES(9,1,0,'open 4,0 @1.00','open (4,0)',1.0);
INSERT INTO "actions" VALUES(9,2,0,'open 5,3 @2.00','open (5,3)',1.0);
INSERT INTO "actions" VALUES(9,3,0,'open 5,4 @3.00','open (5,4)',1.0);
INSERT INTO "actions" VALUES(9,4,0,'resign 0','resigns',1.0);
INSERT INTO "actions" VALUES(10,0,0,'open 0,0 @0.00','open (0,0)',1.0);
INSERT INTO "actions" VALUES(10,1,0,'open 0,1 @1.00','open (0,1)',1.0);
INSERT INTO "actions" VALUES(10,2,0,'open 0,5 @2.00','open (0,5)',1.0);
INSERT INTO "actions" VALUES(10,3,0,'open 2,3 @3.00','open (2,3)',1.0);
INSERT INTO "actions" VALUES(10,4,0,'resign 0','resigns',1.0);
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
INSERT INTO "games" VALUES(1,4,'{"game": "chess960", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}, {"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {}, "clock": null, "tutor": false}','["White", "Black"]',4,NULL,NULL,1.79817884409649848941e+09);
INSERT INTO "games" VALUES(2,4,'{"game": "backgammon", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}, {"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {"length": 3}, "clock": null, "tutor": false}','["White", "Black"]',4,NULL,NULL,1.79817884438118839266e+09);
INSERT INTO "games" VALUES(3,4,'{"game": "fanorona:5x5", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}, {"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {}, "clock": null, "tutor": false}','["White", "Black"]',4,NULL,NULL,1.79817884442935037618e+09);
INSERT INTO "games" VALUES(4,4,'{"game": "gomoku", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}, {"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {}, "clock": null, "tutor": false}','["X", "O"]',4,NULL,NULL,1.79817884444954013828e+09);
INSERT INTO "games" VALUES(5,4,'{"game": "pig", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}, {"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {}, "clock": null, "tutor": false}','["First player", "Second player"]',4,NULL,NULL,1.79817884445989060399e+09);
INSERT INTO "games" VALUES(6,4,'{"game": "connect4", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}, {"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {}, "clock": null, "tutor": false}','["X", "O"]',4,NULL,NULL,1.79817884446745371819e+09);
INSERT INTO "games" VALUES(7,5,'{"game": "minesweeper", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {"size": "beginner"}, "clock": null, "tutor": false}','["You"]',5,-1.0,'resignation',1.79817884455703663826e+09);
INSERT INTO "games" VALUES(8,5,'{"game": "minesweeper", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {"size": "beginner", "mode": "no-guess"}, "clock": null, "tutor": false}','["You"]',5,-1.0,'resignation',1.79817884457770133018e+09);
INSERT INTO "games" VALUES(9,5,'{"game": "minesweeper", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {"size": "30x16x130", "mode": "no-guess"}, "clock": null, "tutor": false}','["You"]',5,-1.0,'resignation',1.7981788445976378917e+09);
INSERT INTO "games" VALUES(10,5,'{"game": "minesweeper", "seats": [{"kind": "human", "algorithm": "engine", "level": null, "depth": null, "seconds": 1.0}], "seed": 11, "start": null, "options": {"size": "6x6x12", "mode": "fair", "first_click": "safe"}, "clock": null, "tutor": false}','["You"]',5,-1.0,'resignation',1.79817884460670161252e+09);
CREATE INDEX games_by_age ON games (updated);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',10);
COMMIT;
PRAGMA user_version = 1;
