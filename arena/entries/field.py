"""Puts the bots of a tournament or a duel into the store."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

from arena.engine.params import Values
from arena.entries.lookup import find_bot, grant_for, split_bot
from arena.entries.staging import with_settings
from arena.errors import ArenaError, call
from arena.runtime import machine
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate, Capabilities, Entrant
from arena.runtime.grants import NO_GRANTS, Grants
from arena.runtime.pool import Pool
from arena.runtime.process import BotFailure
from arena.runtime.program import Program
from arena.settings.declared import PathLike
from arena.shipped import house_bots
from arena.store.bots import (
    Version,
    add_draft,
    add_variant,
    add_version,
    latest_versions,
    set_retired,
)
from arena.store.database import Store
from arena.submissions.build import build, default_name, take_in

log = logging.getLogger(__name__)


def default_field(store: Store, house: bool) -> list[Version]:
    """Lists the latest version of every submitted bot, and the quick house bots."""
    quick = house_bots(strong=False) if house else {}
    versions = latest_versions(store).values()
    return [
        v
        for v in versions
        if not (v.retired or v.disqualified or v.values) and (not v.house or v.name in quick)
    ]


def enter_field(
    store: Store, bots: Sequence[PathLike], confinement: Confinement, grants: Grants = NO_GRANTS
) -> list[Version]:
    """Finds each bot. A path is entered unchecked, so one that cannot play forfeits its games."""
    split = [split_bot(store, bot) for bot in bots]
    found = [find_bot(store, bot) for bot, _ in split]
    for (bot, _), each in zip(split, found, strict=True):
        grant_for(bot, each, grants)
    for draft in (each for each in found if isinstance(each, Version) and each.number is None):
        raise ArenaError(
            f"{draft.label} is a draft from a duel, and cannot be rated",
            hint="give its path instead.",
        )
    taken_in = {path: _take_in(store, path) for path in found if isinstance(path, Path)}
    paths_by_name: dict[str, Path] = {}
    for path, (name, program) in taken_in.items():
        other = paths_by_name.setdefault(name, path)
        if taken_in[other][1].source != program.source:
            raise ArenaError(
                f"{other} and {path} would both be called '{name}'",
                hint="enter one with " + call("submit", name=...) + ".",
            )
        latest = latest_versions(store).get(name)
        if latest and latest.house and latest.program.source != program.source:
            raise ArenaError(
                f"A house bot is called '{name}'",
                hint="rename yours, or use " + call("submit", name=...) + ".",
            )
    built = {
        name: replace(build(program, store.files, confinement), grant=grants.to(path))
        for path, (name, program) in taken_in.items()
    }
    before = latest_versions(store)
    entered = _enter(store, built, confinement)
    plain = [each for each, (_, settings) in zip(found, split, strict=True) if not settings]
    for path, (name, _) in taken_in.items():
        if path not in plain:
            _retire_if_newly_granted(store, entered[name], before.get(name))
    versions = [entered[taken_in[each][0]] if isinstance(each, Path) else each for each in found]
    values = [
        _values(store, version, settings, confinement)
        for version, (_, settings) in zip(versions, split, strict=True)
    ]
    return [
        add_variant(store, version, own, draft=False) if own else version
        for version, own in zip(versions, values, strict=True)
    ]


def version_or_draft(
    store: Store, bot: PathLike, confinement: Confinement, grants: Grants = NO_GRANTS
) -> Version:
    """Finds a bot. A path becomes a draft, which touches nobody's entry or rating."""
    bot, settings = split_bot(store, bot)
    grant = grant_for(bot, found := find_bot(store, bot), grants)
    if isinstance(found, Path):
        name, program = _take_in(store, found)
        program = replace(build(program, store.files, confinement), grant=grant)
        found = add_draft(store, name, program, _ask(store, Entrant(name, program), confinement))
    values = _values(store, found, settings, confinement)
    return add_variant(store, found, values, draft=True) if values else found


def _retire_if_newly_granted(store: Store, base: Version, before: Version | None) -> None:
    """Keeps later default fields from spending a key on values that nobody has asked for."""
    grant = base.program.grant
    as_before = before and not before.retired and before.program.grant == grant
    if grant and not (as_before or base.retired):
        set_retired(store, base.name, True)
        log.info(
            f"{base.label} has the network and plays here only with other values, so it is "
            "retired. " + call("retire", base.name, undo=True) + " lets it join default fields."
        )


def _values(store: Store, version: Version, settings: str, confinement: Confinement) -> Values:
    candidate = Candidate(version.name, version.program, store.files, version.values)
    return with_settings(candidate, settings, confinement).values if settings else ()


def _take_in(store: Store, path: Path) -> tuple[str, Program]:
    """Gives the name and the unbuilt program of a bot that is not remote."""
    program = take_in(path, store.files)
    if address := program.manifest.address:
        raise ArenaError(
            f"{path} is a remote bot, and the referee would connect to {address}",
            hint="if you trust that address, enter it with "
            + call("submit", allow_remote=True)
            + ".",
        )
    return program.manifest.name or default_name(path), program


def _enter(
    store: Store, programs: Mapping[str, Program], confinement: Confinement
) -> dict[str, Version]:
    """Makes a version of each that has changed, and gives every bot's latest by name."""
    latest = latest_versions(store)
    changed = [
        Entrant(name, program)
        for name, program in programs.items()
        if name not in latest or latest[name].program != program
    ]
    with ThreadPool(machine.core_count()) as threads:  # unlike an executor, Ctrl-C leaves it
        claims = threads.imap(partial(_ask, store, confinement=confinement), changed)
        for bot, capabilities in zip(changed, claims, strict=True):
            version, _ = add_version(store, bot.label, bot.program, capabilities)
            if old := latest.get(bot.label):
                log.info(
                    "Entered %s, unchecked. It takes the place of %s.", version.label, old.label
                )
            else:
                log.info("Entered %s.", version.label)
            latest[bot.label] = version
    return latest


def _ask(store: Store, entrant: Entrant, confinement: Confinement) -> Capabilities:
    """Starts the bot to hear what it plays. If it does not start, its manifest must do."""
    with Pool(store.files, confinement) as pool:
        try:
            return pool.get(entrant, slot=0, players=1).capabilities
        except BotFailure as failure:
            log.warning("%s does not start, and will forfeit. %s", entrant.label, failure.detail)
            return Capabilities(entrant.program.manifest.games)
