"""`arena report`."""

from pathlib import Path

import click

from arena.api import Arena
from arena.cli import options
from arena.cli.terminal import show, tell
from arena.text import counted
from arena.web.report import write_report


@click.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--replays",
    type=click.IntRange(0),
    default=2000,
    show_default=True,
    metavar="N",
    help="Hold at most so many: an example of each fault, and the first deals of each table.",
)
@options.with_arena
def report(contest: Arena, target: Path, replays: int) -> None:
    """Write the web pages as static files.

    They work from disk and from any web host. Run it again to bring them up to date; other files
    in DIR are left alone.
    """
    written = write_report(contest, target.expanduser(), replays)
    if not written.games:
        tell(f"Warning: There is no game in {contest.folder} yet; run `arena tournament`.")
    held = f"{written.replays:,} of {counted(written.games, 'game')}"
    show(f"Wrote {written.front_page}, with replays of {held}.")
