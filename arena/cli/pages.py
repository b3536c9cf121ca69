"""The commands that make web pages: `arena serve`, `report` and `host`."""

from pathlib import Path
from typing import Any

import click

from arena.api import Arena, context_of
from arena.cli import options
from arena.cli.terminal import show, tell
from arena.hosting.host import open_host
from arena.settings.declared import placed_in
from arena.text import counted
from arena.web.public.report import write_report
from arena.web.server import run_host, run_server

_address_flags = options.together(
    click.option(
        "--host",
        default="127.0.0.1",
        show_default=True,
        metavar="ADDRESS",
        help="Where to listen. With 0.0.0.0, anyone who can reach this machine can read the pages.",
    ),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=8000,
        show_default=True,
        metavar="N",
        help="0 takes any that is free.",
    ),
)


@click.command()
@_address_flags
@options.with_arena
def serve(contest: Arena, host: str, port: int) -> None:
    """Show the results as live web pages.

    They follow a running tournament, and nothing on them can change the results.
    """
    folder = contest.folder
    run_server(
        context_of(contest),
        host,
        port,
        lambda url: show(f"Serving {folder} at {url} (Ctrl-C stops it)"),
    )


@click.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--replays",
    type=click.IntRange(0),
    default=2000,
    show_default=True,
    metavar="N",
    help="Hold at most so many, besides a final's: an example of each fault, and the first "
    "deals of each table.",
)
@options.with_arena
def report(contest: Arena, target: Path, replays: int) -> None:
    """Write the web pages as static files.

    They work from disk and from any web host. Run it again to bring them up to date; other files
    in DIR are left alone.
    """
    written = write_report(context_of(contest), target.expanduser(), replays)
    if not written.games:
        tell(f"Warning: There is no game in {contest.folder} yet; run `arena tournament`.")
    held = f"{written.replays:,} of {counted(written.games, 'game')}"
    show(f"Wrote {written.front_page}, with replays of {held}.")


@click.command()
@_address_flags
@options.declared(
    *("game", "players", "option", *placed_in("conditions"), "public_notes", "no_house"),
    *("memory", "sandbox", "jobs", "cluster"),
    no_house=("Keep the house bots off the ladder.", None),
)
@options.with_arena
def host(contest: Arena, host: str, port: int, **flags: Any) -> None:
    """Take uploads, play a ladder, and show the results as live web pages.

    Contestants upload with the links from `arena invite`. arena.toml gives the title, the deadline
    and the limits. It needs the sandbox, and after any stop it goes on where it was.
    """
    with open_host(context_of(contest, flags)) as hosted:
        folder = contest.folder
        run_host(
            hosted, host, port, lambda url: show(f"Hosting {folder} at {url} (Ctrl-C stops it)")
        )
