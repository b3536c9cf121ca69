"""Bots that beat each other in circles: how far pairings depart from the ratings, and what follows.

Bots are indices here, and strengths are log-odds. Each pairing has a lean of its own, which is
added to the gap between its strengths. The spread is the standard deviation of those leans.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from statistics import NormalDist
from typing import Self

import numpy as np

from arena.ratings.links import Floats, Ints, Mask
from arena.ratings.model import Model, Stack, chances

_FALSE_ALARMS = 0.05
"""At most this share of the fields without cycles has any surprise."""
_LEAST_SURPRISE = 0.05  # in score, since enough games show any small flaw of the model
_WIDEST_SPREAD = 3.0
_REFITS = 2
_TINY = 1e-12


@dataclass(frozen=True)
class Pairs:
    """The sums over all tables for each two bots that have met. The first has the lower index."""

    first: Ints
    second: Ints
    games: Floats
    score: Floats
    """The first's."""
    scatter: Floats
    """The summed squares of how far each deal's points lie from their table's mean."""
    free_games: Floats
    """The games behind the scatter: a table's first deal only sets its mean."""

    @classmethod
    def of(cls, stacks: Sequence[Stack], bots: int) -> Self:
        parts = []
        for stack in stacks:
            (one, other), deals = stack.pairs(), stack.deals[:, None]
            games = np.broadcast_to(deals * stack.players, one.shape)
            key = np.minimum(one, other) * bots + np.maximum(one, other)
            points = np.where(one < other, stack.totals, games - stack.totals)
            scatter = stack.products.diagonal(axis1=1, axis2=2) - stack.totals**2 / deals
            parts.append(np.stack([key, games, points, scatter, games - stack.players]))
        keys, *columns = np.hstack([part.reshape(5, -1) for part in parts])
        keys, row = np.unique(keys.astype(np.intp), return_inverse=True)
        sums = np.array([np.bincount(row, each) for each in columns], float)
        pairs = cls(keys // bots, keys % bots, sums[0], sums[1] / sums[0], sums[2], sums[3])
        return pairs.where(pairs.first != pairs.second)

    def where(self, chosen: Mask) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def expected(self, strengths: Floats) -> Floats:
        """The score that the strengths predict for the first of each pair."""
        score = np.exp(-np.logaddexp(0, strengths[self.second] - strengths[self.first]))
        return np.asarray(score.clip(_TINY, 1 - _TINY))

    def luck(self, expected: Floats) -> float:
        """How much the games vary, as a share of what independent games without draws would."""
        return float((self.scatter.sum() + 1) / (self.free_games @ (expected * (1 - expected)) + 1))


def find_surprises(pairs: Pairs, strengths: Floats) -> Mask:
    """Marks the pairs whose scores clearly differ from what the strengths predict.

    It is a likelihood ratio test of each, with Bonferroni's correction for their number.
    """
    score, expected = pairs.score.clip(_TINY, 1 - _TINY), pairs.expected(strengths)
    divergence = score * np.log(score / expected)
    divergence += (1 - score) * np.log((1 - score) / (1 - expected))
    # The games of a deal may end alike, and then count for less.
    excess = pairs.scatter / (pairs.free_games.clip(1) * score * (1 - score))
    limit = NormalDist().inv_cdf(_FALSE_ALARMS / 2 / max(1, len(score))) ** 2
    clear = 2 * pairs.games * divergence > limit * excess.clip(1)
    return np.asarray(clear & (np.abs(score - expected) >= _LEAST_SURPRISE))


def estimate_round_robin(
    model: Model, stacks: Sequence[Stack], cores: Sequence[Ints], in_field: Mask
) -> tuple[Floats, Floats, float]:
    """Gives the strengths that a round robin of the field would, their covariance, and the spread.

    The wider the spread, the less do further games against one opponent tell, so the more alike
    opponents weigh. Without any, this is the model's own fit. `cores` are its groups' cores.
    """
    strengths, pairs = model.strengths(), Pairs.of(stacks, len(in_field))
    mutual = pairs.where((model.rated_by & model.rated_by.T)[pairs.first, pairs.second])
    freedom = len(mutual.games) - len(np.union1d(mutual.first, mutual.second)) + len(cores)
    if not (spread := _spread(mutual, strengths, freedom)):
        return strengths, model.covariance(strengths, stacks), 0.0
    points, games = model.points, model.points + model.points.T
    # A bot's results against the others of one game go together, and so tell less.
    luck = mutual.luck(mutual.expected(strengths)) * (stacks[-1].players + 1) / 3
    for refit in range(_REFITS):
        spread = _spread(mutual, strengths, freedom) if refit else spread
        chance = chances(strengths)
        weights = 1 / (1 + spread**2 * chance * chance.T * games / luck)
        model = replace(model, points=points * weights)
        strengths = model.strengths(strengths)
    chance = chances(strengths)
    leans = (spread * chance * chance.T) ** 2
    weighted = [stack.weighted(weights) for stack in stacks]
    covariance = model.covariance(strengths, weighted, leans * (weights * games) ** 2)
    # The crosstable, filled in: a pairing's own score counts as far as its games outweigh luck.
    scores = weights * chance + (1 - weights) * points / games.clip(1)
    for core in (core for core in cores if in_field[core].sum() > 1):
        block, field = np.ix_(core, core), in_field[core]
        meets = field & ~np.eye(len(core), dtype=bool)
        round_robin = Model(scores[block], meets, [int(field.argmax())], prior_draws=0)
        fitted = round_robin.strengths(strengths[core])
        strengths[core] = fitted + (strengths[core] - fitted)[field].mean()
        _carry_over(covariance, core, round_robin, chance[block], weights[block], leans[block])
    return strengths, covariance, spread


def _spread(pairs: Pairs, strengths: Floats, freedom: int) -> float:
    """Finds the spread at which the scores miss by as much as they should (Paule and Mandel)."""
    expected = pairs.expected(strengths)
    slope, misses = expected * (1 - expected), (pairs.score - expected) ** 2
    luck = pairs.luck(expected) * slope / pairs.games

    def too_narrow(spread: float) -> bool:
        return bool((misses / (luck + (spread * slope) ** 2)).sum() > freedom)

    if freedom < 1 or not too_narrow(0):
        return 0.0
    low, high = 0.0, _WIDEST_SPREAD
    while high - low > 1e-3:
        middle = (low + high) / 2
        low, high = (middle, high) if too_narrow(middle) else (low, middle)
    return high


def _carry_over(
    covariance: Floats,
    core: Ints,
    round_robin: Model,
    chance: Floats,
    unseen: Floats,
    leans: Floats,
) -> None:
    """Turns the covariance of a core's strengths into that of its round robin.

    `unseen` is the share of each filled-in score that is a prediction. It passes on the errors of
    the strengths, and leaves that share of the variance of the pairing's lean, `leans`, unknown.
    """
    slopes = chance * chance.T * round_robin.rated_by
    bread = np.linalg.inv(round_robin.slope(slopes))
    bread -= bread[round_robin.rated_by.any(axis=0)].mean(axis=0)
    seen = slopes * (1 - unseen)
    passed_on = np.eye(len(core)) - bread @ (np.diag(seen.sum(axis=1)) - seen)
    covariance[core] = passed_on @ covariance[core]
    covariance[:, core] = covariance[:, core] @ passed_on.T
    covariance[np.ix_(core, core)] += bread @ round_robin.scatter(leans * unseen) @ bread.T
