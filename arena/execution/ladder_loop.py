"""The trio loop that gives ladders' matches to workers, and plays the slow ones aside."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import median
from typing import TypeGuard

import trio

from arena.errors import ArenaError
from arena.execution.ladder import LadderRun, labels_of
from arena.execution.loop import run_trio
from arena.execution.workers import Worker, WorkerGoneError, WorkerLostError, WorkerProcess, Workers
from arena.formats.ladder import REPAYMENT
from arena.referee.match import Block, Match, MatchResult

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
_SECONDS_AFTER_A_LOSS = 2
_SECONDS_BETWEEN_HOLDS = 0.5
_FREE_SECONDS = 2.0
"""Of the processor, for a match that begins aside: on a busy host, its starts make it overdue."""
_LEAST_PATIENCE, _FIRST_PATIENCE = 3.0, 10.0  # seconds
_PATIENCE = 3
"""A match is overdue after so many times the median of the latest ones."""
_HOLDUP = 1.0
"""The seconds by which a bot may fall behind the others of a match, beyond what is usual for it."""
_MORE_ASIDE = 2
"""The matches that may be aside at once, beyond one for each worker."""


def _can_move(match: Match) -> bool:
    """Whether new processes can be shown its games so far, and then go on with them."""
    engines = any(bot.program.manifest.is_engine for bot in match.entrants)
    return not (engines or match.begun or match.conditions.time_bank)


def _after(first: MatchResult, last: MatchResult | None) -> MatchResult | None:
    """Adds to a match's result what happened before it was handed back."""
    if last is None:
        return None
    seconds = {bot: first.seconds.get(bot, 0) + taken for bot, taken in last.seconds.items()}
    return replace(
        last,
        seconds={**first.seconds, **seconds},
        retries=Counter(first.retries) + Counter(last.retries),
        output={**first.output, **last.output},
        broken=first.broken or last.broken,
        held_up_by=first.held_up_by,
    )


def play_ladders(runs: Sequence[LadderRun], workers: Workers, go_on: Callable[[], bool]) -> None:
    """Plays for as long as `go_on`, which is asked often, says so. No worker is left running."""
    run_trio(partial(_Loop(runs).run, workers, go_on))


@dataclass
class _Job:
    """What one worker is playing."""

    run: LadderRun
    block: Block
    earlier: MatchResult | None = None
    """What a worker gave that has handed its one match back."""
    ended: trio.Event = field(default_factory=trio.Event)
    ended_or_overdue: trio.Event = field(default_factory=trio.Event)
    interrupted: bool = False
    loss: Exception | None = None


