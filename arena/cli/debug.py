"""`arena debug`."""

import codecs
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import click

from arena.api import Arena, context_of
from arena.cli import options
from arena.cli.games import check_seat
from arena.cli.options import complete_bot
from arena.cli.terminal import duration, show, tell
from arena.competitions.debug import RecordedTurn, Rerun, rerun
from arena.engine.driver import Fault, Forfeit
from arena.engine.replay import Replay
from arena.entries.lookup import load_replay
from arena.games.contract import Action
from arena.runtime import system
from arena.standings.notices import describe
from arena.text import counted, quoted, safe

_CHUNK = 1 << 16
_MOST_READS = 64  # more than a terminal holds, so that only a flood is left behind
_POLL_SECONDS = 0.1


class Console:
    """Passes on a bot's output as it comes, since a debugger's prompt ends no line."""

    def __init__(self, pipes: tuple[int, int], output: int, write: Callable[[str], None]) -> None:
        self._pipes = pipes
        self._mask: Callable[[str], str] = str
        self._output = output
        self._write = write
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._lock = threading.Lock()

    def connect(self, mask: Callable[[str], str]) -> tuple[int, int]:
        """Gives the bot's ends of the pipes. What it prints goes through `mask`."""
        self._mask = mask
        return self._pipes

    def catch_up(self) -> None:
        """Passes on all that the bot has printed so far."""
        with self._lock:
            for _ in range(_MOST_READS):
                if not (printed := system.read_pipe(self._output, 0)):
                    return
                if text := self._decoder.decode(printed).replace(os.linesep, "\n"):
                    self._write(self._mask(text))


@contextmanager
def _open_console(write: Callable[[str], None]) -> Iterator[Console]:
    """Relays our standard input to a bot, and what it prints to `write`."""
    bot_input, keyboard = os.pipe()
    output, bot_output = system.open_output(terminal=True)  # or C's stdio holds lines back
    console = Console((bot_input, bot_output), output, write)
    closing = threading.Event()

    def relay_output() -> None:
        while not closing.is_set():
            system.wait_for_pipe(output, _POLL_SECONDS)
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


class _Transcript:
    """Puts what the bot prints under the move that it was printed in."""

    def __init__(self) -> None:
        self.heading = ""
        self._in_a_line = False

    def write(self, text: str) -> None:
        if heading := self.heading:
            self.heading = ""
            self.end_line()
            click.secho(f"-- {heading}", dim=True)
        click.echo(safe(text), nl=False)
        self._in_a_line = not text.endswith("\n")

    def end_line(self) -> None:
        if self._in_a_line:
            click.echo()
        self._in_a_line = False


@click.command()
@click.argument("game")
@click.argument("bot", required=False, shell_complete=complete_bot)
@options.setting(
    "--seat", "N", "The seat to put it in.", "the one that forfeited", type=click.IntRange(0)
)
@options.declared(*options.RUNNING)
@options.grants
@options.with_arena
def debug(contest: Arena, game: str, bot: str | None, seat: int | None, **flags: Any) -> None:
    """Show a bot a recorded game again, with no clock.

    GAME is an id from `arena games`, an exported file, or FILE:ID if that holds several games. BOT
    is a name, name@version or a path, and by default the version that played. It gets exactly what
    the seat saw, with its seed, and you see where it now chooses differently; the game goes on as
    recorded. It reads your input and prints to your screen, so print and breakpoint() work. The
    exit code is 1 if it fails.
    """
    played = load_replay(contest.folder, game)
    if seat is None and len(played.forfeits) != 1:
        seats = ", ".join(f"{number} for {label}" for number, label in enumerate(played.bots))
        raise click.UsageError(f"Choose a seat with --seat: {seats}.")
    seat = played.forfeits[0].seat if seat is None else seat
    check_seat(played, seat)
    if not played.deal_key:
        tell("Warning: The file has no deal_key, so the bot gets another seed than it had.")
    transcript = _Transcript()
    with (
        _open_console(transcript.write) as console,
        rerun(context_of(contest, flags), played, seat, bot, console.connect) as seated,
    ):
        session = _Session(played, seated, console, transcript)
        session.say(f"Game {played.id}: {describe(played.conditions)}", bold=True)
        session.say(f"{seated.label} is shown what {played.bots[seat]} saw from seat {seat}.\n")
        sys.exit(0 if session.run() else 1)


class _Session:
    def __init__(self, played: Replay, bot: Rerun, console: Console, transcript: _Transcript):
        self._played = played
        self._bot = bot
        self._console = console
        self._transcript = transcript
        self._differences: list[int] = []

    def run(self) -> bool:
        """Goes through the game, and returns whether the bot got through it."""
        for turn in self._bot.turns:
            self._next_heading(f"move {turn.move}")
            now, seconds = self._bot.ask(turn)
            if note := self._bot.note:
                self._console.catch_up()
                self._transcript.end_line()
                self._transcript.write("\n".join([*replace(note, seconds=seconds).lines(), ""]))
            if isinstance(now, Fault):
                self._show_fault(turn, now)
                return False
            self._compare(turn, now, seconds)
        self._next_heading("game over")
        if fault := self._bot.end():
            self._show_fault(None, fault)
            return False
        self._show_summary(len(self._bot.turns))
        return True

    def _next_heading(self, heading: str) -> None:
        self._console.catch_up()
        self._transcript.heading = heading

    def say(self, text: str, bold: bool = False) -> None:
        self._console.catch_up()
        self._transcript.end_line()
        show(text, bold=bold)

    def _compare(self, turn: RecordedTurn, now: Action, seconds: float) -> None:
        if now != turn.then:
            was_late = isinstance(turn.then, Forfeit) and turn.then.kind == "timeout"
            took = f", after {duration(seconds)}" if was_late else ""
            self.say(f"Move {turn.move}: it now chooses '{now}'{took}; {_then(turn)}.")
            if not self._differences:
                self._show_position(turn)
            self._differences.append(turn.move)

    def _show_position(self, turn: RecordedTurn) -> None:
        view = self._played.conditions.rules().decode_view(turn.message.view)
        lines = view.describe(self._played.bots).splitlines()
        for line in [*lines, f"Legal: {', '.join(map(str, turn.legal))}"]:
            show(f"    {line}")

    def _show_fault(self, turn: RecordedTurn | None, fault: Fault) -> None:
        if fault.detail.endswith("bdb.BdbQuit"):  # the last line of a traceback
            self.say("The debugger was quit.")
        elif turn:
            self.say(f"Move {turn.move}: it fails ({fault.kind}); {_then(turn)}.", bold=True)
            self._show_position(turn)
            show(quoted(fault.detail))
        else:
            self.say(f"It fails after the game ({fault.kind}).", bold=True)
            show(quoted(fault.detail))

    def _show_summary(self, turns: int) -> None:
        if not turns:
            summary = "The game ended before this seat's first turn."
        elif self._differences:
            summary = f"It differs in {len(self._differences)} of {counted(turns, 'turn')}, "
            summary += f"first at move {self._differences[0]}."
        else:
            summary = f"It chooses as recorded in every turn ({turns:,})."
        self.say(summary, bold=True)


def _then(turn: RecordedTurn) -> str:
    if isinstance(turn.then, Forfeit):
        return f"in the game, the seat forfeited here ({turn.then.kind})"
    return f"in the game it was '{turn.then}'"
