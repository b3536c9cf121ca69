"""A command under a supervisor, seen from the referee: its output, and why it ended."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import HostError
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
        extra = _SANDBOX_PROCESSES if command.sandboxed else 0
        limits = [command.memory, command.processes + extra, command.threads + extra]
        pipes = " ".join(map(str, command.pipes or ()))
        arguments = [str(command.scratch or ""), pipes, *map(str, limits), *command.argv]
        try:
            self._supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", supervisor.__file__, *arguments],
                cwd=command.folder,
                env=command.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=command.pipes or (),
                bufsize=0,
                start_new_session=True,  # Ctrl-C is for arena, and must not look like a crash
            )
        except OSError as error:
            if command.scratch:
                shutil.rmtree(command.scratch, ignore_errors=True)
            raise HostError(
                f"This machine cannot start another process ({error.strerror}); "
                "free what it lacks or use fewer `jobs=`."
            ) from error
        self.pid = self._supervisor.pid
        """The supervisor's. The command and all that it starts lie below it."""
        self.drainer = threading.Thread(target=self._drain, daemon=True)
        self.drainer.start()

    def wait(self, seconds: float) -> Exit | None:
        """Waits for it to end, and gives None if it still runs after that long."""
        if self._exit is None:
            try:
                self._supervisor.wait(seconds)
            except subprocess.TimeoutExpired:
                return None
            assert self._supervisor.stdout
            report = self._supervisor.stdout.read().decode()
            self.stop()
            self._exit = self._explain(report)
        return self._exit

    def stop(self) -> None:
        """Kills the whole tree, and reads the last of its output."""
        process = self._supervisor
        assert process.stdin and process.stdout
        if process.stdin.closed:
            return
        process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(5)
        if process.returncode != 0:  # outside the sandbox, a bot can stop or kill its supervisor
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        process.stdout.close()
        self.drainer.join(1)
        self._exit = Exit(None, "was stopped")

    def tail(self) -> str:
        """The last lines that it printed."""
        return self._output[-_TAIL_CHARACTERS:].decode(errors="replace").strip()

    def take_output(self) -> str:
        """The end of what it printed since the last call."""
        with self._lock:
            output, self._untaken = self._output[-self._untaken :] if self._untaken else b"", 0
        return output.decode(errors="replace")

    def _drain(self) -> None:
        assert self._supervisor.stderr
        with self._supervisor.stderr as pipe:
            while chunk := pipe.read(OUTPUT_BYTES):
                with self._lock:
                    self._output = (self._output + chunk)[-OUTPUT_BYTES:]
                    self._untaken += len(chunk)

    def _explain(self, report: str) -> Exit:
        command = self._command
        match report.split():
            case ["limit", "memory"]:
                return Exit(None, f"used more than {command.memory / MB:g} MB of memory")
            case ["limit", "processes"]:
                return Exit(None, f"ran more than {command.processes} processes")
            case ["limit", "threads"]:
                return Exit(None, f"ran more than {command.threads} threads")
            case ["exit", code]:
                return Exit(int(code), _exit_story(int(code)))
        if command.sandboxed or self._supervisor.returncode > 0:
            raise HostError(
                f"A bot's supervisor {_exit_story(self._supervisor.returncode)}; see that "
                "this machine has memory and processes to spare."
            )
        return Exit(
            self._supervisor.returncode, "was killed, and so was the process that guards it"
        )


def _exit_story(code: int) -> str:
    try:
        # The sandbox, like a shell, reports a signal as 128 plus its number.
        return f"was killed by {signal.Signals(-code if code < 0 else code - 128).name}"
    except ValueError:
        return f"exited with code {code}"
