"""Shell completion for the arguments that name a bot."""

import os
from contextlib import suppress
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from arena.errors import ArenaError
from arena.shipped import house_bots
from arena.store.bots import all_versions
from arena.store.database import open_store


def complete_name(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """Stored and house bots, and their versions once an @ has been typed."""
    # Completion runs no command, so the group has not yet passed its --results on.
    folder = context.find_root().params.get("results") or context.params.get("folder")
    names = set(house_bots())
    with suppress(ArenaError), open_store(Path(folder or "results")) as store:
        names |= {v.label if "@" in start else v.name for v in all_versions(store) if v.number}
    return sorted(name for name in names if name.startswith(start))


def complete_bot(
    context: click.Context, parameter: click.Parameter, start: str
) -> list[CompletionItem]:
    """Names and paths. The shell would drop the names if it were asked to add the files."""
    names = [] if os.sep in start else complete_name(context, parameter, start)
    if not names:
        return [CompletionItem(start, type="file")]
    here = [path for path in Path().iterdir() if path.name.startswith(start)]
    files = [path.name for path in here if path.suffix.lower() in (".py", ".zip")]
    folders = [f"./{path}" for path in here if not start and (path / "bot.toml").exists()]
    return [CompletionItem(each) for each in [*names, *sorted(files), *sorted(folders)]]
