"""`arena results`."""

from typing import Any

import click

from arena.api import Arena, TournamentRow
from arena.api.results import PARTS
from arena.api.snapshot import open_snapshot
from arena.cli import options, standings
from arena.cli.listing import Form
from arena.cli.terminal import show, show_table, tell
from arena.standings.notices import describe

_SHOW = {
    "crosstable": standings.show_crosstable,
    "seats": standings.show_seats,
    "faults": standings.show_faults,
}


@click.command()
@click.argument("tournament", metavar="[ID]", type=click.IntRange(1), required=False)
@click.option(
    "--show",
    "part",
    type=click.Choice(list(PARTS), case_sensitive=False),
    help="Only this part. 'tournaments' lists them all, with their ids.",
)
@options.game_filter
@options.anchor
@options.with_arena
@options.form
def results(contest: Arena, part: str | None, form: Form | None, **flags: Any) -> None:
    """Show a tournament's standings, crosstable and faults.

    Without an ID, it shows each game's latest tournament. As JSON or CSV it gives one row for each
    entrant, or the part that --show names.
    """
    rows = contest.results(**flags, show=part or "standings")
    if not (rows or rows.boards):
        tell(f"There is no such tournament in {contest.folder} yet; run `arena tournament`.")
    if form:
        standings.emit_standings(form, PARTS[part or "standings"], rows, rows.notices)
    elif part in (None, "standings"):
        standings.show_results(rows.boards, in_full=part is None)
    elif part == "tournaments" and rows:
        headings = [">ID", "Started", "Kind", "Status", ">Games", "Conditions"]
        with open_snapshot(contest) as snapshot:
            described = {each.id: describe(each.conditions) for each in snapshot.tournaments}
        show_table(headings, ([*_cells(row), described[row.tournament]] for row in rows))
    else:
        for board in rows.boards:
            standings.show_heading(board)
            if part == "faults" and not board.faults:
                show("No bot forfeited a game.")
            _SHOW[str(part)](board)


def _cells(row: TournamentRow) -> list[object]:
    return [
        row.tournament,
        row.started_at,
        row.kind.replace("_", " "),
        row.status,
        f"{row.games:,}",
    ]
