"""`arena ratings`, `results` and `void`."""

from itertools import groupby, islice
from typing import Any

import click

from arena.api import Arena, CountRow, RatingRow, TournamentRow, context_of
from arena.cli import options, standings
from arena.cli.options import setting
from arena.cli.terminal import Form, rank_cell, show, show_table, tell
from arena.competitions.results import PARTS
from arena.competitions.snapshot import open_snapshot
from arena.errors import call
from arena.standings.columns import spell_rating
from arena.standings.leaderboard import Leaderboard
from arena.standings.notices import caveats, describe
from arena.text import counted, percent

_SHOW = {
    "crosstable": standings.show_crosstable,
    "seats": standings.show_seats,
    "faults": standings.show_faults,
}


@click.command()
@options.game_filter
@setting("--players", "N", "Only this table size.")
@setting("--tournament", "ID", "Only this tournament's games. May be repeated.", multiple=True)
@options.anchor
@click.option("--all-versions", is_flag=True, help="List older versions too.")
@click.option(
    "--classic", is_flag=True, help="Give the running Elo (K = 10), which depends on game order."
)
@options.with_arena
@options.form
def ratings(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Show Elo ratings over all games so far.

    Games under different conditions are rated apart, and only round robins, gauntlets and ladders
    count. "Ranks" are those that a bot may truly hold, "First" is its chance of being the
    strongest, and "Above next" that of being stronger than the next bot.
    """
    if not (rows := contest.ratings(**flags)):
        tell(f"There are no such rated games in {contest.folder} yet; run `arena tournament`.")
    if form:
        standings.emit_standings(form, RatingRow, rows, rows.notices)
        return
    unshown = iter(rows)
    for number, board in enumerate(rows.boards):
        if number:
            show()
        show(f"{describe(board.conditions)} ({counted(board.games, 'game')})", bold=True)
        cells = list(map(_classic_cells, islice(unshown, len(board.standings))))
        if flags["classic"] and not board.scored:
            show_table([">Rank", "Bot", ">Running Elo", ">Score"], cells)
        else:
            standings.show_standings(board)
        for caveat in caveats(board):
            show(caveat)


def _classic_cells(row: RatingRow) -> list[object]:
    return [
        rank_cell(row.rank),
        f"{row.bot}@{row.version}",
        round(row.elo or 0),
        percent(row.score),
    ]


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
        with open_snapshot(context_of(contest)) as snapshot:
            described = {each.id: describe(each.conditions) for each in snapshot.tournaments}
        show_table(headings, ([*_tournament_cells(row), described[row.tournament]] for row in rows))
    else:
        for board in rows.boards:
            standings.show_heading(board)
            if part == "faults" and not board.faults:
                show("No bot forfeited a game.")
            if part == "counts":
                _show_counts(board, [r for r in rows if r.tournament == board.tournaments[0].id])
            else:
                _SHOW[str(part)](board)


def _show_counts(board: Leaderboard, rows: list[CountRow]) -> None:
    """Gives each bot a line, and each count a column."""
    if not rows:
        show("No bot counted anything.")
        return
    names, lines = sorted({row.count for row in rows}), []
    rated = {(each.version.name, each.version.number): each.rating for each in board.standings}
    for (bot, version), own in groupby(rows, lambda row: (row.bot, row.version)):
        counts = {row.count: row for row in own}
        first = next(iter(counts.values()))
        elo = "" if first.elo is None else spell_rating(rated[bot, version])
        cells = [_count_cell(counts[name]) if name in counts else "" for name in names]
        label = f"{bot}@{version}" if version else bot
        lines.append([label, elo, percent(first.score), f"{first.games:,}", *cells])
    show_table(["Bot", ">Elo", ">Score", ">Games", *(f">{name} (a game)" for name in names)], lines)


def _count_cell(row: CountRow) -> str:
    return f"{round(row.total, 4):,.15g} ({round(row.per_game, 2):,.15g})"


def _tournament_cells(row: TournamentRow) -> list[object]:
    return [
        row.tournament,
        row.started_at,
        row.kind.replace("_", " "),
        row.status,
        f"{row.games:,}",
    ]


@click.command()
@click.argument("tournament", metavar="ID", type=click.IntRange(1))
@click.option("--undo", is_flag=True, help="Count it again.")
@options.with_arena
def void(contest: Arena, tournament: int, undo: bool) -> None:
    """Leave a tournament out of the ratings.

    Its games are kept. `arena results --show tournaments` lists the ids.
    """
    contest.void(tournament, undo=undo)
    back = call("void", tournament, undo=True) + " restores it."
    show(f"Tournament {tournament} is " + ("no longer void." if undo else "void; " + back))
