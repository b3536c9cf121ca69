"""Lists and retires bots, goes back to earlier versions, and keeps the house bots among them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from arena.context import Context
from arena.entries.lookup import find_versions
from arena.errors import NotFoundError
from arena.rows import BotRow
from arena.runtime.entrant import Capabilities
from arena.shipped import all_house_bots
from arena.store.bots import (
    Version,
    add_version,
    all_versions,
    latest_versions,
    mark_checked,
    set_retired,
    verify_stored,
)
from arena.store.database import Store
from arena.submissions.build import take_in


def bots(context: Context) -> list[BotRow]:
    """Lists every version of every bot, the submitted ones first.

    Where the settings name a game, the house bots of other games are left out.
    """
    games = context.config.get("game") or ()
    return [row for row in _rows(context) if not row.house or plays_here(row.games, games)]


def _rows(context: Context) -> list[BotRow]:
    with context.store() as store, store.reading():
        versions, latest = all_versions(store), latest_versions(store)
    rows = [
        BotRow(
            *(each.label, each.name, each.number, each == latest[each.name]),
            *(each.house, each.retired, each.capabilities.games, each.capabilities.players),
            *(each.author, each.program.manifest.address, each.submitted_at),
            *(each.reference, each.disqualified, bool(each.program.grant)),
        )
        for each in versions
        if each.number
    ]
    rows += [
        BotRow(name, name, None, True, True, False, bot.games, (), None, None, None)
        for name, bot in all_house_bots().items()
        if name not in latest
    ]
    return sorted(rows, key=lambda row: (row.house, row.name, row.version))


def retire(context: Context, bot: str, undo: bool) -> BotRow:
    """Takes a bot out of future fields, or with `undo` brings it back. Its games are kept."""
    with context.store() as store:  # a wrong name should create no results folder
        find_versions(store, bot)
    with context.store(write=True) as store:
        enter_house_bots(store)
        name = set_retired(store, bot, not undo)
    return next(row for row in _rows(context) if row.name == name and row.latest)


def enter_house_bots(store: Store) -> None:
    """Stores them as versions like any other's, so that a changed one is rated apart."""
    latest = latest_versions(store)
    for name, bot in all_house_bots().items():
        # A contestant may have taken the name before a later release gave it to a house bot.
        if name not in latest or latest[name].house:
            program = take_in(bot.file, store.files)
            add_version(store, name, program, Capabilities(bot.games), house=True)


def plays_here(claimed: Collection[str], games: Collection[str]) -> bool:
    """Whether a house bot belongs in the lists of a contest in these games. None means any."""
    if not (claimed and games):
        return True
    return not {*map(str.casefold, claimed)}.isdisjoint(map(str.casefold, games))


def sound_version(store: Store, name: str, number: int) -> Version:
    """Finds a version and verifies its files. That reads them all, so hold no lock meanwhile."""
    earlier = next((v for v in all_versions(store) if (v.name, v.number) == (name, number)), None)
    if earlier is None:
        raise NotFoundError(f"{name} has no version {number}", hint="choose one that it has.")
    verify_stored(store, [earlier])
    return earlier


def go_back(store: Store, earlier: Version) -> Version:
    """Enters an earlier version's files as the bot's next version, unless its latest has them.

    So they are rated afresh: old games would let a contestant keep the luckiest of many tries.
    """
    with store.writing():
        version, _ = add_version(
            store, earlier.name, replace(earlier.program, grant=None), earlier.capabilities
        )
        if earlier.checked:
            mark_checked(store, version)
    return version


def first_with_same_files(version: Version, versions: Iterable[Version]) -> Version:
    """Finds, among its bot's versions from the oldest, the one that it went back to, or itself."""
    return next(each for each in versions if each.program.source == version.program.source)
