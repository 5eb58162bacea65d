import itertools
import random

import pytest

from plywise.arena import statistics


def results(shares):
    mean = statistics.PairedMean()
    for share in shares:
        mean.add(share)
    return mean


def simulated(elo, games, dice):
    """Games of which three in ten are drawn."""
    win = statistics.share_of(elo) - 0.15
    return dice.choices((1, 0.5, 0), (win, 0.3, 0.7 - win), k=games)


def test_three_quarters_of_the_points_is_191_elo():
    assert statistics.elo(results([1, 1, 1, 0] * 25))[0] == pytest.approx(190.85, abs=0.01)


def test_wilsons_interval_is_the_published_one():
    assert statistics.wilson(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    dice = random.Random(1)
    intervals = [statistics.elo(results(simulated(60, 200, dice)))[1] for _ in range(1000)]
    assert 930 <= sum(low <= 60 <= high for low, high in intervals) <= 970


def test_a_clean_sweep_has_a_finite_elo_inside_its_interval():
    elo, (low, high) = statistics.elo(results([1] * 10))
    assert 0 < low < elo < high < 10_000


@pytest.mark.parametrize(("elo", "sign"), [(0, -1), (40, 1)])
def test_the_sequential_test_is_rarely_wrong(elo, sign):
    dice, right = random.Random(2), 0
    for _ in range(200):
        mean = statistics.PairedMean()
        while abs(ratio := statistics.log_likelihood_ratio(mean, 0, 40)) < statistics.SPRT_BOUND:
            for share in simulated(elo, 2, dice):
                mean.add(share)
        right += ratio * sign > 0
    assert right >= 182


def points_verdict(scores, points1, max_score):
    """+1 if the sequential test accepts a lead of `points1`, and -1 if it accepts none."""
    mean = statistics.PairedMean()
    for score in scores:
        mean.add(score)
        high = points1 or statistics.points_of(10, mean)
        ratio = statistics.points_log_likelihood_ratio(mean, 0, high, max_score)
        if mean.count % 2 == 0 and abs(ratio) >= statistics.SPRT_BOUND:
            return 1 if ratio > 0 else -1


def test_three_small_wins_to_each_large_loss_are_no_lead():
    assert points_verdict(itertools.cycle([1, 1, 1, -8]), None, 3) == -1


@pytest.mark.parametrize(
    ("scores", "weights", "points1", "max_score"),
    [
        ((1, 2, 4, 8), (40, 45, 13, 2), 0.5, 3),  # Like money games with a cube.
        ((1, -8), (8, 1), 0.5, 3),
        ((1, -64), (64, 1), 1.0, 64),
    ],
)
@pytest.mark.parametrize("leads", [False, True])
def test_the_test_of_points_is_rarely_wrong(scores, weights, points1, max_score, leads):
    dice = random.Random(3)
    if min(scores) > 0:
        scores, weights = (*scores, *(-score for score in scores)), weights * 2

    def games():
        while True:
            yield from (score + leads * points1 for score in dice.choices(scores, weights, k=100))

    verdicts = [points_verdict(games(), points1, max_score) for _ in range(200)]
    assert verdicts.count(-1 if leads else 1) <= 18
