"""Where our depth 3 and another program differ, who loses less? GNU Backgammon's rollouts judge.

    python benchmarks/backgammon_disagreements.py [PART...] [--plays N] [--cubes N] [--rounds N]
        [--turns N] [--weights FILE] [--journal FILE] [--bgsage-python PATH]

against_gnubg   GNU Backgammon's 2-ply
against_bgsage  bgsage, at its quickest level that takes at least our time. It may be installed for
                another interpreter, which --bgsage-python names

The positions come from games between our bare network and GNU Backgammon's, by turns for money and
at a random score of a 7-point match. Each round rolls out every choice 12 times more, cubeful, at
0-ply, for --turns turns or with 0 to the end. The journal keeps the games, the other programs'
answers and the rollouts, so a run can be stopped, and a later one with more rounds adds to it.
"""

import itertools
import random
import re
import statistics
import subprocess
import sys
import time
import zlib
from contextlib import closing, contextmanager
from typing import NamedTuple

from backgammon import GAME, Peer, engine_for, gnubg, ranked, with_interval
from common import Journal, program, run_parts

import plywise
from plywise import paths
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import DOUBLE, TAKE, position_of
from plywise.games.backgammon.review.summary import NO_DIFFERENCE, is_play_decision
from plywise.games.backgammon.rules.board import BAR, POINTS
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE, random_roll
from plywise.games.backgammon.rules.stakes import CENTRED, Terms

MATCH_LENGTH = 7
GAMES_A_ROUND = 12
CLOSE_CUBE = 0.1
"""A cube decision is searched if either bare network finds it this close."""
TIMED_DECISIONS = 40
BGSAGE_LEVELS = ("1ply", "2ply", "3ply", "4ply")

BGSAGE_SERVER = """
import functools, json, sys, time, bgsage
analyzer = functools.cache(lambda level: bgsage.BgBotAnalyzer(eval_level=level, parallel_threads=1))
for line in sys.stdin:
    level, board, dice, stakes = json.loads(line)
    bot, started = analyzer(level), time.process_time()
    if dice:
        answer = bot.checker_play(board, *dice, **stakes).moves[0].board
    else:
        cube = bot.cube_action(board, **stakes)
        answer = [cube.equity_nd, cube.equity_dt]
    print("ANSWER", json.dumps([answer, time.process_time() - started]), flush=True)
"""


class Cube(NamedTuple):
    """Equities for the player on roll, to whom a pass is worth 1."""

    no_double: float
    take: float

    @property
    def gain(self):
        """By doubling."""
        return min(self.take, 1) - self.no_double

    def is_close(self):
        return min(abs(self.gain), abs(self.take - 1)) < CLOSE_CUBE

    def differs(self, other):
        """On the double or on the answer, where at least one of the two thinks that it matters."""
        opinions = (self.gain, other.gain), (self.take - 1, other.take - 1)
        return any((a > 0) != (b > 0) and max(abs(a), abs(b)) >= NO_DIFFERENCE for a, b in opinions)

    def loss(self, opinion):
        """What the doubler and the taker lose between them by acting on another opinion."""
        doubling = ((self.gain > 0) != (opinion.gain > 0)) * abs(self.gain)
        return doubling + ((self.take > 1) != (opinion.take > 1)) * abs(self.take - 1)


class Referee:
    """GNU Backgammon's rollouts. Every choice in a position gets the same dice."""

    def __init__(self, peer, turns):
        self.peer, self.turns = peer, turns
        self._run(
            *("set player 0 human", "set player 1 human", "set display off"),
            *("set output digits 5", "set output mwc off"),
            *(
                f"set {judge} {decision} plies 0"
                for judge in ("rollout", "rollout truncation")
                for decision in ("chequerplay", "cubedecision")
            ),
            "set evaluation chequerplay evaluation plies 0",
            "set evaluation cubedecision evaluation plies 0",
            f"set rollout trials {GAMES_A_ROUND}",
            f"set rollout truncation plies {turns}",
            f"set rollout truncation enable {'on' if turns else 'off'}",
        )

    def _run(self, *commands):
        for command in commands:
            self.peer.ask("command", command)
        return self.peer.said

    def _set_up(self, position, round_):
        xgid = ids.xgid(position)
        seed = zlib.crc32(f"{xgid} {round_}".encode()) >> 1
        self._run(f"set rollout seed {seed}", f"set gnubgid {ids.gnu_id(position)}")

    def play(self, position, name, round_):
        self._set_up(position, round_)
        listed = re.findall(r"(\d+)\. Cubeful 0-ply +(.*?) +Eq\.:", self._run("hint 3060"))
        (number,) = (at for at, play in listed if _same_play(position, play, name))
        said = self._run(f"cmark move set rollout {number}", "analyse rollout move", "hint 3060")
        (equity,) = re.findall(r"\d\. Rollout .* Eq\.: *(\S+)", said)
        return float(equity)

    def cube(self, position, round_):
        self._set_up(position, round_)
        said = self._run("hint", "cmark cube set rollout", "analyse rollout cube", "hint")
        rolled_out = said[said.index("Rollout cubeless equity") :]
        return [
            float(re.search(rf"\d\. {action} +(\S+)", rolled_out)[1])
            for action in ("No (?:re)?double", "(?:Red|D)ouble, take")
        ]


