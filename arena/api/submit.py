"""Enters bots. A bad entry is refused, and stops no other."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.bots import enter_house_bots
from arena.api.progress import OnProgress, Progress, silent
from arena.api.rows import SubmitRow
from arena.api.settings import Games, PathLike, RuleOptions, read_settings
from arena.api.staging import open_staging
from arena.errors import ArenaError, HostError, UsageError
from arena.referee.check import OPPONENT, TablesFor, check_bot
from arena.runtime.confinement import Confinement
from arena.runtime.sandbox import SandboxMode
from arena.sdk.files import MANIFEST_FILE
from arena.store.bots import add_version, latest_versions, mark_checked
from arena.store.database import Store, open_store
from arena.submissions.build import default_name
from arena.submissions.ignored import is_ignored
from arena.submissions.intake import open_submission
from arena.submissions.names import bot_name
from arena.submissions.remarks import remarks_on

if TYPE_CHECKING:
    from arena.api import Arena


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str | None = None
    """None leaves it to the bot's files."""
    problem: str | None = None
    """Why it is refused unread."""


@dataclass(frozen=True)
class _Terms:
    """What the organiser asks of every entry."""

    tables: TablesFor
    confinement: Confinement
    force: bool
    allow_remote: bool


def submit(
    self: "Arena",
    *paths: PathLike,
    name: str | None = None,
    each: PathLike | None = None,
    force: bool = False,
    game: Games | None = None,
    players: int | None = None,
    option: RuleOptions | None = None,
    opening_moves: int | None = None,
    move_time: float | str | None = None,
    memory: int | str | None = None,
    sandbox: SandboxMode | None = None,
    allow_remote: bool | None = None,
    progress: OnProgress = silent,
) -> list[SubmitRow]:
    """Checks bots and enters copies of them. A bad entry is a row with the status "refused"."""
    settings = read_settings(self, locals())
    if not paths and each is None:
        raise UsageError("There is nothing to submit; give a path, or `each=` with a folder.")
    if name is not None and (each or len(paths) > 1):
        raise UsageError("`name=` names one bot; give it with a single path.")
    entries = [Entry(Path(path), None if name is None else bot_name(name)) for path in paths]
    entries += [] if each is None else entries_in(Path(each))
    settings.check_games(usual=False)
    rows = []
    with open_store(self.folder, write=True) as store:
        terms = _Terms(
            settings.conditions, settings.confinement(store), force, settings.allow_remote
        )
        enter_house_bots(store)
        for row in _submit_all(store, entries, terms):
            rows.append(row)
            progress(Progress(f"{len(rows)} of {len(entries)} entries", len(rows), len(entries)))
    return rows


def entries_in(folder: Path) -> list[Entry]:
    """Makes each child an entry under its own name, whatever the files inside claim."""
    try:
        children = [child for child in sorted(folder.iterdir()) if not _is_clutter(child)]
    except OSError as error:
        raise ArenaError(
            f"{folder} cannot be listed ({error.strerror}); give `each=` a folder of entries."
        ) from error
    if any(child.name.lower() == MANIFEST_FILE for child in children):
        raise ArenaError(f"{folder} has a {MANIFEST_FILE}, so it is one bot; leave out `each=`.")
    if not children:
        raise ArenaError(f"{folder} is empty; put a file, folder or zip there for each bot.")
    return [_child_entry(child) for child in children]


def _submit_all(store: Store, entries: Sequence[Entry], terms: _Terms) -> Iterator[SubmitRow]:
    """Enters them in the order given. Only the host's trouble is raised."""
    named = [_with_name(entry, store) for entry in entries]
    paths: defaultdict[str | None, list[str]] = defaultdict(list)
    for entry in named:
        paths[None if entry.problem else entry.name].append(str(entry.path))
    for entry in named:
        try:
            if entry.problem:
                raise ArenaError(entry.problem)
            if len(paths[entry.name]) > 1:  # all of them, so that the order decides nothing
                raise ArenaError(
                    f"{' and '.join(paths[entry.name])} would each be called '{entry.name}'; "
                    "keep one, or rename the others."
                )
            row = _submit(store, entry, terms)
        except HostError:
            raise
        except ArenaError as error:
            row = SubmitRow(str(entry.path), entry.name, "refused", remark=str(error))
        latest = latest_versions(store).get(entry.name or "") if row.status == "refused" else None
        if latest and not (latest.house or latest.retired):
            row = replace(row, remark=f"{row.remark} {latest.label} still plays.")
        yield row


def _is_clutter(child: Path) -> bool:
    return child.name.startswith(".") or is_ignored(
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
        with open_submission(entry.path, store.files.root) as (manifest, _):
            return Entry(entry.path, manifest.name or default_name(entry.path))
    except HostError:
        raise
    except ArenaError as error:
        with suppress(ArenaError):  # so that the row can say which version still plays
            return Entry(entry.path, default_name(entry.path), str(error))
        return Entry(entry.path, problem=str(error))


def _submit(store: Store, entry: Entry, terms: _Terms) -> SubmitRow:
    assert entry.name
    latest = latest_versions(store).get(entry.name)
    if latest and latest.house:
        raise ArenaError(f"A house bot is called '{entry.name}'; give yours another name.")
    with open_staging(store, terms.confinement, terms.allow_remote) as staging:
        staged = staging.stage(entry.path)
        # A remote bot changes while its files stay the same.
        same = latest and latest.program.source == staged.source and not latest.entrant.remote
        if latest and same and latest.checked:
            capabilities, fault = latest.capabilities, None
        else:
            bot = staging.ready(entry.name, staged)
            report = check_bot(bot, staging.house_bot(OPPONENT), terms.tables, terms.confinement)
            capabilities, fault = report.capabilities, report.fault
        remarks = remarks_on(staged.manifest, staging.files.folder(staged.source))
        row = SubmitRow(str(entry.path), entry.name, "refused")
        row = replace(row, fault=fault.kind, detail=fault.detail) if fault else row
        if fault and not terms.force:
            remark = "It cannot play; correct the fault, or enter it anyway with `force=True`."
            return replace(row, remark=" ".join([remark, *remarks]))
        version, change = add_version(store, entry.name, staging.keep(staged), capabilities)
    if not fault:
        mark_checked(store, version)
    remarks += ["It failed the check, and was entered by force."] if fault else []
    remarks += ["It is no longer retired."] if latest and latest.retired else []
    row = replace(row, status=change, bot=version.label, version=version.number)
    return replace(row, remark=" ".join(remarks) or None)
