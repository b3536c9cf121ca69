"""Shell completion for the arguments that name a bot or a game."""

import os
from contextlib import suppress
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from arena.api import Arena
from arena.engine.registry import game_entry_points
from arena.errors import ArenaError


def complete_game(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in game_entry_points() if name.startswith(start)]


def complete_name(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """Offers stored and house bots, and their versions once an @ has been typed."""
    folder = context.params.get("results") or context.find_root().params.get("results")
    names = set()
    with suppress(ArenaError):
        names = {row.bot if "@" in start else row.name for row in Arena(folder).bots()}
    return sorted(name for name in names if name.startswith(start))


def complete_bot(
    context: click.Context, parameter: click.Parameter, start: str
) -> list[CompletionItem]:
    """Offers names and paths. The shell would drop the names if it added the files."""
    names = [] if os.sep in start else complete_name(context, parameter, start)
    if not names:
        return [CompletionItem(start, type="file")]
    here = [path for path in Path().iterdir() if path.name.startswith(start)]
    files = [path.name for path in here if path.suffix.lower() in (".py", ".zip")]
    folders = [f"./{path}" for path in here if not start and (path / "bot.toml").exists()]
    return [CompletionItem(each) for each in [*names, *sorted(files), *sorted(folders)]]
