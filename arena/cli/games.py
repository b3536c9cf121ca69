"""`arena games`."""

from typing import Any

import click

from arena.api import Arena, GameRow
from arena.api.games import GameFilter, stream_games
from arena.cli import options
from arena.cli.listing import Form, emit
from arena.cli.options import setting
from arena.cli.terminal import show_table, tell

_ROWS_OF_A_TABLE = 30


@click.command()
@options.filters
@setting(
    *("--limit", "N", "At most so many; 0 for all.", f"{_ROWS_OF_A_TABLE}, but all as JSON or CSV"),
    type=click.IntRange(0),
)
@options.with_arena
@options.form
def games(contest: Arena, limit: int | None, form: Form | None, **filters: Any) -> None:
    """Find games.

    The newest come first. Bots and places go by seat.
    """
    if form:
        emit(form, GameRow, stream_games(contest, GameFilter(**filters), limit))
        return
    limit = _ROWS_OF_A_TABLE if limit is None else limit
    if not (found := contest.games(**filters, limit=limit and limit + 1)):
        tell("No game fits.")
        return
    headings = [">ID", ">Tournament", "Game", "Bots", "Places", ">Moves", "Faults"]
    show_table(headings, map(_cells, found[: limit or None]))
    if 0 < limit < len(found):
        tell("There are more; raise --limit, or give 0 for all.")


def _cells(row: GameRow) -> list[object]:
    by_seat = " ".join(row.bots), " ".join(map(str, row.places))
    return [row.id, row.tournament, row.game, *by_seat, row.moves, ", ".join(row.faults)]
