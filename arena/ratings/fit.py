"""From the sums of tables to Elo ratings, with 95% intervals."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from math import log, tanh

import numpy as np

from arena.ratings import student
from arena.ratings.cycles import Pairs, estimate_round_robin, find_surprises
from arena.ratings.group import ELO, Bound, Group, Rating
from arena.ratings.links import Floats, Ints, Linked, linked_groups
from arena.ratings.model import Model, Stack, points_between
from arena.ratings.scores import rate_by_scores
from arena.ratings.sums import TableSums

MEAN_ELO = 1500.0
ELO_PER_LOG_ODDS = 400 / log(10)
_DECIMALS = 6  # rounding errors must not rank bots whose records are equal

BOUNDS: dict[int, Bound | None] = {1: "at_least", 0: None, -1: "at_most"}


def rate(
    tables: Sequence[TableSums],
    anchor: tuple[str, float] | None = None,
    alike: bool = False,
    field: Set[str] | None = None,
) -> list[Group]:
    """Rates every bot that has played, in groups, largest first: by scores if they were summed.

    The anchor is a bot and the Elo to hold it at. It has no effect on a group without that bot.
    With `alike`, every table weighs the same, however many deals it has played.
    With a `field`, the ratings estimate a round robin of those bots, whoever has met whom so far.
    """
    played = one_record_a_table(tables)
    if not played:
        return []
    if played[0].scores:
        return rate_by_scores(played)
    bots, stacks = stack_up(played, alike)
    points = points_between(stacks, len(bots))

    groups = sorted(linked_groups(points), key=lambda g: (-len(g.members), g.members[0]))
    rated_by = np.zeros(points.shape, dtype=bool)
    for group in groups:
        rated_by[np.ix_(group.members, group.members)] = group.rated_by
    model = Model(points, rated_by, [int(group.members[group.core][0]) for group in groups])
    if field is None:
        strengths, spread = model.strengths(), 0.0
        covariance = model.covariance(strengths, stacks)
    else:
        cores = [group.members[group.core] for group in groups]
        in_field = np.array([bot in field for bot in bots])
        strengths, covariance, spread = estimate_round_robin(model, stacks, cores, in_field)
    deals = model.samples(stacks)
    return [
        _put_on_scale(
            group,
            [bots[member] for member in group.members],
            strengths[group.members] * ELO_PER_LOG_ODDS,
            covariance[np.ix_(group.members, group.members)] * ELO_PER_LOG_ODDS**2,
            deals[group.members],
            anchor,
            spread * ELO_PER_LOG_ODDS,
        )
        for group in groups
    ]


@dataclass(frozen=True)
class Surprise:
    """A pairing in which a bot scored clearly more than the ratings predict."""

    bot: str
    opponent: str
    score: float
    expected: float


def expected_score(lead: float) -> float:
    """Gives what a bot scores against one that is so many Elo below it."""
    return (1 + tanh(lead / ELO_PER_LOG_ODDS / 2)) / 2


def surprises(tables: Sequence[TableSums], groups: Sequence[Group]) -> list[Surprise]:
    """Lists those of these tables, the largest first, given their Elo ratings."""
    if not (played := one_record_a_table(tables)):
        return []
    bots, stacks = stack_up(played)
    firm = {
        rating.bot: (number, rating.value)
        for number, group in enumerate(groups)
        for rating in group.ratings
        if not (rating.bound or rating.vague)
    }
    group_of, elos = np.array([firm.get(bot, (np.nan, 0)) for bot in bots]).T
    pairs = Pairs.of(stacks, len(bots))
    pairs = pairs.where(group_of[pairs.first] == group_of[pairs.second])
    pairs = pairs.where(find_surprises(pairs, elos / ELO_PER_LOG_ODDS))
    expected, found = pairs.expected(elos / ELO_PER_LOG_ODDS).tolist(), []
    for a, b, score, due in zip(
        pairs.first, pairs.second, pairs.score.tolist(), expected, strict=True
    ):
        ahead = bots[a], bots[b], score, due
        found.append(
            Surprise(*ahead) if score > due else Surprise(bots[b], bots[a], 1 - score, 1 - due)
        )
    return sorted(found, key=lambda each: each.expected - each.score)


def stack_up(played: Sequence[TableSums], alike: bool = False) -> tuple[list[str], list[Stack]]:
    """Numbers the bots, and stacks the tables of each size. All of them must have deals."""
    bots = sorted({bot for table in played for bot in table.bots})
    index = {bot: number for number, bot in enumerate(bots)}
    by_size = groupby(played, key=lambda table: len(table.bots))
    return bots, [Stack.of(list(same_size), index, alike) for _, same_size in by_size]


def one_record_a_table(tables: Sequence[TableSums]) -> list[TableSums]:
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
    spread: float,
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
        error = 0 if anchor and bot == anchor[0] else float(ELO.standard_error(variances[number]))
        margin = student.critical_value(int(degrees[number])) * error
        bound, vague = BOUNDS[group.side[number]], ELO.is_vague(margin, int(degrees[number]))
        ratings.append(Rating(elo, elo - margin, elo + margin, bot, bound, vague=vague))
    return Group(ratings, covariance, deals, spread)
