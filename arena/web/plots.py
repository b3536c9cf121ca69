"""The arithmetic of the plots, which the templates draw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import groupby
from math import ceil, floor, log10
from typing import Self

from arena.competitions.snapshot import RatingPoint
from arena.standings.leaderboard import Standing

_MOST_TICKS = 5
_SHADES = 5
_ELO_OF_ROOM = 150
_FEWEST_BARS, _MOST_BARS = 14, 120
_UNITS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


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
        return cls._between(ends, margin)

    @classmethod
    def through(cls, history: Sequence[RatingPoint]) -> Self:
        """Fits a scale to ratings over time. A version's first, wide intervals run off it."""
        last = {point.version: point for point in history}.values()
        ends = [point.elo for point in history]
        ends += [max(point.low, point.elo - _ELO_OF_ROOM) for point in last]
        ends += [min(point.high, point.elo + _ELO_OF_ROOM) for point in last]
        return cls._between(ends, max(10, (max(ends) - min(ends)) * 0.08))

    @classmethod
    def _between(cls, ends: Sequence[float], margin: float) -> Self:
        low, high = min(ends) - margin, max(ends) + margin
        power = 10.0 ** floor(log10((high - low) / _MOST_TICKS))
        step = next(power * n for n in (1, 2, 5, 10) if (high - low) / power / n <= _MOST_TICKS)
        first, last = ceil((low + margin / 2) / step), floor((high - margin / 2) / step)
        return cls(low, high, [round(n * step, 9) for n in range(first, last + 1)])

    def share(self, rating: float) -> float:
        """Gives a rating's place on the scale, from 0 to 1."""
        return min(1.0, max(0.0, (rating - self.low) / (self.high - self.low)))

    def at(self, rating: float) -> str:
        """Gives that place as an SVG length."""
        return f"{self.share(rating):.2%}"


def heat(score: float) -> str:
    """The class that colours a score. Shades lie closer near 50%, where most scores do."""
    shade = round(abs(2 * score - 1) ** 0.7 * _SHADES)
    return f"{'ahead' if score > 0.5 else 'behind'}-{shade}" if shade else "level"


@dataclass(frozen=True)
class Stretch:
    """One version's part of a plot over time, in percent of its width and height."""

    version: int
    left: float
    right: float
    line: str
    band: str


def over_time(history: Sequence[RatingPoint], axis: Axis) -> list[Stretch]:
    """Lays out a bot's ratings. Each gets the same width, so a night does not squeeze an hour."""
    step, stretches = 100 / len(history), []
    for version, group in groupby(enumerate(history), lambda each: each[1].version):
        places = [(step * (index + 0.5), point) for index, point in group]
        left, right = places[0][0] - step / 2, places[-1][0] + step / 2
        places = [(left, places[0][1]), *places, (right, places[-1][1])]
        line = [(x, point.elo) for x, point in places]
        band = [(x, point.high) for x, point in places] + [(x, p.low) for x, p in places[::-1]]
        stretches.append(Stretch(version, left, right, _points(line, axis), _points(band, axis)))
    return stretches


def _points(ratings: Sequence[tuple[float, float]], axis: Axis) -> str:
    return " ".join(f"{x:.2f},{100 - 100 * axis.share(rating):.2f}" for x, rating in ratings)


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    refused: int


@dataclass(frozen=True)
class Histogram:
    """Hand-ins over time, with a bar for each hour, day or week."""

    unit: str
    bars: Sequence[Bar]
    most: int


def histogram(hand_ins: Sequence[tuple[datetime, bool]], zone: tzinfo) -> Histogram | None:
    """Counts hand-ins, each a time and whether it was refused, by that zone's clock."""
    if not hand_ins:
        return None
    times = [(at.astimezone(zone).replace(tzinfo=None), refused) for at, refused in hand_ins]
    start = min(times)[0].replace(hour=0, minute=0, second=0, microsecond=0)
    span = max(times)[0] - start
    unit = next((each for each in _UNITS if span < _MOST_BARS * _UNITS[each]), "week")
    step, label = _UNITS[unit], "%Y-%m-%d %H:%M" if unit == "hour" else "%Y-%m-%d"
    counts = Counter((at - start) // step for at, _ in times)
    refusals = Counter((at - start) // step for at, refused in times if refused)
    bars = [
        Bar(format(start + n * step, label), counts[n], refusals[n])
        for n in range(max(_FEWEST_BARS, span // step + 1))
    ]
    return Histogram(unit, bars, max(counts.values()))
