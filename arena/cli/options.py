"""The flags that several commands share, and their completion. The library checks their values."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from arena.api import Arena
from arena.cli.terminal import FOLDER, flag_of
from arena.competitions.games import FAULTS, OUTCOMES
from arena.engine.registry import game_entry_points
from arena.errors import ArenaError
from arena.settings.declared import DECLARED, SANDBOX_MODES, Settings, declared_in


def complete_game(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in game_entry_points() if name.startswith(start)]


def complete_name(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """Offers stored and house bots, and their versions once an @ has been typed."""
    folder = context.params.get("results") or context.find_root().params.get("results")
    names = set()
    with suppress(ArenaError):
        names = {row.bot if "@" in start else row.name for row in Arena(folder).bots()}
    return sorted(name for name in names if name.startswith(start))


def complete_bot(
    context: click.Context, parameter: click.Parameter, start: str
) -> list[CompletionItem]:
    """Offers names and paths. The shell would drop the names if it added the files."""
    names = [] if os.sep in start else complete_name(context, parameter, start)
    if not names:
        return [CompletionItem(start, type="file")]
    here = [path for path in Path().iterdir() if path.name.startswith(start)]
    files = [path.name for path in here if path.suffix.lower() in (".py", ".zip")]
    folders = [f"./{path}" for path in here if not start and (path / "bot.toml").exists()]
    return [CompletionItem(each) for each in [*names, *sorted(files), *sorted(folders)]]


Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

Rewording = tuple[str, str | None]
"""A help and a default, for a command in which a setting means something more particular."""
RUNNING = ("memory", "sandbox", "allow_remote")
"""The settings of any command that starts a bot without entering it."""


def together(*decorators: Decorator) -> Decorator:
    """Makes one decorator of several flags, which --help then lists in this order."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def setting(
    flag: str, metavar: str | None, help: str, default: object = None, **more: Any
) -> Decorator:
    """Declares a flag that is None unless it is typed, so that a config file can give it."""
    help += "" if default is None else f"  [default: {default}]"
    return click.option(flag, metavar=metavar, help=help, default=None, callback=_if_typed, **more)


def declared(*names: str, **reworded: Rewording) -> Decorator:
    """Adds the flags of these settings."""
    return together(*(_flag(name, reworded.get(name)) for name in names))


def settings_of(method: Command, **reworded: Rewording) -> Decorator:
    """Adds a flag for each setting among the keywords of one of `Arena`'s methods."""
    names = filter(declared_in(Settings).__contains__, signature(method).parameters)
    flags = declared(*names, **reworded)
    return together(flags, grants) if "allow_network" in signature(method).parameters else flags


def checking(method: Command) -> Decorator:
    players = "Try only tables of this size.", "all that the bot claims"
    return settings_of(method, players=players)


def _flag(name: str, reworded: Rewording | None) -> Decorator:
    each = DECLARED[name]
    particular: dict[str, dict[str, Any]] = {
        "game": {"shell_complete": complete_game},
        "bounds": {"nargs": 2},
        "sandbox": {"type": click.Choice(SANDBOX_MODES, case_sensitive=False)},
    }
    more = particular.get(name, {})
    more |= {"multiple": each.many} if each.metavar else {"is_flag": True}
    help, default = reworded or (each.help, each.default)
    return setting(flag_of(name), each.metavar, help, default, **more)


def _if_typed(context: click.Context, parameter: click.Parameter, value: object) -> object:
    return None if value == () or value is False else value


config_option = click.option(
    "--config",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Take settings from this TOML file. Flags win.  [default: ./arena.toml]",
)


def with_arena(command: Command) -> Command:
    """Adds --results and --config, and gives the command their `Arena`."""

    @click.option(
        "--results",
        type=click.Path(readable=False),
        metavar="DIR",
        help="The results folder.  [default: $ARENA_RESULTS, or ./results]",
    )
    @config_option
    @wraps(command)
    def opened(results: str | None, config: str | None, **flags: Any) -> Any:
        context = click.get_current_context()
        results = context.find_root().params.get("results") or None if results is None else results
        contest = Arena(results, config=config)
        if contest.folder != Path("results").absolute():
            context.meta[FOLDER] = results or str(contest.folder)
        return command(contest, **flags)

    return opened


form = together(
    click.option(
        "--json",
        "form",
        flag_value="json",
        default=None,
        help="Print a JSON array of flat objects.",
    ),
    click.option("--csv", "form", flag_value="csv", default=None, help="Print CSV."),
)
grants = together(
    setting(
        *("--allow-network", "BOT", "Give the bot at this path the network. May be repeated."),
        multiple=True,
        shell_complete=complete_bot,
    ),
    setting("--env", "NAME", "Give such a bot this variable. May be repeated.", multiple=True),
)
game_filter = setting("--game", "GAME", "Only this game.", shell_complete=complete_game)
anchor = declared("anchor")
filters = together(
    game_filter,
    setting("--tournament", "ID", "Only this tournament."),
    setting(
        "--bot", "BOT", "Only games of this name, or name@version.", shell_complete=complete_name
    ),
    setting("--opponent", "BOT", "Only games against this one.", shell_complete=complete_name),
    setting(
        *("--outcome", None, "How it went for --bot. Any place below first is a loss."),
        type=click.Choice(OUTCOMES, case_sensitive=False),
    ),
    click.option(
        "--fault",
        type=click.Choice(FAULTS, case_sensitive=False),
        is_flag=False,
        flag_value="any",
        help="Only games with such a forfeit, by --bot if that is given.",
    ),
)
