"""What the loop needs of a worker, and the workers of this machine."""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from math import inf
from typing import Protocol, TypeVar, cast

import trio

from arena.errors import ArenaError, HostError, keyword
from arena.referee.match import Block, Match, MatchResult
from arena.runtime import machine, system
from arena.submissions.file_store import FileStore

T = TypeVar("T")

_SECONDS_TO_EXIT = 1.5


class WorkerLostError(Exception):
    """The block was not played. The worker can be given another."""


class WorkerGoneError(WorkerLostError):
    """The block was not played, and the worker will not come back."""


class Worker(Protocol):
    async def play(self, block: Block) -> list[MatchResult]: ...

    async def interrupt(self) -> None:
        """Ends the block under way and its bots, so that `play` raises WorkerLostError."""


class Workers(Protocol):
    count: int
    """How many there will be, as far as that is known beforehand."""

    async def supply(self, matches: Sequence[Match], employ: Callable[[Worker], None]) -> None:
        """Hands over workers fit for these matches until it is cancelled, then dismisses them."""


async def in_thread(function: Callable[..., T], *arguments: object) -> T:
    """Calls it in a thread, which cancelling leaves behind. A limit on threads could deadlock."""
    return await trio.to_thread.run_sync(
        function, *arguments, abandon_on_cancel=True, limiter=trio.CapacityLimiter(inf)
    )


class WorkerProcess:
    """A referee in a process of its own, started when needed and again if it dies."""

    def __init__(self, file_store: FileStore, core: int | None = None) -> None:
        """Starts nothing yet. Given a core, it and its bots will keep to that one."""
        self._file_store = file_store
        self._core = core
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False
        self._exit_by = 0.0
        self._lock = threading.Lock()
        self.twins: list[WorkerProcess] = []
        """All that were made from it or from one another. `LocalWorkers` dismisses them with it."""

    def twin(self, same_core: bool) -> "WorkerProcess":
        """Makes a further worker."""
        twin = WorkerProcess(self._file_store, self._core if same_core else None)
        self.twins[:] = [each for each in self.twins if not each._has_gone()] + [twin]
        twin.twins = self.twins
        return twin

    def _has_gone(self) -> bool:
        return self._dismissed and (self._process is None or self._process.poll() is not None)

    async def play(self, block: Block) -> list[MatchResult]:
        return await in_thread(self.play_and_wait, block)

    async def interrupt(self) -> None:
        self._hang_up()

    def hold(self, held: bool) -> None:
        """Makes the match under way wait before it asks a bot again, or lets it go on."""
        if self._process and self._process.stdin:
            with suppress(OSError, ValueError):  # `play` finds that it has ended
                self._process.stdin.write(pickle.dumps(held))
                self._process.stdin.flush()

    def processor_time(self) -> float:
        """Gives the seconds that its bots have used."""
        pid = self._process.pid if self._process else None
        return system.total_time(pid, system.descendants(pid)) if pid else 0.0

    def play_and_wait(self, block: Block) -> list[MatchResult]:
        return cast("list[MatchResult]", self._exchange(block))

    def call(self, function: Callable[[], T]) -> T:
        """Calls a picklable function in the process, and logs here what it logs there."""
        return cast("T", self._exchange(function))

    def _exchange(self, job: object) -> object:
        process = self._running()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(job))  # in one piece, as `hold` writes too
            process.stdin.flush()
            while isinstance(answer := pickle.load(process.stdout), logging.LogRecord):
                logging.getLogger(answer.name).log(answer.levelno, answer.msg)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._hang_up()
            self.wait()
            raise WorkerLostError(f"its process ended with the status {process.poll()}") from None
        if isinstance(answer, ArenaError):
            raise answer
        return answer

    def dismiss(self) -> None:
        """Makes it end its bots and exit, also in mid-match."""
        with self._lock:
            self._dismissed = True
        self._hang_up()

    def wait(self) -> None:
        if process := self._process:
            try:
                process.wait(self._exit_by - time.monotonic())
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def _hang_up(self) -> None:
        self._exit_by = time.monotonic() + _SECONDS_TO_EXIT
        if self._process and self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._dismissed:
                raise WorkerGoneError("it was dismissed")
            if self._process is None or self._process.returncode is not None:
                self._process = self._start()
                system.pass_on_niceness(self._process.pid)
                if self._core is not None:
                    system.keep_to_core(self._process.pid, self._core)
            return self._process

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            # Ctrl-C is for the tournament, which then dismisses it.
            argv = [sys.executable, "-P", "-m", "arena.quick_start", "arena.execution.worker_main"]
            environment = {"GRPC_VERBOSITY": "ERROR", **os.environ}
            return system.start_apart([*argv, str(self._file_store.root)], environment)
        except OSError as error:
            raise HostError(
                f"This machine cannot start a worker ({error.strerror})",
                hint="free what it lacks or use fewer " + keyword("jobs") + ".",
            ) from error


class LocalWorkers:
    def __init__(self, file_store: FileStore, jobs: int | None) -> None:
        """By default, a worker for each core that this process may use."""
        self._file_store = file_store
        self._cores = machine.cores()
        self.count = jobs or machine.core_count()

    async def supply(self, matches: Sequence[Match], employ: Callable[[Worker], None]) -> None:
        with self.processes(len(matches)) as workers:
            for worker in workers:
                employ(worker)
            await trio.sleep_forever()

    @contextmanager
    def processes(self, jobs: int) -> Iterator[list[WorkerProcess]]:
        """Gives the workers for so many jobs, and dismisses them when the block ends."""
        # Waking a bot on another core is slow. But a run that leaves cores free must be able to
        # move, or several such runs would crowd onto the first ones.
        pinned = len(self._cores) == self.count <= jobs
        cores = self._cores if pinned else [None] * self.count
        workers = [WorkerProcess(self._file_store, core) for core in cores]
        try:
            yield workers
        finally:
            workers = workers + [twin for worker in workers for twin in worker.twins]
            for worker in workers:
                worker.dismiss()
            for worker in workers:
                worker.wait()


@contextmanager
def side_by_side(
    workers: LocalWorkers, functions: Sequence[Callable[[], T]]
) -> Iterator[list[Future[T]]]:
    """Begins to call the functions, in order. Those still running end with the block.

    A function whose worker dies is called once more, and then gives WorkerLostError.
    """
    futures: list[Future[T]] = [Future() for _ in functions]
    waiting = deque(zip(functions, futures, strict=True))

    def work(worker: WorkerProcess) -> None:
        with suppress(IndexError):
            while True:
                function, future = waiting.popleft()
                try:
                    future.set_result(_call(worker, function))
                except Exception as error:
                    future.set_exception(error)

    with workers.processes(len(functions)) as processes:
        # Not an executor, whose threads would keep a stopped program waiting for a long build.
        for worker in processes[: len(functions)]:
            threading.Thread(target=work, args=[worker], daemon=True).start()
        yield futures


def _call(worker: WorkerProcess, function: Callable[[], T]) -> T:
    try:
        return worker.call(function)
    except WorkerLostError:
        return worker.call(function)
