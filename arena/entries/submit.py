"""Finds the entries among the paths that `submit` is given, and their names."""

import logging
import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.context import Context
from arena.entries.entering import Entry, enter, identical_remarks
from arena.errors import ArenaError, HostError, UsageError, call, joined, keyword
from arena.rows import SubmitRow
from arena.sdk.files import MANIFEST_FILE
from arena.settings.declared import PathLike
from arena.standings.leaderboard import save_ratings
from arena.store.bots import latest_versions, set_reference
from arena.store.database import Store
from arena.store.people import all_people, note_hand_in
from arena.submissions.build import default_name
from arena.submissions.download import refuse_download
from arena.submissions.intake import open_submission
from arena.submissions.kinds import is_ignored, stem
from arena.submissions.names import bot_name

log = logging.getLogger(__name__)


def submit(
    context: Context,
    paths: Sequence[PathLike],
    name: str | None,
    each: PathLike | None,
    force: bool,
    reference: bool,
    no_reference: bool,
) -> list[SubmitRow]:
    """Checks bots and enters copies of them. A bad entry is a row with the status "refused"."""
    settings = context.settings
    if not paths and each is None:
        raise UsageError(
            "There is nothing to submit",
            hint="give a path, or " + keyword("each") + " with a folder.",
        )
    if reference and no_reference:
        raise UsageError(
            keyword("no_reference", True) + " undoes " + keyword("reference", True),
            hint="give one.",
        )
    if name is not None and (each or len(paths) > 1):
        raise UsageError(keyword("name") + " names one bot", hint="give it with a single path.")
    with context.store() as store:
        contestants = {person.bot for person in all_people(store)}
    for path in filter(None, (*paths, each)):
        refuse_download(Path(path), as_entries=path is each, roster=bool(contestants))
    entries = [Entry(Path(path), None if name is None else bot_name(name)) for path in paths]
    entries += [] if each is None else _entries_in(Path(each))
    settings.check_games(usual=False)
    context.grants.require_among(entry.path for entry in entries)
    with context.store() as store:
        entries = _without_namesakes([_with_name(entry, store) for entry in entries])
        named = len(entries) if no_reference else len(paths)
        entries = _without_mistaken_kind(entries, named, reference, contestants, store)

    entries = [replace(entry, grant=context.grants.to(entry.path)) for entry in entries]

    def mark(store: Store, row: SubmitRow) -> None:
        if (reference or no_reference) and row.name and row.version:
            set_reference(store, row.name, reference)
        elif not reference and row.name and row.name in contestants and not row.version:
            note_hand_in(store, row.name, refused=True, remark=row.remark, detail=row.detail)

    rows = enter(context, entries, force=force, record=mark)
    # Only the organiser's folder has a roster.
    if (url := context.config.get("url")) and len(paths) == 1 and not (contestants or reference):
        log.warning(
            f"This was not handed in: it stays on this machine. To hand it in at {url}, run "
            + call("submit", str(paths[0]), to="LINK")
            + " with your personal link."
        )
    with context.store(write=no_reference) as store:
        if no_reference:
            save_ratings(store)
        return _with_organisers_remarks(rows, store, no_reference)


def _entries_in(folder: Path) -> list[Entry]:
    """Makes each child an entry under its own name, whatever the files inside claim."""
    try:
        children = [child for child in sorted(folder.iterdir()) if not _is_clutter(child)]
    except OSError as error:
        raise ArenaError(
            f"{folder} cannot be listed ({error.strerror})",
            hint="give " + keyword("each") + " a folder of entries.",
        ) from error
    if any(child.name.lower() == MANIFEST_FILE for child in children):
        raise ArenaError(
            f"{folder} has a {MANIFEST_FILE}, so it is one bot",
            hint="leave out " + keyword("each") + ".",
        )
    if not children:
        raise ArenaError(
            f"{folder} is empty", hint="put a file, folder or archive there for each bot."
        )
    return [_child_entry(child) for child in children]


def _without_namesakes(entries: Sequence[Entry]) -> list[Entry]:
    """Refuses all entries that share a name, so that their order decides nothing."""
    paths: defaultdict[str | None, list[str]] = defaultdict(list)
    for entry in entries:
        paths[None if entry.problem else entry.name].append(str(entry.path))
    return [
        entry
        if entry.problem or len(paths[entry.name]) == 1
        else replace(
            entry,
            problem=f"{' and '.join(paths[entry.name])} would each be called '{entry.name}'; "
            "keep one, or rename the others.",
        )
        for entry in entries
    ]


def _without_mistaken_kind(
    entries: Sequence[Entry],
    named: int,
    reference: bool,
    contestants: Collection[str],
    store: Store,
) -> list[Entry]:
    """Keeps reference bots and contestants apart. The first so many entries were `named` singly."""
    references = {name for name, latest in latest_versions(store).items() if latest.reference}
    checked = []
    for number, entry in enumerate(entries):
        problem = None
        if reference and entry.name in contestants:
            problem = f"A contestant's bot is called '{entry.name}'; give yours another name."
        elif not reference and number >= named and entry.name in references:
            problem = (
                f"A reference bot is called '{entry.name}'; rename this entry, or add "
                + keyword("reference", True)
                + " if it is that bot."
            )
        checked.append(replace(entry, problem=entry.problem or problem))
    return checked


def _with_organisers_remarks(
    rows: Sequence[SubmitRow], store: Store, no_reference: bool
) -> list[SubmitRow]:
    latest = latest_versions(store)
    ordinary = "It is an ordinary bot, and takes a rank." if no_reference else None
    identical = identical_remarks(store, [row.name for row in rows if row.name and row.version])

    def remarked(row: SubmitRow) -> SubmitRow:
        if not (row.name and row.version):
            return row
        reference = latest[row.name].reference
        kind = "It is a reference bot, and takes no rank." if reference else ordinary
        return replace(row, remark=joined([row.remark, kind, identical.get(row.name)]) or None)

    return list(map(remarked, rows))


def _is_clutter(child: Path) -> bool:
    return child.name.startswith(".") or is_ignored(
        child.name, lambda name: os.path.lexists(child / name), built=False
    )


def _child_entry(child: Path) -> Entry:
    try:
        name = bot_name(child.name if os.path.isdir(child) else stem(child))  # noqa: PTH112
    except ArenaError as error:
        return Entry(child, None, problem=error.text)
    if os.path.islink(child):  # noqa: PTH114
        problem = f"{child} is a link; put the bot's own files in its place."
        return Entry(child, name, problem=problem)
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
            return Entry(entry.path, default_name(entry.path), problem=error.text)
        return Entry(entry.path, None, problem=error.text)
