"""`arena debug`."""

from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from arena.cli import options
from arena.cli.completion import complete_bot
from arena.cli.finding import load_replay
from arena.cli.replay import check_seat
from arena.cli.terminal import counted, duration, safe, show, tell
from arena.cli.trying import allow_remote_option, quoted
from arena.cli.values import Count
from arena.contestant.asking import SeatedBot, seat_bot
from arena.contestant.console import Console, open_console
from arena.contestant.debug import NO_CLOCK, RecordedTurn, bot_of_seat, seen_from
from arena.contestant.workbench import open_workbench
from arena.games.contract import Action
from arena.games.driver import Forfeit
from arena.games.replay import Replay
from arena.hosting.confinement import Confinement
from arena.hosting.process import BotFailure
from arena.hosting.sandbox import use_sandbox
from arena.store.database import open_store
from arena.store.remarks import describe
from arena.v1 import bot_pb2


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
@click.option("--seat", type=Count(0), metavar="N", required=True, help="The seat to put it in.")
@options.confinement_options
@allow_remote_option
@options.results_option
@click.pass_context
def debug(
    context: click.Context, /, game: str, bot: str | None, seat: int, folder: Path, **flags: Any
) -> None:
    """Show a bot a recorded game again, with no clock.

    GAME is an id from `arena games`, an exported file, or FILE:ID if that holds several games. BOT
    is a name, name@version or a path, and by default the version that played. It gets exactly what
    the seat saw, with its seed, and you see where it now chooses differently; the game goes on as
    recorded. It reads your input and prints to your screen, so print and breakpoint() work. The
    exit code is 1 if it fails.
    """
    played = load_replay(game, folder)
    check_seat(played, seat)
    turns, ending = seen_from(played, seat)
    if not played.deal_key:
        tell("Warning: The file has no deal_key, so the bot gets another seed than it had.")
    transcript = _Transcript()
    with open_store(folder) as store:
        sandboxed = use_sandbox(flags["sandbox"])
        confinement = Confinement(sandboxed, flags["memory"], (store.folder,), NO_CLOCK)
        with open_workbench(store, confinement, flags["allow_remote"]) as bench:
            candidate = bench.find(bot) if bot else bot_of_seat(bench, played, seat)
            show(f"Game {played.id}: {describe(played.conditions)}", bold=True)
            show(f"{candidate.label} is shown what {played.bots[seat]} saw from seat {seat}.\n")
            with (
                open_console(transcript.write) as console,
                seat_bot(
                    candidate,
                    played.conditions,
                    confinement,
                    table_id=played.table_id,
                    limit=NO_CLOCK,
                    pipes=console.pipes,
                ) as seated,
            ):
                passed = _Session(played, seated, console, transcript).run(turns, ending)
    context.exit(0 if passed else 1)


class _Session:
    def __init__(
        self, played: Replay, bot: SeatedBot, console: Console, transcript: _Transcript
    ) -> None:
        self._played = played
        self._bot = bot
        self._console = console
        self._transcript = transcript
        self._differences: list[int] = []

    def run(self, turns: Sequence[RecordedTurn], ending: bot_pb2.Ending) -> bool:
        """False if the bot fails."""
        turn = None
        try:
            for turn in turns:
                self._next_heading(f"move {turn.move}")
                asked = perf_counter()
                now = turn.legal[self._bot.choose(turn.message)]
                self._compare(turn, now, perf_counter() - asked)
            turn = None
            self._next_heading("game over")
            self._bot.end(ending)
        except BotFailure as failure:
            self._show_failure(turn, failure)
            return False
        self._show_summary(len(turns))
        return True

    def _next_heading(self, heading: str) -> None:
        self._console.catch_up()
        self._transcript.heading = heading

    def _say(self, text: str, bold: bool = False) -> None:
        self._console.catch_up()
        self._transcript.end_line()
        show(text, bold=bold)

    def _compare(self, turn: RecordedTurn, now: Action, seconds: float) -> None:
        if now != turn.then:
            was_late = isinstance(turn.then, Forfeit) and turn.then.kind == "timeout"
            took = f", after {duration(seconds)}" if was_late else ""
            self._say(f"Move {turn.move}: it now chooses '{now}'{took}; {_then(turn)}.")
            if not self._differences:
                self._show_position(turn)
            self._differences.append(turn.move)

    def _show_position(self, turn: RecordedTurn) -> None:
        view = self._played.conditions.rules().decode_view(turn.message.view)
        lines = view.describe(self._played.bots).splitlines()
        for line in [*lines, f"Legal: {', '.join(map(str, turn.legal))}"]:
            show(f"    {line}")

    def _show_failure(self, turn: RecordedTurn | None, failure: BotFailure) -> None:
        if failure.detail.endswith("bdb.BdbQuit"):
            self._say("The debugger was quit.")
        elif turn:
            self._say(f"Move {turn.move}: it fails ({failure.kind}); {_then(turn)}.", bold=True)
            self._show_position(turn)
            show(quoted(failure.detail))
        else:
            self._say(f"It fails after the game ({failure.kind}).", bold=True)
            show(quoted(failure.detail))

    def _show_summary(self, turns: int) -> None:
        if not turns:
            summary = "The game ended before this seat's first turn."
        elif self._differences:
            summary = f"It differs in {len(self._differences)} of {counted(turns, 'turn')}, "
            summary += f"first at move {self._differences[0]}."
        else:
            summary = f"It chooses as recorded in every turn ({turns:,})."
        self._say(summary, bold=True)


def _then(turn: RecordedTurn) -> str:
    if isinstance(turn.then, Forfeit):
        return f"in the game, the seat forfeited here ({turn.then.kind})"
    return f"in the game it was '{turn.then}'"
