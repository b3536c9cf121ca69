"""The trio loop: pulls matches, keeps every worker busy, and hands each result on exactly once."""

import asyncio
import logging
import signal
import threading
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from math import ceil
from typing import Protocol

import trio

from arena.errors import HostError
from arena.execution.workers import Worker, WorkerGoneError, WorkerLostError, Workers
from arena.formats.contract import cut
from arena.formats.tables import reorder
from arena.referee.block import first_block, may_share
from arena.referee.match import Block, Match, MatchResult, Outage
from arena.runtime.pool import USUAL_SIZE

log = logging.getLogger(__name__)

_MOST_LOSSES = 5
_FEW_MATCHES = 50
_FEWEST_DEALS = 10  # that are worth starting bots for


class Backlog:
    """The matches that are not yet recorded.

    Neighbours in a schedule share bots, so each worker keeps to a run of its own and its processes
    are used again. One that runs out takes the far half of the longest run. With `in_order`, as
    for a duel, all workers take the lowest deals instead.

    Duplicate deals need a process for each bot and seating. So where a few workers play only short
    tables, they share one run and split the seatings, which halves the processes to be started.
    """

    def __init__(self, in_order: bool = False, steady_workers: int = 1) -> None:
        """`steady_workers` is the number of workers, if none will join or leave."""
        self._in_order = in_order
        self._steady_workers = steady_workers
        self._splits_seatings = False
        self._numbers: defaultdict[object, int] = defaultdict(count().__next__)
        self._runs: defaultdict[object, list[Match]] = defaultdict(list, {None: []})
        self._playing: dict[object, Block] = {}
        self._rooms: dict[object, int] = {}
        """The number of running bots for which each worker's run is ordered."""

    @property
    def waiting(self) -> bool:
        """Whether some match has no worker yet."""
        return any(self._runs.values())

    @property
    def playing(self) -> bool:
        return bool(self._playing)

    @property
    def idle(self) -> bool:
        return not self._playing and not self.waiting

    def add(self, matches: Sequence[Match]) -> None:
        if self.idle and not self._in_order:
            self._splits_seatings = _can_split(matches, self._steady_workers)
        self._runs[None] += matches

    def take(self, worker: object, workers: int) -> Block:
        """Gives a worker its next matches, or none if it must wait for another's report."""
        if self._splits_seatings:
            return self._take_seatings(worker)
        own = self._run_of(worker)
        if not own:
            longest = max(self._runs.values(), key=len)
            kept = 0 if longest is self._runs[None] else len(longest) // 2
            own[:], longest[kept:] = longest[kept:], []
            self._reorder(worker)
        # A remote bot is one process, and plays one game at a time.
        playing = (match for block in self._playing.values() for match in block)
        engaged = {address for match in playing for address in _addresses(match)}
        share = self._share(sum(map(len, self._runs.values())), workers)
        for run in [own, *self._runs.values()]:
            for start, match in enumerate(run):
                if engaged.isdisjoint(_addresses(match)):
                    room = self._rooms.get(worker) or USUAL_SIZE // len(match.sessions)
                    self._playing[worker] = block = first_block(run[start : start + share], room)
                    del run[start : start + len(block)]
                    return block
        return []

    def _take_seatings(self, worker: object) -> Block:
        number, workers, run = self._numbers[worker], self._steady_workers, self._runs[None]

        def own(match: Match) -> frozenset[int]:
            seatings = range(match.conditions.players)
            return frozenset(seatings[number % len(seatings) :: workers])

        wanted = [match for match in run if match.alone or own(match) & match.seatings_left]
        if not wanted:
            return []
        room = self._rooms.get(worker) or USUAL_SIZE // len(own(wanted[0]))
        for_others = sum(bool(match.seatings_left - own(match)) for match in wanted)
        share = len(wanted) - for_others + self._share(for_others, workers)
        block = first_block(wanted[:share], room)
        taken = set(map(id, block))
        run[:] = (match for match in run if id(match) not in taken)
        self._playing[worker] = [replace(match, only_seatings=own(match)) for match in block]
        return self._playing[worker]

    def _share(self, matches: int, workers: int) -> int:
        """Leaves the idle workers their part, and the busy ones too unless little is left."""
        of_the_idle = ceil(matches / max(1, workers - len(self._playing)))
        return min(of_the_idle, max(ceil(matches / workers), _FEW_MATCHES))

    def note_room(self, worker: object, room: int) -> None:
        """Takes in how many bots a worker can keep running, and orders its run to suit."""
        # It aims a little low, so that an estimate which wavers changes nothing.
        if not 0.7 * room <= self._rooms.get(worker, 0) <= room:
            self._rooms[worker] = room - room // 16
            self._reorder(worker)

    def report(self, worker: object, rests: Block, workers: int) -> None:
        """Frees a worker, and cuts up what it left so that idle workers get a share."""
        del self._playing[worker]
        pieces = workers if self._in_order else workers - len(self._playing)
        run = self._run_of(worker)
        run[:0] = [piece for rest in rests for piece in _cut(rest, ceil(pieces / len(rests)))]
        if self._in_order:
            run.sort(key=lambda match: match.deals.start)

    def _reorder(self, worker: object) -> None:
        if self._in_order or not (room := self._rooms.get(worker)):
            return
        run, by_table = self._run_of(worker), defaultdict(list)
        for match in run:
            by_table[tuple(entrant.label for entrant in match.entrants)].append(match)
        run[:] = (match for table in reorder(by_table, room) for match in by_table[table])

    def _run_of(self, worker: object) -> list[Match]:
        return self._runs[None if self._in_order or self._splits_seatings else worker]


