"""`arena output`."""

import click

from arena.api import Arena
from arena.api.snapshot import open_snapshot
from arena.cli import options
from arena.cli.completion import complete_name
from arena.cli.options import setting
from arena.cli.terminal import show, tell


@click.command()
@click.argument("bot", shell_complete=complete_name)
@setting(
    "--tournament",
    "ID",
    "The tournament or duel.",
    "the latest in which it printed",
    type=click.IntRange(1),
)
@options.with_arena
def output(contest: Arena, bot: str, tournament: int | None) -> None:
    """Show what a bot printed in a tournament.

    BOT is a name or name@version. Only the end of its output is kept, from all its processes
    together. To see what it prints in one game, use `arena debug`.
    """
    if tournament:
        contest.results(tournament, show="tournaments")  # refuses a wrong id
    with open_snapshot(contest) as snapshot:
        kept = snapshot.output(bot)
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
