"""What the commands share that run a bot outside a tournament."""

import textwrap

import click

from arena.cli import options
from arena.cli.values import Count
from arena.contestant.check import sandbox_causes
from arena.contestant.sparring import Fault

allow_remote_option = click.option(
    "--allow-remote", is_flag=True, help="Connect to the address that a bot.toml gives."
)
check_options = options.together(
    options.games_option,
    click.option(
        "--players",
        type=Count(2),
        metavar="N",
        help="Try only tables of this size.  [default: all that the bot claims]",
    ),
    options.rule_options_option,
    options.move_time_option,
    options.confinement_options,
    allow_remote_option,
    options.config_option,
)


def quoted(text: str) -> str:
    """A bot's own words, set off so that they cannot pass for ours."""
    return textwrap.indent(text.rstrip(), "  | ", lambda line: True)


def sandbox_hint(fault: Fault) -> str | None:
    causes = sandbox_causes(fault)
    return f"The sandbox may be the cause: there {'; and '.join(causes)}." if causes else None
