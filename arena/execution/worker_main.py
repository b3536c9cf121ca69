"""The worker process: reads pickled blocks or calls, and writes their results and its log."""

import gc
import logging
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

import grpc._common
import grpc._server  # caches its bytecode for bots with a server of their own, which cannot

import arena.sdk.__main__  # noqa: F401  (likewise)
from arena.errors import ArenaError, HostError, Phrase, keyword
from arena.referee.match import Block, Match, MatchResult
from arena.referee.play import play_block
from arena.referee.relay import go_ahead
from arena.referee.windows import Windows
from arena.runtime import system
from arena.runtime.pool import Pool
from arena.submissions.file_store import FileStore

_SECONDS_TO_TIDY_UP = 1.0
_MATCHES_A_POOL = 20_000  # a ladder never ends, so what is remembered of its matches must

Job = Block | Callable[[], object]


class _Outbox(logging.Handler):
    """The pipe to the parent, which also shows what is logged here."""

    def __init__(self, pipe: BinaryIO) -> None:
        super().__init__()
        self._pipe = pipe

    def send(self, value: object) -> None:
        self._pipe.write(pickle.dumps(value))
        self._pipe.flush()

    def emit(self, record: logging.LogRecord) -> None:
        text = record.msg if isinstance(record.msg, Phrase) else self.format(record)
        record.msg, record.args, record.exc_info = text, None, None
        self.send(record)


class _Referee:
    """Keeps a pool from match to match, for as long as that is fair."""

    def __init__(self, file_store: FileStore) -> None:
        self._file_store = file_store
        self._pool: Pool | None = None
        self._windows = Windows()
        self._dealt: defaultdict[bytes, list[range]] = defaultdict(list)

    def play(self, block: Block) -> list[MatchResult]:
        first = block[0]
        if (
            not self._pool
            or self._pool.confinement != first.confinement
            or any(map(self._saw, block))
        ):
            self.close()
            self._pool = Pool(self._file_store, first.confinement)
        if first.field is not None:
            self._pool.keep_only(first.field)
        results = play_block(block, self._pool, windows=self._windows)
        for match, result in zip(block, results, strict=True):
            if played := len(match.deals) - (len(result.rest.deals) if result.rest else 0):
                self._dealt[match.table_key].append(match.deals[:played])
        if sum(map(len, self._dealt.values())) >= _MATCHES_A_POOL:
            self.close()
        return results

    def close(self) -> None:
        self._dealt.clear()
        self._windows = Windows()
        if self._pool:
            self._pool.clear()
            self._pool = None

    def _saw(self, match: Match) -> bool:
        """Whether its bots have met some of these deals, after a lost result or a reused seed."""
        deals = match.deals
        earlier = self._dealt[match.table_key]
        return any(seen.start < deals.stop and deals.start < seen.stop for seen in earlier)


def _listen(pipe: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """Queues the jobs that arrive, and ends this process when the pipe closes.

    A boolean is no job, but says whether to hold the one under way.
    """
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            message = pickle.load(pipe)
            (go_ahead.clear if message is True else go_ahead.set)()
            if not isinstance(message, bool):
                jobs.put(message)
    system.interrupt_main_thread()
    jobs.put(sys.exit)  # on Windows, a signal ends no wait for a job
    time.sleep(_SECONDS_TO_TIDY_UP)
    os._exit(1)


def _answer(referee: _Referee, job: Job) -> object:
    try:
        return job() if callable(job) else referee.play(job)
    except ArenaError as error:
        return error
    except (OSError, MemoryError) as error:
        return HostError(
            f"This machine has run short ({error})",
            hint="free that or use fewer " + keyword("jobs") + ".",
        )
    except Exception:
        return HostError(f"The referee failed:\n{traceback.format_exc()}")


def main() -> None:
    outbox = _Outbox(os.fdopen(os.dup(1), "wb"))
    logging.getLogger("arena").addHandler(outbox)
    logging.getLogger("arena").setLevel(logging.INFO)
    os.dup2(2, 1)  # a game's stray print must not land among the results
    # On Windows, loading a library hangs while a thread reads standard input.
    inbox = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    system.allow_many_descriptors()
    # Or each bot's reading thread wakes ten times a second, for signals that it never gets.
    grpc._common.MAXIMUM_WAIT_TIMEOUT = 3600
    gc.set_threshold(50_000)  # or it would keep walking the thousands of games in flight
    referee = _Referee(FileStore(Path(sys.argv[1])))
    jobs: SimpleQueue[Job] = SimpleQueue()
    try:
        threading.Thread(target=_listen, args=[inbox, jobs], daemon=True).start()
        while True:
            outbox.send(_answer(referee, jobs.get()))
    finally:
        try:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            referee.close()
        finally:
            os._exit(0)  # gRPC's threads can hold up an ordinary exit
