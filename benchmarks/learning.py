"""How well `engine` plays games that it knows only by their rules, before and after training.

    python benchmarks/learning.py PART... [--games N] [--seconds N] [--only FILE]

untrained  the untrained engine against mcts, at 0.05 s a move
trained    trains for --seconds (600) of CPU time, then plays mcts at 0.05 s a move
openspiel  the same weights against OpenSpiel's C++ MCTS, which has ten times the time
solo       2048: trains for --seconds (give 1800), then plays at 5 ms a move
methods    trains in each of several ways for --seconds, then plays each against the first
connect4   trains from its features hook, then plays the written evaluation at equal nodes

The games are those in games/ under PLYWISE_TEST_DATA, or the file named by --only. All times are
CPU time, so a busy machine changes little. Training and matches resume if they are interrupted.
"""

import json
import random
import statistics
import time
from types import SimpleNamespace

from common import module, reference, run_parts
from learning_methods import METHODS

import plywise
from plywise import games, paths
from plywise.game import Limit, Request
from plywise.search import control

FOLDER = paths.data_folder() / "benchmarks" / "learning"
TWO_PLAYERS = ("othello", "breakthrough", "kalah", "uttt", "draughts")
SECONDS = 0.05
OPENING_MOVES = 4
OPENSPIEL = {
    "othello": ("othello", lambda state, move: 64 if move == "pass" else 8 * move[0] + move[1]),
    "kalah": ("mancala", lambda state, move: move + 1),
    "breakthrough": ("breakthrough", lambda state, move: _breakthrough_action(state, *move)),
}
"""Its name for each game, and its action for one of our moves."""

control.time = SimpleNamespace(perf_counter=time.process_time)


def _breakthrough_action(state, row, column, to_row, to_column):
    name = f"{'abcdefgh'[column]}{8 - row}{'abcdefgh'[to_column]}{8 - to_row}"
    return next(one for one in state.legal_actions() if state.action_to_string(one)[:4] == name)


def sample_games(arguments, names):
    files = [arguments.only] if arguments.only else [reference(f"games/{n}.py") for n in names]
    return [(file.stem, games.find(str(file))) for file in files if file]


def weights_of(game, name, seconds):
    folder = FOLDER / f"{name}-{seconds}s"
    return plywise.train(game, minutes=seconds / 60, folder=folder, workers=1)["weights"]


def ours(game, limit, algorithm="engine", **options):
    """A player: given a new session, it makes the function that chooses its moves there."""
    analyst = game.analyst()

    def seat(session):
        analyst.reset()
        request = Request(limit, algorithm, seed=session.seed, options=options)
        return lambda: analyst.choose(session, request)

    return seat


def openspiel_mcts(pyspiel, name, seconds):
    """It takes no time limit, so its simulations follow its speed at the move before."""
    title, action_of = OPENSPIEL[name]
    spiel = pyspiel.load_game(title)

    def seat(session):
        state, notation, simulations = spiel.new_initial_state(), session.notation, 2000

        def choose():
            nonlocal simulations
            for at in range(len(state.history()), len(session.steps)):
                before = session.history[at]
                move = notation.parse_move(before, session.steps[at].action)
                state.apply_action(action_of(state, notation.own_move(before, move)))
            rollouts = pyspiel.RandomRolloutEvaluator(1, session.seed)
            bot = pyspiel.MCTSBot(
                spiel, rollouts, 1.4, simulations, 1000, True, session.seed, False
            )
            began = time.process_time()
            action = bot.step(state)
            pace = seconds / max(time.process_time() - began, 1e-4)
            simulations = min(int(simulations * min(pace, 100)), 2_000_000)
            position = session.position
            by_action = {
                action_of(state, notation.own_move(position, move)): move
                for move in notation.legal(position)
            }
            assert sorted(by_action) == state.legal_actions(), "the two games' rules differ"
            return str(notation.name(position, by_action[action]))

        return choose

    return seat


