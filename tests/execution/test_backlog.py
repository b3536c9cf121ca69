from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import pytest

from arena.engine.records import SavedGame
from arena.execution.loop import Backlog
from tests.execution.matches import COBWEB, bot, match

REMOTE = bot("far@1", address="localhost:1")
A, B, C, D = map(bot, "abcd")


def backlog_of(matches, in_order=False):
    backlog = Backlog(in_order)
    backlog.add(matches)
    return backlog


def one(backlog, worker):
    (taken,) = backlog.take(worker, workers=2)
    return taken


def tables(block):
    return [each.table for each in block]


def test_each_worker_keeps_to_a_run_of_neighbouring_tables():
    backlog = backlog_of([match(table) for table in range(9)])
    played = {"a": [], "b": []}
    for worker in "ab" * 4 + "a":
        played[worker].append(one(backlog, worker).table)
        backlog.report(worker, [], workers=2)
    assert played == {"a": [0, 1, 2, 3, 4], "b": [5, 6, 7, 8]}
    assert backlog.idle


def test_what_a_slow_table_left_is_shared_with_idle_workers():
    backlog = backlog_of([match(0)])
    one(backlog, "a")
    assert not backlog.take("b", workers=2) and not backlog.idle
    backlog.report("a", [match(0, range(2, 10))], workers=2)
    assert [one(backlog, worker).deals for worker in "ab"] == [range(2, 6), range(6, 10)]


def test_in_order_the_lowest_deals_come_first():
    backlog = backlog_of([match(0, range(n, n + 10)) for n in (0, 10, 20)], in_order=True)
    one(backlog, "a"), one(backlog, "b")
    backlog.report("a", [match(0, range(2, 10))], workers=2)
    backlog.report("b", [match(0, range(12, 20))], workers=2)
    assert [one(backlog, worker).deals for worker in "ab"] == [range(2, 6), range(6, 10)]


def test_a_remote_bot_plays_at_one_table_at_a_time():
    backlog = backlog_of([match(0, entrants=(REMOTE,)), match(1), match(2, entrants=(REMOTE,))])
    assert [tables(backlog.take(worker, workers=3)) for worker in "abc"] == [[0], [1], []]
    backlog.report("a", [], workers=3)
    assert one(backlog, "c").table == 2


def test_short_tables_are_shared_out_in_blocks():
    pairs = combinations([A, B, C, D], 2)
    backlog = backlog_of([match(table, entrants=pair) for table, pair in enumerate(pairs)])
    assert [tables(backlog.take(worker, workers=2)) for worker in "ab"] == [[0, 1, 2], [4, 5]]


def test_a_block_has_no_more_bots_than_its_worker_has_room_for():
    backlog = backlog_of([match(n, entrants=(A, bot(f"v{n}"))) for n in range(30)])
    assert len(backlog.take("a", workers=1)) == 11
    backlog.report("a", [], workers=1)
    backlog.note_room("a", 5)
    assert len(backlog.take("a", workers=1)) == 4


VARIANT = replace(A, label="a:x=1", values=(("x", 1),))


@pytest.mark.parametrize(
    "second",
    [
        match(1, range(300), (A, C)),
        match(1, entrants=(A, REMOTE)),
        match(1, entrants=(A, bot("c++", command=("./bot",), protocol="lines"))),
        match(1, entrants=(A, C), alone=True),
        match(1, entrants=(A, C), fresh_deals=True),
        match(1, entrants=(A, C), conditions=replace(COBWEB, time_bank=5)),
        match(1, entrants=(replace(VARIANT, label="a:x=2", values=(("x", 2),)), C)),
        match(0, range(10, 20), (VARIANT, B)),
    ],
)
def test_a_block_ends_before_a_match_that_does_not_suit_it(second):
    backlog = backlog_of([match(0, entrants=(VARIANT, B)), second])
    assert tables(backlog.take("a", workers=1)) == [0]


@pytest.mark.parametrize(("move_time", "size"), [(10, 2), (11, 1)])
def test_no_block_waits_for_a_long_move(move_time, size):
    conditions = replace(COBWEB, move_time=move_time)
    matches = [
        match(n, entrants=(A, other), conditions=conditions) for n, other in enumerate([B, C])
    ]
    assert len(backlog_of(matches).take("a", workers=1)) == size


def class_of_twelve(**settings):
    pairs = combinations([bot(f"b{number:02}") for number in range(12)], 2)
    matches = (match(n, range(1), pair, **settings) for n, pair in enumerate(pairs))
    return [replace(each, table_key=bytes([each.table])) for each in matches]


def test_two_workers_split_the_seatings_of_a_class():
    backlog, played = Backlog(steady_workers=2), defaultdict(list)
    backlog.add(class_of_twelve())
    while not backlog.idle:
        blocks = {worker: backlog.take(worker, workers=2) for worker in "ab"}
        for worker, block in blocks.items():
            rests = []
            for each in block:
                (seating,) = each.only_seatings
                played[worker, seating].append(each.table)
                if not each.begun:
                    rests.append(replace(each, begun=(SavedGame((0, seating), None),)))
            if block:
                backlog.report(worker, rests, workers=2)

    every_table = list(range(66))
    assert {key: sorted(tables) for key, tables in played.items()} == {
        ("a", 0): every_table,
        ("b", 1): every_table,
    }


@pytest.mark.parametrize(("workers", "settings"), [(1, {}), (5, {}), (2, {"fresh_deals": True})])
def test_they_keep_whole_tables_where_that_starts_no_more_bots(workers, settings):
    backlog = Backlog(steady_workers=workers)
    backlog.add(class_of_twelve(**settings))
    assert {each.only_seatings for each in backlog.take("a", workers)} == {frozenset()}
