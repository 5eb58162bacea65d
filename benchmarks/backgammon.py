"""Backgammon beside GNU Backgammon.

    python benchmarks/backgammon.py [PART...] [--games N] [--weights FILE]

plays   equity lost a decision as its 2-ply judges, on the reference file backgammon/plays.jsonl
error   mean absolute error of the cubeless equity, against the reference file rollouts.jsonl
speed   static evaluations a second, and the time for a decision at depth 3 against its 2-ply
cube    how often the cube action is the same as its 2-ply's, for money and in matches
against cubeless points a game at depth 1 against its 0-ply (not run unless named)
admit   whether --weights beats the shipped ones, on new positions that those roll out (likewise)
"""

import itertools
import json
import math
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from common import compare, program, reference, run_parts

from plywise import games
from plywise.game import Limit, Request
from plywise.games.backgammon.benchmark import evaluation_seconds, sample_decisions
from plywise.games.backgammon.engine.rollout import Z95, RolloutPlan
from plywise.games.backgammon.evaluate.evaluator import class_of
from plywise.games.backgammon.evaluate.network import BACK_GAME
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.notation.plays import Hop, legal_play
from plywise.games.backgammon.position import position_of
from plywise.games.backgammon.rules.board import START
from plywise.games.backgammon.rules.movegen import ROLL_CHANCE, random_roll
from plywise.games.backgammon.rules.stakes import CENTRED, Terms
from plywise.games.backgammon.train.starts import rare_start

GAME = games.find("backgammon")
PEER = "GNU Backgammon"
CUBELESS = Terms(limit=1)
CUBE_POSITIONS = 500
NEAR_A_DOUBLE = 0.1
FAR_FROM_A_DOUBLE = 0.4
"""With no search. Neither program is asked about such a position."""
HELD_OUT_GAMES = 4
"""For each position. Many positions tell two networks apart sooner than long rollouts do."""
PEER_PROCESSES = 8
"""It sleeps between questions, so long runs keep several waiting at once."""

SERVER = """
import json, sys, time, gnubg
for line in sys.stdin:
    started = time.process_time()
    call, *arguments = json.loads(line)
    if call == "command":
        answer = gnubg.command(*arguments)
    else:
        position, dice, cube, context = arguments
        board = gnubg.positionfromid(position)
        cube = gnubg.cubeinfo(*cube[:4], tuple(cube[4]), cube[5], 0) | {"jacoby": 0, "beavers": 0}
        arguments = [board, gnubg.calcgammonprice(cube), context]
        started = time.process_time()
        answer = getattr(gnubg, call)(*arguments, *([tuple(dice)] if dice else []))
    print("ANSWER", json.dumps([answer, time.process_time() - started]), flush=True)
"""


class Peer:
    def __init__(self, process):
        self.process = process
        self.seconds = 0.0
        """Its own processor time for the answers so far."""
        self.said = ""

    def ask(self, *question):
        print(json.dumps(question), file=self.process.stdin, flush=True)
        self.said = ""
        for line in self.process.stdout:
            if "ANSWER " in line:
                answer, seconds = json.loads(line.partition("ANSWER ")[2])
                self.seconds += seconds
                return answer
            self.said += line
        raise RuntimeError(f"{self.process.args[0]} stopped: {self.said}")

    def _about(self, call, position, plies):
        board, turn, _, cube, terms, _ = position
        owner = -1 if cube.owner == CENTRED else cube.owner
        stakes = [cube.value, owner, turn, terms.length, terms.score, int(terms.crawford)]
        context = {"cubeful": int(terms.limit > 1), "plies": plies, "prune": 1}
        context |= {"deterministic": 1, "noise": 0.0}
        return self.ask(call, ids.position_id(board), position.dice(), stakes, context)

    def play(self, position, plies):
        places = self._about("findbestmove", position, plies)
        hops = [Hop(start, end) for start, end in zip(places[::2], places[1::2], strict=True)]
        return legal_play(position.board, position.roll, [hop for hop in hops if hop.start])

    def cube(self, position, plies=2):
        """The equities of no double and of double, take."""
        return self._about("cfevaluate", position, plies)[1:3]


