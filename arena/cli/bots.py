"""`arena bots`."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.formats import Columns, Format, emit, format_options
from arena.cli.terminal import show_table
from arena.contestant.roster import Listed, roster
from arena.shipped import house_bots
from arena.store.database import open_store

_COLUMNS: Columns[Listed] = {
    "bot": lambda each: each.label,
    "name": lambda each: each.name,
    "version": lambda each: each.number,
    "latest": lambda each: each.latest,
    "house": lambda each: each.house,
    "retired": lambda each: each.retired,
    "games": lambda each: " ".join(each.claims.games),
    "players": lambda each: " ".join(map(str, each.claims.players)),
    "author": lambda each: each.author,
    "address": lambda each: each.address,
    "submitted_at": lambda each: each.submitted_at,
}


@click.command()
@options.results_option
@format_options
def bots(folder: Path, form: Format | None) -> None:
    """List the bots and their versions.

    A house bot gets its version number when it is first stored in the results folder.
    """
    with open_store(folder) as store:
        listed = roster(store)
    if form:
        emit(form, _COLUMNS, listed)
    else:
        show_table(["Bot", "Plays", "Submitted (UTC)", "Author", "Notes"], map(_row, listed))


def _row(each: Listed) -> list[str]:
    plays = ", ".join(each.claims.games) or "any game"
    plays += f" for {', '.join(map(str, each.claims.players))}" if each.claims.players else ""
    submitted = "" if each.house else (each.submitted_at or "")[:16].replace("T", " ")
    notes = {
        "house bot": each.house,
        "plays only when named": each.house and each.name not in house_bots(strong=False),
        "superseded": not each.latest,
        "retired": each.retired,
        f"at {each.address}": each.address,
    }
    return [each.label, plays, submitted, each.author or "", ", ".join(filter(notes.get, notes))]