def _same_play(position, first, second):
    boards = [
        position.play(GAME.notation.parse_move(position, one)).board for one in (first, second)
    ]
    return boards[0] == boards[1]


class Gnubg:
    name = "GNU Backgammon's 2-ply"

    def __init__(self, peer):
        self.peer = peer

    def play(self, position):
        return self.peer.play(position, 2)

    def cube(self, position):
        return self.peer.cube(position)


class Bgsage:
    def __init__(self, peer, level):
        self.peer, self.level, self.name = peer, level, f"bgsage's {level}"

    @staticmethod
    def _points(board):
        """The opponent's bar, the mover's points from 1 to 24, and the mover's bar."""
        mover, other = board
        points = [mover.on(index) - other.on(POINTS - 1 - index) for index in range(POINTS)]
        return [other.on(BAR), *points, mover.on(BAR)]

    def _ask(self, position):
        board, turn, _, cube, terms, _ = position
        owner = {CENTRED: "centered", turn: "player", 1 - turn: "opponent"}[cube.owner]
        stakes = {"cube_value": cube.value, "cube_owner": owner, "is_crawford": terms.crawford}
        stakes |= {"away1": terms.needs(turn), "away2": terms.needs(1 - turn)}
        stakes |= {"jacoby": False, "beaver": False}
        return self.peer.ask(self.level, self._points(board), position.dice(), stakes)

    def play(self, position):
        after = self._ask(position)
        return next(
            play
            for play in position.moves()
            if self._points(position.play(play).board.swapped()) == after
        )

    def cube(self, position):
        return self._ask(position)


