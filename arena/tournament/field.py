"""Turns what a user calls a BOT (`name`, `name@version` or a path) into something that can play."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.errors import ArenaError, HostError
from arena.games.registry import game_entry_points
from arena.hosting.confinement import Confinement
from arena.hosting.entrant import Claims, Entrant
from arena.hosting.submission.build import build, default_name, take_in
from arena.hosting.submission.program import Program
from arena.hosting.submission.shelf import Shelf
from arena.shipped import house_bots, shipped
from arena.store.bots import Version, add_version, latest_versions, versions_named
from arena.store.database import NotFoundError, Store

log = logging.getLogger(__name__)


def enter_house_bots(store: Store) -> None:
    """Stores them as versions like any other's, so that a changed one is rated apart."""
    latest = latest_versions(store)
    for name, file in house_bots().items():
        # A contestant may have taken the name before a later release gave it to a house bot.
        if name not in latest or latest[name].house:
            add_version(store, name, take_in(file, store.shelf), house_claims(file), house=True)


def house_claims(file: Path) -> Claims:
    """A house bot plays the game in whose folder it lies."""
    return Claims(file.relative_to(shipped("bots")).parts[:-1][:1])


def default_field(store: Store, house: bool) -> list[Version]:
    """The latest version of every submitted bot, and the quick house bots."""
    quick = house_bots(strong=False) if house else {}
    versions = latest_versions(store).values()
    return [v for v in versions if not v.retired and (not v.house or v.name in quick)]


def version_or_path(store: Store, bot: str) -> Version | Path:
    """A bare word is a stored bot's name if there is one."""
    if os.sep in bot or bot in (".", ".."):
        return Path(bot)
    try:
        version = versions_named(store, bot)[-1]
    except NotFoundError:
        if bot and (os.path.lexists(bot) or bot.lower().endswith((".py", ".zip", ".toml"))):
            return Path(bot)
        if bot.casefold() in game_entry_points():
            raise ArenaError(f"'{bot}' is a game, not a bot; write --game {bot}.") from None
        raise
    if os.path.lexists(bot):
        log.warning("'%s' means the stored %s; write ./%s for the path.", bot, version.label, bot)
    return version


def enter_field(store: Store, bots: Sequence[str], confinement: Confinement) -> list[Version]:
    """Paths are entered as bots, unchecked: one that cannot play forfeits its games."""
    found = [version_or_path(store, bot) for bot in bots]
    taken_in = {path: take_in_local(path, store.shelf) for path in found if isinstance(path, Path)}
    paths_by_name: dict[str, Path] = {}
    for path, (name, program) in taken_in.items():
        other = paths_by_name.setdefault(name, path)
        if taken_in[other][1].source != program.source:
            raise ArenaError(
                f"{other} and {path} would both be called '{name}'; "
                "enter one with `arena submit --name`."
            )
        refuse_house_name(store, name, program)
    entered = {path: _enter(store, *taken, confinement) for path, taken in taken_in.items()}
    return [entered[each] if isinstance(each, Path) else each for each in found]


def take_in_local(path: Path, shelf: Shelf) -> tuple[str, Program]:
    """The name and the unbuilt program of a bot that is not remote."""
    program = take_in(path, shelf)
    if address := program.manifest.address:
        raise ArenaError(
            f"{path} is a remote bot, and the referee would connect to {address}; "
            "if you trust that address, enter it with `arena submit --allow-remote`."
        )
    return program.manifest.name or default_name(path), program


def refuse_house_name(store: Store, name: str, program: Program) -> None:
    """A copy of the house bot itself passes."""
    latest = latest_versions(store).get(name)
    if latest and latest.house and latest.program.source != program.source:
        raise ArenaError(
            f"A house bot is called '{name}'; rename yours, or use `arena submit --name`."
        )


def ask_claims(entrant: Entrant, shelf: Shelf, confinement: Confinement) -> Claims:
    """Starts the bot to hear what it plays. If it does not start, its manifest must do."""
    # Imported late, as gRPC is slow to load and most runs enter no new bot.
    from arena.hosting.pool import Pool
    from arena.hosting.process import BotFailure

    with Pool(shelf, confinement) as pool:
        try:
            return pool.get(entrant, seating=0, players=1).claims
        except BotFailure as failure:
            log.warning("%s does not start, and will forfeit. %s", entrant.label, failure.detail)
            return Claims(entrant.program.manifest.games)


def verify_stored(versions: Iterable[Version], shelf: Shelf) -> None:
    """Raises unless every bot's files are as they were submitted."""
    sound: set[str | None] = {None}
    for version in versions:
        for digest in (version.program.files, version.program.packages):
            try:
                if digest and digest not in sound:
                    shelf.verify(digest)
            except HostError:
                raise
            except ArenaError as error:
                raise ArenaError(f"{version.label} cannot play: {error}") from error
            sound.add(digest)


def _enter(store: Store, name: str, program: Program, confinement: Confinement) -> Version:
    program = build(program, store.shelf, confinement)
    latest = latest_versions(store).get(name)
    if latest and latest.program == program:
        return latest
    claims = ask_claims(Entrant(name, program), store.shelf, confinement)
    version, _ = add_version(store, name, program, claims)
    if latest:
        log.info("Entered %s, unchecked. It takes the place of %s.", version.label, latest.label)
    else:
        log.info("Entered %s.", version.label)
    return version
