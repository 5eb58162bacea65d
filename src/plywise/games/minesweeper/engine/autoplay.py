"""Plays whole games. The mines stay with the referee: the engine is never handed them."""

from plywise import jit
from plywise.games.minesweeper.engine.guess import Guesser, guess
from plywise.games.minesweeper.engine.referee import advance, begin
from plywise.games.minesweeper.odds.board import settle
from plywise.games.minesweeper.odds.survey import record_risks
from plywise.jit import Array


@jit.kernel
def play_out(engine: Guesser, mined: Array, mines: int, first: int) -> bool:
    """Whether the engine wins on a layout of `mines` mines, none of them at `first`."""
    survey = engine.survey
    begin(survey.board, mines, first)
    while True:
        status = advance(survey, mined)
        if survey.board.undecided == 0:
            return True
        record_risks(survey, status)
        cell = guess(engine, status)
        if mined[cell]:
            return False
        settle(survey.board, cell, False)
