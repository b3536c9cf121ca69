"""Ratings that can be compared with each other, in Elo or in a game's own points."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import Literal

import numpy as np

from arena.ratings import student
from arena.ratings.links import Floats, Ints

Bound = Literal["at_least", "at_most"]

_DRAWS = 4000


@dataclass(frozen=True, slots=True)
class Scale:
    """What ratings are measured in."""

    unit: str
    decimals: int
    """How many to show."""
    small_gap: float
    """A difference that is not worth more games."""
    least_error: float = 0
    most_error: float = float("inf")
    widest_interval: float = float("inf")
    fewest_deals: int = 0

    def standard_error(self, variance: Floats | float) -> Floats:
        return np.asarray(np.sqrt(np.clip(variance, self.least_error**2, self.most_error**2)))

    def is_vague(self, margin: float, deals: int) -> bool:
        return 2 * margin > self.widest_interval or deals < self.fewest_deals


# Rounding swamps a smaller error, and a larger one says no more. A wider interval is the prior's.
ELO = Scale("Elo", 0, small_gap=10, least_error=0.01, most_error=5000, widest_interval=1000)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A rating or a difference, and its 95% interval."""

    value: float
    low: float
    high: float
    scale: Scale = field(default=ELO, kw_only=True, repr=False)
    vague: bool = field(default=False, kw_only=True)
    """Whether there are too few games to show its figures to people."""

    def spell(self, figure: float, sign: Literal["", "+"] = "") -> str:
        """Rounds an Elo first as rows do, so that it shows the same from either."""
        figure = round(figure, 1) if self.scale == ELO else figure
        return f"{figure:{sign}z.{self.scale.decimals}f}"


@dataclass(frozen=True, slots=True)
class Rating(Estimate):
    """A bot's rating and its 95% interval."""

    bot: str
    bound: Bound | None = None
    """Set if the bot won, or lost, all its games but those against others with such a record.

    The games then support only `low` ("at_least") or `high` ("at_most"); the prior sets the rest.
    """


@dataclass(frozen=True, slots=True)
class Ranks:
    """The ranks that a bot may truly hold, from the best, and its chance of being first."""

    low: int
    high: int
    chance_first: float


class Group:
    """Bots whose ratings compare. Those of different groups do not."""

    def __init__(
        self, ratings: Sequence[Rating], covariance: Floats, deals: Ints, spread: float = 0
    ) -> None:
        self.spread = spread
        """On a ladder, by how many Elo a typical pairing departs from the ratings, luck aside."""
        self.ratings = tuple(sorted(ratings, key=lambda rating: (-rating.value, rating.bot)))
        self.scale = ratings[0].scale
        self._index = {rating.bot: index for index, rating in enumerate(ratings)}
        self._values = np.array([rating.value for rating in ratings])
        self._covariance = covariance
        self._variances = covariance.diagonal()
        """Of all the bots. Those beyond the matrix vary by themselves."""
        self._deals = deals

    def extended(self, ratings: Sequence[Rating], variances: Floats, deals: Ints) -> "Group":
        """Adds bots whose ratings vary so much around this group's mean, and by themselves."""
        own = sorted(self.ratings, key=lambda rating: self._index[rating.bot])
        centred = self._covariance - self._covariance.mean(axis=0)
        centred -= centred.mean(axis=1, keepdims=True)
        group = Group([*own, *ratings], centred, np.append(self._deals, deals), self.spread)
        group._variances = np.append(centred.diagonal(), variances)
        return group

    def anchored(self, anchor: str, value: float) -> "Group":
        """Measures every bot from one that is held at that value."""
        group, ratings = copy(self), []
        for rating in self.ratings:
            gap, free = self.difference(rating.bot, anchor), rating.bot != anchor
            low, high = value + gap.low * free, value + gap.high * free
            vague = gap.vague and free
            ratings.append(
                replace(rating, value=value + gap.value, low=low, high=high, vague=vague)
            )
        group.ratings = tuple(ratings)
        return group

    def superiority(self, a: str, b: str) -> float:
        """Gives the probability that a is stronger than b."""
        gap, error, deals = self._compare(a, b)
        if not (gap and error):
            return float(gap > 0) if gap else 0.5
        return student.probability_below(gap / error, deals)

    def difference(self, a: str, b: str) -> Estimate:
        """Estimates how much stronger a is than b."""
        gap, error, deals = self._compare(a, b)
        margin = student.critical_value(deals) * error
        vague = self.scale.is_vague(margin, deals)
        return Estimate(gap, gap - margin, gap + margin, scale=self.scale, vague=vague)

    def differences(self, bots: Sequence[str]) -> tuple[Floats, Floats]:
        """Gives each row's lead over each column, and the margin of its 95% interval."""
        chosen = [self._index[bot] for bot in bots]
        values, covariance = self._values[chosen], self._covariance_of(chosen)
        variances = covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance
        critical = np.array([student.critical_value(int(deals)) for deals in self._deals[chosen]])
        margins = np.maximum(critical[:, None], critical) * self.scale.standard_error(variances)
        return values[:, None] - values, margins

    def ranks(self, bots: Sequence[str]) -> list[Ranks]:
        """Ranks these bots among themselves. Each may be above all that are not clear of it."""
        leads, margins = self.differences(bots)
        above, below = (-leads > margins).sum(axis=1), (leads > margins).sum(axis=1)
        found = zip(above.tolist(), below.tolist(), self._chances_first(bots), strict=True)
        return [Ranks(1 + over, len(bots) - under, chance) for over, under, chance in found]

    def growth_to_show(self, a: str, b: str, gap: float) -> float:
        """By about what factor the deals must grow for that gap between them to be significant."""
        _, error, deals = self._compare(a, b)
        growth = 1.0
        while student.critical_value(int(deals * growth)) * error > gap * sqrt(growth):
            growth *= 1.05
        return growth

    def _chances_first(self, bots: Sequence[str]) -> list[float]:
        """Draws ratings from their t distribution, always with the same random numbers."""
        chosen, rng = [self._index[bot] for bot in bots], np.random.default_rng(0)
        spreads, axes = np.linalg.eigh(self._covariance_of(chosen))
        root = axes * np.sqrt(spreads.clip(0)) @ axes.T
        degrees = int(self._deals[chosen].min())
        noise = rng.standard_normal((_DRAWS // 2, len(bots))) @ root
        noise /= np.sqrt(rng.chisquare(degrees, (_DRAWS // 2, 1)) / degrees)
        draws = (self._values[chosen] + np.vstack([noise, -noise])).round(6)
        first = draws == draws.max(axis=1, keepdims=True)
        chances: list[float] = (first / first.sum(axis=1, keepdims=True)).mean(axis=0).tolist()
        return chances

    def _covariance_of(self, chosen: Sequence[int]) -> Floats:
        covariance, indices = np.diag(self._variances[chosen]), np.array(chosen)
        joint = indices < len(self._covariance)
        covariance[np.ix_(joint, joint)] = self._covariance[np.ix_(indices[joint], indices[joint])]
        return covariance

    def _compare(self, a: str, b: str) -> tuple[float, float, int]:
        """Gives the difference, its standard error and its degrees of freedom."""
        i, j = sorted((self._index[a], self._index[b]))
        shared = self._covariance[i, j] if j < len(self._covariance) else 0
        variance = self._variances[i] + self._variances[j] - 2 * shared
        gap = self._values[self._index[a]] - self._values[self._index[b]]
        deals = min(self._deals[i], self._deals[j])
        return float(gap), float(self.scale.standard_error(variance)), int(deals)
