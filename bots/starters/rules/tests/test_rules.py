from my_game import MyGameRules, Take

from arena.games import Luck
from arena.testing import check_rules


def test_the_rules_keep_the_contract():
    check_rules(MyGameRules())


def test_whoever_takes_the_last_stone_wins():
    state = MyGameRules().begin(Luck(b"any key"), players=2, options={})
    while state.seat is not None:
        last_to_take = state.seat
        state.apply(Take(1))
    places = state.outcome().places
    assert (places[last_to_take], places[1 - last_to_take]) == (1, 2)
