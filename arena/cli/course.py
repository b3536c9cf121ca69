"""The organiser's commands, which deal with people."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena.api import Arena, BackupRow, InviteRow
from arena.cli import options
from arena.cli.options import complete_name, setting
from arena.cli.standings import emit_standings
from arena.cli.terminal import (
    Form,
    emit,
    show,
    show_table,
    show_totals,
    shown_progress,
    tell,
    worded,
)
from arena.course.rows import CollectRow, FeedbackRow, GradeRow, PersonRow, SourceRow, StatusRow
from arena.course.source import BASE
from arena.errors import call, joined
from arena.standings.columns import spell_interval, spell_rating
from arena.standings.leaderboard import Leaderboard
from arena.text import chance, counted, quoted

_COLUMNS = {
    "ID": "id",
    "Name": "name",
    "Email": "email",
    "Bot": "bot",
    "Team": "team",
    "Deadline": "deadline",
}


@click.command()
@click.argument("file", type=click.Path(readable=False), required=False)
@click.option(
    "--remove",
    multiple=True,
    metavar="ID",
    help="Take someone off the roster, end their link and retire their bot. May be repeated.",
)
@click.option("--undo", is_flag=True, help="With --remove, put them back.")
@click.option("--merge", nargs=2, metavar="KEEP OTHER", help="Make one person of two rows.")
@options.with_arena
@options.form
def roster(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Read a class list, and list the people with their bots' public names.

    FILE is a CSV from Canvas, Moodle, Gradescope or GitHub Classroom, or your own with the columns
    id, name and email, and if you like alias, team and deadline. Its people are added or updated,
    and it removes nobody. Nothing here deletes a game or a file.
    """
    rows = contest.roster(**flags)
    if (flags["remove"] or flags["merge"]) and not form:
        return
    if not rows:
        tell("The roster is empty; give a class list, as in `arena roster class.csv`.")
    if form:
        emit(form, PersonRow, rows)
    elif rows:
        used = {h: key for h, key in _COLUMNS.items() if any(getattr(row, key) for row in rows)}
        show_table(list(used), ([getattr(row, key) or "" for key in used.values()] for row in rows))


