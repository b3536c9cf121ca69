import json
from dataclasses import asdict, astuple
from itertools import combinations, pairwise
from random import Random
from statistics import fmean
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from arena.ratings.fit import rate
from arena.ratings.sums import TableSums
from tests.ratings.records import by_bot, pair, sweep

FIELD = [
    pair("ab", [5, 2, 20, 3, 10]),
    pair("ac", [2, 1, 15, 2, 20]),
    pair("bc", [6, 0, 22, 1, 11]),
]


def names(group):
    return "".join(rating.bot for rating in group.ratings)


def numbers(group, bots):
    return [number for bot in bots for number in astuple(by_bot(group)[bot])[:3]]


def test_nothing_played_rates_nobody():
    assert rate([]) == rate([TableSums.of("ab", [])]) == rate([sweep("aa")]) == []


def test_the_best_comes_first_and_the_mean_is_1500():
    (group,) = rate(FIELD)
    assert names(group) == "abc"
    assert fmean(rating.value for rating in group.ratings) == approx(1500)


def test_an_anchor_is_exact_and_the_others_are_measured_from_it():
    (free,), (anchored,) = rate(FIELD), rate(FIELD, anchor=("c", 1000))
    assert numbers(anchored, "c") == [1000, 1000, 1000]
    lead = astuple(free.difference("a", "c"))[:3]
    assert numbers(anchored, "a") == approx([1000 + number for number in lead])


def test_groups_that_never_met_are_apart_and_only_one_is_anchored():
    large, small = rate([pair("AB", [1, 0, 5, 0, 3]), *FIELD], anchor=("B", 0))
    assert (names(large), names(small)) == ("abc", "AB")
    assert numbers(large, "abc") == approx(numbers(rate(FIELD)[0], "abc"))
    assert by_bot(small)["B"].value == 0


def test_beating_the_same_broken_bot_does_not_connect_two_fields():
    large, small = rate([*FIELD, pair("xy", [1, 0, 5, 0, 3]), sweep("az"), sweep("xz")])
    assert (names(large), names(small)) == ("abcz", "xy")


def test_copies_rate_alike_and_rank_by_name():
    record = [3, 1, 9, 2, 7]
    tables = [pair(copy + "m", record) for copy in "zxy"]
    tables += [pair(copies, [2, 0, 9, 0, 2]) for copies in ("zx", "yz", "xy")]
    (group,) = rate(tables)
    assert names(group) == "xyzm"
    assert len({by_bot(group)[copy].value for copy in "xyz"}) == 1
    assert group.superiority("x", "y") == 0.5


def test_one_table_may_come_in_several_records():
    assert rate(FIELD * 2)[0].ratings == rate([table + table for table in FIELD])[0].ratings


def test_luck_that_cancels_within_a_deal_narrows_the_interval():
    cancelling = rate([pair("ab", [5, 0, 90, 0, 5])])[0].difference("a", "b")
    independent = rate([pair("ab", [25, 0, 50, 0, 25])])[0].difference("a", "b")
    repeating = rate([pair("ab", [50, 0, 0, 0, 50])])[0].difference("a", "b")
    assert independent.high == approx(1.96 * 347.4 / 200**0.5, rel=0.04)
    assert cancelling.high < independent.high / 2
    assert repeating.high == approx(independent.high * 2**0.5, rel=0.02)


@pytest.mark.parametrize(
    ("counts", "least_width"),
    [([0, 0, 0, 0, 1], 1000), ([0, 0, 1, 0, 0], 1000), ([0, 0, 20, 0, 0], 100)],
    ids=["one deal won", "one deal tied", "all ties"],
)
def test_scant_evidence_gives_a_wide_interval(counts, least_width):
    gap = rate([pair("ab", counts)])[0].difference("a", "b")
    assert gap.low < 0 < gap.high
    assert least_width < gap.high - gap.low < 20_000


@pytest.mark.parametrize("deals", [20, 200, 20_000])
def test_a_sweep_is_bounded_about_as_an_exact_test_would(deals):
    (group,) = rate([sweep("ab", deals)])
    assert [rating.bound for rating in group.ratings] == ["at_least", "at_most"]
    score = 1 / (1 + 10 ** (-group.difference("a", "b").low / 400))
    assert 0.002 < score**deals < 0.025


