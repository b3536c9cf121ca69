"""`arena submit`, `bots`, `retire` and `cancel`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena.api import Arena, BotRow, SubmitRow
from arena.cli import options
from arena.cli.options import complete_name
from arena.cli.terminal import Form, emit, show, show_table, show_totals, shown_progress
from arena.errors import call, joined
from arena.shipped import house_bots
from arena.text import quoted

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("paths", nargs=-1, type=_PATH, metavar="[PATH]...")
@click.option("--name", help="The bot's name.  [default: its bot.toml's, or its file's]")
@click.option(
    "--each", type=_PATH, metavar="DIR", help="Enter each child of a folder, under its own name."
)
@click.option(
    "--to",
    metavar="[LINK]",
    is_flag=False,
    flag_value="",
    help="Upload it to a hosted contest. Give your personal link, which this folder then "
    "remembers, or the contest's address with the token in $ARENA_TOKEN.",
)
@click.option("--force", is_flag=True, help="Enter a bot even if it fails the check.")
@click.option(
    "--reference", is_flag=True, help="Enter your own bot to measure by. It takes no rank."
)
@click.option("--no-reference", is_flag=True, help="Make a reference bot an ordinary one again.")
@options.checking(Arena.submit)
@options.with_arena
@options.form
def submit(contest: Arena, paths: Sequence[Path], form: Form | None, **flags: Any) -> None:
    """Check a bot and enter a copy of it.

    A PATH is a Python file, a notebook, a folder, a zip or a tar. New content under a known name
    becomes the next version. Each entry is new, updated, unchanged or refused, and the exit code is
    1 if any is refused.
    """
    if uploads := flags["to"] is not None:
        from arena.hosting import sending  # late, as httpx is slow to import

        flags["to"] = sending.with_remembered_link(flags["to"])
    with shown_progress(timed=True) as progress:
        rows = contest.submit(*paths, **flags, progress=progress)
    if uploads:
        sending.remember_link(flags["to"])
    if form:
        emit(form, SubmitRow, rows)
    else:
        _show_submitted(rows)
    sys.exit(1 if any(row.status == "refused" for row in rows) else 0)


def _show_submitted(rows: Sequence[SubmitRow]) -> None:
    for row in rows:
        label = row.bot or row.name
        line = f"{row.status:9}  " + (f"{label} ({row.path})" if label else row.path)
        show(joined([line, row.remark], ": "))
        if row.detail:
            show(quoted(row.detail))
    if len(rows) > 1:
        show_totals(row.status for row in rows)


@click.command()
@options.with_arena
@options.form
def bots(contest: Arena, form: Form | None) -> None:
    """List the bots and their versions.

    A house bot gets its version number when it is first stored in the results folder.
    """
    rows = contest.bots()
    if form:
        emit(form, BotRow, rows)
    else:
        show_table(["Bot", "Plays", "Submitted (UTC)", "Author", "Notes"], map(_bot_cells, rows))


def _bot_cells(row: BotRow) -> list[str]:
    plays = ", ".join(row.games) or "any game"
    plays += f" for {', '.join(map(str, row.players))}" if row.players else ""
    submitted = "" if row.house else (row.submitted_at or "")[:16].replace("T", " ")
    notes = {
        "house bot": row.house,
        "plays only when named": row.house and row.name not in house_bots(strong=False),
        "superseded": not row.latest,
        "retired": row.retired,
        "reference": row.reference,
        "disqualified": row.disqualified,
        "has the network": row.network,
        f"at {row.address}": row.address,
    }
    return [row.bot, plays, submitted, row.author or "", ", ".join(filter(notes.get, notes))]


@click.command()
@click.argument("bot", shell_complete=complete_name)
@click.option("--undo", is_flag=True, help="Bring it back.")
@options.with_arena
def retire(contest: Arena, bot: str, undo: bool) -> None:
    """Take a bot out of future fields.

    BOT is a bot's name, or the id of one of its people. Its games and ratings are kept, and it
    still plays where it is named. Submitting it again brings it back.
    """
    name = contest.retire(bot, undo=undo).name
    back = call("retire", name, undo=True) + " brings it back."
    show(f"{name} is no longer retired." if undo else f"{name} is retired; " + back)


@click.command()
@click.argument("bot", shell_complete=complete_name)
@click.option("--upload", type=click.IntRange(1), metavar="ID", help="Cancel only this one.")
@options.with_arena
def cancel(contest: Arena, bot: str, upload: int | None) -> None:
    """Take a bot's uploads out of the host's queue.

    BOT is a bot's name, or the id of one of its people. A check that is running ends. The sender
    sees the upload as refused by the organiser, and its file is kept.
    """
    for row in contest.cancel(bot, upload=upload):
        show(f"Upload {row.id} of {row.name} is cancelled.")
