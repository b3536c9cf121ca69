"""Ratings by mean score, and what a group says of ranks."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from arena.ratings.fit import rate
from arena.ratings.sequential import ScoreTest
from arena.ratings.sums import ScoreSums, TableSums
from tests.ratings.records import by_bot, pair


def table(bots, *deals):
    """Each deal is the two bots' scores in both of its games."""
    scores = ScoreSums.of(2, deals)
    return replace(TableSums.of(bots, [[(1, 1)] * 2] * len(deals)), scores=scores)


def steady(bots, scores, deals=5):
    return table(bots, *[[scores] * 2] * deals)


def test_opponents_weigh_alike_however_many_deals_they_played():
    tables = [steady("ab", (10, 0), deals=90), steady("ac", (0, 4), deals=3), steady("bc", (2, 2))]
    (group,) = rate(tables)
    assert [(each.bot, each.value) for each in group.ratings] == [("a", 5), ("c", 3), ("b", 1)]
    assert [(r.low, r.high, r.chance_first) for r in group.ranks("acb")] == [
        (1, 1, 1),
        (2, 2, 0),
        (3, 3, 0),
    ]


def test_only_bots_that_met_the_same_field_are_ranked_together():
    gauntlet = [steady("a" + other, (1, 2)) for other in "bcd"]
    assert [sorted(by_bot(group)) for group in rate(gauntlet)] == [["b", "c", "d"], ["a"]]


def test_sums_add_up_and_the_duel_estimates_what_the_ratings_do():
    deals = np.random.default_rng(0).normal([3, 1], 2, (30, 2, 2)).tolist()
    test = ScoreTest()
    for deal in deals:
        test.add([new - old for new, old in deal])

    (group,) = rate([table("ab", *deals[:7]), table("ab", *deals[7:])])

    gap, own = group.difference("a", "b"), test.estimate()
    assert (gap.value, gap.low, gap.scale.small_gap) == approx(
        (own.value, own.low, own.scale.small_gap)
    )


@pytest.mark.parametrize(
    ("lead", "bounds", "verdict"),
    [(5, None, "stronger"), (0, None, "no_gain"), (-1, None, "no_gain"), (5, (8, 9), "no_gain")],
)
def test_games_that_all_end_alike_end_a_duel_at_its_fewest_deals(lead, bounds, verdict):
    test = ScoreTest(bounds)
    while not test.verdict:
        test.add([lead, lead])
    assert (test.verdict, test.deals) == (verdict, 20)


def test_between_two_the_chance_of_being_first_is_that_of_being_stronger():
    (group,) = rate([pair("ab", [20, 0, 50, 0, 30])])
    assert group.ranks("ab")[0].chance_first == approx(group.superiority("a", "b"), abs=0.02)
    assert [(each.low, each.high) for each in group.ranks("ab")] == [(1, 2), (1, 2)]


def test_tables_weighed_alike_give_the_ratings_of_an_even_round_robin():
    """a beats b, b beats c and c beats a, so more deals at one table would move the ratings."""
    records = dict(
        zip(
            combinations("abc", 2),
            [(10, 0, 30, 0, 60), (40, 0, 40, 0, 20), (5, 0, 25, 0, 70)],
            strict=True,
        )
    )
    even = [pair(bots, counts) for bots, counts in records.items()]
    uneven = [pair("ab", [10 * count for count in records["a", "b"]]), *even[1:]]

    def elos(tables, **options):
        return [by_bot(rate(tables, **options)[0])[bot].value for bot in "abc"]

    assert elos(uneven, alike=True) == approx(elos(even), abs=0.5)
    assert elos(uneven) != approx(elos(even), abs=20)
