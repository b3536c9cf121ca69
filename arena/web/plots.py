"""The arithmetic of the plots, which the templates draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import Self

from arena.standings.leaderboard import Standing

_STEPS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_MOST_TICKS = 5
_SHADES = 5


@dataclass(frozen=True)
class Axis:
    """A scale of Elo."""

    low: float
    high: float
    ticks: range

    @classmethod
    def around(cls, standings: Sequence[Standing]) -> Self:
        """Fits a scale to these intervals. An open end or a vague rating takes no room."""
        ratings = [standing.rating for standing in standings if not standing.rating.vague]
        if not ratings:
            return cls(0, 1, range(0))
        ends = [rating.low for rating in ratings if rating.bound != "at_most"]
        ends += [rating.high for rating in ratings if rating.bound != "at_least"]
        margin = max(10.0, (max(ends) - min(ends)) * 0.08)
        low, high = min(ends) - margin, max(ends) + margin
        step = next((step for step in _STEPS if (high - low) / step <= _MOST_TICKS), 10_000)
        first, last = ceil((low + margin / 2) / step), floor((high - margin / 2) / step)
        return cls(low, high, range(first * step, last * step + 1, step))

    def at(self, elo: float) -> str:
        """Gives an Elo's place on the scale as an SVG length."""
        return f"{min(1.0, max(0.0, (elo - self.low) / (self.high - self.low))):.2%}"


def heat(score: float) -> str:
    """The class that colours a score. Shades lie closer near 50%, where most scores do."""
    shade = round(abs(2 * score - 1) ** 0.7 * _SHADES)
    return f"{'ahead' if score > 0.5 else 'behind'}-{shade}" if shade else "level"
