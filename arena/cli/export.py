"""`arena export`."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.finding import filter_options, game_filter
from arena.cli.terminal import tell
from arena.cli.values import Count
from arena.games.replay import Replay
from arena.store.database import open_store
from arena.store.games import find_replay, games_in_schedule_order


@click.command()
@click.argument("ids", nargs=-1, type=Count(1), metavar="[ID]...")
@filter_options
@options.results_option
def export(ids: tuple[int, ...], folder: Path, **flags: Any) -> None:
    """Write replays as JSON Lines.

    It writes the games with those ids, or else all that fit the filters, to standard output.
    `arena replay` and `arena debug` read such a file.
    """
    if ids and any(flags.values()):
        raise click.UsageError("Ids already say which games; leave out the ids or the filters.")
    with open_store(folder) as store, store.reading():
        replays: Iterable[Replay] = [find_replay(store, game_id) for game_id in ids]
        problems = set()
        for replay in replays or games_in_schedule_order(store, game_filter(store, **flags)):
            fields = replay.to_json()
            sys.stdout.write(json.dumps(fields) + "\n")
            if (problem := fields.get("unplayable")) and replay.tournament not in problems:
                problems.add(replay.tournament)
                tell(
                    f"Warning: Tournament {replay.tournament} keeps its moves as indexes. {problem}"
                )
