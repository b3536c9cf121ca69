"""The Bradley-Terry model: strengths in log-odds, and their covariance with deals as samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from arena.ratings.links import Floats, Ints, Mask
from arena.ratings.sums import TableSums

_triangle = cache(np.triu_indices)  # making them anew took much of a small fit's time


@dataclass(frozen=True)
class Stack:
    """The sums of all tables of one size, a row for each table."""

    seats: Ints
    """The indices of the table's bots."""
    deals: Floats
    totals: Floats
    """Points, by pair."""
    products: Floats
    """Products of points, by pair and pair."""
    weights: Floats
    """Of each deal, by pair."""

    @classmethod
    def of(cls, tables: Sequence[TableSums], index: Mapping[str, int], alike: bool) -> Self:
        totals = np.array([table.totals for table in tables], dtype=float) / 2
        pairs = totals.shape[1]
        one, other = _triangle(pairs)
        products = np.empty((len(tables), pairs, pairs))
        triangle = np.array([table.products for table in tables], dtype=float) / 4
        products[:, one, other] = products[:, other, one] = triangle
        seats = np.array([[index[bot] for bot in table.bots] for table in tables])
        deals = np.array([table.deals for table in tables], float)
        weights = 1 / deals / np.mean(1 / deals) if alike else np.ones(len(tables))
        return cls(seats, deals, totals, products, weights[:, None])

    def weighted(self, weights: Floats) -> Self:
        """Gives each game between a row and a column that weight."""
        return replace(self, weights=weights[self.pairs()])

    @property
    def players(self) -> int:
        return int(self.seats.shape[1])

    def pairs(self) -> tuple[Ints, Ints]:
        """The first and the second bot of each pair at each table."""
        first, second = _triangle(self.players, 1)
        return self.seats[:, first], self.seats[:, second]


def points_between(stacks: Sequence[Stack], bots: int) -> Floats:
    """What each row scored against each column."""
    points = np.zeros((bots, bots))
    for stack in stacks:
        first, second = stack.pairs()
        weights, games = stack.weights, stack.deals[:, None] * stack.players
        np.add.at(points, (first, second), weights * stack.totals)
        np.add.at(points, (second, first), weights * (games - stack.totals))
    np.fill_diagonal(points, 0)
    return points


