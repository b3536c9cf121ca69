"""`arena retire`."""

import shlex
from pathlib import Path

import click

from arena.cli import options
from arena.cli.completion import complete_name
from arena.cli.terminal import show
from arena.contestant.roster import versions_of
from arena.store.bots import set_retired
from arena.store.database import open_store
from arena.tournament.field import enter_house_bots


@click.command()
@click.argument("bot", shell_complete=complete_name)
@click.option("--undo", is_flag=True, help="Bring it back.")
@options.results_option
def retire(bot: str, undo: bool, folder: Path) -> None:
    """Take a bot out of future fields.

    Its games and ratings are kept, and it still plays where it is named. Submitting it again
    brings it back.
    """
    with open_store(folder) as store:  # a wrong name should create no results folder
        versions_of(store, bot)
    with open_store(folder, write=True) as store:
        enter_house_bots(store)
        name = set_retired(store, bot, not undo)
    if undo:
        show(f"{name} is no longer retired.")
    else:
        show(f"{name} is retired; `arena retire --undo {shlex.quote(name)}` brings it back.")
