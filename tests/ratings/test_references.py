"""Our numbers against other people's."""

from itertools import combinations

import choix
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from arena.ratings import student
from arena.ratings.classic import classic_elo
from arena.ratings.fit import ELO_PER_LOG_ODDS, rate
from arena.ratings.model import Model
from arena.ratings.sequential import SequentialTest
from arena.ratings.sums import TableSums
from benchmarks.calibration import NO_LUCK, play
from tests.ratings.records import by_bot, pair

# The citation table of the R package BradleyTerry2 (after Stigler, 1994), and the package's fit.
JOURNALS = ["Biometrika", "CommStat", "JASA", "JRSS-B"]
CITED = np.array([[0, 730, 498, 221], [33, 0, 68, 17], [320, 813, 0, 142], [284, 276, 325, 0]])
ABILITIES = [0, -2.9490725, -0.4795698, 0.2689541]
ERRORS = [0, 0.10254534, 0.06058873, 0.07082997]


def plain_maximum_likelihood(points):
    return Model(points, ~np.eye(len(points), dtype=bool), origins=[0], prior_draws=0).strengths()


def citations_as_independent_games(a, b):
    games = CITED[a, b] + CITED[b, a]
    won, lost = CITED[a, b] / games, CITED[b, a] / games
    deals = games / 2
    squares = deals * (4 * 2 * won * lost + 16 * won * won)
    return TableSums((JOURNALS[a], JOURNALS[b]), deals, (2 * CITED[a, b],), (squares,))


def test_without_the_prior_the_fit_is_that_of_bradleyterry2():
    assert plain_maximum_likelihood(CITED) == approx(ABILITIES, abs=1e-6)


def test_ratings_and_intervals_are_close_to_those_of_bradleyterry2():
    tables = [citations_as_independent_games(a, b) for a, b in combinations(range(4), 2)]
    (group,) = rate(tables, anchor=("Biometrika", 0))
    ratings = [by_bot(group)[journal] for journal in JOURNALS]
    assert [r.value for r in ratings] == approx(np.multiply(ABILITIES, ELO_PER_LOG_ODDS), abs=1)
    margins = np.multiply(ERRORS, 1.96 * ELO_PER_LOG_ODDS)
    assert [r.high - r.value for r in ratings] == approx(margins, rel=0.03)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_fit_agrees_with_choix_on_random_games(players):
    rng = np.random.default_rng(players)
    elos = rng.normal(0, 120, size=7)
    tables, wins = [], np.zeros((7, 7))
    for table in combinations(range(7), players):
        places = play(rng, NO_LUCK, elos[list(table)], deals=rng.integers(20, 100))
        tables.append(TableSums.of([str(bot) for bot in table], places.tolist()))
        wins[np.ix_(table, table)] += (places[..., :, None] < places[..., None, :]).sum(axis=(0, 1))
    theirs = choix.ilsr_pairwise_dense(wins, tol=1e-12)
    assert plain_maximum_likelihood(wins) == approx(theirs - theirs[0], abs=1e-7)
    ours = by_bot(rate(tables)[0])
    assert [ours[str(n)].value for n in range(7)] == approx(1500 + theirs * ELO_PER_LOG_ODDS, abs=1)


def test_a_paired_difference_is_that_of_fastchess():
    gap = rate([pair("ab", [34, 54, 63, 64, 75])])[0].difference("a", "b")
    assert gap.value == approx(55.58, abs=0.15)  # less the prior's one draw
    assert 27.65 < gap.high - gap.value < 27.65 * 1.015  # plus the pseudo-observations


def test_the_log_likelihood_ratio_is_that_of_fastchess():
    test = SequentialTest(0.5, 2.5)
    for half_points in np.repeat(range(5), [223, 9863, 21279, 10037, 246]):
        test.add(half_points)
    assert test.llr == approx(-3.07, abs=0.005)


def test_running_elo_is_that_of_the_elo_package_0_1_1():
    games = [("a", "b", 2), ("b", "c", 2), ("a", "c", 1), ("c", "a", 2), ("a", "b", 2)]
    ratings = classic_elo([(first, 1), (second, place)] for first, second, place in games)
    expected = {"a": 1504.7195006951, "b": 1495.0668045938, "c": 1500.2136947111}
    assert ratings == approx(expected, abs=1e-9)


def test_running_elo_judges_all_pairs_of_a_game_at_once():
    assert classic_elo([[("c", 3), ("a", 1), ("b", 1)]]) == {"a": 1505, "b": 1505, "c": 1490}


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 19, 20, 200, 201, 10**6])
def test_students_t_is_that_of_scipy(degrees):
    assert student.critical_value(degrees) == approx(stats.t.ppf(0.975, degrees), abs=1e-4)
    for t in (-50, -2, -0.3, 0, 1, 3):
        assert student.probability_below(t, degrees) == approx(stats.t.cdf(t, degrees), abs=1e-5)
