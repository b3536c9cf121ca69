"""Finds the installed games through the entry point `arena.games`."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, get_args

from arena.errors import ArenaError, suggest
from arena.games.contract import Option, RatedBy, Rules

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

log = logging.getLogger(__name__)

_ATTRIBUTES = {"name": str, "title": str, "version": int, "players": range, "deck": tuple}
_ATTRIBUTES |= {"opening_moves": int, "max_moves": int}


@cache
def game_entry_points() -> dict[str, "EntryPoint"]:
    """Lists the games by name, importing none. A plug-in cannot take a built-in game's name."""
    entries: dict[str, EntryPoint] = {}
    for entry in sorted(_entry_points("arena.games"), key=_precedence):
        holder = entries.setdefault(entry.name.casefold(), entry)
        if holder.value != entry.value:
            log.warning(
                "The game '%s' of the package %s is left out, as %s has a game of that name; "
                "rename it or uninstall it.",
                entry.name,
                _package(entry),
                _package(holder),
            )
    return {entry.name: entry for entry in entries.values()}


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
    """Finds a game in any letter case. FAMILY:NAME asks an adapter, which may know many."""
    if built_in := _built_in(name):
        return built_in
    family, colon, member = name.partition(":")
    if colon and (found := _entry_points("arena.game_families", name=family.casefold())):
        spelled = f"{family}:{member}".casefold()
        rules: Rules = found[0].load()(member) if name == spelled else find_rules(spelled)
        return rules
    entries = {known.casefold(): entry for known, entry in game_entry_points().items()}
    entry = entries.get(name.casefold())
    if entry is None:
        raise ArenaError(f"No game '{name}' is installed", hint=suggest(name, game_entry_points()))
    if entry.name != name:
        return find_rules(entry.name)
    try:
        return _load(entry)
    except (Exception, SystemExit) as error:
        raise ArenaError(
            f"The game '{entry.name}' of the package {_package(entry)} does not load "
            f"({type(error).__name__}: {error})",
            hint="repair or uninstall that package.",
        ) from error


def rules_of_version(rules: Rules, version: int) -> Rules | None:
    """Gives these rules if they have that version, or else the one among their `earlier`."""
    if rules.version == version:
        return rules
    # A plug-in for 1.1 may have an `earlier` of its own, with another meaning.
    listed: Iterable[object] = rules.earlier if isinstance(rules.earlier, list | tuple) else ()
    classes = (each for each in listed if isinstance(each, type) and issubclass(each, Rules))
    return next((_made(each) for each in classes if each.version == version), None)


@cache
def _made(rules: type[Rules]) -> Rules:
    return rules()


def family_games(names: Iterable[str]) -> dict[str, Rules]:
    """Loads those of these names that are FAMILY:NAME, which no list of installed games holds."""
    games: dict[str, Rules] = {}
    for name in sorted(names):
        with suppress(ArenaError):
            games |= {name: find_rules(name)} if ":" in name else {}
    return games


def overrides(value: object, base: type, method: str) -> bool:
    """Whether its class has its own form of one of the contract's methods."""
    own = getattr(type(value), method)
    return callable(own) and own is not getattr(base, method)


def _built_in(name: str) -> Rules | None:
    """Finds a game by its folder. Searching every package would add a fifth to a bot's start."""
    if not name.isidentifier():
        return None
    try:
        members = vars(import_module(f"arena.games.{name}")).values()
    except ModuleNotFoundError:
        return None
    classes = (each for each in members if isinstance(each, type) and issubclass(each, Rules))
    return next((each() for each in classes if vars(each).get("name") == name), None)


def _entry_points(group: str, name: str | None = None) -> list["EntryPoint"]:
    from importlib.metadata import entry_points  # late, as most bots never need it

    return [entry for entry in entry_points(group=group) if name in (None, entry.name)]


def _precedence(entry: "EntryPoint") -> tuple[str, bool, str]:
    return entry.name.casefold(), not entry.value.startswith("arena.games."), entry.value


def _package(entry: "EntryPoint") -> str:
    return entry.dist.name if entry.dist else entry.module


def _load(entry: "EntryPoint") -> Rules:
    rules = entry.load()()
    if not isinstance(rules, Rules):
        raise TypeError(f"{entry.value} is no subclass of arena.games.Rules")
    for attribute, kind in _ATTRIBUTES.items():
        if not isinstance(getattr(rules, attribute), kind):
            raise TypeError(f"its `{attribute}` must be of type {kind.__name__}")
    if not rules.players or rules.players.start < 2 or rules.players.step != 1:
        raise ValueError("its `players` must count up from 2 or more, such as range(2, 5)")
    if not all(isinstance(card, str) for card in rules.deck):
        raise TypeError("its `deck` must hold text")
    if not all(isinstance(option, Option) for option in rules.options.values()):
        raise TypeError("its `options` must hold arena.games.Option values")
    if not (overrides(rules, Rules, "begin") or overrides(rules, Rules, "start")):
        raise TypeError("it has no method `begin`")
    if rules.rated_by not in get_args(RatedBy):
        raise ValueError('its `rated_by` must be "places" or "scores"')
    if rules.rated_by == "scores" and not overrides(rules, Rules, "forfeit_scores"):
        raise TypeError("it is rated by scores, and so needs a method `forfeit_scores`")
    if rules.name != entry.name:
        raise ValueError(f"its rules call it '{rules.name}'")
    return rules
