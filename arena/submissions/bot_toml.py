"""Works out a folder's manifest: from its bot.toml, and from its files where that is silent."""

import posixpath
import re
import shlex
from collections.abc import Callable, Collection
from dataclasses import fields
from itertools import zip_longest
from typing import Any
from unicodedata import combining, normalize

from arena.engine.params import Param
from arena.engine.registry import family_games, find_rules, game_entry_points
from arena.errors import ArenaError, suggest
from arena.games.notation import ENGINE_GAMES
from arena.protocols.dialogue import as_identifier, spell
from arena.runtime.program import Manifest
from arena.sdk.files import MANIFEST_FILE, find_file
from arena.submissions.contents import Contents
from arena.submissions.kinds import is_python
from arena.submissions.names import bot_name, is_unprintable
from arena.submissions.requirements import standard_order, standard_requirement
from arena.submissions.search import find_bot_in
from arena.text import line_of, parse_toml

REQUIREMENTS_FILE = "requirements.txt"
KEYS = tuple(field.name for field in fields(Manifest))
LONGEST_AUTHOR = 200
_PROTOCOLS = ("grpc", "lines", *ENGINE_GAMES)
_UCI_LIMITS = ("nodes", "depth", "movetime", "mate", "wtime", "btime", "winc", "binc", "movestogo")
_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""")
_FOR_A_SHELL = re.compile(r"[&|;<>$`]|\S\s*\n\s*\S|^\s*\w+=")

_FORM = "{ default = 0.5, low = 0, high = 1 }"


def read_manifest(contents: Contents, label: str) -> Manifest:
    """Reads a bot's settings. `label` is the folder as its owner knows it.

    A script that it had to find may be a notebook, archive or folder, for intake to look into.
    """
    settings: dict[str, Any] = {}
    if name := find_file(MANIFEST_FILE, contents.files, label):
        settings = _read_settings(name, contents, label)
    elif misnamed := find_file(f"{MANIFEST_FILE}.txt", contents.files, label):
        raise ArenaError(
            f"{label}/{misnamed} has an extra ending", hint=f"rename it to {MANIFEST_FILE}."
        )

    ways = [key for key in ("script", "command", "address") if key in settings]
    if len(ways) > 1:
        raise ArenaError(
            f"{label}/{name} gives both {ways[0]} and {ways[1]}", hint="keep one of them."
        )
    if (protocol := settings.get("protocol", "grpc")) != "grpc" and "command" not in settings:
        raise ArenaError(
            f"{label}/{name} gives the protocol {protocol}, which needs a command",
            hint='add one, such as command = "./bot" or command = "python3 bot.py".',
        )
    _complete_engine(settings, f"{label}/{name}")
    if not ways:
        settings["script"] = find_bot_in(contents, label)
    if settings.get("params") and "script" in settings:
        raise ArenaError(
            f"{label}/{name} has [params], but a bot that the SDK runs declares them in its class",
            hint="write them there, such as caution = Param(0.5, low=0, high=1).",
        )
    if "address" in settings:
        if settings.get("build") or settings.get("requirements"):
            raise ArenaError(
                f"{label}/{name} gives an address, so arena builds and installs nothing",
                hint="remove build and requirements.",
            )
    elif "requirements" not in settings and (
        listed := find_file(REQUIREMENTS_FILE, contents.files, label)
    ):
        settings["requirements"] = _read_requirements(listed, contents, label)
    return Manifest(**settings)


def _read_settings(name: str, contents: Contents, label: str) -> dict[str, Any]:
    file = f"{label}/{name}"
    text = contents.files[name].text(file)
    readers: dict[str, Callable[[object], object]] = {
        "name": _name,
        "author": _author,
        "games": _games,
        "script": lambda value: _script(value, contents, label),
        "command": _command,
        "address": _address,
        "build": _command,
        "requirements": lambda value: _requirements(value, contents, label),
        "protocol": _protocol,
        "players": _players,
        "params": lambda value: read_params(value, KEYS, file, text),
        "go": _go,
        "options": _options,
    }
    settings = {}
    for spelling, value in parse_toml(text, file).items():
        key = spelling.strip().lower()
        try:
            if isinstance(value, dict) and key not in ("params", "options"):
                raise ValueError(f"there are no sections such as {spelling!r}; remove the heading.")
            if key not in KEYS:
                raise ValueError(f"there is no key {spelling!r}; {suggest(key, KEYS)}")
            if key in settings:
                raise ValueError(f"{key} is given twice; keep one.")
            # A template's blank says nothing, but an empty list of requirements says "none".
            if value != "" and (value != [] or key == "requirements"):
                settings[key] = readers[key](value)
        except ValueError as error:
            raise ArenaError(f"{file}, line {line_of(spelling, text)}: {error}") from error
    return settings


def _complete_engine(settings: dict[str, Any], file: str) -> None:
    """Checks the keys that depend on the protocol, and gives an engine its game."""
    protocol = settings.get("protocol")
    if protocol not in ENGINE_GAMES:
        for key in sorted(settings.keys() & {"go", "options"}):
            raise ArenaError(
                f"{file} gives {key}, which is only for an engine",
                hint='add protocol = "uci" or "gtp", or remove it.',
            )
        return
    game = ENGINE_GAMES[protocol]
    if settings.setdefault("games", (find_rules(game).name,)) != (game,):
        raise ArenaError(f"{file}: {protocol} is only for {game}", hint="remove games.")
    fixed = {as_identifier(name).casefold() for name, _ in settings.get("options", ())}
    for name, _ in settings.get("params", ()):
        if name.casefold() in fixed:
            raise ArenaError(f"{file} has {name} in [options] and in [params]", hint="keep one.")
    words = settings.get("go", "").split() if protocol == "uci" else []
    for limit, number in zip_longest(words[::2], words[1::2], fillvalue=""):
        if limit not in _UCI_LIMITS:
            raise ArenaError(f"{file}: go has no limit {limit!r}", hint=suggest(limit, _UCI_LIMITS))
        if not re.fullmatch("[0-9]+", number):
            raise ArenaError(
                f"{file}: go needs a whole number after {limit}", hint='write go = "nodes 1000".'
            )


def _go(value: object) -> str:
    """Also takes `go nodes=1000`, as other tools write it."""
    return " ".join(_text(value).replace("=", " ").split()).removeprefix("go ")


def _options(section: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(section, dict):
        raise ValueError("options is a section; write [options], and below it Hash = 16.")
    options = []
    for name, value in section.items():
        if name in KEYS:
            raise ValueError(f"{name} would be an engine's option here; move it above [options].")
        if not name.strip() or not isinstance(value, str | int | float):
            raise ValueError(
                f"the option {name!r} needs a name and one value; to tune it, put it in [params]."
            )
        text = str(value).lower() if isinstance(value, bool) else spell(value)
        options.append((spell(_text(name)), _text(text)))
    return tuple(options)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} is not text; write one value, in quotes.")
    if "\0" in value:
        raise ValueError("the text holds a null character; remove it.")
    return normalize("NFC", value)


def _texts(value: object) -> list[str]:
    return [_text(item) for item in (value if isinstance(value, list) else [value])]


def _name(value: object) -> str:
    try:
        return bot_name(_text(value))
    except ArenaError as error:
        raise ValueError(str(error)) from error


def _author(value: object) -> str:
    author = " ".join(", ".join(_texts(value)).split())
    # Some scripts need the two joiners in order to spell a person's name.
    if len(author) > LONGEST_AUTHOR or any(map(is_unprintable, set(author) - {"\u200c", "\u200d"})):
        raise ValueError(f"the author is at most {LONGEST_AUTHOR} printable characters; retype it.")
    return author


def _games(value: object) -> tuple[str, ...]:
    installed = {_bare(name): name for name in game_entry_points()}
    games = set()
    for game in " ".join(_texts(value)).replace(",", " ").split():
        installed |= {_bare(game): rules.name for rules in family_games([game]).values()}
        if _bare(game) not in installed:
            raise ValueError(f"no game {game!r} is installed; {suggest(game, installed.values())}")
        games.add(installed[_bare(game)])
    return tuple(sorted(games))


def _players(value: object) -> tuple[int, ...]:
    sizes: list[Any] = value if isinstance(value, list) else [value]
    if not all(type(size) is int and 2 <= size < 2**31 for size in sizes):
        raise ValueError("a table has 2 or more players; write its sizes like players = [2, 3].")
    return tuple(sorted(set(sizes)))


def _protocol(value: object) -> str:
    if (protocol := _text(value).strip().lower()) not in _PROTOCOLS:
        raise ValueError(f"there is no protocol {value!r}; {suggest(protocol, _PROTOCOLS)}")
    return protocol


def _bare(word: str) -> str:
    """Drops capitals and accents, which a game's title may have and its name has not."""
    return "".join(letter for letter in normalize("NFD", word.casefold()) if not combining(letter))


