from collections import Counter
from functools import cache, lru_cache
from itertools import chain, combinations, product
from math import comb

import pytest

from arena.errors import ArenaError
from arena.formats.tables import choose_tables, reorder


def field(size):
    return [f"bot{number}@1" for number in range(size)]


@cache
def schedule(size, players):
    return choose_tables(field(size), players)


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(table, 2))


def process_starts(tables, pool=24):
    start = lru_cache(maxsize=max(pool, len(tables[0]) ** 2))(lambda bot, seating: None)
    for table in tables:
        keys = list(product(table, range(len(table))))
        for key in keys:
            start(*key)
    return start.cache_info().misses


@pytest.mark.parametrize(("size", "players"), [(2, 2), (40, 2), (5, 5), (15, 3), (12, 4), (2, 3)])
def test_two_players_and_small_fields_get_every_table(size, players):
    chosen = schedule(size, players)
    assert chosen.complete
    assert sorted(chosen.tables) == list(combinations(sorted(field(size)), players))


@pytest.mark.parametrize(
    ("size", "players"), [(16, 3), (13, 4), (12, 5), (25, 5), (40, 3), (40, 4), (40, 5), (41, 4)]
)
def test_a_large_field_gets_a_balanced_set(size, players):
    chosen = schedule(size, players)
    assert not chosen.complete
    assert 300 <= len(set(chosen.tables)) == len(chosen.tables) <= 600
    assert all(list(table) == sorted(set(table)) for table in chosen.tables)
    plays = Counter(chain(*chosen.tables))
    assert plays == dict.fromkeys(field(size), len(chosen.tables) * players / size)
    met = meetings(chosen.tables)
    assert len(met) == comb(size, 2)
    assert max(met.values()) - min(met.values()) <= 2


@pytest.mark.parametrize(("size", "players"), [(30, 2), (7, 3), (20, 4)])
def test_the_order_of_arguments_changes_nothing(size, players):
    bots = field(size)
    assert choose_tables(bots[::-1], players) == schedule(size, players)
    assert choose_tables(bots[::-1], players, bots[:2]) == choose_tables(bots, players, bots[1::-1])


@pytest.mark.parametrize(("size", "players", "late"), [(40, 2, 1), (40, 2, 13), (9, 4, 2)])
def test_a_focus_keeps_just_the_tables_with_its_bots(size, players, late):
    focus = set(field(size)[-late:])
    chosen = choose_tables(field(size), players, focus)
    assert chosen.complete
    assert sorted(chosen.tables) == sorted(
        filter(focus.intersection, schedule(size, players).tables)
    )


def test_a_late_entry_to_a_large_field_plays_its_share_and_meets_everyone():
    focus = {"bot7@1", "bot30@1"}
    chosen = choose_tables(field(40), 4, focus)
    assert not chosen.complete
    assert all(focus.intersection(table) for table in chosen.tables)
    share = len(schedule(40, 4).tables) * 4 / 40
    for bot in focus:
        assert sum(bot in table for table in chosen.tables) == share
        counts = [count for pair, count in meetings(chosen.tables).items() if bot in pair]
        assert len(counts) == 39
        assert max(counts) - min(counts) <= 2


def test_a_focus_outside_the_field_gets_a_sentence():
    with pytest.raises(ArenaError, match=r"'honst' is not in the field: did you mean 'honest'\?"):
        choose_tables(["honest", "random"], 2, ["honst"])


@pytest.mark.parametrize(("pool", "most"), [(24, 200), (20, 500)])
def test_forty_bots_at_two_seats_start_few_processes(pool, most):
    tables = schedule(40, 2).tables
    assert process_starts(tables, pool) <= most
    assert process_starts(sorted(tables), pool) > 1400


@pytest.mark.parametrize("players", [3, 4, 5])
def test_larger_tables_start_fewer_processes_than_in_alphabetical_order(players):
    tables = schedule(40, players).tables
    assert process_starts(tables) < 0.9 * process_starts(sorted(tables))


@pytest.mark.parametrize(("room", "most_starts"), [(12, 215), (30, 110), (60, 60)])
def test_a_worker_with_more_room_starts_fewer_bots(room, most_starts):
    tables = choose_tables([f"bot{n:02}" for n in range(60)], 2).tables
    ordered, running, starts = reorder(tables, room), [], 0
    for bot in chain.from_iterable(ordered):
        starts += bot not in running
        running = [bot, *(other for other in running if other != bot)][:room]
    assert sorted(ordered) == sorted(tables)
    assert starts <= most_starts
