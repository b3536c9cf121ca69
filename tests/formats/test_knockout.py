from collections import Counter
from random import Random

import pytest

from arena.formats.contract import TableState
from arena.formats.knockout import Knockout
from arena.ratings.bracket import MOST_BLOCKS, bracket, rounds_reached
from arena.ratings.sums import TableSums
from tests.support.simulation import by_strength, deal_with, play_out


def hold(seeding, decide, deals=4, stored=None, scored=False):
    recorded = play_out(Knockout(stored or {}, seeding, deals, scored), decide, Random(0))
    return recorded, Counter(table for table, _ in recorded)


def rounds_of(seeding, decide, counts, deals=4, scored=False):
    sums = {
        table: TableSums.of_records(table, [decide(table, n) for n in range(count)], scored)
        for table, count in counts.items()
    }
    return bracket(seeding, deals, sums)


@pytest.mark.parametrize("size", [2, 3, 5, 8, 13])
@pytest.mark.parametrize("scored", [False, True])
def test_when_favourites_win_the_best_get_byes_and_meet_last(size, scored):
    seeding = [f"{seed:02}" for seed in range(size)]
    decide = by_strength({bot: -20 * int(bot) for bot in seeding})

    _, counts = hold(seeding, decide, scored=scored)

    rounds = rounds_of(seeding, decide, counts, scored=scored)
    byes = [tie.winner for tie in rounds[0] if tie.bye]
    assert sorted(byes) == seeding[: 2 ** len(rounds) - size]
    assert list(counts.values()) == [4] * (size - 1)
    reached = rounds_reached(rounds)
    assert [reached[bot] for bot in seeding] == [
        len(rounds) + 1 - n.bit_length() for n in range(size)
    ]


def test_a_level_tie_plays_on_and_then_goes_to_the_higher_seed():
    def level_until(last):
        return lambda table, number: deal_with(number, (1, 2), (2, 1) if number < last else (1, 2))

    for last, deals, winner in (5, 8, "a"), (99, 4 * MOST_BLOCKS, "b"):
        _, counts = hold("ba", level_until(last))
        ((tie,),) = rounds_of("ba", level_until(last), counts)
        assert (tie.deals, tie.winner, tie.on_seeding) == (deals, winner, winner == "b")


def test_it_goes_on_from_a_tie_that_was_half_played():
    decide = by_strength({"a": 0, "b": 20, "c": 40})
    begun = TableSums.of_records("bc", [decide(("b", "c"), n) for n in (0, 3)], False)

    recorded, _ = hold("abc", decide, stored={("b", "c"): TableState(begun, [0, 3], 4)})

    assert sorted(recorded) == [
        *((("a", "c"), n) for n in range(4)),
        (("b", "c"), 1),
        (("b", "c"), 2),
    ]
