"""The test behind a duel: a generalised sequential probability ratio test on paired deals."""

from math import log, log1p
from typing import Literal

from arena.errors import ArenaError
from arena.ratings.fit import Estimate, rate
from arena.ratings.sums import TableSums

Verdict = Literal["stronger", "no_gain"]

_WIDEST_BOUND = 1000
_TIED = 2


class SequentialTest:
    """Decides between "NEW is `lower` Elo above OLD" and "NEW is `upper` Elo above OLD".

    If either is true, the other is chosen with probability `error`.
    """

    def __init__(self, lower: float = 0, upper: float = 20, error: float = 0.05) -> None:
        if not -_WIDEST_BOUND <= lower < upper <= _WIDEST_BOUND:
            raise ArenaError(
                f"The bounds {lower:g} and {upper:g} cannot be tested: give two different Elo "
                f"differences from -{_WIDEST_BOUND} to {_WIDEST_BOUND}, the lower first."
            )
        if not 0 < error < 0.5:
            raise ArenaError(
                f"An error rate of {error:g} cannot be tested: give one between 0 and 0.5, "
                "such as 0.05."
            )
        self.lower, self.upper, self.error = lower, upper, error
        evidence = log1p(-error) - log(error)
        self.thresholds = (-evidence, evidence)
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
