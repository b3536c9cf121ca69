"""The bot's own program, at the other end of two pipes."""

import os
import select
import subprocess
import sys
from collections.abc import Sequence
from typing import NoReturn

FLUSH_HINT = (
    "If the bot has printed its answer, it forgot to flush: end each answer with a newline, and "
    "flush standard output, as endl, fflush(stdout) or out.flush() does."
)
_LONGEST_LINE = 1 << 16


class LineProgram:
    """A running command. When that ends, this process ends in the same way."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            _exit(127, f"Cannot run {command[0]}: {error.strerror}")
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout.fileno()
        self._unread = b""

    def send(self, lines: str) -> None:
        try:
            self._input.write(lines.encode())
            self._input.flush()
        except BrokenPipeError:
            self._follow_it()

    def read_line(self, patience: float) -> str:
        """Waits for a line that is not blank, and remarks on a silence of so many seconds.

        Only the referee's clock ends the wait, and `arena debug` has none.
        """
        while b"\n" not in self._unread:
            if len(self._unread) >= _LONGEST_LINE:
                if not self._unread.startswith(b"note "):
                    break
                self._unread = self._unread[:_LONGEST_LINE]  # far more than is kept of it
            if not self._has_printed(patience):
                print(f"arena: No answer after {patience:g} s. {FLUSH_HINT}", file=sys.stderr)
            self._read()
        line, _, rest = self._unread.partition(b"\n")
        self._unread = rest.lstrip()
        return line.decode("utf-8-sig", "replace").strip()  # .NET may begin with a byte-order mark

    def unasked(self) -> str:
        """Gives the first line, or part of one, that it has printed beyond its answers so far."""
        if not self._unread and self._has_printed(0):
            self._read()
        return self._unread.partition(b"\n")[0].decode(errors="replace").strip()

    def _has_printed(self, seconds: float) -> bool:
        return bool(select.select([self._output], [], [], seconds)[0])

    def _read(self) -> None:
        if not (printed := os.read(self._output, _LONGEST_LINE)):
            self._follow_it()
        self._unread = (self._unread + printed).lstrip()

    def _follow_it(self) -> NoReturn:
        code = self._process.wait()
        early = "arena: A bot reads lines until its input ends, as one process plays many games."
        _exit(
            128 - code if code < 0 else code, "" if code else early
        )  # a signal, as shells tell it


def _exit(code: int, remark: str) -> NoReturn:
    if remark:
        print(remark, file=sys.stderr, flush=True)
    os._exit(code)  # a normal exit would wait for gRPC's threads