class Contest:
    def __init__(self, arguments, peer, journal):
        self.arguments, self.peer, self.journal = arguments, peer, journal
        self.engine, self.referee = engine_for(arguments), Referee(peer, arguments.turns)

    def _bare_cubes(self, position):
        """Ours, then GNU Backgammon's."""
        return Cube(*ranked(self.engine, position, 1).cube[:2]), Cube(*self.peer.cube(position, 0))

    def _play_game(self, number):
        """The game's plays and close cube decisions. The opening play is left out: it is known."""
        dice, our_seat, terms = random.Random(number), number // 2 % 2, Terms()
        if number % 2:
            score = dice.randrange(MATCH_LENGTH), dice.randrange(MATCH_LENGTH)
            crawford = score.count(MATCH_LENGTH - 1) == 1 and dice.random() < 0.5
            terms = Terms(MATCH_LENGTH, score, crawford)
        position, met = position_of(terms=terms), {"plays": [], "cubes": []}
        for turn in itertools.count():
            if position.outcome() is not None:
                break
            if turn and position.may_double():
                ours, theirs = self._bare_cubes(position)
                if ours.is_close() or theirs.is_close():
                    met["cubes"].append(ids.xgid(position))
                doubler, taker = (ours, theirs) if position.turn == our_seat else (theirs, ours)
                if doubler.gain > 0:
                    if taker.take > 1:
                        break
                    position = position.play(DOUBLE).play(TAKE)
            roll = random_roll(dice.getrandbits(63))
            while turn == 0 and HIGH_DIE[roll] == LOW_DIE[roll]:
                roll = random_roll(dice.getrandbits(63))
            position = position.play(roll)
            ranking = ranked(self.engine, position, 1)
            if turn and is_play_decision(ranking):
                met["plays"].append(ids.xgid(position))
            is_ours = position.turn == our_seat or len(ranking.choices) == 1
            position = position.play(
                ranking.choices[0].move if is_ours else self.peer.play(position, 0)
            )
        return met

    def positions(self, kind):
        """Each with its XGID, without end."""
        seen = set()
        for number in itertools.count():
            for xgid in self.journal.answer(f"game {number}", self._play_game, number)[kind]:
                if xgid not in seen:
                    seen.add(xgid)
                    yield xgid, plywise.position("backgammon", xgid)

    def their_play(self, rival, xgid, position):
        return self.journal.answer(
            f"{rival.name} {xgid}", lambda: GAME.notation.name(position, rival.play(position))
        )

    def their_cube(self, rival, xgid, position):
        return Cube(*self.journal.answer(f"{rival.name} {xgid}", rival.cube, position))

    def _differing_plays(self, rival):
        for searched, (xgid, position) in enumerate(self.positions("plays"), 1):
            ours = GAME.notation.name(position, ranked(self.engine, position, 3).choices[0].move)
            if not _same_play(position, ours, theirs := self.their_play(rival, xgid, position)):
                yield searched, position, ours, theirs

    def _differing_cubes(self, rival):
        for searched, (xgid, position) in enumerate(self.positions("cubes"), 1):
            ours = Cube(*ranked(self.engine, position, 3).cube[:2])
            if ours.differs(theirs := self.their_cube(rival, xgid, position)):
                yield searched, position, ours, theirs

    def _rollouts(self, rounds, roll_out, position, *choice):
        asked = " ".join([f"rollout of {self.referee.turns} turns", ids.xgid(position), *choice])
        return [
            self.journal.answer(f"{asked}, round {number}", roll_out, position, *choice, number)
            for number in range(rounds)
        ]

    def _play_lead(self, rounds, position, *plays):
        ours, theirs = (self._rollouts(rounds, self.referee.play, position, one) for one in plays)
        return statistics.fmean(ours) - statistics.fmean(theirs)

    def _cube_lead(self, rounds, position, ours, theirs):
        found = self._rollouts(rounds, self.referee.cube, position)
        cube = Cube(*map(statistics.fmean, zip(*found, strict=True)))
        return cube.loss(theirs) - cube.loss(ours)

    def report(self, rival):
        """Prints after each round how much less we lose than the rival."""
        plays = list(itertools.islice(self._differing_plays(rival), self.arguments.plays))
        cubes = list(itertools.islice(self._differing_cubes(rival), self.arguments.cubes))
        kinds = ("plays", plays, self._play_lead), ("close cube decisions", cubes, self._cube_lead)
        for rounds, (kind, cases, lead) in itertools.product(range(self.arguments.rounds), kinds):
            if not cases:
                continue
            leads = [(case[1].terms.length, 1000 * lead(rounds + 1, *case[1:])) for case in cases]
            print(
                f"{len(cases)} of {cases[-1][0]:,} {kind} differ from {rival.name}. Our lead on "
                f"each in thousandths of a point, by {GAMES_A_ROUND * (rounds + 1)} games a choice:"
            )
            groups = {"all": (0, MATCH_LENGTH), "money": (0,), "match": (MATCH_LENGTH,)}
            for name, lengths in groups.items():
                if len(some := [one for length, one in leads if length in lengths]) > 1:
                    better, worse = sum(one > 0 for one in some), sum(one < 0 for one in some)
                    print(
                        f"  {name}: {with_interval(some, '+.1f')}; "
                        f"ours is better in {better} and worse in {worse}",
                        flush=True,
                    )

    def given_our_time(self, rivals):
        """Of rivals that get ever slower, the first that takes at least our time, or the last."""
        sample = itertools.islice(self.positions("plays"), 0, 5 * TIMED_DECISIONS + 1, 5)
        warm_up, *positions = (position for _, position in sample)
        ranked(self.engine, warm_up, 3)
        started = time.process_time()
        for position in positions:
            ranked(self.engine, position, 3)
        ours = time.process_time() - started
        for rival in rivals:
            rival.play(warm_up)
            rival.peer.seconds = 0.0
            for position in positions:
                rival.play(position)
            ratio = rival.peer.seconds / ours
            print(f"{rival.name} takes {ratio:.2f} times our time for a play", flush=True)
            if ratio >= 1:
                break
        return rival


@contextmanager
def contest_for(arguments, path):
    file = arguments.journal or paths.data_folder() / "benchmarks" / "disagreements.jsonl"
    with gnubg(path) as peer, closing(Journal(file)) as journal:
        yield Contest(arguments, peer, journal)


def against_gnubg(arguments):
    if path := program("gnubg"):
        with contest_for(arguments, path) as contest:
            contest.report(contest.given_our_time([Gnubg(contest.peer)]))


def against_bgsage(arguments):
    python = arguments.bgsage_python or sys.executable
    if subprocess.run([python, "-c", "import bgsage"], capture_output=True, check=False).returncode:
        print("bgsage: not installed, so not compared (pip install bgsage)")
    elif path := program("gnubg"):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with (
            contest_for(arguments, path) as contest,
            subprocess.Popen([python, "-c", BGSAGE_SERVER], **pipes) as process,
        ):
            rivals = [Bgsage(Peer(process), level) for level in BGSAGE_LEVELS]
            contest.report(contest.given_our_time(rivals))


if __name__ == "__main__":
    run_parts(
        __doc__,
        [against_gnubg, against_bgsage],
        **{"plays": 300, "cubes": 100, "rounds": 3, "turns": 10},
        **dict.fromkeys(("weights", "journal", "bgsage-python")),
    )
