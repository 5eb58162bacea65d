"""The solvers on games whose values are known, and beside OpenSpiel's where it can follow.

    python benchmarks/solve.py [connect4] [boards] [pig] [openspiel]

connect4   Pascal Pons's test sets: the mean time, and how many values and lengths are right
boards     the empty m,n,k and small Fanorona boards
pig        the first player's chance of winning
openspiel  Connect Four endings by its alpha-beta, and Pig to 20 by its value iteration
"""

import time

from common import compare, module, reference, run_parts

from plywise import games
from plywise.game import Limit, Request

CONNECT_FOUR = games.find("connect4")
TEST_SETS = ("L3_R1", "L2_R1", "L1_R1", "L2_R2")
KNOWN_VALUES = {
    "mnk:4,3,3": 1,
    "mnk:4,4,3": 1,
    "mnk:6,5,4": 1,
    "mnk:4,4,4": 0,
    "mnk:5,4,4": 0,
    "mnk:5,5,4": 0,
    "fanorona:3x3": 1,
    "fanorona:5x3": 1,
    "fanorona:3x5": 1,
}
PEER_ENDINGS = 200
PEER_GOAL = 20


def published(name):
    """The columns played and the published score of each position in a test set."""
    path = reference(f"connect4/Test_{name}")
    rows = [line.split() for line in path.read_text().splitlines()] if path else []
    return [(columns, int(score)) for columns, score in rows]


def solve_all(cases):
    """The solutions, and the mean seconds that a whole call takes."""
    analyst = CONNECT_FOUR.analyst()
    analyst.solve(CONNECT_FOUR.notation.start(), Request(Limit(nodes=1_000_000)))  # Compiles.
    positions = [CONNECT_FOUR.notation.read(columns) for columns, _ in cases]
    started = time.perf_counter()
    solutions = [analyst.solve(position, Request()) for position in positions]
    return solutions, (time.perf_counter() - started) / len(cases)


def connect4(arguments):
    for name in TEST_SETS:
        if not (cases := published(name)):
            continue
        solutions, seconds = solve_all(cases)
        values = lengths = 0
        for (columns, score), found in zip(cases, solutions, strict=True):
            values += found.value == (score > 0) - (score < 0)
            # A score is 22 less the discs that the winner has played by the end.
            lengths += bool(found.plies) and 22 - (len(columns) + found.plies + 1) // 2 == abs(
                score
            )
        decisive = sum(score != 0 for _, score in cases)
        print(
            f"{name}: {1000 * seconds:.2f} ms a position, {values} of {len(cases)} values right, "
            f"{lengths} of {decisive} wins and losses with their exact length",
            flush=True,
        )


def boards(arguments):
    for name, known in KNOWN_VALUES.items():
        game = games.find(name)
        found = game.analyst().solve(game.notation.start(), Request(Limit(time=60)))
        print(
            f"{name}: {found.value} (known {known}), plies {found.plies}, "
            f"{found.nodes:,} nodes in {found.seconds:.4f} s",
            flush=True,
        )


def solve_pig(goal):
    game = games.find("pig")
    return game.analyst().solve(game.notation.read(f"0-0 0 0 to {goal}"), Request())


def pig(arguments):
    found = solve_pig(100)
    print(f"pig: {found.win_probability:.9f}, {found.nodes:,} positions in {found.seconds:.2f} s")


def openspiel(arguments):
    spiel = module("pyspiel", "open_spiel")
    if spiel is None:
        return
    from open_spiel.python.algorithms import minimax

    if cases := published("L3_R1")[:PEER_ENDINGS]:
        solutions, ours = solve_all(cases)
        game, started = spiel.load_game("connect_four"), time.perf_counter()
        for (columns, _), found in zip(cases, solutions, strict=True):
            state = game.new_initial_state()
            for column in columns:
                state.apply_action(int(column) - 1)
            if minimax.alpha_beta_search(game, state)[0] != found.value:
                print(f"{columns}: OpenSpiel finds another value")
        theirs = (time.perf_counter() - started) / len(cases)
        compare("Connect Four endings", 1 / ours, "OpenSpiel", 1 / theirs, "a second")

    if not module("cvxpy"):  # OpenSpiel's value iteration imports it.
        return
    from open_spiel.python.algorithms import value_iteration

    found = solve_pig(PEER_GOAL)
    game, started = spiel.load_game(f"pig(winscore={PEER_GOAL})"), time.perf_counter()
    values = value_iteration.value_iteration(game, -1, 1e-9, cyclic_game=True)
    theirs = time.perf_counter() - started
    compare(f"Pig to {PEER_GOAL}", 1 / found.seconds, "OpenSpiel", 1 / theirs, "solves a second")
    value = values[str(game.new_initial_state())]
    print(f"its value: Plywise {found.value:.7f}, OpenSpiel {value:.7f}")


if __name__ == "__main__":
    run_parts(__doc__, [connect4, boards, pig, openspiel])
