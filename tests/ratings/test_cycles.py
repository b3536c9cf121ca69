"""Bots that beat each other in circles, and ladders that are too large for one fit."""

from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from arena.ratings import archive
from arena.ratings.fit import expected_score, rate, surprises
from arena.ratings.sums import TableSums
from benchmarks.ladder_size import made_up
from tests.ratings.records import by_bot, pair, sweep


def round_robin(seed, bots, cycles, deals, alike=False):
    """`deals` draws a table's number of them. With `alike`, both games of a deal end the same."""
    rng, tables = np.random.default_rng(seed), []
    elos, angles = rng.normal(0, 150, bots), rng.uniform(0, 7, bots)
    for a, b in combinations(range(bots), 2):
        p = expected_score(elos[a] - elos[b] + cycles * np.sin(angles[b] - angles[a]))
        chances = [1 - p, 0, p] if alike else [(1 - p) ** 2, 2 * p * (1 - p), p**2]
        _, split, won = rng.multinomial(count := deals(rng), chances).tolist()
        sums = (2 * split + 4 * won,), (4 * split + 16 * won,)
        tables.append(TableSums((f"{a:02}", f"{b:02}"), count, *sums))
    return tables


def field_of(tables):
    return {bot for table in tables for bot in table.bots}


def elos(groups):
    return {bot: rating.value for bot, rating in by_bot(groups[0]).items()}


@pytest.mark.parametrize("seed", range(5))
def test_opponents_weigh_alike_however_often_they_have_met(seed):
    tables = round_robin(seed, 8, 200, lambda rng: int(rng.choice([2000, 100_000])))
    truth = pytest.approx(elos(rate(tables, alike=True)), abs=2)

    assert elos(rate(tables, field=field_of(tables))) == truth
    assert elos(rate(tables)) != truth


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_round_robin_keeps_its_own_ratings(seed):
    tables = round_robin(seed, 8, 200, lambda _: 500)

    (plain,), (ladder,) = rate(tables), rate(tables, field=field_of(tables))

    assert 70 < ladder.spread < 210
    for bot, rating in by_bot(ladder).items():
        own = by_bot(plain)[bot]
        assert rating.value == pytest.approx(own.value, abs=1.5)
        # The plain fit is wider, as it takes a pairing's lean for luck.
        assert 0.7 < (rating.high - rating.low) / (own.high - own.low) < 1.05


def test_old_versions_do_not_count_as_opponents_and_those_not_met_widen_the_interval():
    tables = round_robin(0, 10, 200, lambda _: 5000)
    field, anchor = {f"{bot:02}" for bot in range(6)}, ("00", 1500)
    own = [table for table in tables if field.issuperset(table.bots)]

    (whole,) = rate(tables, anchor, field=field)
    (gap,) = rate([each for each in tables if each.bots != ("04", "05")], anchor, field=field)

    truth = elos(rate(own, anchor))
    assert {bot: elos([whole])[bot] for bot in field} == pytest.approx(truth, abs=1)
    margins = [by_bot(group)["05"].high - by_bot(group)["05"].value for group in (whole, gap)]
    assert margins[0] < 6 and margins[1] > 30


def test_sweeps_and_separate_groups_stay_what_they_are():
    circle = [pair(bots, [5, 0, 20, 0, 75]) for bots in ("ab", "bc", "ca")]
    tables = [*circle, sweep("za"), pair("xy", [5, 0, 5, 0, 5])]

    first, second = rate(tables, field={"a", "b", "c", "x", "z"})

    assert by_bot(first)["z"].bound == "at_least" and by_bot(second).keys() == {"x", "y"}
    found = surprises(tables, [first, second])
    assert {each.bot + each.opponent for each in found} == {"ab", "bc", "ca"}
    assert (found[0].score, found[0].expected) == pytest.approx((0.85, 0.5), abs=0.001)


@pytest.mark.parametrize(("most", "alike"), [(5, False), (300, False), (300, True)])
def test_without_cycles_at_most_one_field_in_twenty_has_a_surprise(most, alike):
    fields = [
        round_robin(n, 8, 0, lambda rng: int(rng.integers(1, most)), alike) for n in range(60)
    ]

    assert sum(bool(surprises(tables, rate(tables))) for tables in fields) <= 3


@pytest.mark.parametrize("anchor", [None, ("b0@1", 1000), ("b3@1", 1000)])
def test_old_versions_beyond_the_joint_fit_are_rated_much_as_within_it(monkeypatch, anchor):
    tables, strengths = made_up(bots=20, versions=120, cycles=0)
    field = set({label.partition("@")[0]: label for label in strengths}.values())
    old = ["x", "y", "z", *(label for label in strengths if label not in field)][::-1]
    tables += [pair("xy", [5, 0, 5, 0, 5]), sweep(("z", "b1@1"))]
    joint = archive.rate_ladder(tables, anchor, field, old)
    monkeypatch.setattr(archive, "MOST_JOINT", 50)
    monkeypatch.setattr(archive, "FEWEST_OLD", 0)

    parted = archive.rate_ladder(tables, anchor, field, old)

    assert [by_bot(each).keys() for each in parted] == [by_bot(each).keys() for each in joint]
    assert by_bot(parted[0])["z"].bound == "at_least"
    assert not anchor or by_bot(parted[0])[anchor[0]].high == elos(parted)[anchor[0]] == 1000
    gaps = {(a, b): parted[0].difference(a, b) for a, b in combinations(list(strengths)[::3], 2)}
    assert fmean(g.low < strengths[a] - strengths[b] < g.high for (a, b), g in gaps.items()) > 0.9
    assert fmean(g.high - g.low for g in gaps.values()) < 1.3 * fmean(
        2 * (joint[0].difference(*bots).high - joint[0].difference(*bots).value) for bots in gaps
    )
    assert len(parted[0].ranks(list(strengths))) == len(strengths)
