"""Rates a ladder with thousands of versions, most of which no longer play.

A joint fit takes time with the cube of its bots. So it has only the field and the newest of the old
versions. The others are set beside them, by all their games, and move nobody's rating.
"""

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from arena.ratings import student
from arena.ratings.cycles import Pairs
from arena.ratings.fit import BOUNDS, ELO_PER_LOG_ODDS, MEAN_ELO, one_record_a_table, rate, stack_up
from arena.ratings.group import ELO, Group, Rating
from arena.ratings.links import Floats, Mask
from arena.ratings.sums import TableSums

MOST_JOINT, FEWEST_OLD = 800, 200


def rate_ladder(
    tables: Sequence[TableSums],
    anchor: tuple[str, float] | None,
    field: Set[str],
    old: Sequence[str],
) -> list[Group]:
    """Estimates a round robin of the field. `old` has the other versions, the newest first."""
    joint = {*field, *old[: max(FEWEST_OLD, MOST_JOINT - len(field))]}
    recent = [table for table in tables if joint.issuperset(table.bots) and table.deals]
    if joint.issuperset(old) or not recent:
        return rate(tables, anchor, field=field)
    whole = _with_the_others(rate(recent, field=field)[0], tables)
    rated = {rating.bot for rating in whole.ratings}
    apart = rate([table for table in tables if rated.isdisjoint(table.bots)], anchor, field=field)
    return [whole.anchored(*anchor) if anchor and anchor[0] in rated else whole, *apart]


def _with_the_others(group: Group, tables: Sequence[TableSums]) -> Group:
    """Adds every bot that a chain of games links to the group, whose own ratings are held."""
    bots, stacks = stack_up(one_record_a_table(tables))
    pairs, known = Pairs.of(stacks, len(bots)), {each.bot: each.value for each in group.ratings}
    held = np.array([bot in known for bot in bots])
    linked = held.copy()
    while (edge := linked[pairs.first] != linked[pairs.second]).any():
        linked[pairs.first[edge]] = linked[pairs.second[edge]] = True
    free = linked & ~held
    pairs = pairs.where(free[pairs.first] | free[pairs.second])
    elos = np.array([known.get(bot, MEAN_ELO) for bot in bots])
    strengths, information = _solve(pairs, elos / ELO_PER_LOG_ODDS, free, group.spread)
    won = _by_bot(pairs, pairs.score, 1 - pairs.score, len(bots)) > 0
    lost = _by_bot(pairs, 1 - pairs.score, pairs.score, len(bots)) > 0
    deals = np.zeros(len(bots), np.intp)
    for stack in stacks:
        np.add.at(deals, stack.seats, stack.deals[:, None].astype(np.intp))
    # The opponents' ratings are uncertain too, and pass their errors on.
    expected, own = pairs.expected(strengths), 1 / information.clip(1e-9)
    shares = _information(pairs, expected, group.spread) ** 2 * own[pairs.first] * own[pairs.second]
    variances = own * (
        1 + _by_bot(pairs, free[pairs.second] * shares, free[pairs.first] * shares, len(bots))
    )
    variances *= ELO_PER_LOG_ODDS**2
    ratings = []
    for bot in np.flatnonzero(free).tolist():
        elo = float(strengths[bot] * ELO_PER_LOG_ODDS)
        margin = student.critical_value(int(deals[bot])) * float(ELO.standard_error(variances[bot]))
        rating = Rating(
            elo, elo - margin, elo + margin, bots[bot], BOUNDS[int(won[bot]) - int(lost[bot])]
        )
        ratings.append(replace(rating, vague=ELO.is_vague(margin, int(deals[bot]))))
    return group.extended(ratings, variances[free], deals[free])


def _solve(pairs: Pairs, strengths: Floats, free: Mask, spread: float) -> tuple[Floats, Floats]:
    """Fits the free bots by Newton's method. Gives the strengths, and the information on each."""
    bots = len(strengths)
    # The prior: one drawn game for each bot, shared out among its opponents.
    share = free / np.bincount(np.append(pairs.first, pairs.second), minlength=bots).clip(1)
    draws = (share[pairs.first] + share[pairs.second]) / 2
    games = pairs.games + draws
    pairs = replace(pairs, games=games, score=(pairs.games * pairs.score + draws / 2) / games)
    for _ in range(100):
        expected = pairs.expected(strengths)
        information = _information(pairs, expected, spread)
        surplus = information * (pairs.score - expected) / (expected * (1 - expected))
        step = _newton_step(pairs, information, free, _by_bot(pairs, surplus, -surplus, bots))
        strengths = strengths + step.clip(-1, 1)
        if np.abs(step).max() < 1e-3:
            break
    return strengths, _by_bot(pairs, information, information, bots)


def _newton_step(pairs: Pairs, information: Floats, free: Mask, surplus: Floats) -> Floats:
    """Solves for it by conjugate gradients, which need no matrix."""
    scale = free / _by_bot(pairs, information, information, len(free)).clip(1e-9)
    step, left = np.zeros(len(free)), surplus
    direction = scale * left
    size = first_size = left @ direction
    while size > max(first_size * 1e-4, 1e-12):
        flow = information * (direction[pairs.first] - direction[pairs.second])
        change = _by_bot(pairs, flow, -flow, len(free))
        length = size / (direction @ change)
        step, left = step + length * direction, left - length * change
        size, before = left @ (scale * left), size
        direction = scale * left + size / before * direction
    return step


def _information(pairs: Pairs, expected: Floats, spread: float) -> Floats:
    """What each pair's games tell of its gap. The spread, in Elo, sets a limit to that."""
    return 1 / (1 / (pairs.games * expected * (1 - expected)) + (spread / ELO_PER_LOG_ODDS) ** 2)


def _by_bot(pairs: Pairs, first: Floats, second: Floats, bots: int) -> Floats:
    """Sums a value for the first of each pair, and one for the second."""
    return np.asarray(
        np.bincount(pairs.first, first, bots) + np.bincount(pairs.second, second, bots), float
    )
