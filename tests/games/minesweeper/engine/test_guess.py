from games.minesweeper.plain import GAME, analyse, layouts, played, scattered, win_chances

from plywise.game import Limit, Request
from plywise.games.minesweeper.engine import guess
from plywise.games.minesweeper.solver import solver_for

WIDE = "." * 12


def test_a_guess_that_is_called_a_fifty_fifty_or_exact_loses_nothing():
    reasons = set()
    for seed in range(500):
        position = scattered(seed, 2 + seed % 2, 5, 4, 0.55)
        if position.cleared or analyse(position, depth=1).safe or len(layouts(position)) > 30:
            continue
        cell, reason = solver_for(position).guess(position, True)
        chances = win_chances(position)
        assert chances[cell] == max(chances.values())
        reasons.add(reason)
    assert reasons == {guess.FIFTY_FIFTY, guess.ENCLOSED, guess.ENDGAME}


def test_an_unavoidable_fifty_fifty_is_taken_before_safer_cells():
    position = GAME.notation.read(f"1..{WIDE}/1..{WIDE} 6")
    report = analyse(position)
    assert report.candidates[0]["safety"] == 0.5
    assert "50/50" in report.reason
    assert analyse(position, depth=1).candidates[0]["safety"] > 0.7


def test_depth_one_takes_the_safest_cell_and_the_engine_sometimes_does_not():
    riskier = 0
    for position in (one for seed in range(12) for one in played(seed, "16x12x48")):
        quick = analyse(position, depth=1)
        least = min(risk for row in quick.probabilities for risk in row if risk is not None)
        assert quick.probabilities[quick.best[0]][quick.best[1]] - least < 1e-12
        if not quick.safe:
            (row, column), _ = solver_for(position).guess(position, True)
            assert quick.probabilities[row][column] < 1
            riskier += quick.probabilities[row][column] > least + 1e-9
    assert riskier > 0


def test_the_engine_wins_more_than_the_safest_cell_does():
    """On 4,000 shared boards the gap of about 2.5 points is four standard errors."""
    trial, options = GAME.autoplay(), {"first_click": "safe"}
    engine, safest = (
        sum(trial.play(Request(limit), range(4000), options)) for limit in (Limit(), Limit(1))
    )
    assert 0.36 < safest / 4000 < 0.41
    assert engine > safest + 30
