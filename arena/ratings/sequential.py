"""The test behind a duel: a generalised sequential probability ratio test on paired deals."""

from collections.abc import Sequence
from math import inf, log, log1p, sqrt
from typing import Literal

from arena.errors import ArenaError
from arena.ratings import student
from arena.ratings.fit import rate
from arena.ratings.group import Estimate
from arena.ratings.scores import SMALL_GAP, points
from arena.ratings.sums import TableSums

Verdict = Literal["stronger", "no_gain"]

ELO_BOUNDS = 0.0, 20.0
_WIDEST_BOUND = 1000
_TIED = 2
_FEWEST_SCORED_DEALS = 20


class SequentialTest:
    """Decides between "NEW is `lower` Elo above OLD" and "NEW is `upper` Elo above OLD".

    If either is true, the other is chosen with probability `error`.
    """

    def __init__(
        self, lower: float = ELO_BOUNDS[0], upper: float = ELO_BOUNDS[1], error: float = 0.05
    ) -> None:
        if not -_WIDEST_BOUND <= lower < upper <= _WIDEST_BOUND:
            raise ArenaError(
                f"The bounds {lower:g} and {upper:g} cannot be tested",
                hint=f"give two different Elo differences from -{_WIDEST_BOUND} to "
                f"{_WIDEST_BOUND}, the lower first.",
            )
        self.lower, self.upper, self.error = lower, upper, error
        self.thresholds = _thresholds(error)
        self._counts = [0] * 5

    def add(self, half_points: int) -> None:
        """Count one deal, by what NEW took from its two games: 2 for a win and 1 for a draw."""
        if not 0 <= half_points <= 4:
            raise ValueError(f"a deal gives 0 to 4 half-points, not {half_points}")
        self._counts[half_points] += 1

    @property
    def counts(self) -> tuple[int, ...]:
        """How many deals gave 0, 1, 2, 3 and 4 half-points."""
        return tuple(self._counts)

    @property
    def deals(self) -> int:
        return sum(self._counts)

    @property
    def llr(self) -> float:
        """The log-likelihood ratio of the upper bound to the lower."""
        lower = self.lower
        if lower < 0 < self.upper and self._counts[_TIED] == self.deals:
            lower = 0  # or two copies would hover for ever between bounds such as -5 and 5
        return self._profile_loss(lower) - self._profile_loss(self.upper)

    @property
    def verdict(self) -> Verdict | None:
        """None while the test needs more deals. Stop at the first verdict."""
        llr, (low, high) = self.llr, self.thresholds
        if self.deals < 2 or low < llr < high:
            return None
        return "stronger" if llr > 0 else "no_gain"

    def estimate(self) -> Estimate:
        """How much stronger NEW is. Before any deal, it is as vague as after one tie."""
        seen = list(enumerate(self._counts)) if self.deals else [(_TIED, 1)]
        deals, total, squares = (sum(n * half**power for half, n in seen) for power in range(3))
        (group,) = rate([TableSums(("new", "old"), deals, (total,), (squares,))])
        return group.difference("new", "old")

    def _profile_loss(self, elo: float) -> float:
        """Gives the drop in profile log-likelihood when the mean score is held to that of `elo`.

        The constrained maximum divides each observed share by 1 + m * (score - mean), where m is
        the Lagrange multiplier. The usual shortcut through the sample variance explodes when
        nearly all deals end alike; this does not.
        """
        mean = 1 / (1 + 10 ** (-elo / 400))
        seen = [(count, half / 4 - mean) for half, count in enumerate(self._counts) if count]
        # At these limits, the share that is left over goes to an extreme outcome not yet seen.
        low, high = -1 / (1 - mean), 1 / mean
        multiplier = 0.0
        while high - low > 1e-10:
            slope = curvature = 0.0
            for count, offset in seen:
                pull = offset / (1 + multiplier * offset)
                slope += count * pull
                curvature += count * pull * pull
            if slope * slope <= 1e-12 * curvature:
                break
            low, high = (multiplier, high) if slope > 0 else (low, multiplier)
            newton = multiplier + slope / curvature
            multiplier = newton if low < newton < high else (low + high) / 2
        return sum(count * log1p(multiplier * offset) for count, offset in seen)


class ScoreTest:
    """The same test for NEW's mean lead in points, by the normal approximation.

    Without bounds it takes 0, and the share of one game's standard deviation that 20 Elo would be.
    """

    def __init__(self, bounds: tuple[float, float] | None = None, error: float = 0.05) -> None:
        if bounds and not -inf < bounds[0] < bounds[1] < inf:
            raise ArenaError(
                f"The bounds {bounds[0]:g} and {bounds[1]:g} cannot be tested",
                hint="give two different numbers, the lower first.",
            )
        self.thresholds = _thresholds(error)
        self.deals = 0
        self._bounds = bounds
        self._total = self._of_deals = self._of_games = 0.0

    def add(self, leads: Sequence[float]) -> None:
        """Counts one deal, by NEW's score less OLD's in each of its two games."""
        self.deals += 1
        self._total += (mean := sum(leads) / 2)
        self._of_deals += mean**2
        self._of_games += sum(lead**2 for lead in leads) / 2

    @property
    def lower(self) -> float:
        return self._bounds[0] if self._bounds else 0

    @property
    def upper(self) -> float:
        return self._bounds[1] if self._bounds else 2 * SMALL_GAP * self._spread

    @property
    def llr(self) -> float:
        """The log-likelihood ratio of the upper bound to the lower."""
        above = self._mean - (self.lower + self.upper) / 2
        if not self._spread:  # every game has ended alike, which leaves no doubt
            return self.thresholds[above > 0] * min(1, self.deals / _FEWEST_SCORED_DEALS)
        return (self.upper - self.lower) * above / self._variance

    @property
    def verdict(self) -> Verdict | None:
        """None while the test needs more deals. Stop at the first verdict."""
        if self.deals < _FEWEST_SCORED_DEALS or abs(llr := self.llr) < self.thresholds[1]:
            return None
        return "stronger" if llr > 0 else "no_gain"

    def estimate(self) -> Estimate:
        """Estimates NEW's lead, as the ratings do."""
        mean, scale = self._mean, points(self._spread, abs(self._mean))
        margin = student.critical_value(max(1, self.deals)) * sqrt(self._variance)
        vague = scale.is_vague(margin, self.deals)
        return Estimate(mean, mean - margin, mean + margin, scale=scale, vague=vague)

    @property
    def _mean(self) -> float:
        return self._total / max(1, self.deals)

    @property
    def _spread(self) -> float:
        """The standard deviation of the lead in one game."""
        variance = self._of_games / max(1, self.deals) - self._mean**2
        return sqrt(variance) if variance > self._mean**2 * 1e-12 else 0

    @property
    def _variance(self) -> float:
        """Of the mean, with four pseudo-observations of two independent games each."""
        scatter = max(0, self._of_deals - self.deals * self._mean**2) + 4 * self._spread**2 / 2
        return scatter / max(1, self.deals * (self.deals - 1))


Test = SequentialTest | ScoreTest


def _thresholds(error: float) -> tuple[float, float]:
    """Gives Wald's bounds on the log-likelihood ratio."""
    if not 0 < error < 0.5:
        raise ArenaError(
            f"An error rate of {error:g} cannot be tested",
            hint="give one between 0 and 0.5, such as 0.05.",
        )
    evidence = log1p(-error) - log(error)
    return -evidence, evidence
