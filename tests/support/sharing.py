"""Spares the tests whose subject is not a process the start of workers and house bots.

Each start imports gRPC, which costs more than most tests' games. So a worker's referee runs in a
thread, and a house bot's process serves test after test, each on a stream of its own. All other
bots start afresh, and every bot is a real process behind gRPC.
"""

import os
import pickle
import signal
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import cache

import pytest

from arena.execution import worker_main, workers
from arena.runtime import process
from arena.runtime.launch import Launch
from arena.runtime.supervisor import descendants
from arena.shipped import shipped

_PYTHON_PATH = os.environ.get("PYTHONPATH")
_idle = defaultdict(list)


@contextmanager
def shared_processes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(process, "Launch", _launch)
        patch.setattr(workers, "WorkerProcess", _WorkerThread)
        yield


def stop_idle_bots():
    while _idle:
        for launch in _idle.popitem()[1]:
            launch.stop()


class _WorkerThread(workers.WorkerProcess):
    """Answers as a worker does, but in the thread that asks. It cannot leave a match half-way."""

    def __init__(self, file_store, core=None):
        super().__init__(file_store, core)
        self._referee = worker_main._Referee(file_store)
        self._busy = threading.Lock()

    def _exchange(self, job):
        with self._busy:
            if self._dismissed:
                raise workers.WorkerGoneError("it was dismissed")
            answer = _sent(worker_main._answer(self._referee, _sent(job)))
        if isinstance(answer, Exception):
            raise answer
        return answer

    def wait(self):
        with self._busy:
            self._referee.close()


def _sent(value):
    return pickle.loads(pickle.dumps(value))


class _SharedLaunch(Launch):
    """A house bot, which has the same address for each of its callers."""

    _found = None

    def address(self):
        self._found = self._found or super().address()
        return self._found


class _Loan:
    """One caller's use of a shared house bot. Stopping it twice must not give it back twice."""

    def __init__(self, launch, idle):
        self.child, self.address = launch.child, launch.address
        self._launch, self._idle = launch, idle

    def stop(self):
        launch, self._launch = self._launch, None
        if launch:
            self.child.on_usage = lambda seconds: None
            for pid in descendants(self.child.pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)  # it may have been paused between its turns
            self._idle.append(launch)


def _launch(program, folders, confinement, pipes=None, console=None):
    # One that already runs would not find a plug-in that a test has installed.
    if pipes or os.environ.get("PYTHONPATH") != _PYTHON_PATH or not _is_house_bot(program, folders):
        return Launch(program, folders, confinement, pipes, console)
    idle = _idle[program.files, program.manifest.script, confinement.sandboxed, confinement.memory]
    with suppress(IndexError):
        while (launch := idle.pop()).child.wait(0):
            launch.stop()
        return _Loan(launch, idle)
    return _Loan(_SharedLaunch(program, folders, confinement), idle)


def _is_house_bot(program, folders):
    if not (program.files and program.manifest.script) or program.packages:
        return False
    script = folders.folder(program.files) / program.manifest.script
    return script.is_file() and script.read_bytes() in _house_sources()


@cache
def _house_sources():
    files = [*shipped("bots").glob("*.py"), *shipped("bots").glob("*/*.py")]
    return {file.read_bytes() for file in files if file.parent.name != "starters"}
