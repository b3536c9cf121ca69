"""Talks to a bot that reads text, over its standard input and output."""

import os
from collections import deque
from collections.abc import Sequence
from math import inf
from time import monotonic

from arena.protocols.dialogue import Dialogue, EngineSettings, MistakeError, NewClock, Talk
from arena.protocols.gtp import Gtp
from arena.protocols.lines import Lines
from arena.protocols.uci import Uci
from arena.runtime import system
from arena.runtime.command import Pipes
from arena.runtime.hints import FLUSH_HINT
from arena.runtime.program import Manifest
from arena.v1 import PROTOCOL_VERSION, bot_pb2

PipeReply = bot_pb2.HelloResponse | bot_pb2.PlayResponse | NewClock | MistakeError | EOFError

_DIALOGUES: dict[str, type[Dialogue]] = {"lines": Lines, "uci": Uci, "gtp": Gtp}
_LONGEST_LINE = 1 << 16
_SECONDS_TO_LOAD, _SECONDS_OVERDUE = 5, 2
_LINES_QUOTED, _WIDTH_QUOTED = 8, 200


class PipeConnection:
    """Takes the requests of a gRPC `Connection`. It works only within `receive`, with no thread.

    After a wrong line, nobody can tell which question a later one answers, so ask nothing more.
    """

    def __init__(self, manifest: Manifest, console: int | None = None) -> None:
        """`console` is where a person watches a bot that has no clock, and is told of a silence."""
        self._console = console
        self._patience: float = _SECONDS_TO_LOAD
        their_input, self._input = system.open_input()
        self._output, their_output = system.open_output()
        self.theirs: Pipes = their_input, their_output
        """The ends to start the bot with. Call `greet` then."""
        self._open = [self._input, self._output, *self.theirs]
        self.dialogue = _DIALOGUES[manifest.protocol](self, _settings(manifest))
        self.greeting = self.dialogue.greeting
        self._talk: Talk[PipeReply] = self._greet()
        self._wants_line = False
        self._unsent = b""
        self._lines: deque[str] = deque()
        self._partial: bytes | None = b""
        """The start of a line, or None while the rest of an overlong one is skipped."""
        self._last: deque[str] = deque(maxlen=2 * _LINES_QUOTED)
        self._ended = False

    def greet(self) -> None:
        """Lets go of the bot's ends, so that its exit ends the pipes."""
        while len(self._open) > 2:
            os.close(self._open.pop())

    def send(self, request: bytes) -> None:
        message = bot_pb2.PlayRequest.FromString(request)
        self._talk, self._wants_line = self.dialogue.answer(message), False
        if self._console is not None:
            bank = sum(turn.bank_ms for turn in message.turns)
            self._patience = (message.table.move_time_ms + bank) / 1000 + _SECONDS_OVERDUE

    def receive(self, seconds: float) -> PipeReply | None:
        """Carries the dialogue on until it has a reply, and gives None if that takes longer."""
        if self._console is None or seconds < self._patience:
            return self._carry_on(seconds)
        if (reply := self._carry_on(self._patience)) is None:
            remark = f"arena: No answer after {self._patience:g} s. {FLUSH_HINT}\n"
            os.write(self._console, remark.encode())
            self._patience = inf
        return reply

    def write(self, lines: str) -> None:
        self._unsent += lines.encode()

    def unasked(self) -> Sequence[str]:
        if not self._lines:
            self._read(0)
        return [*self._lines, *_lines_of(self._partial)] if self._partial else self._lines

    def last_lines(self) -> str:
        """Gives the end of what the bot has printed to its standard output."""
        self._read(0)
        lines = list(filter(None, [*self._last, *_lines_of(self._partial or b"")]))
        return "\n".join(line[:_WIDTH_QUOTED] for line in lines[-_LINES_QUOTED:])

    def close(self) -> None:
        while self._open:
            os.close(self._open.pop())

    def _greet(self) -> Talk[PipeReply]:
        yield from self.dialogue.greet()
        return bot_pb2.HelloResponse(protocol_version=PROTOCOL_VERSION, games_at_once=1)

    def _carry_on(self, seconds: float) -> PipeReply | None:
        deadline, has_looked = monotonic() + seconds, False
        while not self._unsent or self._flush(deadline - monotonic()):
            if self._wants_line and not self._lines:
                if self._ended:
                    return EOFError()
                # Past the deadline, read only once: the answer may be there, but so may a flood.
                if (left := deadline - monotonic()) <= 0 and has_looked:
                    break
                has_looked = True
                self._read(left)
                continue
            try:
                talk = self._talk
                clock = talk.send(self._lines.popleft()) if self._wants_line else next(talk)
            except StopIteration as done:
                reply: PipeReply = done.value
                if not self._unsent:
                    return reply
                self._talk, self._wants_line = _held_back(reply), False
            except MistakeError as mistake:
                return mistake
            else:
                self._wants_line = clock is None
                if clock:
                    return clock
        return None

    def _flush(self, seconds: float) -> bool:
        """Writes what is due, and tells whether all of it has been taken."""
        try:
            self._unsent = self._unsent[system.write_pipe(self._input, self._unsent, seconds) :]
        except BrokenPipeError:
            self._unsent, self._ended = b"", True
        return not self._unsent

    def _read(self, seconds: float) -> None:
        if not (chunk := system.read_pipe(self._output, seconds)):
            self._ended |= chunk is not None
            return
        if self._partial is None:
            _, line_end, chunk = chunk.partition(b"\n")
            if not line_end:
                return
        whole, line_end, self._partial = ((self._partial or b"") + chunk).rpartition(b"\n")
        lines = _lines_of(whole) if line_end else []
        if len(self._partial) >= _LONGEST_LINE:
            lines, self._partial = lines + _lines_of(self._partial), None
        self._lines += lines
        self._last += lines


def _held_back(reply: PipeReply) -> Talk[PipeReply]:
    """Gives a reply once the lines before it have been written."""
    yield from ()
    return reply


def _lines_of(data: bytes) -> list[str]:
    # .NET may begin its output with a byte order mark.
    text = data.decode(errors="replace").removeprefix("\ufeff").replace("\n\ufeff", "\n")
    return list(map(str.strip, text.split("\n")))


def _settings(manifest: Manifest) -> EngineSettings:
    params: list[tuple[str, float | str]] = []
    for name, param in manifest.params:
        ends = [] if isinstance(param.default, str) else [param.low, param.high]
        params += [(name, value) for value in (param.default, *ends)]
    return EngineSettings(manifest.go, manifest.options, params)
