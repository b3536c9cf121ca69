"""`arena rules`."""

import sys
from dataclasses import dataclass

import click

from arena.cli import options
from arena.cli.options import complete_game
from arena.cli.terminal import Form, emit, show, show_table, tell
from arena.engine.conditions import spell_option, spell_options, table_sizes
from arena.engine.registry import find_rules, installed_games
from arena.engine.showing import rules_text
from arena.games.contract import Option, Rules
from arena.protocols.reference import lines_page


@dataclass(frozen=True)
class _Row:
    game: str
    title: str
    rules_version: int
    min_players: int
    max_players: int
    options: str


@click.command()
@click.argument("game", required=False, shell_complete=complete_game)
@click.option("--results", hidden=True, expose_value=False)  # so that any command takes it
@options.form
def rules(game: str | None, form: Form | None) -> None:
    """List the installed games, or show one's rules and the lines that its bots read."""
    games = [find_rules(game)] if game else list(installed_games().values())
    if form:
        emit(form, _Row, map(_row, games))
    elif game and (page := rules_text(games[0])):
        _show_page(f"{page.rstrip()}\n\n{_lines(games[0])}")
    else:
        for each in games:
            _show_summary(each)
        if game:
            _show_page(_lines(games[0]))
        else:
            show("`arena rules GAME` shows a game's rules.")


def _lines(game: Rules) -> str:
    try:
        return lines_page(game)
    except Exception as error:  # it plays the game, whose rules may be half written
        tell(f"Warning: The lines of {game.name} cannot be shown, as its rules raised {error!r}.")
        return ""


def _row(game: Rules) -> _Row:
    defaults = spell_options({name: option.default for name, option in game.options.items()})
    return _Row(game.name, game.title, game.version, game.players[0], game.players[-1], defaults)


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
            ([name, spell_option(o.default), _meaning(o)] for name, o in game.options.items()),
        )
    show()


def _meaning(option: Option) -> str:
    choices = ", ".join(map(spell_option, option.choices))
    return f"{option.help} One of {choices}." if choices else option.help
