"""The trio loop: keeps every worker busy, and hands each result on exactly once."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

import trio

from arena.errors import HostError
from arena.referee.match import Match, MatchResult
from arena.tournament.backlog import Backlog
from arena.tournament.workers import Crew, Worker, WorkerGoneError, WorkerLostError

log = logging.getLogger(__name__)

OnResult = Callable[[Match, MatchResult], bool]
"""Returns whether to go on."""

_MOST_LOSSES = 5


def run_matches(
    matches: Sequence[Match], crew: Crew, on_result: OnResult, in_order: bool = False
) -> None:
    """Returns when all are played or `on_result` has had enough. No worker is left running."""
    if not matches:
        return
    try:
        trio.run(
            _Scheduler(Backlog(matches, in_order), on_result).run,
            crew,
            matches,
            # Otherwise Ctrl-C could strike between a commit and its bookkeeping, or in clean-up.
            restrict_keyboard_interrupt_to_checkpoints=True,
        )
    except BaseExceptionGroup as group:
        first: BaseException = group.subgroup(KeyboardInterrupt) or group
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from first.__cause__


class _Scheduler:
    def __init__(self, backlog: Backlog, on_result: OnResult) -> None:
        self._backlog = backlog
        self._on_result = on_result
        self._workers = 0
        self._losses: Counter[tuple[int, int]] = Counter()
        self._reported = trio.Event()
        self._end = trio.CancelScope()

    async def run(self, crew: Crew, matches: Sequence[Match]) -> None:
        with self._end:
            async with trio.open_nursery() as nursery:
                await crew.supply(matches, lambda worker: nursery.start_soon(self._work, worker))

    async def _work(self, worker: Worker) -> None:
        self._workers += 1
        while not self._end.cancel_called:
            match = self._backlog.take(worker)
            if match is None:
                await self._reported.wait()
                continue
            try:
                result = await worker.play(match)
            except WorkerLostError as loss:
                self._note(match, loss)
                self._report(worker, match)
                if isinstance(loss, WorkerGoneError):
                    break
            else:
                if not self._end.cancel_called and not self._on_result(match, result):
                    self._end.cancel()
                self._report(worker, result.rest)
        self._workers -= 1

    def _report(self, worker: Worker, rest: Match | None) -> None:
        self._backlog.report(worker, rest, self._workers)
        self._reported.set()
        self._reported = trio.Event()
        if self._backlog.done:
            self._end.cancel()

    def _note(self, match: Match, loss: WorkerLostError) -> None:
        if self._end.cancel_called:
            return
        bots = ", ".join(entrant.label for entrant in match.entrants)
        self._losses[match.table, match.deals.start] += not isinstance(loss, WorkerGoneError)
        if self._losses[match.table, match.deals.start] >= _MOST_LOSSES:
            raise HostError(
                f"The match of {bots} lost its worker {_MOST_LOSSES} times, at last as {loss}; "
                "see that the machine has memory to spare."
            )
        log.warning("A worker was lost, as %s. The match of %s is played again.", loss, bots)
