"""Finds what a user means by a bot, a game's name or a recorded game."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.engine.params import HiddenText, split_values
from arena.engine.registry import family_games, find_rules, game_entry_points
from arena.engine.replay import Replay
from arena.engine.replay_file import from_json
from arena.errors import ArenaError, NotFoundError, call, keyword
from arena.runtime.grants import Grant, Grants
from arena.shipped import house_bots
from arena.store.bots import Version, versions_named
from arena.store.database import Store, open_store
from arena.store.games import find_replay
from arena.store.tournaments import all_tournaments
from arena.text import text_stream

log = logging.getLogger(__name__)


def split_bot(store: Store, bot: str | os.PathLike[str]) -> tuple[str | os.PathLike[str], str]:
    """Cuts the parameters' values off a bot, unless it is a name or a path that exists."""
    base, settings = split_values(os.fspath(bot))
    if not settings or os.path.lexists(bot):
        return bot, ""
    with suppress(NotFoundError):
        latest = versions_named(store, os.fspath(bot))[-1]
        # An earlier use of these values must not hide a newer version of the bot.
        hidden = any(isinstance(value, HiddenText) for _, value in latest.values)
        if not latest.values or "@" in settings or hidden:
            return bot, ""
    return base if isinstance(bot, str) else Path(base), settings


def find_bot(store: Store, bot: str | os.PathLike[str]) -> Version | Path:
    """Finds a name, name@version or a path. A house bot that is not stored yet is its file."""
    if not isinstance(bot, str) or bot in (".", "..") or {os.sep, "/"} & {*split_values(bot)[0]}:
        return Path(bot)
    try:
        versions = find_versions(store, bot)
    except NotFoundError:
        if bot and (os.path.lexists(bot) or bot.lower().endswith((".py", ".zip", ".toml"))):
            return Path(bot)
        if bot.casefold() in game_entry_points() or family_games([bot]):
            raise ArenaError(
                f"'{bot}' is a game, not a bot", hint="write " + keyword("game", bot) + "."
            ) from None
        raise
    if not versions:
        return house_bots()[bot.casefold()]
    if os.path.lexists(bot):
        label = versions[-1].label
        log.warning("'%s' means the stored %s; write ./%s for the path.", bot, label, bot)
    return versions[-1]


def grant_for(bot: str | os.PathLike[str], found: Version | Path, grants: Grants) -> Grant | None:
    """Gives what a call grants a bot. It cannot change what a stored version has."""
    grant = grants.to(bot)
    if grant and isinstance(found, Version) and grant != found.program.grant:
        raise ArenaError(
            f"{found.label} is stored without that grant",
            hint="give the bot's path, or " + call("submit") + " it with the grant.",
        )
    return grant


def find_versions(store: Store, bot: str) -> list[Version]:
    """Finds a name's or a label's versions. A house bot that is not stored yet has none."""
    try:
        return versions_named(store, bot, others=[*house_bots(), *map(str, Path().glob("*.py"))])
    except NotFoundError:
        if bot.casefold() in house_bots():
            return []
        raise


def find_game(store: Store, game: str) -> str:
    """Names a game that is installed, or that stored results were played with."""
    if game.casefold() in {each.conditions.game for each in all_tournaments(store)}:
        return game.casefold()
    # One that does not load has no results to hide either.
    return game if game in game_entry_points() else find_rules(game).name


def load_replay(folder: Path, reference: str) -> Replay:
    """Loads a game by its id, from an exported file of one game, or as FILE:ID of a larger one."""
    if reference.isdecimal():
        with open_store(folder) as store:
            return find_replay(store, int(reference[:30]))
    name, colon, number = reference.rpartition(":")
    if os.path.lexists(reference) or not (colon and number.isdecimal()):
        return _only_game(Path(reference))
    for fields in _exported(Path(name)):
        if isinstance(fields, dict) and str(fields.get("id")) == number:
            return from_json(fields)
    raise ArenaError(f"{name} holds no game {number}", hint="check the id.")


def _only_game(path: Path) -> Replay:
    games = _exported(path)
    first, second = next(games, None), next(games, None)
    if first is None:
        raise ArenaError(f"{path} holds no game", hint="write one with " + call("export") + ".")
    replay = from_json(first)
    if second is not None:
        raise ArenaError(
            f"{path} holds several games", hint=f"choose one, as in {path}:{replay.id}."
        )
    return replay


def _exported(path: Path) -> Iterator[Any]:
    """Reads JSON Lines, or one object spread over many lines."""
    try:
        with path.open("rb") as file:
            for line in filter(str.strip, lines := text_stream(file)):
                yield json.loads(line + lines.read() if line.strip() == "{" else line)
    except OSError as error:
        raise ArenaError(
            f"{path} cannot be read ({error.strerror})",
            hint="give a game's id or an exported file.",
        ) from error
    except (ValueError, RecursionError) as error:
        raise ArenaError(
            f"{path} is not JSON Lines ({error})",
            hint="write it again with " + call("export") + ".",
        ) from error
