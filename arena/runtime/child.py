"""A running command, seen from the referee: its output, and why it ended."""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Callable

from arena.errors import HostError, keyword
from arena.runtime import system
from arena.runtime.command import Command, Exit
from arena.runtime.confinement import OUTPUT_BYTES

_TAIL_CHARACTERS = 2000


class Child:
    """A running command. Nothing that it starts outlives `stop()`, or this process."""

    def __init__(self, command: Command) -> None:
        self._output = b""
        self._untaken = 0
        self._lock = threading.Lock()
        self._exit: Exit | None = None
        self._stopped = False
        self.on_usage: Callable[[float], None] = lambda seconds: None
        """Called from another thread with the tree's processor time, whenever that has grown."""
        try:
            with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
                output, sink = system.open_output(command.terminal)
                ours.callback(os.close, output)
                theirs.callback(os.close, sink)
                self._tree = system.ProcessTree(command, sink)
                ours.pop_all()
        except OSError as error:
            if command.scratch:
                shutil.rmtree(command.scratch, ignore_errors=True)
            raise HostError(
                f"This machine cannot start another process ({error.strerror})",
                hint="free what it lacks or use fewer " + keyword("jobs") + ".",
            ) from error
        self.pid = self._tree.pid
        """The root of its processes, for `system.descendants`."""
        self._printed: int | None = output
        """Its output's descriptor, until that has ended. Only the lock's holder reads from it."""
        self.drainer = threading.Thread(target=self._drain, args=[output], daemon=True)
        self.drainer.start()

    def wait(self, seconds: float) -> Exit | None:
        """Waits for it to end, and gives None if it still runs after that long."""
        if self._exit is None and self._tree.wait(seconds):
            self.stop()
            self._exit = self._tree.explain()
        return self._exit

    def stop(self) -> None:
        """Kills the whole tree, and reads the last of its output."""
        if not self._stopped:
            self._stopped = True
            self._tree.kill()
            self.drainer.join(1)
            self._exit = Exit(None, "was stopped")

    def broken_limit(self) -> str | None:
        """Tells how it was over a limit when it was stopped, if it was."""
        return self._tree.broken_limit()

    def tail(self) -> str:
        """The last lines that it printed."""
        # After a crash, Python lists every extension module, which would crowd out the traceback.
        output = re.sub(rb"\nExtension modules: .*", b"", self._output)
        return _decoded(output[-_TAIL_CHARACTERS:]).strip()

    def take_output(self) -> str:
        """The end of what it printed since the last call."""
        self._read_printed()  # the drainer may not have had a turn since the last answer
        with self._lock:
            output, self._untaken = self._output[-self._untaken :] if self._untaken else b"", 0
        return _decoded(output)

    def _drain(self, output: int) -> None:
        self._tree.watch(output, self._read_printed, lambda seconds: self.on_usage(seconds))
        os.close(output)

    def _read_printed(self) -> bool:
        """Takes in the output that waits, but only so much of a flood. False means it has ended."""
        with self._lock:
            most = self._untaken + OUTPUT_BYTES
            while self._printed is not None and self._untaken < most:
                if (chunk := system.read_pipe(self._printed, 0)) is None:
                    break
                self._output = (self._output + chunk)[-OUTPUT_BYTES:]
                self._untaken += len(chunk)
                if not chunk:
                    self._printed = None
            return self._printed is not None


def _decoded(output: bytes) -> str:
    return output.decode(errors="replace").replace(os.linesep, "\n")
