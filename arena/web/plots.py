"""The arithmetic of the plots, which the templates draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Self

from arena.standings.leaderboard import Standing

_MOST_TICKS = 5
_SHADES = 5


@dataclass(frozen=True)
class Axis:
    """A scale of ratings."""

    low: float
    high: float
    ticks: Sequence[float]

    @classmethod
    def around(cls, standings: Sequence[Standing]) -> Self:
        """Fits a scale to these intervals. An open end or a vague rating takes no room."""
        ratings = [standing.rating for standing in standings if not standing.rating.vague]
        if not ratings:
            return cls(0, 1, ())
        ends = [rating.low for rating in ratings if rating.bound != "at_most"]
        ends += [rating.high for rating in ratings if rating.bound != "at_least"]
        scale = ratings[0].scale
        margin = max(scale.small_gap, 10**-scale.decimals, (max(ends) - min(ends)) * 0.08)
        low, high = min(ends) - margin, max(ends) + margin
        power = 10.0 ** floor(log10((high - low) / _MOST_TICKS))
        step = next(power * n for n in (1, 2, 5, 10) if (high - low) / power / n <= _MOST_TICKS)
        first, last = ceil((low + margin / 2) / step), floor((high - margin / 2) / step)
        return cls(low, high, [round(n * step, 9) for n in range(first, last + 1)])

    def at(self, rating: float) -> str:
        """Gives a rating's place on the scale as an SVG length."""
        return f"{min(1.0, max(0.0, (rating - self.low) / (self.high - self.low))):.2%}"


def heat(score: float) -> str:
    """The class that colours a score. Shades lie closer near 50%, where most scores do."""
    shade = round(abs(2 * score - 1) ** 0.7 * _SHADES)
    return f"{'ahead' if score > 0.5 else 'behind'}-{shade}" if shade else "level"