def _can_split(matches: Sequence[Match], workers: int) -> bool:
    """With more workers than twice the seatings, runs of their own would start fewer processes."""
    distinct = len({match.table_key for match in matches}) == len(matches) >= _FEW_MATCHES
    return distinct and all(
        may_share(match) and not match.fresh_deals and 1 < workers <= 2 * len(match.sessions)
        for match in matches
    )


def _addresses(match: Match) -> list[str | None]:
    return [entrant.program.manifest.address for entrant in match.entrants if entrant.remote]


def _cut(match: Match, pieces: int) -> list[Match]:
    return [replace(match, deals=block) for block in cut(match.deals, pieces)]


def _spread(match: Match, pieces: int) -> list[Match]:
    """Cuts up a match of bots that read text. They have no batches that smaller pieces spoil."""
    in_text = any(bot.program.manifest.protocol != "grpc" for bot in match.entrants)
    return _cut(match, max(1, min(pieces, len(match.deals) // _FEWEST_DEALS)) if in_text else 1)


class Source(Protocol):
    """Where matches come from and results go. Its members mean what a format's do."""

    in_order: bool

    @property
    def done(self) -> bool: ...

    def next_matches(self) -> Sequence[Match]: ...

    def record(self, match: Match, result: MatchResult) -> None: ...


def run_matches(source: Source, workers: Workers) -> None:
    """Plays until the source is done, or has nothing more to give. No worker is left running."""
    if not source.done:
        run_trio(partial((loop := _Loop(source, workers.count)).run, workers))
        if loop.outage and not source.done:
            raise HostError(
                f"The server of {loop.outage.bot} stays unavailable, and nobody forfeits for that",
                hint="see that it runs, and that the bot has its address.",
                output=loop.outage.cause,
            )


def run_trio(main: Callable[[], Awaitable[None]]) -> None:
    """Runs a loop, and raises the first of its tasks' errors rather than a group of them."""
    try:
        with _interruptible():
            # Otherwise Ctrl-C could strike between a commit and its bookkeeping, or in clean-up.
            trio.run(main, restrict_keyboard_interrupt_to_checkpoints=True)
    except BaseExceptionGroup as group:
        first: BaseException = group.subgroup(KeyboardInterrupt) or group
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from first.__cause__


@contextmanager
def _interruptible() -> Iterator[None]:
    """Takes Ctrl-C back from an asyncio loop that we block, which could not act on it."""
    if threading.current_thread() is not threading.main_thread() or not asyncio._get_running_loop():
        yield
        return
    theirs = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, theirs)


class _Loop:
    def __init__(self, source: Source, steady_workers: int) -> None:
        self._source = source
        self._backlog = Backlog(source.in_order, steady_workers)
        self._workers = 0
        self._losses: Counter[tuple[int, int]] = Counter()
        self._reported = trio.Event()
        self._end = trio.CancelScope()
        self.outage: Outage | None = None

    async def run(self, workers: Workers) -> None:
        first: list[Match] = []
        while len(first) < workers.count and (more := self._source.next_matches()):
            first += more
        pieces = ceil(workers.count / max(1, len(first)))
        first = [piece for match in first for piece in _spread(match, pieces)]
        self._backlog.add(first)
        with self._end:
            async with trio.open_nursery() as nursery:
                await workers.supply(first, lambda worker: nursery.start_soon(self._work, worker))

    async def _work(self, worker: Worker) -> None:
        self._workers += 1
        await trio.lowlevel.checkpoint()  # so that the first does not take the others' share
        while not self._end.cancel_called:
            if self.outage:  # the matches under way are awaited, as their moves may be paid for
                if not self._backlog.playing:
                    self._end.cancel()
                break
            if not self._backlog.waiting:
                self._backlog.add(self._source.next_matches())
            if self._backlog.idle:
                self._end.cancel()
                break
            if not (block := self._backlog.take(worker, self._workers)):
                await self._reported.wait()
                continue
            try:
                results = await worker.play(block)
            except WorkerLostError as loss:
                self._note(block[0], loss)
                self._report(worker, block)
                if isinstance(loss, WorkerGoneError):
                    break
            else:
                for match, result in zip(block, results, strict=True):
                    if not self._end.cancel_called:
                        self._source.record(match, result)
                    self.outage = self.outage or result.outage
                self._report(worker, [result.rest for result in results if result.rest])
                self._backlog.note_room(worker, results[0].room)
        self._workers -= 1

    def _report(self, worker: Worker, rests: Block) -> None:
        self._backlog.report(worker, rests, self._workers)
        self._reported.set()
        self._reported = trio.Event()
        if self._source.done:
            self._end.cancel()

    def _note(self, match: Match, loss: WorkerLostError) -> None:
        if self._end.cancel_called:
            return
        bots = ", ".join(entrant.label for entrant in match.entrants)
        self._losses[match.table, match.deals.start] += not isinstance(loss, WorkerGoneError)
        if self._losses[match.table, match.deals.start] >= _MOST_LOSSES:
            raise HostError(
                f"The match of {bots} lost its worker {_MOST_LOSSES} times, at last as {loss}",
                hint="see that the machine has memory to spare.",
            )
        log.warning("A worker was lost, as %s. The match of %s is played again.", loss, bots)
