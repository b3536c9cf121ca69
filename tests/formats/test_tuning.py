from dataclasses import replace
from random import Random

import msgspec
import pytest

from arena.engine.params import Param
from arena.formats import tuning as spsa
from arena.formats.tuning import Checkpoint
from arena.games.luck import Luck
from benchmarks.made_up_tunings import new_tuning, play_deal, play_tuning

PARAMS = {"x": Param(0.9, low=0, high=1), "n": Param(1, low=0, high=8)}
KINDS = [
    {},
    {"against": True},
    {"players": 3},
    {"rated_by": "scores"},
    {"players": 4, "rated_by": "scores", "against": True},
]


def hill(values):
    """100 Elo at its top, and -108 at the start."""
    return 100 - 300 * (values["x"] - 0.3) ** 2 - 4 * (values["n"] - 6) ** 2


def test_the_gains_fall_as_in_fishtest_and_end_at_the_chosen_values():
    run = spsa.Spsa(PARAMS, 10_000, Luck(b""))
    (first_a, first_c), (a, c) = run.gains("x", 0), run.gains("x", 9_999)

    assert (c, a / c**2) == pytest.approx((0.15, 0.0075))
    assert first_c / c == pytest.approx(10_000**0.101)
    assert first_a / a == pytest.approx((11_000 / 1_001) ** 0.602)


def test_a_step_is_the_learning_rate_times_the_perturbation_times_the_lead():
    run, point = spsa.Spsa({"x": Param(0.0, low=-50, high=50)}, 10_000, Luck(b"")), {"x": 0.0}
    ((_, plus),), ((_, minus),) = run.probe(point, 9_999)

    assert plus == -minus and abs(plus) == pytest.approx(15)
    assert run.step(point, [(9_999, 3)])["x"] == pytest.approx(0.0075 * plus * 3)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_it_climbs_a_hill_and_measures_the_gain(kind):
    form = play_tuning(new_tuning(PARAMS, 2000, **kind), hill, Random(1))
    gain, true_gain = form.gain(), hill(form.tuned) - hill({"x": 0.9, "n": 1})

    assert hill(form.tuned) > 80
    assert 0 < gain.low < true_gain < gain.high
    assert gain.scale.unit == ("points" if "rated_by" in kind else "Elo")


def test_the_size_of_the_scores_does_not_matter():
    def tuned(factor):
        form, rng = new_tuning(PARAMS, 200, rated_by="scores"), Random(1)
        while trials := form.next_pairings():
            for trial in trials:
                for deal in (play_deal(trial, number, hill, rng) for number in trial.deals):
                    games = [replace(g, scores=[factor * s for s in g.scores]) for g in deal.games]
                    form.take_result(trial.table, [replace(deal, games=games)])
        return form.tuned

    assert tuned(1e-6) == tuned(1e6) != tuned(0) == {"x": 0.9, "n": 1}


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_neither_the_order_of_results_nor_restarts_change_anything(kind):
    def play(rng, restarts):
        form, playing = new_tuning(PARAMS, 300, **kind), []
        while not form.done:
            playing += [(trial, n) for trial in form.next_pairings() for n in trial.deals]
            trial, number = playing.pop(rng.randrange(len(playing)))
            form.take_result(trial.table, [play_deal(trial, number, hill, Random(number))])
            if rng.random() < restarts:
                saved = msgspec.json.decode(msgspec.json.encode(form.checkpoint), type=Checkpoint)
                form, playing = new_tuning(PARAMS, 300, checkpoint=saved, **kind), []
        return form.checkpoint, form.gain()

    assert play(Random(1), restarts=0) == play(Random(2), restarts=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_values_are_valid_and_no_deal_is_played_twice(seed):
    rng = Random(seed)
    low, span, top = rng.uniform(-1e3, 1e3), 10 ** rng.uniform(-6, 6), rng.choice([1, 2, 10**9])
    params = {"x": Param(low, low=low, high=low + span), "n": Param(top, low=0, high=top)}
    form = new_tuning(params, rng.choice([2, 3, 51, 333]), seed, **rng.choice(KINDS))
    tuning, test = [], []
    while trials := form.next_pairings():
        for trial in trials:
            (test if form.testing else tuning).extend(trial.deals)
            for values in [*map(dict, filter(None, trial.values)), form.tuned]:
                assert all(params[k].low <= v <= params[k].high for k, v in values.items())
                assert type(values["n"]) is int
            deals = [play_deal(trial, number, lambda _: 0, rng) for number in trial.deals]
            form.take_result(trial.table, deals)

    assert (len(tuning), len(test)) == (form.deals, form.test_deals)
    assert tuning + test == list(range(form.deals_played))
    assert sum(sums.deals for sums in form.checkpoint.test) == len(test)


@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize(("tuned", "start"), [(1e6, -1e6), (2e6, 1e6), (-1e6, -2e6)])
def test_a_test_of_only_wins_or_losses_still_gives_figures(kind, tuned, start):
    def strength(values):
        return start if values["x"] == 0.9 else tuned

    form = new_tuning(PARAMS, 2, checkpoint=Checkpoint({"x": 0.1, "n": 1}, rounds=1), **kind)
    gain = play_tuning(form, strength, Random(1)).gain()

    told_apart = "against" not in kind or "rated_by" in kind or tuned > 0 > start
    assert gain.low <= gain.value <= gain.high and (gain.low > 0) == told_apart


def test_a_switch_is_flipped():
    form = new_tuning({"on": Param(0, low=0, high=1)}, 1000)
    assert play_tuning(form, lambda values: 80 * values["on"], Random(1)).tuned == {"on": 1}


def test_parameters_that_do_nothing_seldom_show_a_gain():
    runs = [play_tuning(new_tuning(PARAMS, 8, n), lambda _: 0, Random(n)) for n in range(200)]
    assert 0 < sum(form.gain().low > 0 for form in runs) <= 10
