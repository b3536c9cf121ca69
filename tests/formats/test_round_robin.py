from itertools import product
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.formats.round_robin import DEALS_A_MATCH, RoundRobin, missing_blocks
from arena.formats.tables import choose_tables
from tests.support.simulation import deal_with, play_out


def drawn(table, number):
    return deal_with(number, (1, 1), (1, 1))


def test_every_table_plays_every_deal_once():
    tables = choose_tables("abcd", 2).tables

    recorded = play_out(RoundRobin(dict.fromkeys(tables, ()), 700), drawn, Random(0))

    assert sorted(recorded) == sorted(product(tables, range(700)))


def test_a_gauntlet_goes_on_from_what_is_stored():
    tables = choose_tables("abc", 2, focus="c").tables
    stored = dict(zip(tables, [range(5), [0, 3]], strict=True))

    recorded = play_out(RoundRobin(stored, 5), drawn, Random(0))

    assert sorted(recorded) == [(("b", "c"), number) for number in (1, 2, 4)]


def test_a_finished_one_is_done_at_once():
    form = RoundRobin({("a", "b"): range(5)}, 5)
    assert form.done and not form.next_pairings()


@settings(derandomize=True, database=None)
@given(st.sets(st.integers(0, 1300)), st.integers(1, 1200))
def test_the_blocks_are_the_gaps_cut_at_fixed_places(played, deals):
    blocks = list(missing_blocks(sorted(played), deals))

    assert [n for block in blocks for n in block] == sorted(set(range(deals)) - played)
    assert all(block[0] // DEALS_A_MATCH == block[-1] // DEALS_A_MATCH for block in blocks)
