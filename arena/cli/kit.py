"""`arena kit`."""

from pathlib import Path
from typing import Any

import click

from arena.api import Arena, context_of
from arena.cli import options
from arena.cli.terminal import show
from arena.entries.kit import write_kit
from arena.settings.declared import placed_in


@click.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@options.declared("game", "players", "option", *placed_in("conditions"), "memory")
@options.with_arena
def kit(contest: Arena, target: Path, **flags: Any) -> None:
    """Write all that a contestant needs at home.

    DIR gets wheels of arena and of the game, the public settings, a starter and a README, and no
    seed, name, token or entry. A host and a report offer the same as kit.zip.
    """
    for path in write_kit(context_of(contest, flags), target.expanduser()):
        show(f"Wrote {path}")
