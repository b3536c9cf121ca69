"""Writes a small working bot to start from."""

import os
from pathlib import Path

from arena.engine.registry import find_rules
from arena.errors import ArenaError
from arena.shipped import house_bots, shipped
from arena.submissions.names import bot_name

# Named one by one, as an installer may leave caches beside them.
FOLDER_STARTERS = {
    "node": ("bot.toml", "bot.js", "server.js", "package.json"),
    "other": ("bot.toml", "README.md"),
}


def write_starter(name: str, game: str | None, lang: str) -> Path:
    """Writes the file NAME.py or the folder NAME, and returns its path."""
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
    return path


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
