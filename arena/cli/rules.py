"""`arena rules`."""

import sys

import click

from arena.cli.formats import Columns, Format, emit, format_options, spell_options
from arena.cli.terminal import show, show_table
from arena.cli.values import complete_game
from arena.games.conditions import spell_option, table_sizes
from arena.games.contract import Rules
from arena.games.registry import find_rules, installed_games
from arena.shipped import game_file

_COLUMNS: Columns[Rules] = {
    "game": lambda game: game.name,
    "title": lambda game: game.title,
    "rules_version": lambda game: game.version,
    "min_players": lambda game: game.players[0],
    "max_players": lambda game: game.players[-1],
    "options": lambda game: spell_options({k: v.default for k, v in game.options.items()}),
}


@click.command()
@click.argument("game", required=False, shell_complete=complete_game)
@click.option("--results", hidden=True, expose_value=False)  # so that any command takes it
@format_options
def rules(game: str | None, form: Format | None) -> None:
    """List the installed games, or show one's rules."""
    games = [find_rules(game)] if game else list(installed_games().values())
    if form:
        emit(form, _COLUMNS, games)
    elif game and (page := game_file(games[0], "rules.md")):
        _show_page(page)
    else:
        for each in games:
            _show_summary(each)
        if not game:
            show("`arena rules GAME` shows a game's rules.")


def _show_page(page: str) -> None:
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(page))
    else:
        show(page.rstrip())


def _show_summary(game: Rules) -> None:
    show(f"{game.name}: {game.title}, for {table_sizes(game)} players", bold=True)
    if game.options:
        show_table(
            ["Option", "Default", "Meaning"],
            ([name, spell_option(each.default), each.help] for name, each in game.options.items()),
        )
    show()
