"""`arena games`."""

from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.finding import filter_options, game_filter
from arena.cli.formats import Columns, Format, emit, format_options
from arena.cli.terminal import show_table, tell
from arena.cli.values import Count
from arena.games.replay import Replay
from arena.store.database import open_store
from arena.store.games import newest_games

_ROWS_OF_A_TABLE = 30

_COLUMNS: Columns[Replay] = {
    "id": lambda replay: replay.id,
    "tournament": lambda replay: replay.tournament,
    "game": lambda replay: replay.conditions.game,
    "players": lambda replay: replay.conditions.players,
    "deal_number": lambda replay: replay.deal_number,
    "seating": lambda replay: replay.seating,
    "bots": lambda replay: " ".join(replay.bots),
    "places": lambda replay: " ".join(map(str, replay.places)),
    "moves": lambda replay: len(replay.moves),
    "faults": lambda replay: ", ".join(f"{replay.bots[f.seat]} {f.kind}" for f in replay.forfeits),
}


@click.command()
@filter_options
@click.option(
    "--limit",
    type=Count(0),
    metavar="N",
    help=f"At most so many; 0 for all.  [default: {_ROWS_OF_A_TABLE}, but all as JSON or CSV]",
)
@options.results_option
@format_options
def games(limit: int | None, folder: Path, form: Format | None, **flags: Any) -> None:
    """Find games.

    The newest come first. Bots and places go by seat.
    """
    with open_store(folder) as store, store.reading():
        wanted = game_filter(store, **flags)
        if form:
            emit(form, _COLUMNS, newest_games(store, wanted, limit))
            return
        limit = _ROWS_OF_A_TABLE if limit is None else limit
        found = list(newest_games(store, wanted, limit and limit + 1))
    if not found:
        tell("No game fits.")
        return
    keys = ["id", "tournament", "game", "bots", "places", "moves", "faults"]
    show_table(
        [">ID", ">Tournament", "Game", "Bots", "Places", ">Moves", "Faults"],
        ([_COLUMNS[key](replay) for key in keys] for replay in found[: limit or None]),
    )
    if 0 < limit < len(found):
        tell("There are more; raise --limit, or give 0 for all.")
