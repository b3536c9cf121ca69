import re

import pytest

from arena.ratings.fit import rate
from arena.standings.notices import what_would_settle
from arena.store.database import open_store
from tests.ratings.records import pair
from tests.support.ladder import enter
from tests.web.staging import stage


def advice(deals_by_score):
    (group,) = rate([pair("ab", deals_by_score)])
    first, second = (rating.bot for rating in group.ratings)
    return what_would_settle(group, first, second, sum(deals_by_score), "deals")


@pytest.mark.parametrize("record", [[0, 0, 1, 0, 0], [1, 0, 2, 0, 1], [25, 0, 50, 0, 25]])
def test_a_tie_after_few_deals_calls_for_more(record):
    """Independent games show 10 Elo after (1.96 * 347 / 10) ** 2 / 2, or 2,300, deals."""
    more = re.search(r"level so far; about ([\d,]+) more deals", advice(record))[1]
    assert 2300 < int(more.replace(",", "")) < 4 * 2300, "cautious, but not wildly so"


def test_a_gap_that_holds_is_settled_sooner():
    assert re.match(r"If the gap holds, about \d{3} more deals", advice([22, 0, 50, 0, 28]))


def test_a_tie_after_many_deals_bounds_the_lead():
    assert advice([2500, 0, 5000, 0, 2500]) == "Its lead over b is at most 5 Elo."


@pytest.mark.parametrize(("game", "noun"), [("cobweb", "deals"), ("openspiel:pig", "games")])
def test_a_game_without_cards_is_counted_in_games(arena, game, noun):
    pytest.importorskip("pyspiel")
    for name in "ann", "bob":
        enter(arena, name)
    with open_store(arena.folder / "results", write=True) as store:
        tournament = stage(store, game, ["ann", "bob"])

    assert f"play more {noun}." in arena("results", tournament).stdout
