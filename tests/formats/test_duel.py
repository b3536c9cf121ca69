from random import Random

import pytest

from arena.formats.duel import Duel
from arena.ratings.sequential import SequentialTest
from tests.support.simulation import deal_with, play_out


def z_wins(share):
    def decide(table, number):
        rng = Random(number)
        return deal_with(number, *[(2, 1) if rng.random() < share else (1, 2) for _ in table])

    return decide


@pytest.mark.parametrize(("new", "old", "verdict"), [("z", "a", "stronger"), ("a", "z", "no_gain")])
def test_it_stops_at_the_same_deal_however_the_results_arrive(new, old, verdict):
    runs = []
    for workers in (1, 2, 16):
        duel = Duel(new, old, SequentialTest(), max_deals=10_000)
        recorded = play_out(duel, z_wins(0.6), Random(workers), workers)
        runs.append((duel.test.verdict, duel.lost_deals, [number for _, number in recorded]))

    assert runs == [(verdict, duel.lost_deals, list(range(duel.test.deals)))] * 3
    for number in duel.lost_deals:
        games = z_wins(0.6)("az", number).games
        assert [game.places["az".index(new)] for game in games] == [2, 2]
    assert len(duel.lost_deals) == 3


def test_it_gives_up_at_its_limit():
    duel = Duel("z", "a", SequentialTest(), max_deals=45)
    assert len(play_out(duel, z_wins(0.52), Random(0))) == 45
    assert duel.test.verdict is None and not duel.next_pairings()
