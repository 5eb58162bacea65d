"""A game for money or a whole match: dice, cube, resignations and the score."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypedDict

from plywise import text as texts
from plywise.base.coaching import iso_date
from plywise.base.session import RESIGN, Session, Step
from plywise.errors import IllegalMoveError, InputError
from plywise.game import CHANCE, Json, Result
from plywise.games.backgammon.engine.resignation import most_at_stake
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.notation.positions import BackgammonNotation, with_rules
from plywise.games.backgammon.position import (
    BEAVER,
    CUBE_ACTIONS,
    DOUBLE,
    NO_DOUBLE,
    PASS,
    TAKE,
    Position,
    position_of,
)
from plywise.games.backgammon.records import mat_writer, sgf
from plywise.games.backgammon.records.record import GameRecord
from plywise.games.backgammon.rules.movegen import NO_PLAY
from plywise.games.backgammon.rules.stakes import OFFERED, WIN_NAMES, Terms

ROLL, ACCEPT, REJECT = "roll", "accept", "reject"

_KINDS = {"single": 1, "gammon": 2, "backgammon": 3}
_CUBE_LABELS = {DOUBLE: "doubles", TAKE: "takes", PASS: "passes", BEAVER: "beavers"}


def resignation(kind: int) -> str:
    """The action that offers a single game (1), a gammon or a backgammon (3)."""
    return f"{RESIGN} {list(_KINDS)[kind - 1]}"


class LogEntry(TypedDict):
    """What nobody chose, but belongs in the list of moves."""

    after: int
    """The number of steps before it."""
    player: int
    kind: Literal["no_move", "result"]
    label: str


class BackgammonSession(Session):
    """Rolls for a player who cannot double, and passes for one who cannot move.

    The dice depend on the seed alone, so two sessions with one seed get the same rolls in order.
    """

    notation: BackgammonNotation
    position: Position
    suffix = ".mat"
    help = (
        "roll or double before your roll; take or pass when doubled; resign single, resign gammon "
        "or resign backgammon to offer this game; resign to give up altogether"
    )

    def _begin(self) -> None:
        self.games: list[GameRecord] = []
        self.resigned = 0
        """The kind of game that the player on roll is offering to resign, if any."""
        self.rejected = False
        """Whether a resignation has been turned down in this game."""
        self.log: list[LogEntry] = []
        self._result: Result | None = None
        position = self.notation.read(self.start)
        length = self.game.option(self.options, "length")
        if length and position.terms.length not in (0, length):
            raise InputError(
                f"the position is from a match to {position.terms.length}, not {length}"
            )
        if length and not position.terms.length:
            position = ids.checked(position._replace(terms=Terms(length)))
        position = with_rules(position, self.options)
        if self.start is None:
            self._open(position.terms)
        else:
            self.games.append(GameRecord(self._names, 1, position))
        self._go_on()
        if self.games[0].set_up or position.terms.limit == 1 < position.terms.length:
            self.suffix = ".sgf"

    @property
    def _names(self) -> tuple[str, str]:
        return self.notation.sides[0], self.notation.sides[1]

    def _throw(self) -> tuple[int, int]:
        first, second = divmod(int(36 * self._dice.random()), 6)
        return first + 1, second + 1

    def _open(self, terms: Terms) -> None:
        first = second = 0
        while first == second:
            first, second = self._throw()
        turn = int(second > first)
        position = position_of(turn=turn, roll=ids.roll_of(first, second), terms=terms)
        self.games.append(GameRecord(self._names, len(self.games) + 1, position))
        self.rejected = False
        crawford = "Crawford game. " if terms.crawford else ""
        told = f"{self._names[0]} throws {first} and {self._names[1]} {second}"
        self.events.append(f"{crawford}{told}, so {self._names[turn]} starts")

    def _roll(self) -> None:
        game, dice = self.games[-1], self._throw()
        game.position = game.position.play(ids.roll_of(*dice))
        self.events.append(f"{self._names[game.position.turn]} rolls {max(dice)}-{min(dice)}")

    def _go_on(self) -> None:
        """Does whatever nobody has to choose."""
        while not self._result:
            game = self.games[-1]
            position = game.position
            if ended := game.natural_result():
                self._end_game(*ended, self.notation.ending(position))
            elif position.player == CHANCE and not position.may_double():
                self._roll()
            elif (dice := position.dice()) and position.moves() == [NO_PLAY]:
                self._log(position.turn, "no_move", "{}{}: cannot move".format(*dice))
                self.events.append(f"{self._names[position.turn]} cannot move")
                game.add(NO_PLAY)
            else:
                break
        self.position = self.games[-1].position

    def _log(self, player: int, kind: Literal["no_move", "result"], label: str) -> None:
        self.log.append(LogEntry(after=len(self.steps), player=player, kind=kind, label=label))

    def _end_game(self, winner: int, points: int, reason: str) -> None:
        game = self.games[-1]
        game.winner, game.points = winner, points
        terms, sign = game.position.terms.after(winner, points), 1.0 - 2 * winner
        score = "{}-{}".format(*terms.score)
        told = f"{self._names[winner]} wins {points} point{'s' * (points > 1)} ({reason})"
        if terms.is_decided():
            told += f" and the match, {score}"
        elif terms.length:
            told += f". The score is {score} in a match to {terms.length}"
        self._log(winner, "result", told)
        self.events.append(told)
        if terms.length == 0:
            self._result = Result(sign * points, reason)
        elif terms.is_decided():
            self._result = Result(sign, f"match won: {score}")
        else:
            self._open(terms)

    @property
    def turn(self) -> int:
        return 1 - self.position.turn if self.resigned else self.position.actor()

    def result(self) -> Result | None:
        return self._conceded or self._result

    def legal(self) -> list[str]:
        if self.result():
            return []
        if self.resigned:
            return [ACCEPT, REJECT]
        return [ROLL, CUBE_ACTIONS[DOUBLE]] if self.position.player == CHANCE else super().legal()

    def opening_actions(self) -> list[str]:
        return [ROLL] if self.position.player == CHANCE else self.legal()

    def _act(self, action: str) -> None:
        words, player = texts.one_line(action).lower(), self.turn
        if self.resigned:
            self._answer(words)
        elif words.startswith(RESIGN):
            self._offer(words.split()[1:])
        else:
            if self.position.player == CHANCE and not any(map(words.endswith, (ROLL, "double"))):
                raise IllegalMoveError("the dice are not rolled yet: answer roll or double")
            move = self.notation.parse_move(self.position, words)
            name, dice = self.notation.name(self.position, move), self.position.dice()
            self.events = []
            if move == NO_DOUBLE:
                self.steps.append(Step(player, ROLL, "rolls"))
                self._roll()
            else:
                label = "{}{}: {}".format(*dice, name) if dice else _CUBE_LABELS[move]
                self.steps.append(Step(player, name, label))
                self.games[-1].add(move)
        self._go_on()

    def _offer(self, words: list[str]) -> None:
        kind = _KINDS.get(words[0]) if words and words[1:] in ([], ["game"]) else None
        if kind is None:
            raise IllegalMoveError("say resign single, resign gammon or resign backgammon")
        if self.position.cube.offer == OFFERED:
            raise IllegalMoveError("a double is on offer: pass to give up this game")
        self.steps.append(Step(self.turn, resignation(kind), f"offers a {WIN_NAMES[kind - 1]}"))
        self.events, self.resigned = [], kind

    def _answer(self, words: str) -> None:
        if words not in (ACCEPT, REJECT):
            offered = WIN_NAMES[self.resigned - 1]
            raise IllegalMoveError(
                f"a {offered} is offered in resignation: answer accept or reject"
            )
        player, kind = self.turn, self.resigned
        self.steps.append(Step(player, words, f"{words}s"))
        self.events, self.resigned, self.rejected = [], 0, words == REJECT
        if words == ACCEPT:
            points = self.position.terms.points(self.position.cube, kind)
            self._end_game(player, points, f"{WIN_NAMES[kind - 1]} resigned")

    def concede(self, loser: int | None, reason: str) -> None:
        """Gives up the whole match or, for money, the most that could still be lost."""
        super().concede(loser, reason)
        self.resigned = 0
        if loser is not None:
            game, (_, turn, _, cube, terms, _) = self.games[-1], self.position
            passing = cube.offer == OFFERED and loser != turn
            game.winner = 1 - loser
            game.points = terms.points(cube, 1 if passing else most_at_stake(self.position, loser))
            if terms.length == 0:
                self._conceded = Result((2.0 * loser - 1) * game.points, reason)
            else:
                game.points = terms.needs(game.winner)

    def view(self) -> Json:
        view, over = super().view(), self.result() is not None
        playing = bool(self.position.dice()) and not (over or self.resigned)
        if not playing:
            view |= {"moves": [], "partial": []}
        game = self.games[-1]
        if game.winner is not None:
            view["match"]["score"] = list(game.position.terms.after(game.winner, game.points).score)
        may_resign = not (over or self.resigned or self.position.cube.offer == OFFERED)
        kinds = range(1, most_at_stake(self.position, self.turn) + 1) if may_resign else ()
        actions = [] if playing else self.legal()
        return view | {
            "actions": [{"action": action, "label": action.capitalize()} for action in actions],
            "log": self.log,
            "resignation": WIN_NAMES[self.resigned - 1] if self.resigned else None,
            "resignations": [
                {"action": resignation(kind), "label": f"Resign a {WIN_NAMES[kind - 1]}"}
                for kind in kinds
            ],
        }

    def record(self, players: Sequence[str], tags: Mapping[str, str] | None = None) -> str:
        """A .mat file, or SGF for what that cannot hold.

        Money games with a "Round" tag join up into one session in which sides swap each round.
        """
        tags, terms = dict(tags or {}), self.games[0].position.terms
        date, event = iso_date(tags.pop("Date", "")), tags.get("Event", "")
        names = players[0], players[1]
        games = [replace(game, players=names, date=date, event=event) for game in self.games]
        if self.suffix == ".sgf":
            return "".join(map(sgf.game_text, games))
        tags |= {"EventDate": date[:10].replace("-", ".")} if date else {}
        ending = mat_writer.tag_lines(
            {"Termination": self._conceded.reason} if self._conceded else {}
        )
        number = int(tags.pop("Round")) if tags.get("Round", "").isdecimal() else 1
        if terms.length == 0 and number > 1:
            return (
                mat_writer.game_text(replace(games[0], number=number), left=1 - number % 2) + ending
            )
        return (
            mat_writer.header(terms, players, tags)
            + "".join(map(mat_writer.game_text, games))
            + ending
        )
