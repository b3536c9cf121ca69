"""Enters bots. A bad entry is refused, and stops no other."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arena.contestant.check import OPPONENT, check_bot
from arena.contestant.sparring import Fault
from arena.contestant.workbench import open_workbench
from arena.errors import ArenaError, HostError
from arena.games.conditions import Conditions
from arena.hosting.confinement import Confinement
from arena.hosting.submission.bot_toml import MANIFEST_FILE
from arena.hosting.submission.build import default_name
from arena.hosting.submission.intake import open_submission
from arena.hosting.submission.litter import is_litter
from arena.hosting.submission.manifest import bot_name
from arena.store.bots import Change, Version, add_version, latest_versions
from arena.store.database import Store


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str | None = None
    """None leaves it to the bot's files."""
    problem: str | None = None
    """Why it is refused unread."""


@dataclass(frozen=True)
class Terms:
    """What the organiser asks of every entry."""

    tables: Sequence[Conditions]
    confinement: Confinement
    force: bool
    allow_remote: bool


@dataclass(frozen=True)
class Receipt:
    entry: Entry
    status: Change | Literal["refused"]
    version: Version | None = None
    remark: str = ""
    fault: Fault | None = None
    """What the check found, also in a bot that was entered by force."""


def entries_in(folder: Path) -> list[Entry]:
    """Each child is an entry under its own name, whatever the files inside claim."""
    try:
        children = [child for child in sorted(folder.iterdir()) if not _is_clutter(child)]
    except OSError as error:
        raise ArenaError(
            f"{folder} cannot be listed ({error.strerror}); give --each a folder of entries."
        ) from error
    if any(child.name.lower() == MANIFEST_FILE for child in children):
        raise ArenaError(f"{folder} has a {MANIFEST_FILE}, so it is one bot; leave out --each.")
    if not children:
        raise ArenaError(f"{folder} is empty; put a file, folder or zip there for each bot.")
    return [_child_entry(child) for child in children]


def submit_all(store: Store, entries: Sequence[Entry], terms: Terms) -> Iterator[Receipt]:
    """In the order given. Only the host's trouble is raised."""
    named = [_with_name(entry, store) for entry in entries]
    paths: defaultdict[str | None, list[str]] = defaultdict(list)
    for entry in named:
        paths[entry.name].append(str(entry.path))
    for entry in named:
        try:
            if entry.problem:
                raise ArenaError(entry.problem)
            if len(paths[entry.name]) > 1:  # all of them, so that the order decides nothing
                raise ArenaError(
                    f"{' and '.join(paths[entry.name])} would each be called '{entry.name}'; "
                    "keep one, or rename the others."
                )
            yield _submit(store, entry, terms)
        except HostError:
            raise
        except ArenaError as error:
            yield Receipt(entry, "refused", remark=str(error))


def _is_clutter(child: Path) -> bool:
    return child.name.startswith(".") or is_litter(
        child.name, lambda name: os.path.lexists(child / name), built=False
    )


def _child_entry(child: Path) -> Entry:
    try:
        name = bot_name(child.name if os.path.isdir(child) else child.stem)  # noqa: PTH112
    except ArenaError as error:
        return Entry(child, problem=str(error))
    if os.path.islink(child):  # noqa: PTH114
        return Entry(child, name, f"{child} is a link; put the bot's own files in its place.")
    return Entry(child, name)


def _with_name(entry: Entry, store: Store) -> Entry:
    if entry.name or entry.problem:
        return entry
    try:
        with open_submission(entry.path, store.shelf.root) as (manifest, _):
            return Entry(entry.path, manifest.name or default_name(entry.path))
    except HostError:
        raise
    except ArenaError as error:
        return Entry(entry.path, problem=str(error))


def _submit(store: Store, entry: Entry, terms: Terms) -> Receipt:
    assert entry.name
    latest = latest_versions(store).get(entry.name)
    if latest and latest.house:
        raise ArenaError(f"A house bot is called '{entry.name}'; give yours another name.")
    with open_workbench(store, terms.confinement, terms.allow_remote) as bench:
        staged = bench.stage(entry.path)
        # A remote bot changes while its files stay the same.
        if latest and latest.program.source == staged.source and not latest.entrant.remote:
            claims, fault = latest.claims, None
        else:
            bot = bench.ready(entry.name, staged)
            report = check_bot(bot, bench.house_bot(OPPONENT), terms.tables, terms.confinement)
            claims, fault = report.claims, report.fault
        if fault and not terms.force:
            remark = "It cannot play; correct the fault, or enter it anyway with --force."
            return Receipt(entry, "refused", remark=remark, fault=fault)
        version, change = add_version(store, entry.name, bench.keep(staged), claims)
    remarks = ["It failed the check, and was entered by force."] if fault else []
    remarks += ["It is no longer retired."] if latest and latest.retired else []
    return Receipt(entry, change, version, " ".join(remarks), fault)
