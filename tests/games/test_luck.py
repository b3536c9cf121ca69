import copy
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games import Luck

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
keys = st.binary(max_size=64)
labels = st.lists(st.integers() | st.text(max_size=5), min_size=1, max_size=3).map(tuple)
weights = st.lists(st.just(0) | st.floats(1e-9, 1e9), min_size=1, max_size=8).filter(any)

LUCK = Luck(bytes(range(16)))
HUGE = 2**100


def assert_fits(results, shares):
    """Allows each count four standard deviations."""
    counts, total = Counter(results), len(results)
    assert set(counts) <= set(shares)
    for result, share in shares.items():
        assert abs(counts[result] - total * share) <= 4 * (total * share * (1 - share)) ** 0.5


def test_the_numbers_never_change():
    """Stored games keep only their key."""
    assert [LUCK.roll(6, turn) for turn in range(12)] == [2, 2, 4, 5, 4, 3, 3, 4, 1, 1, 3, 3]
    assert LUCK.roll(10**9, 0, 0) == 739741132
    assert LUCK.roll(10**9, "die", -1) == 442290687
    assert LUCK.roll(10**9, "žába") == 758450034
    assert [LUCK.pick([0.5, 0, 2, 1], "card", n) for n in range(12)] == [
        2,
        0,
        2,
        2,
        2,
        2,
        2,
        0,
        2,
        2,
        3,
        2,
    ]


@seeded
@given(keys, st.integers(1, 10) | st.integers(1, HUGE), labels)
def test_a_roll_is_on_the_die(key, sides, label):
    assert 1 <= Luck(key).roll(sides, *label) <= sides


@seeded
@given(keys, weights, labels)
def test_a_pick_has_a_weight(key, weights, label):
    assert weights[Luck(key).pick(weights, *label)] > 0


@seeded
@given(keys, st.lists(labels, min_size=2, max_size=5, unique=True))
def test_a_label_decides_its_roll_whatever_was_asked_before(key, labels):
    luck = Luck(key)
    rolls = [luck.roll(HUGE, *label) for label in labels]
    assert rolls == [Luck(key).roll(HUGE, *label) for label in labels]
    assert len(set(rolls)) == len(labels)


def test_labels_that_read_alike_are_apart():
    alike = [(1, 23), (12, 3), (123,), ("123",), ("1", "23"), ("1, 23",), (23, 1), (1, 23, "")]
    assert len({LUCK.roll(HUGE, *label) for label in alike}) == len(alike)


@pytest.mark.parametrize("sides", [2, 6, 7])
def test_a_die_is_even_over_labels_and_over_keys(sides):
    even, rng = dict.fromkeys(range(1, sides + 1), 1 / sides), Random(0)
    assert_fits([LUCK.roll(sides, n) for n in range(4000)], even)
    assert_fits([Luck(rng.randbytes(16)).roll(sides, 0) for _ in range(4000)], even)


def test_neighbouring_labels_are_independent():
    pairs = [(LUCK.roll(3, turn, 0), LUCK.roll(3, turn, 1)) for turn in range(4000)]
    assert_fits(pairs, {(first, second): 1 / 9 for first in (1, 2, 3) for second in (1, 2, 3)})


@pytest.mark.parametrize("weights", [[1, 1], [0, 3, 0, 1, 0], [0.001, 0.009, 0.04]])
def test_picks_follow_their_weights(weights):
    shares = {index: weight / sum(weights) for index, weight in enumerate(weights)}
    assert_fits([LUCK.pick(weights, n) for n in range(4000)], shares)


def test_a_copied_state_keeps_its_luck():
    assert copy.deepcopy(LUCK).roll(HUGE, 0) == LUCK.roll(HUGE, 0)


def test_a_label_is_required():
    with pytest.raises(TypeError, match="needs a label"):
        LUCK.roll(6)
    with pytest.raises(TypeError, match="needs a label"):
        LUCK.pick([1, 1])


@pytest.mark.parametrize("sides", [0, -6])
def test_a_die_needs_a_side(sides):
    with pytest.raises(ValueError, match=f"{sides} sides"):
        LUCK.roll(sides, 0)


@pytest.mark.parametrize("weights", [[], [0, 0], [2, -1], [1, float("inf")], [1, float("nan")]])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights must"):
        LUCK.pick(weights, 0)