@click.command()
@click.argument("download", type=click.Path(readable=False))
@click.option("--force", is_flag=True, help="Enter a bot even if it fails the check.")
@click.option("--dry-run", is_flag=True, help="Only show who would get what. No bot is checked.")
@options.checking(Arena.collect)
@options.with_arena
@options.form
def collect(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Enter the hand-ins of a course system's download.

    DOWNLOAD is the zip or folder from Canvas, Moodle, Gradescope or GitHub Classroom. Each person
    is new, updated, unchanged, refused or missing, and the exit code is 1 if any is refused. Anyone
    who is not on the roster is added to it.
    """
    with shown_progress(timed=True) as progress:
        rows = contest.collect(**flags, progress=progress)
    if form:
        emit(form, CollectRow, rows)
    else:
        _show_collected(rows)
    sys.exit(1 if any(row.status == "refused" for row in rows) else 0)


def _show_collected(rows: Sequence[CollectRow]) -> None:
    width = max((len(row.id) for row in rows), default=0)
    for row in sorted(rows, key=lambda row: (row.status == "missing", row.status == "refused")):
        bot = f"{row.bot}@{row.version}" if row.bot and row.version else row.bot
        notes = ", ".join(filter(None, [bot, "late" if row.late else None]))
        who = " ".join(filter(None, [row.name, notes and f"({notes})"]))
        show(joined([f"{row.status:9}  {row.id:{width}}  {who}", row.remark], ": "))
        if row.detail:
            show(quoted(row.detail))
    show_totals(row.status for row in rows)


@click.command()
@click.argument("bot", shell_complete=complete_name)
@click.option("--reason", help="For the grade sheet. No page or feedback shows it.")
@click.option("--undo", is_flag=True, help="Count its games again.")
@options.with_arena
def disqualify(contest: Arena, bot: str, reason: str | None, undo: bool) -> None:
    """Take a bot's games out of everyone's ratings.

    BOT is a bot's name, or the id of one of its people. Nothing is played again or deleted. The bot
    is marked and stays out of future fields, whatever is submitted, until --undo.
    """
    name = contest.disqualify(bot, reason=reason, undo=undo).bot
    back = call("disqualify", name, undo=True) + " brings it back."
    show(f"{name} is no longer disqualified." if undo else f"{name} is disqualified; " + back)


@click.command()
@click.argument("tournament", metavar="[ID]", type=click.IntRange(1), required=False)
@options.game_filter
@options.anchor
@setting(
    *("--against", "BOT", "Add the chance of being stronger than this bot. May be repeated."),
    multiple=True,
    shell_complete=complete_name,
)
@click.option(
    "--xlsx", type=click.Path(readable=False), metavar="FILE", help="Write a workbook for Excel."
)
@options.with_arena
@options.form
def grades(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Show the grade sheet, with a row for each person on the roster.

    Without an ID it is of the latest tournament that is no ladder or knockout. Each person is
    ranked, unplayed, refused, missing or disqualified, and the ranks count only contestants.
    """
    rows = contest.grades(**flags)
    if form:
        emit_standings(form, GradeRow, rows, rows.notices)
    else:
        headings = [">Rank", "ID", "Name", "Bot", "Status"]
        headings += [">Mean score" if rows.boards[0].scored else ">Elo", ">95% interval"]
        headings += [f">Above {bot}" for bot in rows[0].against]
        show_table(headings, (_grade_cells(row, rows.boards[0]) for row in rows))
        for each in rows.boards[0].standings:
            if each.rating.bound and not (each.round or each.rating.vague):
                show(f"After a clean sweep, the Elo of {each.version.label} is only a bound.")
        for notice in rows.notices:
            show(notice)
    if flags["xlsx"]:
        tell(f"Wrote {flags['xlsx']}.")


def _grade_cells(row: GradeRow, board: Leaderboard) -> list[object]:
    label = f"{row.bot}@{row.version}" if row.version else row.bot
    rated = row.rank and not board.bracket
    rating = next((s.rating for s in board.standings if rated and s.version.label == label), None)
    return [
        *(row.rank or "", row.id, row.name or "", label),
        f"{row.status}, late" if row.late else row.status,
        *((spell_rating(rating), spell_interval(rating)) if rating else ("", "")),
        *map(chance, row.against.values()),
    ]


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
@setting("--tournament", "ID", "The tournament to report on.", "the latest")
@options.game_filter
@options.anchor
@setting(
    *("--against", "BOT", "Add the score and some games against this bot. May be repeated."),
    multiple=True,
    shell_complete=complete_name,
)
@options.with_arena
@options.form
def feedback(contest: Arena, folder: str, form: Form | None, **flags: Any) -> None:
    """Write a folder of feedback for each person on the roster.

    It is named by their id, and holds their standing, why a hand-in was refused, their bot's faults
    and output, and a few lost games for `arena debug`. It holds nothing private of anyone else.
    """
    rows = contest.feedback(folder, **flags)
    if form:
        emit(form, FeedbackRow, rows)
    else:
        show(f"Wrote {counted(len(rows), 'folder')} in {folder}. Give each person only their own.")


@click.command()
@click.option(
    "--renew",
    multiple=True,
    is_flag=False,
    flag_value="",
    metavar="ID",
    help="Replace this person's token, and sign their browsers out. May be repeated.",
)
@click.option(
    "--organiser",
    is_flag=True,
    help="Make your own link, to a page of the class that only reads. --renew then needs no ID.",
)
@options.declared("url")
@options.with_arena
@options.form
def invite(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Give each person on the roster a personal link for uploads.

    Only those who have no token yet get one. It is shown this once, so keep the output: with --csv
    it is fit for a mail merge.
    """
    flags["renew"] = True if flags["renew"] == ("",) else flags["renew"]
    rows = contest.invite(**flags)
    if form:
        emit(form, InviteRow, rows)
    elif rows:
        show_table(["Id", "Name", "Link"], [(row.id, row.name or "", row.link) for row in rows])
        tell("These links are not stored, and cannot be shown again.")


@click.command()
@options.with_arena
@options.form
def status(contest: Arena, form: Form | None) -> None:
    """See who has not started, and who is stuck.

    Each person is refused, failing (their bot forfeits a tenth of its games), missing, queued,
    playing, retired or disqualified, and they come in that order. A line above tells of the host.
    """
    rows = contest.status()
    (tell if form else show)(str(rows.host))
    if form:
        emit(form, StatusRow, rows)
    elif rows:
        show()
        headings = ["Status", "ID", "Name", "Bot", "Last upload (UTC)", ">Forfeits", ">Elo"]
        show_table([*headings, "Remark"], map(_status_cells, rows))
        show_totals(row.status for row in rows)
    if not rows:
        tell("The roster is empty; read a class list with " + call("roster") + ".")


def _status_cells(row: StatusRow) -> list[object]:
    return [
        *(row.status, row.id, row.name or ""),
        f"{row.bot}@{row.version}" if row.version else row.bot,
        (row.last_upload or "")[:16].replace("T", " "),
        f"{row.forfeits:,}" if row.games else "",
        "" if row.elo is None else f"{row.elo:.0f}",
        worded(row.remark or ""),
    ]


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
@options.with_arena
@options.form
def source(contest: Arena, folder: str, form: Form | None) -> None:
    """Write everyone's files for a plagiarism checker.

    Each bot gets a folder with its latest version as it was handed in, and the starters go into
    +starters, as base code for JPlag or MOSS. The folders are named by alias; --csv says whose.
    """
    rows = contest.source(folder)
    if form:
        emit(form, SourceRow, rows)
    else:
        bots = counted(len({row.bot for row in rows}), "bot")
        show(f"Wrote {bots} in {folder}, and the base code in {Path(folder, BASE)}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
@options.with_arena
@options.form
def backup(contest: Arena, folder: str, form: Form | None) -> None:
    """Copy the results folder, also while a host runs.

    DIR becomes a results folder of its own, in which the same links work. Run it again to copy the
    database and the new files. If that is interrupted, the earlier backup stays whole.
    """
    row = contest.backup(folder)
    if form:
        emit(form, BackupRow, [row])
    else:
        files, size = counted(row.new_files, "new file"), row.new_bytes + row.database_bytes
        show(f"Copied the database and {files} to {folder}: {size / 2**20:,.1f} MB.")
