"""The chess engine's weaker levels, tablebase probes and verdicts, checked by other programs.

    python benchmarks/chess_referees.py [syzygy] [ratings] [verdicts] [--games N] [--workers N]

syzygy    the compiled probe against python-chess's, on 100,000 random positions
ratings   `elo=N` against Stockfish with the same UCI_Elo; it resumes if it is interrupted
verdicts  the review's verdicts on real games, with the network and without, against those that
          follow from Stockfish's scores at --depth
"""

import random
from collections import Counter
from itertools import pairwise

import chess
import chess.engine
import chess.pgn
import chess.syzygy
from common import match, program, reference, run_parts

import plywise
from plywise.games.chess import lichess
from plywise.games.chess.engine.scores import MATE, is_mate
from plywise.games.chess.engine.syzygy import files
from plywise.games.chess.engine.syzygy.probe import probe_wdl
from plywise.games.chess.notation.boards import from_board
from plywise.study.review.sources import Upload

PROBES = 100_000
RATINGS = (1350, 1600, 1900, 2200, 2500)
STOCKFISH_NODES = 60_000
"""A move's worth at a clock of some 4 s + 0.04 s."""
REAL_GAMES = ("kasparov-deep-blue-1997.pgn", "nepomniachtchi-liren-game1.pgn")
JUDGED_MOVES = 300


def random_board(name, chance):
    """A legal position with a table's men. It is reached by a move, so en passant can arise."""
    while True:
        white, black = chance.sample(name.split("v"), 2)
        men = map(chess.Piece.from_symbol, white + black.lower())
        board = chess.Board(None)
        board.set_piece_map(dict(zip(chance.sample(range(64), len(name) - 1), men, strict=True)))
        board.turn = chance.random() < 0.5
        if board.is_valid() and (moves := list(board.legal_moves)):
            board.push(chance.choice(moves))
            return board


def syzygy(arguments):
    if not (folder := reference("chess/syzygy")):
        return
    paths, chance, seen = sorted(folder.glob("*.rtbw")), random.Random(0), Counter()
    ours = files.load(paths)
    with chess.syzygy.open_tablebase(folder) as theirs:
        for number in range(PROBES):
            board = random_board(paths[number % len(paths)].stem, chance)
            seen["with en passant"] += board.has_legal_en_passant()
            seen["differ"] += probe_wdl(ours, from_board(board)) != theirs.probe_wdl(board)
    print(f"{PROBES:,} positions from {len(paths)} tables:", dict(seen))


def deciding_depth(rating):
    """Stockfish 15.1 picks its move at this depth, however long it then goes on searching."""
    return 1 + int(((rating - 1346.6) / 143.4) ** (1 / 0.806))


def ratings(arguments):
    if not (path := program("stockfish")):
        return
    for rating in RATINGS:
        match(
            "chess",
            f"engine:elo={rating},nodes=1000000",
            f"uci:{path},UCI_LimitStrength=true,UCI_Elo={rating}",
            depth=deciding_depth(rating),
            nodes=STOCKFISH_NODES,
            games=arguments.games,
            workers=arguments.workers,
            opening_plies=2,
            adjudicate_win=9,
        )


def stockfish_verdicts(engine, game, depth):
    """As Lichess has them, from the score of each position and of the next."""
    nodes, limit = [game, *game.mainline()], chess.engine.Limit(depth=depth)
    scores = [
        engine.analyse(node.board(), limit, game=game)["score"].relative.score(mate_score=MATE)
        for node in reversed(nodes)
    ][::-1]
    for before, after in pairwise(scores):
        loss = lichess.win_percent(before) - lichess.win_percent(-after)
        if is_mate(before) or is_mate(after):
            yield lichess.mate_verdict(before, -after)
        else:
            passed = [(15, "blunder"), (10, "mistake"), (5, "inaccuracy")]
            yield next((verdict for least, verdict in passed if loss >= least), None)


def verdicts(arguments):
    if not (folder := reference("chess/pgn")) or not (path := program("stockfish")):
        return
    theirs, ours = [], {True: [], False: []}
    with chess.engine.SimpleEngine.popen_uci(path, timeout=60) as engine:
        for name in REAL_GAMES:
            with (folder / name).open(encoding="utf-8") as file:
                while len(theirs) < JUDGED_MOVES and (game := chess.pgn.read_game(file)):
                    theirs += stockfish_verdicts(engine, game, arguments.depth)
                    for nnue, found in ours.items():
                        review = plywise.review_games(
                            Upload(name, str(game).encode()), workers=1, nnue=nnue
                        )
                        found += [move.verdict for move in review.games[0].moves]
    for nnue, found in ours.items():
        pairs = list(zip(found, theirs, strict=True))[:JUDGED_MOVES]
        flagged = [(one, other) for one, other in pairs if one or other]
        print(
            f"{'network' if nnue else 'classical'}: the same verdict on "
            f"{sum(one == other for one, other in pairs)} of {len(pairs)} moves, and on "
            f"{sum(one == other for one, other in flagged)} of the {len(flagged)} faulted"
        )


if __name__ == "__main__":
    run_parts(__doc__, [syzygy], [ratings, verdicts], games=100, workers=1, depth=18)
