"""`arena serve`."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.terminal import show
from arena.cli.values import Count
from arena.web.server import run_server


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. With 0.0.0.0, anyone who can reach this machine can read the pages.",
)
@click.option(
    "--port",
    type=Count(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="0 takes any that is free.",
)
@options.results_option
def serve(host: str, port: int, folder: Path) -> None:
    """Show the results as live web pages.

    They follow a running tournament, and nothing on them can change the results.
    """
    run_server(folder, host, port, lambda url: show(f"Serving {folder} at {url} (Ctrl-C stops it)"))
