"""--config FILE: a contest's settings in TOML, under the flags' names."""

import tomllib
from pathlib import Path
from typing import Any

import click

from arena.errors import ArenaError, suggest
from arena.games.conditions import spell_option
from arena.hosting.submission.contents import File
from arena.hosting.submission.text import read_text

# Those that describe a contest. Flags that describe one run, such as --resume, are not among them.
KEYS = (
    *("game", "players", "deals", "move-time", "option", "seed", "memory", "sandbox", "no-house"),
    *("jobs", "cluster", "results", "allow-remote", "bounds", "error", "max-deals"),
)
_OPTIONS_OF_THE_FILE = "arena.config.option"


def apply_config(context: click.Context, parameter: click.Parameter, path: Path | None) -> None:
    """Makes the file's settings the command's defaults. It ignores those of other commands."""
    if path is None or context.resilient_parsing:
        return
    flags = {flag[2:]: each for each in context.command.params for flag in each.opts}
    defaults: dict[str, Any] = {}
    for spelling, value in _read(path).items():
        key = spelling.strip().lower().replace("_", "-")
        key = {"games": "game", "options": "option"}.get(key, key)
        if key not in KEYS:
            raise ArenaError(f"{path} has the unknown key '{spelling}'; {suggest(key, KEYS)}")
        if flag := flags.get(key):
            try:
                defaults[flag.name or key] = _as_typed(key, flag, value, path, context)
            except click.BadParameter as error:
                raise ArenaError(f"In {path}, the key {spelling}: {error.message}") from error
    context.meta[_OPTIONS_OF_THE_FILE] = tuple(defaults.pop("options", ()))
    context.default_map = defaults


def options_of_the_file(context: click.Context) -> tuple[str, ...]:
    """Kept apart, so that one --option overrides one of them and not all."""
    options: tuple[str, ...] = context.meta.get(_OPTIONS_OF_THE_FILE, ())
    return options


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(1 << 20)
    except OSError as error:
        raise ArenaError(f"{path} cannot be read ({error.strerror}); check the path.") from error
    try:
        return tomllib.loads(read_text(File(len(data), lambda: iter([data])), str(path)))
    except tomllib.TOMLDecodeError as error:
        raise ArenaError(
            f'{path} is not TOML: {error}; write each setting like move-time = "250ms".'
        ) from error


def _as_typed(
    key: str, flag: click.Parameter, value: Any, path: Path, context: click.Context
) -> Any:
    """The value as it would come from the command line, checked."""
    if key == "option" and isinstance(value, dict):
        value = [f"{name}={spell_option(setting)}" for name, setting in value.items()]
    values = value if isinstance(value, list) else [value]
    if any(isinstance(each, list | dict) for each in values):
        raise click.BadParameter("it holds a table or a list of lists; give a plain value.")
    if not flag.multiple and len(values) != flag.nargs:
        raise click.BadParameter(f"it has {len(values)} values; give {flag.nargs}.")
    texts = [spell_option(each) for each in values]
    for text in texts:
        flag.type.convert(text, flag, context)
    if key == "results":
        return str(path.parent / Path(texts[0]).expanduser())
    return texts if flag.multiple or flag.nargs > 1 else texts[0]
