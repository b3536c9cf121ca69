"""The loop, with workers that play nothing."""

from itertools import count

import pytest
import trio

from arena.errors import HostError
from arena.execution.loop import run_matches
from arena.execution.workers import WorkerGoneError, WorkerLostError
from arena.referee.match import MatchResult
from tests.execution.matches import bot, match


class Endless:
    """Offers one match at a time, for as long as it is asked."""

    in_order = False

    def __init__(self, enough):
        self.enough, self.recorded, self.tables = enough, [], count()

    @property
    def done(self):
        return len(self.recorded) >= self.enough

    def next_matches(self):
        return [match(next(self.tables), range(1))]

    def record(self, match, result):
        self.recorded.append(match.table)


class Worker:
    def __init__(self, *losses):
        self.losses = list(losses)

    async def play(self, block):
        await trio.lowlevel.checkpoint()
        if self.losses:
            raise self.losses.pop()
        return [MatchResult((), None, {}) for _ in block]


class Workers:
    def __init__(self, *workers):
        self.workers, self.count = workers, len(workers)

    async def supply(self, matches, employ):
        for worker in self.workers:
            employ(worker)
        await trio.sleep_forever()


def test_an_endless_source_is_asked_only_as_workers_come_free():
    run_matches(source := Endless(50), Workers(Worker(), Worker(), Worker()))

    assert len(set(source.recorded)) == len(source.recorded) == 50
    assert next(source.tables) <= 50 + 3


def test_a_match_survives_four_lost_workers_but_not_five():
    run_matches(source := Endless(1), Workers(Worker(*[WorkerLostError("it died")] * 4)))
    assert source.recorded == [0]

    with pytest.raises(HostError, match="lost its worker 5 times, at last as it died"):
        run_matches(source := Endless(1), Workers(Worker(*[WorkerLostError("it died")] * 5)))
    assert source.recorded == []


def test_the_match_of_a_worker_that_leaves_goes_to_another():
    leaving = [Worker(WorkerGoneError("it left")) for _ in range(6)]

    source = Endless(7)
    offers = [source.next_matches() for _ in range(7)]
    source.next_matches = lambda: offers.pop() if offers else []

    run_matches(source, Workers(*leaving, Worker()))

    assert sorted(source.recorded) == list(range(7))


def test_a_source_that_runs_dry_ends_the_run():
    source = Endless(5)
    offers = [source.next_matches(), source.next_matches()]
    source.next_matches = lambda: offers.pop() if offers else []

    run_matches(source, Workers(Worker(), Worker(), Worker()))

    assert sorted(source.recorded) == [0, 1]


@pytest.mark.parametrize(
    ("protocol", "deals", "pieces"), [("uci", 40, [20, 20]), ("uci", 19, [19]), ("grpc", 40, [40])]
)
def test_one_long_table_of_engines_begins_on_every_worker(protocol, deals, pieces):
    source, played = Endless(len(pieces)), []
    offers = [[match(0, range(deals), (bot("a", command=("a",), protocol=protocol), bot("b")))]]
    source.next_matches = lambda: offers.pop() if offers else []
    source.record = lambda match, _: played.append(len(match.deals))

    run_matches(source, Workers(Worker(), Worker()))

    assert played == pieces