@pytest.mark.parametrize("anchor", [None, ("b", 0)])
def test_perfect_records_neither_move_the_others_nor_widen_their_intervals(anchor):
    extremes = [sweep(table) for bot in "abc" for table in ("W" + bot, bot + "L")]
    (alone,), (joined,) = rate(FIELD, anchor), rate([*FIELD, *extremes, sweep("WL")], anchor)
    assert names(joined) == "WabcL"
    assert [rating.bound for rating in joined.ratings] == ["at_least", None, None, None, "at_most"]
    assert numbers(joined, "abc") == approx(numbers(alone, "abc"))


def test_the_others_at_a_sweepers_table_are_still_compared():
    deals = [[(1, 2, 3), (1, 2, 3), (1, 3, 2)]] * 50
    (group,) = rate([TableSums.of("Wba", deals)])
    assert names(group) == "Wba"
    assert group.difference("b", "a").value == approx(120.4, abs=1)  # two wins to one


def test_a_bot_that_lost_only_to_a_sweeper_is_bounded_too():
    second = [*FIELD, *(sweep("S" + bot, 1000) for bot in "abc")]
    (before,), (after,) = rate(second), rate([*second, *(sweep("T" + bot, 2) for bot in "Sabc")])
    assert names(after) == "TSabc"
    assert by_bot(after)["S"].bound == "at_least"
    assert numbers(after, "Sabc") == approx(numbers(before, "Sabc"))


@pytest.mark.parametrize("size", [3, 4, 41])
def test_a_field_of_nothing_but_sweeps_keeps_its_order(size):
    bots = [str(number) for number in range(size, 0, -1)]
    (group,) = rate([sweep(table) for table in combinations(bots, 2)])
    assert [rating.bot for rating in group.ratings] == bots
    assert all(rating.high - rating.low > 300 for rating in group.ratings)


def test_long_sweeps_in_sparse_fields_always_converge():
    for seed in range(300):
        rng = Random(seed)
        tables = [
            doubled(sorted(rng.sample(ascii_lowercase, 3)), [range(3)] * 3, rng.choice([0, 12, 20]))
            for _ in range(6)
        ]
        assert all(r.low < r.value < r.high < 1e6 for group in rate(tables) for r in group.ratings)


def test_growth_predicts_the_deals_that_separate_two_bots():
    def after(times):
        return rate([pair("ab", [count * times for count in (24, 0, 50, 0, 26)])])[0]

    growth = after(1).growth_to_show("a", "b", abs(after(1).difference("a", "b").value))
    assert after(round(growth * 0.9)).difference("a", "b").low < 0
    assert after(round(growth)).difference("a", "b").low > 0


@st.composite
def results(draw):
    """A few sparse, lopsided tables, some played a million times."""
    players = draw(st.integers(2, 4))
    game = st.lists(st.integers(1, players), min_size=players, max_size=players)
    tables = []
    for _ in range(draw(st.integers(1, 9))):
        bots = draw(st.permutations("abcdefgh"))[:players]
        games = st.lists(game, min_size=players, max_size=players)
        deal = draw(st.just([range(players)] * players) | games)
        tables.append((bots, deal, draw(st.sampled_from([0, 1, 5, 20]))))
    return tables


def doubled(bots, deal, times):
    sums = TableSums.of(bots, [deal])
    for _ in range(times):
        sums += sums
    return sums


@settings(max_examples=150, deadline=None, derandomize=True)
@given(results())
def test_any_results_give_finite_consistent_ratings_in_any_order(tables):
    groups = rate([doubled(*table) for table in tables])
    mirrored = rate(
        [doubled(bots[::-1], [game[::-1] for game in deal], n) for bots, deal, n in tables[::-1]]
    )
    assert sorted("".join(map(names, groups))) == sorted({b for bots, *_ in tables for b in bots})
    for group, mirror in zip(groups, mirrored, strict=True):
        json.dumps([asdict(rating) for rating in group.ratings], allow_nan=False)
        assert names(group) == names(mirror)
        assert numbers(group, names(group)) == approx(numbers(mirror, names(group)), rel=1e-3)
        assert all(rating.low < rating.value < rating.high for rating in group.ratings)
        for a, b in pairwise(names(group)):
            chance = group.superiority(a, b)
            assert 0.5 <= chance <= 1
            assert chance + group.superiority(b, a) == approx(1)
            separate = group.difference(a, b).low > 0
            assert separate == (chance > 0.975)
