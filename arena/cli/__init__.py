"""The `arena` command. Each command is imported only when it runs, so that --help is instant."""

import gc
import os
from importlib import import_module
from typing import Any

import click
from click.shell_completion import CompletionItem

from arena import __version__
from arena.errors import ArenaError, UsageError, suggest

COMMANDS = {
    "Write and enter a bot": {
        "new": "Write a small working bot or game to start from.",
        "check": "Try a bot out without entering it.",
        "submit": "Check a bot and enter a copy of it.",
        "bots": "List the bots and their versions.",
        "retire": "Take a bot out of future fields.",
    },
    "Play": {
        "tournament": "Play a round robin, settle the top places, or hold a knockout.",
        "duel": "Test whether one bot is stronger than another.",
        "tune": "Tune a bot's parameters, and test the result on new deals.",
        "play": "Play a game yourself, in the terminal.",
    },
    "Read the results": {
        "ratings": "Show Elo ratings over all games so far.",
        "results": "Show a tournament's standings, crosstable and faults.",
        "games": "Find games.",
        "replay": "Tell the story of one game.",
        "debug": "Show a bot a recorded game again, with no clock.",
        "output": "Show what a bot printed in a tournament.",
        "export": "Write replays as JSON Lines.",
        "serve": "Show the results as live web pages.",
        "report": "Write the web pages as static files.",
    },
    "Run a contest": {
        "roster": "Read a class list, and list the people.",
        "collect": "Enter the hand-ins of a course system's download.",
        "status": "See who has not started, and who is stuck.",
        "source": "Write everyone's files for a plagiarism checker.",
        "disqualify": "Take a bot's games out of everyone's ratings.",
        "grades": "Show the grade sheet, with a row for each person.",
        "feedback": "Write a folder of feedback for each person.",
    },
    "Host a contest": {
        "invite": "Give each contestant a personal link for uploads.",
        "kit": "Write all that a contestant needs at home.",
        "host": "Take uploads, and play a live ladder.",
        "cancel": "Take a bot's uploads out of the host's queue.",
        "backup": "Copy the results folder, also while a host runs.",
    },
    "Other": {
        "rules": "List the installed games, or show one's rules.",
        "void": "Leave a tournament out of the ratings.",
    },
}
SUMMARIES = {name: text for section in COMMANDS.values() for name, text in section.items()}
# A command is the function of its name, in one of these modules or else in one of its own name.
_MODULES = {
    "bots": ("submit", "retire", "cancel"),
    "course": (
        "roster",
        "collect",
        "disqualify",
        "grades",
        "feedback",
        "invite",
        "status",
        "source",
        "backup",
    ),
    "games": ("replay", "output", "export"),
    "pages": ("serve", "report", "host"),
    "results": ("ratings", "void"),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in SUMMARIES:
            module = next((each for each in _MODULES if cmd_name in _MODULES[each]), cmd_name)
            command: click.Command = getattr(import_module(f"arena.cli.{module}"), cmd_name)
            return command
        if not ctx.resilient_parsing:
            cure = suggest(cmd_name, SUMMARIES)
            cure = cure if cure.endswith("?") else "`arena --help` lists them."
            ctx.fail(f"There is no command {cmd_name!r}; {cure}")
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), text) for name, text in commands.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = [name for name in SUMMARIES if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [CompletionItem(name, help=SUMMARIES[name]) for name in names] + options

    def invoke(self, ctx: click.Context) -> Any:
        from arena.cli.terminal import set_up, tell, tell_error

        set_up()
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            tell(f"Error: {error.format_message()}")
            ctx.exit(2)
        except ArenaError as error:
            tell_error(error)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except (KeyboardInterrupt, click.Abort) as error:
            tell_error(error)
            ctx.exit(130)
        except BrokenPipeError:
            raise  # click ends quietly, as `arena games | head` needs
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            tell(f"Error: {where}{error.strerror or error}; put that right and try again.")
            ctx.exit(1)


@click.group("arena", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--results", metavar="DIR", help="The results folder. Every command takes it too.")
@click.version_option(__version__, message="arena %(version)s")
def arena(results: str | None) -> None:
    """A tournament harness for game-playing bots. Start with `arena tournament`."""


def main() -> None:
    # The ratings' matrices are small, and numpy's idle threads would spin on the bots' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # or the collector would walk all that is imported, again and again
    try:
        arena(prog_name="arena")
    finally:
        gc.freeze()  # and once more at the exit
