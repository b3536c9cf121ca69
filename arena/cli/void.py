"""`arena void`."""

import click

from arena.api import Arena
from arena.cli import options
from arena.cli.respelling import respell
from arena.cli.terminal import show


@click.command()
@click.argument("tournament", metavar="ID", type=click.IntRange(1))
@click.option("--undo", is_flag=True, help="Count it again.")
@options.with_arena
def void(contest: Arena, tournament: int, undo: bool) -> None:
    """Leave a tournament out of the ratings.

    Its games are kept. `arena results --show tournaments` lists the ids.
    """
    contest.void(tournament, undo=undo)
    back = respell(f"`void({tournament}, undo=True)` restores it")
    show(f"Tournament {tournament} is {'no longer void' if undo else f'void; {back}'}.")
