"""Finds the installed games through the entry point `arena.games`."""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from arena.errors import ArenaError, suggest
from arena.games.contract import Rules

log = logging.getLogger(__name__)


@cache
def game_entry_points() -> dict[str, EntryPoint]:
    """By game name. Nothing is imported yet."""
    return {entry.name: entry for entry in sorted(entry_points(group="arena.games"))}


@cache
def installed_games() -> dict[str, Rules]:
    """Every game that loads, by name. A broken plug-in gets a warning."""
    games = {}
    for name in game_entry_points():
        try:
            games[name] = find_rules(name)
        except ArenaError as error:
            log.warning("%s", error)
    return games


@cache
def find_rules(name: str) -> Rules:
    """The rules of one game, in any letter case."""
    entries = {known.casefold(): entry for known, entry in game_entry_points().items()}
    entry = entries.get(name.casefold())
    if entry is None:
        raise ArenaError(f"No game '{name}' is installed; {suggest(name, game_entry_points())}")
    if entry.name != name:
        return find_rules(entry.name)
    try:
        return _load(entry)
    except (Exception, SystemExit) as error:
        package = entry.dist.name if entry.dist else entry.module
        raise ArenaError(
            f"The game '{entry.name}' of the package {package} does not load "
            f"({type(error).__name__}: {error}); repair or uninstall that package."
        ) from error


def _load(entry: EntryPoint) -> Rules:
    rules = entry.load()()
    if not isinstance(rules, Rules):
        raise TypeError(f"{entry.value} is no subclass of arena.games.Rules")
    for attribute in ("name", "title", "version", "players", "deck"):
        getattr(rules, attribute)
    if rules.name != entry.name:
        raise ValueError(f"its rules call it '{rules.name}'")
    return rules
