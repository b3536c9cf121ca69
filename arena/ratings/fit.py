"""From the sums of tables to Elo ratings with 95% intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log, sqrt
from typing import Literal

import numpy as np

from arena.ratings import student
from arena.ratings.links import Floats, Ints, Linked, linked_groups
from arena.ratings.model import Model, Stack, points_between
from arena.ratings.sums import TableSums

MEAN_ELO = 1500.0
ELO_PER_LOG_ODDS = 400 / log(10)
_WIDEST_INTERVAL = 1000  # beyond this, the figures are the prior's and not the games'
_DECIMALS = 6  # rounding errors must not rank bots whose records are equal

Bound = Literal["at_least", "at_most"]
_BOUNDS: dict[int, Bound | None] = {1: "at_least", 0: None, -1: "at_most"}


@dataclass(frozen=True, slots=True)
class Estimate:
    """An Elo difference and its 95% interval."""

    elo: float
    low: float
    high: float

    @property
    def vague(self) -> bool:
        """Whether there are too few games to show its figures to people."""
        return self.high - self.low > _WIDEST_INTERVAL


@dataclass(frozen=True, slots=True)
class Rating(Estimate):
    """A bot's Elo and its 95% interval."""

    bot: str
    bound: Bound | None
    """Set if the bot won, or lost, all its games but those against others with such a record.

    The games then support only `low` ("at_least") or `high` ("at_most"); the prior sets the rest.
    """


class Group:
    """Bots that chains of games connect. Ratings of different groups cannot be compared."""

    def __init__(self, ratings: Sequence[Rating], covariance: Floats, deals: Ints) -> None:
        self.ratings = tuple(sorted(ratings, key=lambda rating: (-rating.elo, rating.bot)))
        self._index = {rating.bot: index for index, rating in enumerate(ratings)}
        self._elo = {rating.bot: rating.elo for rating in ratings}
        self._covariance = covariance
        self._deals = deals

    def superiority(self, a: str, b: str) -> float:
        """The probability that a is stronger than b."""
        gap, error, deals = self._compare(a, b)
        return student.probability_below(gap / error, deals) if gap else 0.5

    def difference(self, a: str, b: str) -> Estimate:
        """How much stronger a is than b."""
        gap, error, deals = self._compare(a, b)
        margin = student.critical_value(deals) * error
        return Estimate(gap, gap - margin, gap + margin)

    def growth_to_show(self, a: str, b: str, gap: float) -> float:
        """By about what factor the deals must grow for that gap between them to be significant."""
        _, error, deals = self._compare(a, b)
        growth = 1.0
        while student.critical_value(int(deals * growth)) * error > gap * sqrt(growth):
            growth *= 1.05
        return growth

    def _compare(self, a: str, b: str) -> tuple[float, float, int]:
        """The difference, its standard error and its degrees of freedom."""
        i, j = sorted((self._index[a], self._index[b]))
        variance = self._covariance[i, i] + self._covariance[j, j] - 2 * self._covariance[i, j]
        deals = int(min(self._deals[i], self._deals[j]))
        return self._elo[a] - self._elo[b], _standard_error(variance), deals


def rate(tables: Sequence[TableSums], anchor: tuple[str, float] | None = None) -> list[Group]:
    """Rate every bot that has played, in groups, largest first.

    The anchor is a bot and the Elo to hold it at. It has no effect on a group without that bot.
    """
    played = _one_record_a_table(tables)
    if not played:
        return []
    bots = sorted({bot for table in played for bot in table.bots})
    index = {bot: number for number, bot in enumerate(bots)}
    by_size = groupby(played, key=lambda table: len(table.bots))
    stacks = [Stack.of(list(same_size), index) for _, same_size in by_size]
    points = points_between(stacks, len(bots))

    groups = sorted(linked_groups(points), key=lambda g: (-len(g.members), g.members[0]))
    rated_by = np.zeros(points.shape, dtype=bool)
    for group in groups:
        rated_by[np.ix_(group.members, group.members)] = group.rated_by
    model = Model(points, rated_by, [int(group.members[group.core][0]) for group in groups])
    strengths = model.strengths()
    covariance = model.covariance(strengths, stacks) * ELO_PER_LOG_ODDS**2
    deals = model.samples(stacks)
    return [
        _put_on_scale(
            group,
            [bots[member] for member in group.members],
            strengths[group.members] * ELO_PER_LOG_ODDS,
            covariance[np.ix_(group.members, group.members)],
            deals[group.members],
            anchor,
        )
        for group in groups
    ]


def _one_record_a_table(tables: Sequence[TableSums]) -> list[TableSums]:
    """Merges and sorts the tables, by size first, and drops those that compare nobody."""
    merged: dict[tuple[str, ...], TableSums] = {}
    for table in tables:
        if table.deals and len(set(table.bots)) > 1:
            merged[table.bots] = merged[table.bots] + table if table.bots in merged else table
    return sorted(merged.values(), key=lambda table: (len(table.bots), table.bots))


def _put_on_scale(
    group: Linked,
    bots: list[str],
    elos: Floats,
    covariance: Floats,
    deals: Ints,
    anchor: tuple[str, float] | None,
) -> Group:
    """Measures every bot from the anchor, or else from the mean: only differences are known."""
    if anchor and anchor[0] in bots:
        fixed = bots.index(anchor[0])
        reference = np.arange(len(bots)) == fixed
        elos = elos - elos[fixed] + anchor[1]
        degrees = np.minimum(deals, deals[fixed])
    else:
        reference, unbounded = group.core, group.side == 0
        elos = elos - elos[unbounded if unbounded.any() else reference].mean() + MEAN_ELO
        degrees = deals
    shared = covariance[:, reference].mean(axis=1)
    variances = covariance.diagonal() - 2 * shared + shared[reference].mean()
    ratings = []
    for number, bot in enumerate(bots):
        elo = round(float(elos[number]), _DECIMALS)
        error = 0 if anchor and bot == anchor[0] else _standard_error(variances[number])
        margin = student.critical_value(int(degrees[number])) * error
        ratings.append(Rating(elo, elo - margin, elo + margin, bot, _BOUNDS[group.side[number]]))
    return Group(ratings, covariance, deals)


def _standard_error(variance: float) -> float:
    """Gives it in Elo, clipped: rounding swamps a smaller one, and a larger one says no more."""
    return min(sqrt(max(variance, 0.01**2)), 5000)
