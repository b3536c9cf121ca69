"""`arena new`: writes a starter bot or game."""

from collections.abc import Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from arena.cli.options import config_option
from arena.entries.new import (
    FOLDER_STARTERS,
    write_contest,
    write_model_starter,
    write_rules,
    write_starter,
)
from arena.runtime.system import as_typed
from arena.settings.config import Config


@click.command()
@click.argument("name")
@click.option(
    "--game",
    metavar="GAME",
    help="The game that the bot plays.  [default: the one in the settings, or any]",
)
@click.option(
    "--lang",
    type=click.Choice(["python", *FOLDER_STARTERS], case_sensitive=False),
    default="python",
    show_default=True,
    help="Bots in cpp, java and js read lines, and need only g++, a JDK or node. 'node' speaks "
    "gRPC and needs npm. With 'other' you get the proto files and a guide.",
)
@click.option("--llm", is_flag=True, help="Write a bot that asks a language model's server.")
@click.option("--rules", is_flag=True, help="Write a game of your own instead of a bot.")
@click.option("--contest", is_flag=True, help="Write a contest's settings instead of a bot.")
@config_option
def new(
    name: str,
    game: str | None,
    lang: str,
    llm: bool,
    rules: bool,
    contest: bool,
    config: str | None,
) -> None:
    """Write a small working bot or game to start from.

    A Python bot is the file NAME.py, and any other is the folder NAME. With --rules, the folder
    NAME is a game's package, ready for pip. With --contest, it gets a commented arena.toml.
    """
    with_lang = click.get_current_context().get_parameter_source("lang") != ParameterSource.DEFAULT
    if contest and (rules or with_lang):
        raise click.UsageError("--lang and --rules are not for a contest; leave them out.")
    if llm and (contest or rules or lang != "python"):
        raise click.UsageError(
            "--llm writes a Python bot; leave out --lang, --rules and --contest."
        )
    if llm:
        _new_model_bot(name, game or _contest_game(config))
    elif contest:
        _new_contest(name, game)
    elif not rules:
        _new_bot(name, game or _contest_game(config), lang)
    elif game or with_lang:
        raise click.UsageError("--game and --lang are for a bot; leave them out with --rules.")
    else:
        _new_game(name)


def _contest_game(config: str | None) -> str | None:
    games: Sequence[str] = Config.of(None if config is None else Path(config)).get("game") or ()
    return games[0] if len(games) == 1 else None


def _new_contest(name: str, game: str | None) -> None:
    path = write_contest(name, game)
    click.echo(f"Wrote {path}. Read it through, as every command there will. Next:\n")
    if path.parent != Path():
        click.echo(f"  cd {as_typed(str(path.parent))}")
    for command in ("roster CLASS_LIST", "collect DOWNLOAD", "tournament", "grades"):
        click.echo(f"  arena {command}")


def _new_game(name: str) -> None:
    game, file = write_rules(name)
    folder = Path(name)
    # pip would look a bare word up in its index.
    local = as_typed(str(folder) if folder.is_absolute() else f"./{folder}")
    click.echo(f"Wrote {folder}. Its rules are in {file}. Next:\n")
    click.echo(f"  pip install pytest -e {local}")
    click.echo(f"  pytest {local}")
    click.echo(f"  arena play random --game {game}")


def _new_model_bot(name: str, game: str | None) -> None:
    path = write_model_starter(name, game)
    bot = as_typed(str(path) if len(path.parts) > 1 else f"./{path}")
    flags = f"--allow-network {bot} --move-time 60s --game {game or 'cobweb'}"
    click.echo(f"Wrote {path}. Its prompt is in {path / 'bot.py'}. Next:\n")
    click.echo(f"  arena check {bot}:url=URL,model=MODEL {flags}")
    click.echo(f"  arena tournament {bot}:url=URL,model=MODEL random {flags} --deals 10")
    click.echo("  arena results --show counts")
    click.echo("\nURL ends in /v1. If the server wants a key, add --env OPENAI_API_KEY.")


def _new_bot(name: str, game: str | None, lang: str) -> None:
    path = write_starter(name, game, lang)
    # A bare word could be taken for the name of a submitted bot.
    bot = as_typed(str(path) if lang == "python" or len(path.parts) > 1 else f"./{path}")
    if lang == "python":
        first = "Its strategy is in act()."
    elif lang == "other":
        first = f"Write the bot as {path / 'README.md'} describes."
    else:
        first = f"Its strategy is in {path / FOLDER_STARTERS[lang][1]}."
    click.echo(f"Wrote {path}. {first} Next:\n")
    for command in (f"check {bot}", f"submit {bot}", "tournament"):
        click.echo(f"  arena {command}")
