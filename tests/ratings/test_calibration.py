"""The quick form of benchmarks/calibration.py. Fewer runs need wider limits than its targets."""

import numpy as np
import pytest
from pytest import approx

from arena.ratings.sums import TableSums
from benchmarks import calibration
from benchmarks.calibration import FAR_APART, FIELDS, NEAR_COPIES, ORDINARY, STREAKY


def name(value):
    return getattr(value, "name", None)


@pytest.mark.parametrize("field", FIELDS, ids=name)
def test_the_simulated_bots_have_the_strength_they_claim(field):
    places = calibration.play(np.random.default_rng(0), field, [0, 400, 100], deals=20_000)
    assert calibration.summed("abc", places).points(1, 0) / 60_000 == approx(10 / 11, abs=0.005)
    assert calibration.summed("abc", places[:50]) == TableSums.of("abc", places[:50].tolist())


@pytest.mark.parametrize("field", [STREAKY, NEAR_COPIES, FAR_APART], ids=name)
@pytest.mark.parametrize("players", [2, 3, 5])
def test_intervals_cover_the_truth_from_20_deals(field, players):
    assert calibration.coverage(field, players, players, deals=20, runs=200) >= 0.93


def test_intervals_are_no_wider_than_they_need_be():
    assert 0.93 <= calibration.coverage(ORDINARY, bots=5, players=4, deals=100, runs=300) <= 0.97


@pytest.mark.parametrize("deals", [20, 100])
def test_intervals_cover_a_fix_that_rarely_matters(deals):
    assert calibration.worst_coverage_of_a_fix(deals) >= 0.93


@pytest.mark.parametrize("elo", [0, 50])
def test_a_duel_errs_rarely_and_beats_a_fixed_test(elo):
    duels = calibration.duels(ORDINARY, elo, runs=300, upper=50)
    assert 0.01 < duels.false_verdicts < 0.08
    assert duels.of_fixed < 2 / 3


@pytest.mark.parametrize("field", [ORDINARY, NEAR_COPIES], ids=name)
def test_ranges_of_ranks_cover_the_true_rank(field):
    assert calibration.coverage_of_ranks(field, bots=8, players=2, deals=20, runs=40) >= 0.93


def test_intervals_of_mean_scores_cover_the_truth_and_are_no_wider_than_they_need_be():
    pool = calibration.made_up_scores("long tail", 500)
    assert all(0.93 <= share <= 0.985 for share in calibration.coverage_of_scores(pool, 20, 400))


def test_a_duel_on_scores_errs_rarely():
    pool = calibration.made_up_scores("normal", 200)
    assert 0.01 <= calibration.false_verdicts_on_scores(pool, runs=100) <= 0.1