@dataclass(frozen=True)
class Model:
    """One equation for each bot: in the games that rate it, it scores what its strength predicts.

    Where two bots are always rated by each other, these are the equations of maximum likelihood.
    """

    points: Floats
    rated_by: Mask
    origins: Sequence[int]
    """A bot of each group's core, held at strength 0."""
    prior_draws: float = 1
    """The prior: so many drawn games for each bot, shared out among its opponents."""

    def strengths(self, guess: Floats | None = None) -> Floats:
        """Solve the equations by Newton's method."""
        won, lost = self._results()
        strengths = np.zeros(len(self.points)) if guess is None else guess.copy()
        for _ in range(500):
            chance = chances(strengths)
            surplus = (won * chance.T - lost * chance).sum(axis=1)
            if np.abs(surplus).max() < 1e-8:
                return strengths
            step = np.linalg.solve(self.slope((won + lost) * chance * chance.T), surplus)
            if np.abs(step).max() < 1e-7:
                return strengths + step
            # The logistic curve is flat far out, where a full step would overshoot.
            stride = np.abs(_gaps(step)) / (1 + np.abs(_gaps(strengths)) / 4)
            strengths += step / max(1, stride[self.rated_by].max())
        raise ArithmeticError("the ratings did not converge")

    def covariance(
        self, strengths: Floats, stacks: Sequence[Stack], between: Floats | float = 0
    ) -> Floats:
        """The sandwich estimate, whose middle is how much the scores vary from deal to deal.

        `between` is any further variance in the points between a row and a column.
        """
        chance = chances(strengths)
        # A prior draw varies as half a win and half a loss, which keeps a sweep's interval wide.
        middle = self.scatter(self._prior() * (chance**2 + chance.T**2) / 2 + between)
        for stack in stacks:
            signs = self._signs(stack)
            tables = np.bincount(stack.seats[signs.any(axis=2)], minlength=len(strengths))
            scatter = _observed_scatter(stack, chance) + _prior_scatter(stack, chance, tables)
            signs *= stack.weights[:, None, :]
            by_seat = signs @ scatter @ signs.transpose(0, 2, 1)
            np.add.at(middle, (stack.seats[:, :, None], stack.seats[:, None, :]), by_seat)
        won, lost = self._results()
        bread = np.linalg.inv(self.slope((won + lost) * chance * chance.T))
        return np.asarray(bread @ middle @ bread.T)

    def scatter(self, variances: Floats) -> Floats:
        """The covariance of the equations, if each pairing's points vary by themselves so much."""
        variances = variances * self.rated_by
        return np.asarray(np.diag(variances.sum(axis=1)) - variances * self.rated_by.T)

    def samples(self, stacks: Sequence[Stack]) -> Ints:
        """The number of deals behind each bot's rating."""
        deals = np.zeros(len(self.points))
        for stack in stacks:
            np.add.at(deals, stack.seats, stack.deals[:, None] * self._signs(stack).any(axis=2))
        return deals.astype(np.intp)

    def _prior(self) -> Floats:
        share: Floats = self.prior_draws * self.rated_by / self.rated_by.sum(axis=1, keepdims=True)
        return np.where(self.rated_by & self.rated_by.T, (share + share.T) / 2, share)

    def _results(self) -> tuple[Floats, Floats]:
        """The points won and lost in each row's equation."""
        half = self._prior() / 2
        return self.points * self.rated_by + half, self.points.T * self.rated_by + half

    def slope(self, information: Floats) -> Floats:
        """How each bot's predicted score changes with each strength."""
        # The excess keeps it invertible when a cluster hangs on games of almost no information.
        slope: Floats = np.diag(information.sum(axis=1) * (1 + 1e-13)) - information
        slope[self.origins, self.origins] *= 2
        return slope

    def _signs(self, stack: Stack) -> Floats:
        """By table, seat and pair: 1 or -1 as the pair's points count for or against that bot."""
        first, second = stack.pairs()
        first_seat, second_seat = _triangle(stack.players, 1)
        pair = np.arange(len(first_seat))
        signs = np.zeros((len(stack.seats), stack.players, len(pair)))
        signs[:, first_seat, pair] += self.rated_by[first, second]
        signs[:, second_seat, pair] -= self.rated_by[second, first]
        return signs


def _observed_scatter(stack: Stack, chance: Floats) -> Floats:
    """By table, pair and pair: the summed products of each deal's points less the predicted."""
    expected = stack.players * chance[stack.pairs()]
    mean = stack.totals / stack.deals[:, None]
    return stack.products + stack.deals[:, None, None] * (_outer(mean - expected) - _outer(mean))


def _prior_scatter(stack: Stack, chance: Floats, tables: Ints) -> Floats:
    """The same for pseudo-observations that vary as the model says, as real deals may end alike.

    Each table gets one, and each bot three more to share among its tables. That is what it takes
    to cover a near-copy whose rare differences all go one way.
    """
    first, second = stack.pairs()
    deals = 1 + 3 / np.minimum(tables[first], tables[second]).clip(min=1)
    variances = deals * stack.players * chance[first, second] * chance[second, first]
    return np.asarray(variances[:, :, None] * np.eye(first.shape[1]))


def _outer(rows: Floats) -> Floats:
    return rows[:, :, None] * rows[:, None, :]


def _gaps(values: Floats) -> Floats:
    return values[:, None] - values[None, :]


def chances(strengths: Floats) -> Floats:
    """The score that each row expects from a game against each column."""
    return np.asarray(1 / (1 + np.exp(-_gaps(strengths).clip(min=-700))))