@contextmanager
def gnubg(path):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "server.py")
        script.write_text(SERVER)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [path, "-t", "-q", "-r", "-s", folder, "-p", script]
        with subprocess.Popen(command, text=True, **pipes) as process:
            peer = Peer(process)
            peer.ask("command", "set threads 1")
            yield peer


def ranked(engine, position, depth):
    return engine.rank(position, Request(Limit(depth=depth)))


def engine_for(arguments):
    return GAME.analyst().engine({"weights": arguments.weights})


def plays(arguments):
    engine = engine_for(arguments)
    if not (file := reference("backgammon/plays.jsonl")):
        return
    cases = []
    for row in map(json.loads, file.read_text().splitlines()):
        board, roll = ids.read_position_id(row["id"]), ids.roll_of(*row["dice"])
        cases.append((position_of(board, 0, roll, terms=CUBELESS), row["plays"]))
    for depth in (1, 2, 3):
        lost = []
        for position, losses in cases:
            best = ranked(engine, position, depth).choices[0].move
            lost.append(1000 * losses[ids.position_id(position.play(best).board)])
        print(
            f"thousandths of a point lost a decision, depth {depth}: {with_interval(lost, '.2f')}"
        )


def error(arguments):
    engine = engine_for(arguments)
    if not (file := reference("backgammon/rollouts.jsonl")):
        return
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    for kind, depth in itertools.product(("general", "backgame"), (1, 2, 3)):
        errors = []
        for row in (row for row in rows if row["set"] == kind):
            position = position_of(ids.read_position_id(row["id"]), terms=CUBELESS)
            equity = ranked(engine, position, depth).choices[0].equity
            errors.append(1000 * abs(equity - row["equity"]))
        print(f"error in thousandths, {kind}, depth {depth}: {with_interval(errors, '.1f')}")


def speed(arguments):
    engine, path = engine_for(arguments), program("gnubg")

    decisions = [position._replace(terms=CUBELESS) for position in sample_decisions(8)]
    count = 1_000_000
    ours = count / evaluation_seconds(decisions, count)
    ranked(engine, decisions[-1], 3)
    started = time.process_time()
    for position in decisions:
        ranked(engine, position, 3)
    our_time = 1000 * (time.process_time() - started) / len(decisions)
    theirs = their_time = None
    if path:
        with gnubg(path) as peer:
            peer.ask("command", "calibrate 100")
            theirs = float(peer.said.partition("result:")[2].split()[0])
            peer.seconds = 0.0
            for position in decisions:
                peer.play(position, 2)
            their_time = 1000 * peer.seconds / len(decisions)
    compare("static evaluations", ours, PEER, theirs, "a second")
    compare(f"depth 3, {len(decisions)} decisions", our_time, PEER, their_time, "ms each")


def cube_positions(length):
    """Chances to double in the engine's games against itself."""
    analyst = GAME.analyst()
    for seed in range(1_000_000):
        session = GAME.session(None, seed, {"length": length})
        while not session.result():
            if session.position.may_double() and not session.resigned:
                yield session.position
            session.apply(analyst.choose(session, Request(Limit(depth=1))))


def cube_action(no_double, take):
    """Where doubling and waiting are worth the same, as in a certain win, it counts as a double."""
    if round(min(take, 1) - no_double, 6) >= 0:
        return "double, take" if take < 1 else "double, pass"
    return "too good" if no_double > 1 else "no double"


def cube(arguments):
    engine, path = engine_for(arguments), program("gnubg")

    def shortfall(equities):
        return equities[0] - min(equities[1], 1)

    if not path:
        return
    for name, length in (("money", 0), ("7-point matches", 7)):
        same, lost = [], []
        with gnubg(path) as peer:
            for position in cube_positions(length):
                if shortfall(ranked(engine, position, 1).cube) > FAR_FROM_A_DOUBLE:
                    continue
                ours, theirs = ranked(engine, position, 3).cube[:2], peer.cube(position)
                if min(shortfall(ours), shortfall(theirs)) <= NEAR_A_DOUBLE:
                    same.append(cube_action(*ours) == cube_action(*theirs))
                    doubling = (shortfall(ours) < 0) != (shortfall(theirs) < 0)
                    taking = (ours[1] < 1) != (theirs[1] < 1)
                    lost.append(doubling * abs(shortfall(theirs)) + taking * abs(theirs[1] - 1))
                if len(same) == CUBE_POSITIONS:
                    break
        print(
            f"same cube action as {PEER}'s 2-ply, {name}: {statistics.mean(same):.1%} of "
            f"{len(same)}; by its figures we lose {statistics.mean(lost):.4f} a position"
        )


