"""Short games whose errors are plain at any depth."""

import plywise
from plywise.study.review import Upload

FOOLS_MATE = "1. f3 { [%clk 0:05:00] } e5 2. g4 { [%clk 0:00:08] } Qh4#"
SCHOLARS_MATE = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#"
HUNG_QUEEN = "1. e4 c5 2. Qg4 d5 3. a3 Bxg4"


def pgn(moves, white="Ann", black="Ben", result="0-1", date="2024.03.09", **tags):
    header = {"White": white, "Black": black, "Result": result, "Date": date} | tags
    lines = "".join(f'[{tag} "{value}"]\n' for tag, value in header.items())
    return f"{lines}\n{moves} {result}\n\n"


def store(*records, **settings):
    settings = {"me": "Ann", "depth": 3, "workers": 1} | settings
    return plywise.import_games(Upload("games", "".join(records).encode()), **settings)


def played(game, actions, start=None, players=("Ann", "Ben"), **options):
    session = plywise.new_game(game, start, seed=1, **options)
    for action in actions:
        session.apply(action)
    return session.record(players)
