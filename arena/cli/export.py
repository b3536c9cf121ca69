"""`arena export`."""

import json
import sys
from typing import Any

import click

from arena.api import (
    Arena,
)
from arena.api.games import GameFilter, stream_export
from arena.cli import options
from arena.cli.completion import complete_name
from arena.engine.replay_file import to_json


@click.command()
@click.argument("ids", nargs=-1, type=int, metavar="[ID]...")
@options.filters
@click.option(
    "--for",
    "for_",
    metavar="BOT",
    shell_complete=complete_name,
    help="To hand to this bot's author: only its games, without the text of other bots' faults.",
)
@options.with_arena
def export(contest: Arena, ids: tuple[int, ...], for_: str | None, **filters: Any) -> None:
    """Write replays as JSON Lines.

    It writes the games with those ids, or else all that fit the filters, to standard output.
    `arena replay` and `arena debug` read such a file.
    """
    for row in stream_export(contest, ids, GameFilter(**filters), for_):
        sys.stdout.write(json.dumps(to_json(row)) + "\n")