def one_game(engine, peer, pair, seat):
    """Our points, and our points less the luck of the dice as our own network sees it."""
    dice, position, luck = random.Random(pair), position_of(terms=CUBELESS), 0.0
    while position.outcome() is None:
        roll, ours = random_roll(dice.getrandbits(63)), position.turn == seat
        values = engine.roll_values(position)
        luck += (values[roll] - ROLL_CHANCE @ values) * (1 if ours else -1)
        position = position.play(roll)
        if ours or len(position.moves()) == 1:
            position = position.play(ranked(engine, position, 1).choices[0].move)
        else:
            position = position.play(peer.play(position, 0))
    points = position.outcome() * (1 - 2 * seat)
    return points, points - luck


def against(arguments):
    engine, path = engine_for(arguments), program("gnubg")

    def some_pairs(first):
        own = type(engine)(engine.evaluator)
        with gnubg(path) as peer:
            pairs = range(first, math.ceil(arguments.games / 2), PEER_PROCESSES)
            return [[one_game(own, peer, pair, seat) for seat in (0, 1)] for pair in pairs]

    if not path:
        return
    with ThreadPoolExecutor(PEER_PROCESSES) as threads:
        pairs = [pair for part in threads.map(some_pairs, range(PEER_PROCESSES)) for pair in part]
    for column, name in enumerate(("as played", "less luck")):
        means = [(first[column] + second[column]) / 2 for first, second in pairs]
        print(
            f"cubeless points a game against {PEER}'s 0-ply, {2 * len(pairs):,} games, {name}: "
            + with_interval(means, "+.4f")
        )


def held_out_position(engine, kind, number):
    """One with contact, from a game at depth 1 whose seed no training run has."""
    dice = random.Random(f"held out {kind} {number}")
    while True:
        position = position_of(START if kind == "ordinary" else rare_start(dice), terms=CUBELESS)
        for _ in range(dice.randrange(4, 40 if kind == "ordinary" else 20)):
            if not position.board.is_over():
                position = position.play(random_roll(dice.getrandbits(63)))
                position = position.play(ranked(engine, position, 1).choices[0].move)
        has_contact = not (position.board.is_over() or position.board.is_race())
        is_back_game = class_of(position.board) == BACK_GAME
        if has_contact and (kind == "ordinary" or is_back_game == (kind == "back games")):
            return position


def admit(arguments):
    """The rollouts' own noise is the same for both, and is taken out of each one's error."""
    engines = shipped, _ = GAME.analyst().engine({}), engine_for(arguments)
    for kind in ("ordinary", "back games", "other rare structures"):
        squares = []
        for number in range(arguments.positions):
            position = held_out_position(shipped, kind, number)
            request, plan = Request(Limit(depth=1), seed=number), RolloutPlan(HELD_OUT_GAMES)
            truth = shipped.rank(position, request, rollout=plan).choices[0]
            noise = (truth.rollout.margin / Z95) ** 2
            guesses = [ranked(engine, position, 1).choices[0].equity for engine in engines]
            squares.append([1e6 * ((guess - truth.equity) ** 2 - noise) for guess in guesses])
        old, new = (statistics.fmean(column) for column in zip(*squares, strict=True))
        gain = with_interval([old - new for old, new in squares], "+.0f")
        print(
            f"mean squared error in millionths, {kind}: shipped {old:.0f}, given {new:.0f}; "
            f"gain {gain}",
            flush=True,
        )


def with_interval(values, style):
    reach = 1.96 * statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.fmean(values):{style}} ± {reach:{style.lstrip('+')}} (95%)"


if __name__ == "__main__":
    run_parts(
        __doc__,
        [plays, error, speed, cube],
        [against, admit],
        games=10_000,
        positions=2000,
        weights=None,
    )
