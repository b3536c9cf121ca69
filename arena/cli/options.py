"""The flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from arena.cli.config import apply_config, options_of_the_file
from arena.cli.values import DURATION, SIZE, Count, complete_game, read_settings

F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    """One decorator for several flags, which --help then lists in this order."""

    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def given(context: click.Context, name: str) -> bool:
    """Whether the user typed that flag."""
    return context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE


def _results_folder(context: click.Context, parameter: click.Parameter, folder: Path) -> Path:
    before_the_command = context.find_root().obj
    chosen = Path(before_the_command) if before_the_command else folder
    return (folder if given(context, "folder") else chosen).expanduser()


def _rule_options(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    return read_settings(options_of_the_file(context) + pairs)


def _seed(context: click.Context, parameter: click.Parameter, seed: str | None) -> str | None:
    if seed is not None and not (seed and seed.isprintable()):
        raise click.BadParameter("it is empty or not text; give some letters and digits.")
    return seed


results_option = click.option(
    "--results",
    "folder",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    default="results",
    envvar="ARENA_RESULTS",
    callback=_results_folder,
    help="The results folder.  [default: $ARENA_RESULTS, or ./results]",
)
config_option = click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=apply_config,
    help="Take settings from a TOML file, under the flags' names. Flags win.",
)
games_option = click.option(
    "--game",
    "games",
    metavar="GAME",
    multiple=True,
    shell_complete=complete_game,
    help="The game to play.  [default: any that the bots play]",
)
game_filter_option = click.option(
    "--game", metavar="GAME", shell_complete=complete_game, help="Only this game."
)
rule_options_option = click.option(
    "--option",
    "options",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_rule_options,
    help="Set a rule option; `arena rules` lists them. May be repeated.",
)
move_time_option = click.option(
    "--move-time", type=DURATION, default="1s", show_default=True, help="The time for one move."
)
seed_option = click.option(
    "--seed",
    callback=_seed,
    help="Decides every deal. Keep it long and secret.  [default: 128 random bits]",
)
confinement_options = together(
    click.option(
        "--memory", type=SIZE, default="1GB", show_default=True, help="The most a bot may use."
    ),
    click.option(
        "--sandbox",
        type=click.Choice(["auto", "on", "off"], case_sensitive=False),
        default="auto",
        show_default=True,
        help="'auto' warns where there is no sandbox, and 'on' refuses to run.",
    ),
)
crew_options = together(
    click.option(
        "--jobs",
        type=Count(1, 1024),
        metavar="N",
        help="Matches to play at once.  [default: the number of cores]",
    ),
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of a Dask scheduler."),
)
anchor_option = click.option(
    "--anchor",
    metavar="BOT[=ELO]",
    help="Hold this bot at that Elo (1500), instead of holding the mean there.",
)
