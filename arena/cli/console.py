"""Connects a bot to the user through pipes, so that it never holds the terminal itself."""

import codecs
import os
import select
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from arena.api.debug import open_terminal

_CHUNK = 1 << 16
_MOST_READS = 64  # more than a terminal holds, so that only a flood is left behind
_POLL_SECONDS = 0.1


class Console:
    """Passes on a bot's output as it comes, since a debugger's prompt ends no line."""

    def __init__(self, pipes: tuple[int, int], output: int, write: Callable[[str], None]) -> None:
        self.pipes = pipes
        """The bot's ends."""
        self._output = output
        self._write = write
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._lock = threading.Lock()

    def catch_up(self) -> None:
        """Passes on all that the bot has printed so far."""
        with self._lock, suppress(BlockingIOError):
            for _ in range(_MOST_READS):
                if text := self._decoder.decode(os.read(self._output, _CHUNK)):
                    self._write(text)


@contextmanager
def open_console(write: Callable[[str], None]) -> Iterator[Console]:
    """Relays our standard input to a bot, and what it prints to `write`."""
    bot_input, keyboard = os.pipe()
    output, bot_output = open_terminal()  # so that C's stdio does not hold its lines back
    os.set_blocking(output, False)
    console = Console((bot_input, bot_output), output, write)
    closing = threading.Event()

    def relay_output() -> None:
        while not closing.is_set():
            if select.select([output], [], [], _POLL_SECONDS)[0]:
                with suppress(BrokenPipeError):  # our reader has gone; the bot must not block
                    console.catch_up()

    threading.Thread(target=_relay_input, args=[keyboard], daemon=True).start()
    relay = threading.Thread(target=relay_output, daemon=True)
    relay.start()
    try:
        yield console
    finally:
        closing.set()
        relay.join()
        console.catch_up()
        for descriptor in (bot_input, output, bot_output):
            os.close(descriptor)


def _relay_input(keyboard: int) -> None:
    with suppress(OSError), open(keyboard, "wb") as pipe:
        while typed := os.read(0, _CHUNK):
            pipe.write(typed)
            pipe.flush()
