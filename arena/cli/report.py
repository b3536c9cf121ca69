"""`arena report`."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.terminal import counted, show, tell
from arena.cli.values import Count
from arena.store.database import open_store
from arena.web.report import write_report


@click.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--replays",
    type=Count(0),
    default=2000,
    show_default=True,
    metavar="N",
    help="Hold at most so many: an example of each fault, and the first deals of each table.",
)
@options.results_option
def report(target: Path, replays: int, folder: Path) -> None:
    """Write the web pages as static files.

    They work from disk and from any web host. Run it again to bring them up to date; other files
    in DIR are left alone.
    """
    with open_store(folder) as store:
        written = write_report(store, target.expanduser(), replays)
    if not written.games:
        tell(f"Warning: There is no game in {folder} yet; run `arena tournament`.")
    held = f"{written.replays:,} of {counted(written.games, 'game')}"
    show(f"Wrote {written.front_page}, with replays of {held}.")