def _script(value: object, contents: Contents, label: str) -> str:
    script = _path(value)
    if not is_python(script):
        raise ValueError(f"{script!r} is no Python file; start other programs with command.")
    if found := find_file(script, contents.files, label):
        return found
    scripts = filter(is_python, contents.files)
    raise ValueError(f"the bot's folder has no file {script!r}; {suggest(script, scripts)}")


def _command(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        words = _texts(value)
    else:
        text = _text(value)
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise ValueError("a quote in the command is not closed; close it.") from error
        if _FOR_A_SHELL.search(_QUOTED.sub("-", text)):
            raise ValueError(
                'no shell runs this command; to have one, write ["sh", "-c", "the command"].'
            )
    if not words or not words[0]:
        raise ValueError("the command is empty; name the program to run.")
    return tuple(words)


def _address(value: object) -> str:
    address = _text(value).strip()
    tcp = re.fullmatch(r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\]):(\d{1,5})", address, re.ASCII)
    if (tcp and 0 < int(tcp[1]) < 65536) or (
        address.startswith("unix:/") and address.isprintable()
    ):
        return address
    raise ValueError(f"{address!r} is no address; write host:port or unix:/path.")


def _requirements(value: object, contents: Contents, label: str) -> tuple[str, ...]:
    if isinstance(value, str) and value.lower().endswith(".txt"):
        if found := find_file(_path(value), contents.files, label):
            return _read_requirements(found, contents, label)
        raise ValueError(f"the bot's folder has no file {value!r}; add it, or list the packages.")
    return standard_order(map(standard_requirement, "\n".join(_texts(value)).split("\n")))


