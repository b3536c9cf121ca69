"""From the sums of tables to mean scores with 95% intervals."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import floor, log10, sqrt

import numpy as np

from arena.ratings import student
from arena.ratings.group import Group, Rating, Scale
from arena.ratings.links import Floats
from arena.ratings.sums import TableSums

SMALL_GAP = 0.029
"""In standard deviations of the lead in one game. Where a game is won or lost, it is 10 Elo."""
_DECIMALS = 9  # rounding errors must not rank bots whose records are equal


def rate_by_scores(tables: Sequence[TableSums]) -> list[Group]:
    """Gives each bot the mean of its tables' means. Only bots that met the same field compare."""
    tables_of = Counter(bot for table in tables for bot in table.bots)
    index = {bot: number for number, bot in enumerate(sorted(tables_of))}
    means, deals = np.zeros(len(index)), np.zeros(len(index), np.intp)
    covariance, lead_variance = np.zeros((len(index), len(index))), 0.0
    for table in tables:
        seats = [index[bot] for bot in table.bots]
        shares = np.array([1 / tables_of[bot] for bot in table.bots])
        mean, of_deals, of_games = _moments(table)
        # As for Elo, pseudo-observations: deals of independent games, as real ones may end alike.
        scatter = table.deals * of_deals + (1 + 3 * shares.max()) * of_games / len(seats)
        means[seats] += shares * mean
        deals[seats] += table.deals
        samples = table.deals * max(1, table.deals - 1)
        covariance[np.ix_(seats, seats)] += np.outer(shares, shares) * scatter / samples
        lead_variance += (of_games[0, 0] + of_games[1, 1] - 2 * of_games[0, 1]) / len(tables)
    scale = points(sqrt(max(0, lead_variance)), float(np.abs(means).max()))
    ratings = {}
    for bot, at in index.items():
        value, error = round(float(means[at]), _DECIMALS), scale.standard_error(covariance[at, at])
        margin = student.critical_value(int(deals[at])) * float(error)
        vague = scale.is_vague(margin, int(deals[at]))
        ratings[bot] = Rating(value, value - margin, value + margin, bot, scale=scale, vague=vague)
    groups = [[index[bot] for bot in bots] for bots in _same_fields(tables)]
    names = list(index)
    return [
        Group([ratings[names[at]] for at in group], covariance[np.ix_(group, group)], deals[group])
        for group in groups
    ]


def points(spread: float, size: float) -> Scale:
    """Makes the scale of scores of about that size, whose lead in one game has that spread."""
    spread = spread if spread > size * 1e-6 else 0  # rounding leaves some where games are all alike
    decimals = min(6, max(0, 3 - floor(log10(spread or size or 1))))
    return Scale("points", decimals, SMALL_GAP * spread, fewest_deals=3)


def _moments(table: TableSums) -> tuple[Floats, Floats, Floats]:
    """Gives the bots' mean scores, and their covariance over deals and over single games."""
    assert table.scores
    players, (totals, of_deals, of_games) = len(table.bots), map(np.array, table.scores)
    mean = totals / table.deals
    square = np.outer(mean, mean)
    return (
        mean,
        of_deals.reshape(players, players) / table.deals - square,
        of_games.reshape(players, players) / table.deals / players - square,
    )


def _same_fields(tables: Sequence[TableSums]) -> list[list[str]]:
    """Groups bots that met the same others, and each other too or else not at all."""
    met: dict[str, set[str]] = defaultdict(set)
    for table in tables:
        for bot in table.bots:
            met[bot].update(table.bots)
    sharing = Counter(frozenset(field) for field in met.values())
    groups = defaultdict(list)
    for bot in sorted(met):
        field = frozenset(met[bot])
        groups[(True, field) if sharing[field] > 1 else (False, field - {bot})].append(bot)
    return sorted(groups.values(), key=lambda bots: (-len(bots), bots))
