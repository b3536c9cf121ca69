from collections import Counter
from itertools import cycle, islice
from math import isfinite, log, nan

import pytest
from pytest import approx

from arena.errors import ArenaError
from arena.ratings.fit import rate
from arena.ratings.sequential import SequentialTest
from tests.ratings.records import pair


def run(pattern, *settings):
    test = SequentialTest(*settings)
    for half_points in islice(cycle(pattern), 2000):
        test.add(half_points)
        if test.verdict:
            break
    return test


def test_before_any_deal_nothing_is_known():
    test = SequentialTest()
    assert (test.deals, test.llr, test.verdict) == (0, 0, None)
    assert test.thresholds == approx((-log(19), log(19)))
    assert test.estimate().low < -1000 < 1000 < test.estimate().high


@pytest.mark.parametrize(
    ("half_points", "verdict", "deals"),
    [(4, "stronger", 53), (2, "no_gain", 50), (0, "no_gain", 50)],
    ids=["sweep", "identical bots", "swept"],
)
def test_deals_that_all_end_alike_stop_it_soon(half_points, verdict, deals):
    test = run([half_points])
    assert (test.verdict, test.deals) == (verdict, deals)


@pytest.mark.parametrize("half_points", range(5))
def test_one_deal_never_decides(half_points):
    test = run([half_points], -1000, 1000, 0.4)
    assert test.deals >= 2
    assert isfinite(test.llr)


@pytest.mark.parametrize("bounds", [(-20, 20), (-50, 10)])
def test_identical_bots_show_no_gain_between_bounds_on_both_sides_of_zero(bounds):
    assert run([2], *bounds).verdict == "no_gain"


def test_a_fix_that_gains_20_elo_in_rare_deals_is_missed_at_most_6_times_in_100():
    share = 2 / (1 + 10 ** (-20 / 400)) - 1
    undecided, missed = {(0, 0): 1.0}, 0.0  # the exact chance of each count of ties and gains
    while sum(undecided.values()) > 1e-4:
        following = Counter()
        for (ties, gains), chance in undecided.items():
            following[ties + 1, gains] += chance * (1 - share)
            following[ties, gains + 1] += chance * share
        verdicts = {counts: verdict_after(*counts) for counts in following}
        missed += sum(following[counts] for counts in following if verdicts[counts] == "no_gain")
        undecided = {counts: following[counts] for counts in following if not verdicts[counts]}
    assert 0.05 < missed < 0.06


def verdict_after(ties, gains):
    test = SequentialTest()
    for half_points in [2] * ties + [4] * gains:
        test.add(half_points)
    return test.verdict


def test_the_estimate_is_that_of_the_ratings():
    test = run([0, 1, 2, 3, 4, 4])
    assert test.verdict == "stronger"
    assert test.estimate() == rate([pair("ab", test.counts)])[0].difference("a", "b")
    assert test.estimate().low > 0


@pytest.mark.parametrize(
    "settings", [(20, 0), (5, 5), (nan, 20), (0, 1e9), (0, 20, 0), (0, 20, 0.5), (0, 20, nan)]
)
def test_impossible_settings_get_a_sentence(settings):
    with pytest.raises(ArenaError, match="cannot be tested; give"):
        SequentialTest(*settings)


@pytest.mark.parametrize("half_points", [-1, 5])
def test_an_impossible_score_is_refused(half_points):
    with pytest.raises(ValueError, match="0 to 4"):
        SequentialTest().add(half_points)