def _read_requirements(name: str, contents: Contents, label: str) -> tuple[str, ...]:
    file = f"{label}/{name}"
    requirements = []
    for number, line in enumerate(contents.files[name].text(file).split("\n"), start=1):
        try:
            requirements.append(standard_requirement(line))
        except ValueError as error:
            raise ArenaError(f"{file}, line {number}: {error}") from error
    return standard_order(requirements)


def _path(value: object) -> str:
    return posixpath.normpath(_text(value).strip().replace("\\", "/"))


def read_params(
    section: object, keys: Collection[str], file: str, text: str
) -> tuple[tuple[str, Param[Any]], ...]:
    """Gives them sorted by name. `keys` are the file's others, which may have strayed below it."""
    if not isinstance(section, dict):
        raise ValueError(f"params is a section; write [params], and below it caution = {_FORM}.")
    params = {}
    for name, value in section.items():
        try:
            if name.lower() in keys and not isinstance(value, dict):
                raise ValueError(f"{name} would be a parameter here; move it above [params]")
            params[name] = _param(name, value)
        except (ValueError, OverflowError) as error:
            line = max(line_of(key, text) for key in (name, f"params.{name}", "params"))
            raise ArenaError(f"{file}, line {line}: {error}.") from error
    return tuple(sorted(params.items()))


def _param(name: str, value: object) -> Param[Any]:
    if not name.isidentifier():
        raise ValueError(f"{name!r} is no name for a parameter; use letters, digits and _")
    match value:
        case {"default": str(text), **rest} if rest in ({}, {"hidden": True}, {"hidden": False}):
            return Param(text, hidden=bool(rest.get("hidden")))
    if not isinstance(value, dict) or sorted(map(str.lower, value)) != ["default", "high", "low"]:
        raise ValueError(f"a parameter has a default, a low and a high; write {name} = {_FORM}")
    return Param(**{key.lower(): number for key, number in value.items()})
