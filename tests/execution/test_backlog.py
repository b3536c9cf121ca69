from arena.execution.loop import Backlog
from arena.referee.match import Match
from arena.runtime.entrant import Entrant
from arena.runtime.program import Manifest, Program

REMOTE = Entrant("far@1", Program(Manifest(address="localhost:1"), "", "", None))


def match(table, deals=range(10), entrants=()):
    return Match(None, entrants, b"", deals, None, table=table)


def backlog_of(matches, in_order=False):
    backlog = Backlog(in_order)
    backlog.add(matches)
    return backlog


def test_each_worker_keeps_to_a_run_of_neighbouring_tables():
    backlog = backlog_of([match(table) for table in range(9)])
    played = {"a": [], "b": []}
    for worker in "ab" * 4 + "a":
        played[worker].append(backlog.take(worker).table)
        backlog.report(worker, None, workers=2)
    assert played == {"a": [0, 1, 2, 3, 4], "b": [5, 6, 7, 8]}
    assert backlog.idle


def test_what_a_slow_table_left_is_shared_with_idle_workers():
    backlog = backlog_of([match(0)])
    backlog.take("a")
    assert backlog.take("b") is None and not backlog.idle
    backlog.report("a", match(0, range(2, 10)), workers=2)
    assert [backlog.take(worker).deals for worker in "ab"] == [range(2, 6), range(6, 10)]


def test_in_order_the_lowest_deals_come_first():
    backlog = backlog_of([match(0, range(n, n + 10)) for n in (0, 10, 20)], in_order=True)
    backlog.take("a"), backlog.take("b")
    backlog.report("a", match(0, range(2, 10)), workers=2)
    backlog.report("b", match(0, range(12, 20)), workers=2)
    assert [backlog.take(worker).deals for worker in "ab"] == [range(2, 6), range(6, 10)]


def test_a_remote_bot_plays_at_one_table_at_a_time():
    backlog = backlog_of([match(0, entrants=(REMOTE,)), match(1), match(2, entrants=(REMOTE,))])
    assert [backlog.take("a").table, backlog.take("b").table, backlog.take("c")] == [0, 1, None]
    backlog.report("a", None, workers=3)
    assert backlog.take("c").table == 2
