"""All luck comes from the seed, evenly, and stays the same from release to release."""

from collections import Counter

import pytest

from arena.engine import deals

TABLE = deals.table_key("seed", "game", ["a", "b"])
KEYS = [deals.deal_key(TABLE, number) for number in range(6000)]


def test_stored_keys_keep_their_meaning():
    assert KEYS[0].hex() == "d9558cc3f1a4c391962bbefe385d12e6"
    assert "".join(deals.shuffled(KEYS[0], "abcdefghij")) == "dijchbfage"
    assert deals.seating_order(KEYS[0], 5, 1) == [2, 1, 4, 3, 0]
    assert deals.seat_numbers(KEYS[0], 1) == (8411708258635241670, 5037605340607567010)
    assert deals.stand_in_seed(KEYS[0]) == 224673393018500626044285837671689055826


def test_a_table_depends_on_its_seed_game_and_bots_but_not_their_order():
    assert deals.table_key("seed", "game", ["b", "a"]) == TABLE
    others = [("Seed", "game", "ab"), ("seed", "other", "ab"), ("seed", "game", ["ab"])]
    assert len({TABLE, *[deals.table_key(*other) for other in others]}) == 4


def test_every_shuffle_is_as_likely():
    counts = Counter("".join(deals.shuffled(key, "abc")) for key in KEYS)
    assert list(counts.values()) == pytest.approx([1000] * 6, abs=100)


@pytest.mark.parametrize("players", [2, 3, 5])
def test_each_bot_holds_each_seat_of_a_deal_once(players):
    seatings = [deals.seating_order(KEYS[0], players, seating) for seating in range(players)]
    assert [sorted(bots) for bots in zip(*seatings, strict=True)] == [[*range(players)]] * players


def test_every_order_round_the_table_is_as_likely():
    counts = Counter(tuple(deals.seating_order(key, 4, 0)) for key in KEYS)
    assert list(counts.values()) == pytest.approx([1000] * 6, abs=100)


def test_no_two_seats_share_a_number():
    numbers = [n for key in KEYS[:100] for seat in range(5) for n in deals.seat_numbers(key, seat)]
    assert len({*numbers, deals.table_id(TABLE)}) == 1001
