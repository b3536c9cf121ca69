"""`arena void`."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.terminal import show
from arena.cli.values import Count
from arena.store.database import open_store
from arena.store.standings import save_ratings
from arena.store.tournaments import find_tournament, set_void


@click.command()
@click.argument("tournament_id", metavar="ID", type=Count(1))
@click.option("--undo", is_flag=True, help="Count it again.")
@options.results_option
def void(tournament_id: int, undo: bool, folder: Path) -> None:
    """Leave a tournament out of the ratings.

    Its games are kept. `arena results --show tournaments` lists the ids.
    """
    with open_store(folder) as store:  # a wrong id should create no results folder
        find_tournament(store, tournament_id)
    with open_store(folder, write=True) as store, store.writing():
        set_void(store, tournament_id, not undo)
        save_ratings(store)
    if undo:
        show(f"Tournament {tournament_id} is no longer void.")
    else:
        show(
            f"Tournament {tournament_id} is void; `arena void --undo {tournament_id}` restores it."
        )
