import pytest

from arena.ratings.fit import Estimate
from arena.store.remarks import what_would_settle


@pytest.mark.parametrize(
    ("gap", "margin", "sentence"),
    [
        (20, 40, "If the gap holds, about 300 more deals a table would settle it."),
        (
            0,
            40,
            "They are level so far; about 1,500 more deals a table would show a gap of 10 Elo.",
        ),
        (3, 5, "The first two are within 8 Elo of each other."),
    ],
)
def test_what_would_settle_a_close_call_after_a_hundred_deals(gap, margin, sentence):
    assert what_would_settle(Estimate(gap, gap - margin, gap + margin), deals=100) == sentence
