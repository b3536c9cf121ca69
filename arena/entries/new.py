"""Writes a small working bot, a game or a contest's settings to start from."""

import keyword
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import tomli_w

from arena.engine.registry import find_rules, game_entry_points, installed_games
from arena.errors import ArenaError, writing_to
from arena.settings.config import CONTEST_FILE
from arena.shipped import house_bots, shipped, starter_file
from arena.submissions.names import LONGEST_NAME, bot_name

# Named one by one, as an installer may leave caches beside them. The second is the one to edit.
FOLDER_STARTERS = {
    "cpp": ("bot.toml", "bot.cpp"),
    "java": ("bot.toml", "Bot.java"),
    "js": ("bot.toml", "bot.mjs"),
    "node": ("bot.toml", "bot.js", "server.js", "package.json"),
    "other": ("bot.toml", "README.md"),
}
_SPEAK_GRPC = ("node", "other")
RULES_STARTER = (
    "pyproject.toml",
    "my_game/__init__.py",
    "my_game/game.py",
    "my_game/rules.md",
    "tests/test_rules.py",
)


def starter_text(game: str | None, lang: str = "python") -> str:
    """Gives the text of the starter's file to edit: the game's own, if its package has one."""
    name = "bot.py" if lang == "python" else f"{lang}/{FOLDER_STARTERS[lang][1]}"
    return _template(name, find_rules(game).name if game else None)


def write_starter(name: str, game: str | None, lang: str) -> Path:
    """Writes the file NAME.py or the folder NAME, and returns its path."""
    game = find_rules(game).name if game else None
    path = _destination(name, lang)
    if lang == "python":
        _write(path, starter_text(game))
    else:
        _write_folder(path, lang, game)
    return path


def write_model_starter(name: str, game: str | None) -> Path:
    """Writes the folder NAME, a bot that asks a language model, and returns its path."""
    text = _template("llm/bot.py", find_rules(game).name if game else None)
    folder = _destination(name, "llm")
    _write(folder / "bot.py", text)
    return folder


def write_rules(name: str) -> tuple[str, Path]:
    """Writes the folder NAME, a game's package. Returns the game's name and its rules' file."""
    folder = Path(name)
    game = folder.name.lower()
    package = game.replace("-", "_")
    _require_absent(folder)
    _check_game_name(game, package)
    words = package.split("_")
    spellings = {
        "my-game": game,
        "my_game": package,
        "MyGame": "".join(map(str.capitalize, words)),
        "My game": " ".join(words).capitalize(),
    }

    def renamed(text: str) -> str:
        return re.sub("|".join(spellings), lambda found: spellings[found[0]], text)

    for file in RULES_STARTER:
        _write(folder / renamed(file), renamed(_template(f"rules/{file}", None)))
    return game, folder / package / "game.py"


def _check_game_name(game: str, package: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", package) or len(game) > LONGEST_NAME:
        raise ArenaError(
            f"A game cannot be called {game!r}",
            hint=f"start with a letter, and use up to {LONGEST_NAME} of a to z and digits, with "
            "_ or - between words.",
        )
    if game in map(str.casefold, game_entry_points()):
        raise ArenaError(
            f"A game called '{game}' is installed already", hint="choose another name."
        )
    reserved = keyword.iskeyword(package) or package in {*sys.stdlib_module_names, "tests"}
    # A plain folder has no origin, and does not hide a package.
    if reserved or ((found := find_spec(package)) and found.origin):
        raise ArenaError(
            f"The game's package cannot be called '{package}', as that name has a use in "
            "Python already",
            hint="choose another name.",
        )


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise ArenaError(f"{path} exists already", hint="choose another name, or move it away.")


def _destination(name: str, lang: str) -> Path:
    path = Path(name)
    stem = path.stem if lang == "python" and path.suffix.lower() == ".py" else path.name
    if bot_name(stem) in house_bots():
        raise ArenaError(f"A house bot is called '{bot_name(stem)}'", hint="choose another name.")
    path = path.with_name(f"{stem}.py" if lang == "python" else stem)
    _require_absent(path)
    return path


def _template(name: str, game: str | None) -> str:
    text = starter_file(name, game).read_text("utf-8-sig")
    if game:
        for any_game in ("games = ()", "games = []"):
            text = text.replace(any_game, f'games = ["{game}"]')
    return text


def _write_folder(folder: Path, lang: str, game: str | None) -> None:
    for name in FOLDER_STARTERS[lang]:
        _write(folder / name, _template(f"{lang}/{name}", game))
    protos = shipped("proto")
    for proto in protos.rglob("*.proto") if lang in _SPEAK_GRPC else ():
        _write(folder / "proto" / proto.relative_to(protos), proto.read_text("utf-8"))


def _write(path: Path, text: str) -> None:
    with writing_to(path, "choose another name or folder."):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)


def write_contest(name: str, game: str | None) -> Path:
    """Writes arena.toml into the folder NAME, which may exist, and returns the file's path."""
    rules, path = find_rules(game or min(installed_games())), Path(name) / CONTEST_FILE
    text = (shipped("bots") / "starters" / "contest" / CONTEST_FILE).read_text("utf-8")
    text = text.replace('game = ""', tomli_w.dumps({"game": rules.name}).strip())
    text = text.replace("players = 2", f"players = {rules.players[0]}")
    if rules.rated_by == "scores":  # a mean score needs no anchor
        text = text.replace("\nanchor =", "\n# anchor =")
    title = tomli_w.dumps({"title": path.parent.resolve().name}).strip()
    _require_absent(path)
    _write(path, text.replace('title = ""', title))
    return path