def played(game, seats, seed):
    session, dice = game.session(seed=seed), random.Random(seed)
    choosers = [seat(session) for seat in seats]
    while not (result := session.result()):
        opening = len(seats) == 2 and len(session.steps) < OPENING_MOVES
        session.apply(dice.choice(session.legal()) if opening else choosers[session.turn]())
    return (result.score > 0) + (result.score == 0) / 2


def report(title, count, play):
    """Prints the mean of `play(number)`, with a 95% interval. Each result is kept as it comes."""
    path = FOLDER / f"{title.replace(' ', '-')}.json"
    scores = json.loads(path.read_text()) if path.exists() else []
    while len(scores) < count:
        scores.append(play(len(scores)))
        paths.write_atomically(path, json.dumps(scores))
    margin = 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    print(f"{title}: {statistics.fmean(scores):.1%} ± {margin:.1%}", end=" ")
    return len(scores)


def duel(title, game, first, second, count):
    def pair(seed):
        return (played(game, (first, second), seed) + 1 - played(game, (second, first), seed)) / 2

    print(f"of {2 * report(title, count // 2, pair)} games", flush=True)


def untrained(arguments):
    for name, game in sample_games(arguments, TWO_PLAYERS):
        engine = ours(game, Limit(time=SECONDS), trained=False)
        mcts = ours(game, Limit(time=SECONDS), "mcts")
        duel(f"{name} untrained against mcts", game, engine, mcts, arguments.games)


def trained(arguments):
    for name, game in sample_games(arguments, TWO_PLAYERS):
        engine = ours(game, Limit(time=SECONDS), weights=weights_of(game, name, arguments.seconds))
        mcts = ours(game, Limit(time=SECONDS), "mcts")
        duel(
            f"{name} after {arguments.seconds} s against mcts", game, engine, mcts, arguments.games
        )


def openspiel(arguments):
    pyspiel = module("pyspiel", "open_spiel")
    for name, game in sample_games(arguments, OPENSPIEL) if pyspiel else ():
        engine = ours(game, Limit(time=SECONDS), weights=weights_of(game, name, arguments.seconds))
        peer = openspiel_mcts(pyspiel, name, 10 * SECONDS)
        title = f"{name} after {arguments.seconds} s against OpenSpiel"
        duel(title, game, engine, peer, min(100, arguments.games))


def solo(arguments):
    for name, game in sample_games(arguments, ["g2048"]):
        engine = ours(game, Limit(time=0.005), weights=weights_of(game, name, arguments.seconds))
        title = f"{name} after {arguments.seconds} s wins"
        count = report(title, arguments.games, lambda seed, g=game, e=engine: played(g, [e], seed))
        print(f"of {count} games", flush=True)


def methods(arguments):
    for name, game in sample_games(arguments, ("breakthrough", "uttt")):
        engines = {}
        for method, patched in METHODS.items():
            with patched():
                weights_of(game, f"{name}-{method}-compiling", 0.1)
                weights = weights_of(game, f"{name}-{method}", arguments.seconds)
            engines[method] = ours(game, Limit(nodes=500), weights=weights, hash=1)
        (usual, first), *others = engines.items()
        for method, engine in others:
            title = f"{name} after {arguments.seconds} s {method} against {usual}"
            duel(title, game, engine, first, arguments.games)


def connect4(arguments):
    game, limit = games.find("connect4"), Limit(nodes=10_000)
    engine = ours(game, limit, weights=weights_of(game, "connect4", arguments.seconds), hash=1)
    title = f"connect4 after {arguments.seconds} s against its written evaluation"
    duel(title, game, engine, ours(game, limit, trained=False, hash=1), arguments.games)


if __name__ == "__main__":
    long = [trained, openspiel, solo, methods, connect4]
    run_parts(__doc__, [untrained], long, games=200, seconds=600, only=None)
