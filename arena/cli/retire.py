"""`arena retire`."""

import click

from arena.api import Arena
from arena.cli import options
from arena.cli.completion import complete_name
from arena.cli.respelling import respell
from arena.cli.terminal import show


@click.command()
@click.argument("bot", shell_complete=complete_name)
@click.option("--undo", is_flag=True, help="Bring it back.")
@options.with_arena
def retire(contest: Arena, bot: str, undo: bool) -> None:
    """Take a bot out of future fields.

    Its games and ratings are kept, and it still plays where it is named. Submitting it again
    brings it back.
    """
    name = contest.retire(bot, undo=undo).name
    back = respell(f"`retire({name!r}, undo=True)` brings it back")
    show(f"{name} is no longer retired." if undo else f"{name} is retired; {back}.")
