"""Spares the tests whose subject is not a process the start of workers and bots.

Each start imports the SDK, which costs more than most tests' games. So SDK bots are forked from a
warm process, a worker's referee runs in a thread, and a house bot's process serves test after test,
each on a stream of its own. Every bot is still a real process behind gRPC.
"""

import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from arena.execution import worker_main, workers
from arena.runtime import process, system
from arena.runtime.launch import Launch, _environment
from arena.runtime.supervisor import descendants
from arena.shipped import shipped

_PYTHON_PATH = os.environ.get("PYTHONPATH")
_BOT_ENVIRONMENT = _environment(Path("/tmp"), None, uses_sdk=True)
_idle = defaultdict(list)


@contextmanager
def forked_bots():
    """SDK bots that this process starts then run without the sandbox, whatever was asked."""
    start = Launch.__init__

    def unsandboxed(self, program, folders, confinement, pipes=None, console=None):
        if program.manifest.script and not pipes:
            confinement = replace(confinement, sandboxed=False)
        start(self, program, folders, confinement, pipes, console)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Launch, "__init__", unsandboxed)
        patch.setattr(system, "ProcessTree", _ForkedTree)
        yield


@contextmanager
def shared_processes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(process, "Launch", _launch)
        patch.setattr(workers, "WorkerProcess", _WorkerThread)
        yield


def stop_idle_bots():
    while _idle:
        for bot in _idle.popitem()[1]:
            bot.stop()
    _fork_server.stop()


class _ForkServer:
    """Talks to fork_server.py, which it starts when that is first needed."""

    def __init__(self):
        self._process = None
        self._lock = threading.Lock()

    def fork(self, order, streams):
        """Gives the new process's id, and a descriptor that is readable once it has ended."""
        with self._lock:
            if not self._process:
                self._start()
            socket.send_fds(self._orders, [pickle.dumps(order)], streams)
            pid, (ended,), _, _ = socket.recv_fds(self._orders, 100, 1)
        return int(pid), ended

    def stop(self):
        if self._process:
            self._orders.close()
            self._process.wait()
            self._process = None

    def _start(self):
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("fork_server.py")],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                env=_BOT_ENVIRONMENT,
                start_new_session=True,
            )


_fork_server = _ForkServer()


class _ForkedTree(system.ProcessTree):
    def _supervise(self, arguments, sink, streams):
        command = self._command
        if command.sandboxed or streams or "arena.sdk.__main__" not in command.argv:
            return super()._supervise(arguments, sink, streams)
        return _Forked((arguments, str(command.folder), dict(command.environment)), sink)


class _Forked:
    """As much of a Popen as a ProcessTree uses."""

    returncode = None

    def __init__(self, order, sink):
        (lifeline, held), (reports, reported) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(held, "wb", 0), os.fdopen(reports, "rb", 0)
        self.pid, self._ended = _fork_server.fork(order, [lifeline, reported, sink])
        os.close(lifeline)
        os.close(reported)

    def wait(self, seconds=None):
        if self.returncode is None:
            (poller := select.poll()).register(self._ended)
            if not poller.poll(None if seconds is None else 1000 * seconds):
                raise subprocess.TimeoutExpired("supervisor", seconds)
            self.returncode = 0
            os.close(self._ended)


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
    kind = system.ProcessTree, confinement.sandboxed, confinement.memory
    idle = _idle[program.files, program.manifest.script, kind]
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
