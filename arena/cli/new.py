"""`arena new`: writes a starter bot."""

import shlex

import click

from arena.api.new import FOLDER_STARTERS, write_starter


@click.command()
@click.argument("name")
@click.option("--game", metavar="GAME", help="The game that the bot plays.  [default: any]")
@click.option(
    "--lang",
    type=click.Choice(["python", *FOLDER_STARTERS], case_sensitive=False),
    default="python",
    show_default=True,
    help="With 'other' you get the proto files and a guide.",
)
def new(name: str, game: str | None, lang: str) -> None:
    """Write a small working bot to start from.

    A Python bot is the file NAME.py, and any other is the folder NAME.
    """
    path = write_starter(name, game, lang)
    # A bare word could be taken for the name of a submitted bot.
    bot = shlex.quote(str(path) if lang == "python" or len(path.parts) > 1 else f"./{path}")
    first = {
        "python": "Its strategy is in act().",
        "node": f"Its strategy is in {path / 'bot.js'}.",
        "other": f"Write the bot as {path / 'README.md'} describes.",
    }
    click.echo(f"Wrote {path}. {first[lang]} Next:\n")
    for command in (f"check {bot}", f"submit {bot}", "tournament"):
        click.echo(f"  arena {command}")
