"""A command under a supervisor, seen from the referee: its output, and why it ended."""

import contextlib
import os
import re
import selectors
import shutil
import signal
import subprocess
import sys
import threading
import tty
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import HostError, keyword
from arena.runtime import supervisor
from arena.runtime.confinement import MB, MOST_PROCESSES, MOST_THREADS, OUTPUT_BYTES

_SANDBOX_PROCESSES = 2
_TAIL_CHARACTERS = 2000

Pipes = tuple[int, int]
"""Descriptors for a command's input and output. Without them it reads nothing, and is recorded."""


@dataclass(frozen=True)
class Command:
    """All that it takes to start something."""

    argv: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    sandboxed: bool
    memory: int
    processes: int = MOST_PROCESSES
    threads: int = MOST_THREADS
    scratch: Path | None = None
    """A folder to remove when the command ends."""
    pipes: Pipes | None = None
    tmp: int = 0
    """The most that the sandbox's /tmp may hold, where the sandbox cannot see to that itself."""
    terminal: bool = False
    """Whether it prints to a terminal, so that C's stdio does not hold its lines back."""


@dataclass(frozen=True)
class Exit:
    """Why a command ended."""

    code: int | None
    """None if it was ended for breaking a limit."""
    story: str
    """Such as "exited with code 3"."""


class Child:
    """A running command. Nothing that it starts outlives `stop()`, or this process."""

    def __init__(self, command: Command) -> None:
        self._command = command
        self._output = b""
        self._untaken = 0
        self._lock = threading.Lock()
        self._exit: Exit | None = None
        self._report = b""
        self._reported = threading.Event()
        self.on_usage: Callable[[float], None] = lambda seconds: None
        """Called from another thread with the tree's processor time, whenever that has grown."""
        extra = _SANDBOX_PROCESSES if command.sandboxed else 0
        limits = [command.memory, command.processes + extra, command.threads + extra, command.tmp]
        arguments = [" ".join(map(str, numbers)) for numbers in (command.pipes or (), limits)]
        program = [sys.executable, "-I", "-S", supervisor.__file__, str(command.scratch or "")]
        try:
            with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
                output, sink = open_terminal() if command.terminal else os.pipe()
                ours.callback(os.close, output)
                theirs.callback(os.close, sink)
                self._supervisor = subprocess.Popen(
                    [*program, *arguments, *command.argv],
                    cwd=command.folder,
                    env=command.environment,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=sink,
                    pass_fds=command.pipes or (),
                    bufsize=0,
                    start_new_session=True,  # Ctrl-C is for arena, and must not look like a crash
                )
                ours.pop_all()
        except OSError as error:
            if command.scratch:
                shutil.rmtree(command.scratch, ignore_errors=True)
            raise HostError(
                f"This machine cannot start another process ({error.strerror})",
                hint="free what it lacks or use fewer " + keyword("jobs") + ".",
            ) from error
        self.pid = self._supervisor.pid
        """The supervisor's. The command and all that it starts lie below it."""
        os.set_blocking(output, False)
        self._printed: int | None = output
        """Its output's descriptor, until that has ended. Only the lock's holder reads from it."""
        self.drainer = threading.Thread(target=self._drain, args=[output], daemon=True)
        self.drainer.start()

    def wait(self, seconds: float) -> Exit | None:
        """Waits for it to end, and gives None if it still runs after that long."""
        if self._exit is None:
            try:
                self._supervisor.wait(seconds)
            except subprocess.TimeoutExpired:
                return None
            self._reported.wait()
            self.stop()
            self._exit = self._explain(self._report.decode())
        return self._exit

    def stop(self) -> None:
        """Kills the whole tree, and reads the last of its output."""
        process = self._supervisor
        assert process.stdin
        if process.stdin.closed:
            return
        process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(5)
        if process.returncode != 0:  # outside the sandbox, a bot can stop or kill its supervisor
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.drainer.join(1)
        self._exit = Exit(None, "was stopped")

    def tail(self) -> str:
        """The last lines that it printed."""
        # After a crash, Python lists every extension module, which would crowd out the traceback.
        output = re.sub(rb"\nExtension modules: .*", b"", self._output)
        return output[-_TAIL_CHARACTERS:].decode(errors="replace").strip()

    def take_output(self) -> str:
        """The end of what it printed since the last call."""
        with self._lock:
            self._read_printed()  # the drainer may not have had a turn since the last answer
            output, self._untaken = self._output[-self._untaken :] if self._untaken else b"", 0
        return output.decode(errors="replace")

    def _drain(self, output: int) -> None:
        assert self._supervisor.stdout
        with (
            open(output, "rb", buffering=0) as printed,
            self._supervisor.stdout as reports,
            selectors.PollSelector() as selector,
        ):
            selector.register(printed, selectors.EVENT_READ)
            selector.register(reports, selectors.EVENT_READ)
            while selector.get_map():
                for ready, _ in selector.select():
                    if ready.fileobj is printed:
                        with self._lock:
                            self._read_printed()
                        ended = self._printed is None
                    else:
                        self._take_reports(chunk := os.read(ready.fd, OUTPUT_BYTES))
                        ended = not chunk
                    if ended:
                        selector.unregister(ready.fd)

    def _read_printed(self) -> None:
        """Takes in the output that waits, but only so much of a flood."""
        most = self._untaken + OUTPUT_BYTES
        while self._printed is not None and self._untaken < most:
            try:
                chunk = os.read(self._printed, OUTPUT_BYTES)
            except BlockingIOError:
                return
            except OSError:  # how a terminal says that its other end is closed
                chunk = b""
            self._output = (self._output + chunk)[-OUTPUT_BYTES:]
            self._untaken += len(chunk)
            if not chunk:
                self._printed = None

    def _take_reports(self, chunk: bytes) -> None:
        """Takes in the supervisor's lines, each of which it writes whole."""
        for line in chunk.splitlines():
            if line.startswith(b"used "):
                self.on_usage(float(line[5:]))
            else:
                self._report = line
        if not chunk:
            self._reported.set()

    def _explain(self, report: str) -> Exit:
        command = self._command
        match report.split():
            case ["limit", "memory"]:
                return Exit(None, f"used more than {command.memory / MB:g} MB of memory")
            case ["limit", "processes"]:
                return Exit(None, f"ran more than {command.processes} processes")
            case ["limit", "threads"]:
                return Exit(None, f"ran more than {command.threads} threads")
            case ["limit", "tmp"]:
                return Exit(None, f"put more than {command.tmp / MB:g} MB into /tmp or /dev/shm")
            case ["exit", code]:
                return Exit(int(code), _exit_story(int(code)))
        if command.sandboxed or self._supervisor.returncode > 0:
            raise HostError(
                f"A bot's supervisor {_exit_story(self._supervisor.returncode)}",
                hint="see that this machine has memory and processes to spare.",
            )
        return Exit(
            self._supervisor.returncode, "was killed, and so was the process that guards it"
        )


def open_terminal() -> tuple[int, int]:
    """Opens the two ends of a terminal that passes text on unchanged and controls no process."""
    reading, writing = os.openpty()
    tty.setraw(writing)
    return reading, writing


def _exit_story(code: int) -> str:
    try:
        # The sandbox, like a shell, reports a signal as 128 plus its number.
        return f"was killed by {signal.Signals(-code if code < 0 else code - 128).name}"
    except ValueError:
        return f"exited with code {code}"
