"""What a run of results shows: Elo or points with an interval, and the sequential test.

The two games of a pair share an opening or dice, so a pair, not a game, is the independent sample.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)
SPRT_ERROR = 0.05
"""The chance of either wrong verdict."""
SPRT_BOUND = math.log((1 - SPRT_ERROR) / SPRT_ERROR)
PRIOR_SQUARES = 0.5
"""Added to the sum of squared deviations, so that a few like results do not look like certainty."""
LEAST_LARGE_STAKE = 8
"""A doubling cube takes scores past a game's `max_score`. This is a gammon with the cube on 4."""

Interval = tuple[float, float]


@dataclass
class PairedMean:
    """The mean of values that are added in order, each two in a row being a pair."""

    count: int = 0
    total: float = 0.0
    largest: float = 0.0
    """In absolute value."""
    _single_squares: float = 0.0
    _squares: float = 0.0
    """Of the totals of the whole pairs."""
    _unpaired: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.largest = max(self.largest, abs(value))
        self._single_squares += value**2
        if self.count % 2:
            self._unpaired = value
        else:
            self._squares += (self._unpaired + value) ** 2
            self._unpaired = 0.0

    @property
    def mean(self) -> float:
        return self.total / max(1, self.count)

    @property
    def root_mean_square(self) -> float:
        return math.sqrt(self._single_squares / max(1, self.count))

    def variance(self, prior_squares: float = PRIOR_SQUARES) -> float:
        """Of the mean."""
        pairs, odd = divmod(self.count, 2)
        mean, paired = self.mean, self.total - self._unpaired
        deviations = self._squares - 4 * mean * paired + 4 * mean**2 * pairs
        deviations += odd * (self._unpaired - mean) ** 2
        samples = pairs + odd
        unbiased = max(0.0, deviations) * samples / max(1, samples - 1)
        return (unbiased + prior_squares) / max(1, self.count) ** 2

    def interval(self) -> Interval:
        reach = Z95 * math.sqrt(self.variance())
        return self.mean - reach, self.mean + reach


def wilson(rate: float, trials: float) -> Interval:
    """Wilson's 95% interval for a proportion."""
    if trials <= 0:
        return 0.0, 1.0
    weight = Z95**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return max(0.0, min(rate, centre - reach)), min(1.0, max(rate, centre + reach))


def elo_of(share: float) -> float:
    return 400 * math.log10(share / (1 - share))


def share_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo(shares: PairedMean) -> tuple[float, Interval]:
    """The Elo difference and its interval. A clean sweep counts as if one more game were drawn."""
    least = 0.5 / (shares.count + 1)
    share = min(max(shares.mean, least), 1 - least)
    low, high = wilson(share, share * (1 - share) / shares.variance())
    return elo_of(share), (elo_of(low), elo_of(high))


def log_likelihood_ratio(shares: PairedMean, elo0: float, elo1: float) -> float:
    """How much likelier the results are if the difference is `elo1` than if it is `elo0`."""
    return _normal_ratio(shares, share_of(elo0), share_of(elo1), PRIOR_SQUARES)


def points_of(elo: float, points: PairedMean) -> float:
    """The points a game of a player who led by `elo` if every game were of the typical size."""
    return (2 * share_of(elo) - 1) * points.root_mean_square


def points_log_likelihood_ratio(
    points: PairedMean, points0: float, points1: float, max_score: float
) -> float:
    """The same for a lead in points a game, in a game that can score up to `max_score`.

    A run of small wins proves little while one rare large loss could undo it, so the prior is one
    more pair of games at the largest stake.
    """
    stake = max(max_score, points.largest, LEAST_LARGE_STAKE)
    return _normal_ratio(points, points0, points1, (2 * stake) ** 2)


def _normal_ratio(sample: PairedMean, mean0: float, mean1: float, prior_squares: float) -> float:
    """The generalised SPRT's log-likelihood ratio, in its normal approximation."""
    if not sample.count:
        return 0.0
    variance = sample.variance(prior_squares)
    return (mean1 - mean0) * (2 * sample.mean - mean0 - mean1) / (2 * variance)