class _Loop:
    """Keeps the workers busy, and plays slow matches aside, in further workers that give way.

    So a slow bot holds up nobody, and yet its games are played to their end. A worker hands such a
    match back between two requests. If it is stuck in one, it goes aside itself, which costs more:
    the worker that steps in must start every bot again.
    """

    def __init__(self, runs: Sequence[LadderRun]) -> None:
        self._runs = deque(runs)
        self._workers = self._idle = 0
        self._end = trio.CancelScope()
        self._durations: deque[float] = deque(maxlen=20)
        self._aside: set[WorkerProcess] = set()
        self._spare: WorkerProcess | None = None
        """The last one that played aside. It is kept, as its bots may be slow to start."""
        self._field: frozenset[str] = frozenset()

    async def run(self, workers: Workers, go_on: Callable[[], bool]) -> None:
        needs = [run.needs() for run in self._runs]
        with self._end:
            async with trio.open_nursery() as nursery:
                employ = partial(nursery.start_soon, partial(self._work, nursery))
                nursery.start_soon(workers.supply, needs, employ)
                while go_on():
                    self._follow_field()
                    for run in self._runs:
                        run.fit_if_due()
                    await trio.sleep(POLL_SECONDS)
                self._end.cancel()

    def _follow_field(self) -> None:
        before, self._field = self._field, frozenset(x for run in self._runs for x in run.labels)
        if before - self._field:
            self._keep_spare(None)  # it may hold the processes of a bot that has left

    async def _work(self, nursery: trio.Nursery, worker: Worker) -> None:
        self._workers += 1
        while True:
            if not (job := self._next_job(worker)):
                self._idle += 1
                await trio.sleep(POLL_SECONDS)
                self._idle -= 1
                continue
            if self._has_room_aside(worker):
                if any(map(job.run.on_probation, job.block)):
                    self._play_aside(nursery, worker, job)
                    continue
                if all(map(_can_move, job.block)):
                    lag = min(sum(map(job.run.usual_lag, job.block)), self._overdue_after())
                    job.block = [replace(match, patience=_HOLDUP + lag) for match in job.block]
            began = time.monotonic()
            nursery.start_soon(self._play, nursery, worker, job)
            await job.ended_or_overdue.wait()
            self._durations.append(time.monotonic() - began)
            if not job.ended.is_set() and self._has_room_aside(worker):
                self._aside.add(worker)
                worker = worker.twin(same_core=True)
                continue
            await job.ended.wait()
            if isinstance(job.loss, WorkerGoneError):
                self._workers -= 1
                return
            if job.loss:
                await trio.sleep(_SECONDS_AFTER_A_LOSS)

    def _has_room_aside(self, worker: Worker) -> TypeGuard[WorkerProcess]:
        """Only this machine's workers can be added to. A cluster has enough to spare one."""
        return isinstance(worker, WorkerProcess) and len(self._aside) < self._workers + _MORE_ASIDE

    def _play_aside(self, nursery: trio.Nursery, beside: WorkerProcess, job: _Job) -> None:
        aside, self._spare = self._spare or beside.twin(same_core=False), None
        self._aside.add(aside)
        nursery.start_soon(self._play, nursery, aside, job)

    async def _play(self, nursery: trio.Nursery, worker: Worker, job: _Job) -> None:
        results: Sequence[MatchResult | None] = [None] * len(job.block)
        async with trio.open_nursery() as watchers:
            watchers.start_soon(self._watch, worker, job, watchers)
            try:
                results = await worker.play(job.block)
            except (WorkerLostError, ArenaError) as loss:
                await trio.lowlevel.checkpoint()  # if the ladder is ending, this is no loss
                if not job.interrupted:
                    job.loss, bots = loss, ", ".join(labels_of(*job.block))
                    log.warning("The ladder goes on without a match of %s: %s", bots, loss)
            watchers.cancel_scope.cancel()
        if isinstance(worker, WorkerProcess) and worker in self._aside:
            self._aside.remove(worker)
            self._keep_spare(worker)
        rests = []
        for match, result in zip(job.block, results, strict=True):
            if result and result.rest and result.rest.alone:
                # Nothing is recorded yet, or a bot could have its wins counted ahead of its losses.
                last = max((game.place[0] for game in result.rest.begun), default=match.deals.start)
                rest = replace(result.rest, deals=range(match.deals.start, last + 1), patience=None)
                job.run.mark_overdue(rest, result.held_up_by)
                rests.append(_Job(job.run, [rest], earlier=result))
            else:
                job.run.record(match, _after(job.earlier, result) if job.earlier else result)
        job.ended.set()
        job.ended_or_overdue.set()
        for each in rests:  # one after another, as the same bot may have held up all of them
            assert isinstance(worker, WorkerProcess)
            if self._field.issuperset(labels_of(*each.block)):
                self._play_aside(nursery, worker, each)
                await each.ended.wait()
            else:
                job.run.record(each.block[0], None)

    async def _watch(self, worker: Worker, job: _Job, nursery: trio.Nursery) -> None:
        """Marks a match once it is overdue, and ends it if one of its bots leaves the field."""
        free = 0.0
        if isinstance(worker, WorkerProcess) and worker in self._aside and not job.earlier:
            free = worker.processor_time() + _FREE_SECONDS
        # Handing a match back costs less than replacing its worker, so that gets the time for it.
        seconds = self._overdue_after() + 2 * (job.block[0].patience or 0)
        with trio.move_on_after(0 if job.earlier else seconds):
            await trio.sleep(_LEAST_PATIENCE)  # most matches end sooner than a worker restarts
            await self._until_one_leaves(job.block)
        for match in job.block:
            job.run.mark_overdue(match)
        job.ended_or_overdue.set()
        if isinstance(worker, WorkerProcess):
            nursery.start_soon(self._give_way, worker, free)
        await self._until_one_leaves(job.block)
        job.interrupted = True
        await worker.interrupt()

    def _overdue_after(self) -> float:
        usual = _PATIENCE * median(self._durations) if self._durations else _FIRST_PATIENCE
        return max(usual, _LEAST_PATIENCE)

    async def _give_way(self, worker: WorkerProcess, free: float = 0) -> None:
        """Holds a match aside to a small share of the processor, while no worker is idle.

        Its worker's time up to `free` does not count.
        """
        used, due = max(free, worker.processor_time()), trio.current_time()
        while True:
            await trio.sleep(_SECONDS_BETWEEN_HOLDS)
            before, used, now = used, max(free, worker.processor_time()), trio.current_time()
            due = max(due, now - _SECONDS_BETWEEN_HOLDS)
            due += max(0, used - before) * REPAYMENT / max(1, self._workers)
            if due > now and worker in self._aside and not self._idle:
                worker.hold(True)
                while trio.current_time() < due and not self._idle:
                    await trio.sleep(POLL_SECONDS)
                worker.hold(False)
            due = min(due, trio.current_time())  # time that nobody needed is not owed

    async def _until_one_leaves(self, block: Block) -> None:
        while self._field.issuperset(labels_of(*block)):
            await trio.sleep(POLL_SECONDS)

    def _keep_spare(self, worker: WorkerProcess | None) -> None:
        if self._spare:
            self._spare.dismiss()
        self._spare = worker

    def _next_job(self, worker: Worker) -> _Job | None:
        """Asks the ladders by turns."""
        room, local = self._has_room_aside(worker), isinstance(worker, WorkerProcess)
        for _ in range(len(self._runs)):
            self._runs.rotate()
            if block := self._runs[0].next_block(self._workers, room, local):
                return _Job(self._runs[0], [replace(match, field=self._field) for match in block])
        return None
