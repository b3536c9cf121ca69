"""`arena output`."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.completion import complete_name
from arena.cli.terminal import show, tell
from arena.cli.values import Count
from arena.contestant.roster import versions_of
from arena.store.database import open_store
from arena.store.tournaments import bot_outputs, find_tournament


@click.command()
@click.argument("bot", shell_complete=complete_name)
@click.option(
    "--tournament",
    type=Count(1),
    metavar="ID",
    help="The tournament or duel.  [default: the latest in which it printed]",
)
@options.results_option
def output(bot: str, tournament: int | None, folder: Path) -> None:
    """Show what a bot printed in a tournament.

    BOT is a name or name@version. Only the end of its output is kept, from all its processes
    together. To see what it prints in one game, use `arena debug`.
    """
    with open_store(folder) as store:
        if tournament:
            find_tournament(store, tournament)
        kept = [
            (printed_in, version.label, text)
            for version in versions_of(store, bot)
            for printed_in, text in bot_outputs(store, version.id).items()
        ]
    ids = sorted({printed_in for printed_in, _, _ in kept})
    chosen = tournament or max(ids, default=None)
    if chosen not in ids:
        tell(
            f"{bot} has printed nothing in {f'tournament {chosen}' if chosen else 'a tournament'}."
        )
    for printed_in, label, text in kept:
        if printed_in == chosen:
            tell(f"{label} in tournament {chosen}:")
            show(text.removesuffix("\n"))
    if others := [str(each) for each in ids if each != chosen][-12:]:
        tell(f"There is more with --tournament {', '.join(others)}.")
