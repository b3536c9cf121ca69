"""`arena new`: writes a starter bot."""

import os
import shlex
from pathlib import Path

import click

from arena.errors import ArenaError
from arena.games.registry import find_rules
from arena.hosting.submission.manifest import bot_name
from arena.shipped import house_bots, shipped

# Named one by one, as an installer may leave caches beside them.
FOLDER_STARTERS = {
    "node": ("bot.toml", "bot.js", "server.js", "package.json"),
    "other": ("bot.toml", "README.md"),
}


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
    game = find_rules(game).name if game else None
    path = _destination(name, lang)
    try:
        if lang == "python":
            _write(path, _template("bot.py", game))
        else:
            _write_folder(path, lang, game)
    except OSError as error:
        raise ArenaError(
            f"{path} cannot be written ({error.strerror}); choose another name or folder."
        ) from error
    _print_next_steps(path, lang)


def _destination(name: str, lang: str) -> Path:
    path = Path(name)
    stem = path.stem if lang == "python" and path.suffix.lower() == ".py" else path.name
    if bot_name(stem) in house_bots():
        raise ArenaError(f"A house bot is called '{bot_name(stem)}'; choose another name.")
    path = path.with_name(f"{stem}.py" if lang == "python" else stem)
    if os.path.lexists(path):
        raise ArenaError(f"{path} exists already; choose another name, or move it away.")
    return path


def _template(name: str, game: str | None) -> str:
    text = (shipped("bots") / "starters" / name).read_text("utf-8")
    if game:
        for any_game in ("games = ()", "games = []"):
            text = text.replace(any_game, f'games = ["{game}"]')
    return text


def _write_folder(folder: Path, lang: str, game: str | None) -> None:
    folder.mkdir(parents=True)
    for name in FOLDER_STARTERS[lang]:
        _write(folder / name, _template(f"{lang}/{name}", game))
    protos = shipped("proto")
    for proto in protos.rglob("*.proto"):
        _write(folder / "proto" / proto.relative_to(protos), proto.read_text("utf-8"))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)


def _print_next_steps(path: Path, lang: str) -> None:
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
