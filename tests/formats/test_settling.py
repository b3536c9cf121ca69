from random import Random

import numpy as np
import pytest

from arena.formats.contract import TableState
from arena.formats.settling import Settling, next_level, still_open
from arena.formats.tables import choose_tables
from arena.ratings.cut import cut_below
from arena.ratings.fit import rate
from arena.ratings.sums import TableSums
from benchmarks import settling
from tests.support.simulation import by_strength, play_out

STRENGTHS = {"a": 2.5, "b": 1.6, "c": 1.3, "d": 0, "e": -0.5, "f": -1}


def stored(tables, decide, recorded, planned=None, scored=False):
    """What the store would hold."""
    states = {}
    for table in tables:
        numbers = sorted(number for bots, number in recorded if bots == table)
        sums = TableSums.of_records(table, [decide(table, number) for number in numbers], scored)
        states[table] = TableState(sums, numbers, (planned or {}).get(table, 0))
    return states


def settle(strengths, place, players=2, most=2000, scored=False, workers=3):
    tables, decide = choose_tables(list(strengths), players).tables, by_strength(strengths)
    form = Settling(stored(tables, decide, [], scored=scored), place, most)
    recorded = play_out(form, decide, Random(workers), workers)
    sums = [each.sums for each in stored(tables, decide, recorded, scored=scored).values()]
    return cut_below(place, rate(sums, alike=True)), {each.bots: each.deals for each in sums}


@pytest.mark.parametrize(("players", "scored"), [(2, False), (3, False), (2, True), (4, True)])
def test_only_the_tables_of_those_in_doubt_play_on(players, scored):
    cut, deals = settle(STRENGTHS, 2, players, scored=scored)

    assert (cut.bots("in"), cut.bots("in_doubt")) == (["a", "b"], [])
    of_the_others = [count for table, count in deals.items() if not {"b", "c"} & set(table)]
    assert max(of_the_others) < max(deals.values())


def test_it_plays_the_same_deals_on_any_number_of_workers():
    assert settle(STRENGTHS, 2, workers=1) == settle(STRENGTHS, 2, workers=9)


def test_equals_end_too_close_or_undecided():
    equals = {"a": 0, "b": 0, "c": -3}
    close, _ = settle(equals, 1, most=50_000)
    unknown, deals = settle(equals, 1, most=40)

    assert close.too_close and 0 < close.widest_gap <= 10 and close.bots("out") == ["c"]
    assert not unknown.too_close and sorted(unknown.bots("in_doubt")) == ["a", "b"]
    assert max(deals.values()) == 40


@pytest.mark.parametrize("stop", [0, 7, 15, 18, 25])
def test_it_goes_on_from_any_moment_as_if_unbroken(stop):
    tables, decide = choose_tables(list(STRENGTHS), 2).tables, by_strength(STRENGTHS)
    form, planned, recorded, playing = Settling(stored(tables, decide, []), 2, 2000), {}, [], []
    for _ in range(stop):
        playing = playing or list(form.next_pairings())
        planned |= {
            each.table: max(each.deals.stop, planned.get(each.table, 0)) for each in playing
        }
        pairing = playing.pop()
        form.take_result(pairing.table, [decide(pairing.table, n) for n in pairing.deals])
        recorded += [(pairing.table, number) for number in pairing.deals]

    resumed = Settling(stored(tables, decide, recorded, planned), 2, 2000)
    recorded += play_out(resumed, decide, Random(0))

    unbroken = settle(STRENGTHS, 2)[1]
    assert sorted(recorded) == [
        (table, n) for table in sorted(tables) for n in range(unbroken[table])
    ]


def test_with_cycles_it_finds_the_top_of_an_endless_round_robin():
    fields = [settling.Field.drawn(seed, cycles=True, bots=10) for seed in range(20)]
    cuts = [settling.settle(field, 3, seed)[0] for seed, field in enumerate(fields)]
    assert sum(map(settling.is_wrong, cuts, (field.truly_in(3) for field in fields))) <= 1


def test_those_who_remain_are_in_if_there_are_places_for_all():
    table = TableSums(("a", "b"), 10, (20,), (60,))
    assert cut_below(2, rate([table], alike=True)).bots("in") == ["a", "b"]


def test_extending_again_and_again_keeps_the_error_rate():
    """Two equal bots, extended by the least that is allowed until 2,000 deals."""
    false_verdicts, runs = 0, 60
    for rng in map(np.random.default_rng, range(runs)):
        half_points, level = 2 * rng.binomial(2, 0.5, 2000), 12
        while level <= 2000:
            seen = half_points[:level]
            table = TableSums(("a", "b"), level, (int(seen.sum()),), (int((seen**2).sum()),))
            if not still_open([table], 1)[0]:
                false_verdicts += 1
                break
            level = next_level(level, 10**9)
    assert false_verdicts <= 0.05 * runs
