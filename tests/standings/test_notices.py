import re

import pytest

from arena.ratings.fit import rate
from arena.standings.notices import what_would_settle
from tests.ratings.records import pair


def advice(deals_by_score):
    (group,) = rate([pair("ab", deals_by_score)])
    first, second = (rating.bot for rating in group.ratings)
    return what_would_settle(group, first, second, sum(deals_by_score))


@pytest.mark.parametrize("record", [[0, 0, 1, 0, 0], [1, 0, 2, 0, 1], [25, 0, 50, 0, 25]])
def test_a_tie_after_few_deals_calls_for_more(record):
    """Independent games show 10 Elo after (1.96 * 347 / 10) ** 2 / 2, or 2,300, deals."""
    more = re.search(r"level so far; about ([\d,]+) more deals", advice(record))[1]
    assert 2300 < int(more.replace(",", "")) < 4 * 2300, "cautious, but not wildly so"


def test_a_gap_that_holds_is_settled_sooner():
    assert re.match(r"If the gap holds, about \d{3} more deals", advice([22, 0, 50, 0, 28]))


def test_a_tie_after_many_deals_bounds_the_lead():
    assert advice([2500, 0, 5000, 0, 2500]) == "Its lead over b is at most 5 Elo."
