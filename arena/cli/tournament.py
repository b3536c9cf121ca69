"""`arena tournament`."""

from typing import Any

import click

from arena.api import Arena, ResultRow
from arena.cli import options, standings
from arena.cli.options import complete_bot, setting
from arena.cli.terminal import Form, shown_progress
from arena.competitions.planning import MOST_DEALS_TO_SETTLE


@click.command()
@click.argument("bots", nargs=-1, metavar="[BOT]...", shell_complete=complete_bot)
@setting(
    "--gauntlet", "BOT", "Play only the tables that include this bot.", shell_complete=complete_bot
)
@setting("--top", "N", "Take the field from the best N of the ratings, without house bots.")
@setting(
    "--settle",
    "K",
    f"Play until the best K are known, or --deals ({MOST_DEALS_TO_SETTLE}) run out.",
)
@click.option(
    "--knockout", is_flag=True, help="Play a bracket, seeded by rating, of --deals a tie."
)
@click.option("--resume", is_flag=True, help="Finish the tournaments that were interrupted.")
@setting("--extend", "ID", "Add the BOTs to a finished tournament, or raise its total of --deals.")
@options.settings_of(Arena.tournament)
@options.with_arena
@options.form
def tournament(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Play a round robin and rate the bots.

    A BOT is a name, name@version or a path, which is then entered as a bot. With none, the field
    is the latest version of every submitted bot, and the quick house bots. Each --game, of which
    there may be several, gets a tournament of its own.
    """
    with shown_progress(timed=True) as progress:
        rows = contest.tournament(**flags, progress=progress)
    if form:
        standings.emit_standings(form, ResultRow, rows, rows.notices)
    else:
        standings.show_results(rows.boards, in_full=False)
