"""Enters the hand-ins of a course system's download, each under its contestant's alias."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.context import Context
from arena.course.matching import Doubt
from arena.course.owners import Owners, find_owners, known_accounts
from arena.course.rows import CollectRow
from arena.entries.entering import Entry, enter, identical_remarks
from arena.errors import ArenaError, call, joined
from arena.rows import SubmitRow
from arena.settings.declared import PathLike
from arena.store.backup import throwaway_copy
from arena.store.bots import Version, all_versions, disqualifications, latest_versions
from arena.store.database import Store
from arena.store.people import Person, all_people, hand_ins_of, note_hand_in, spell_people
from arena.store.uploads import uploads_of
from arena.submissions.class_list import Identity
from arena.submissions.course_systems import Download, HandIn
from arena.submissions.download import digest_of, gather, holds_no_entry, open_download, unpack
from arena.submissions.intake import open_submission
from arena.submissions.listing import hash_of
from arena.text import listed

log = logging.getLogger(__name__)

_LABEL = "The hand-in"


@dataclass(frozen=True)
class _Chosen:
    """The hand-in of a contestant that counts."""

    hand_in: HandIn
    entry: Entry
    digest: str
    """Of its files and the course system's marks, which differ if they are sent again."""
    late: bool | None = None
    remark: str | None = None
    """For the organiser."""


def collect(context: Context, download: PathLike, force: bool, dry_run: bool) -> list[CollectRow]:
    """Enters each contestant's hand-in under their alias, and gives a row for each person."""
    context.settings.check_games(usual=False)
    with context.store() as store:  # a wrong path should create no results folder
        accounts = known_accounts(all_people(store, removed=True))
    if dry_run:
        with open_download(Path(download), accounts) as opened:
            return _rehearse(context, opened)
    with (
        open_download(Path(download), accounts) as opened,
        context.store(write=True) as store,
        store.files.scratch() as scratch,
    ):
        with store.writing():
            owners = find_owners(store, opened.hand_ins)
        chosen, outdated = _choose(context, store, opened, owners, scratch)

        def note(store: Store, row: SubmitRow) -> None:
            assert row.name
            note_hand_in(
                store,
                row.name,
                refused=row.status == "refused",
                late=chosen[row.name].late,
                remark=row.remark,
                detail=row.detail,
                digest=chosen[row.name].digest,
            )

        entries = [each.entry for bot, each in chosen.items() if bot not in outdated]
        # Not force=False: the contestant reads the remark, and has no such setting.
        rows = enter(context, entries, force=force or None, record=note)
        entered = {row.name: row for row in rows if row.name} | outdated
        identical = identical_remarks(store, [bot for bot in entered if entered[bot].version])
        return _rows(store, owners, chosen, entered, identical)


def _rehearse(context: Context, download: Download) -> list[CollectRow]:
    """Gives the rows by the files alone, from a copy of the database. No bot is built or run."""
    log.info("A dry run: none of this is saved, and no bot is checked.")
    with context.store() as real, throwaway_copy(real) as store, TemporaryDirectory() as scratch:
        aliases = {person.bot for person in all_people(store)}
        owners = find_owners(store, download.hand_ins)
        chosen, outdated = _choose(context, store, download, owners, Path(scratch))
        latest = latest_versions(store)
        foreseen = {bot: _foresee(store, own.entry, latest.get(bot)) for bot, own in chosen.items()}
        rows = _rows(store, owners, chosen, foreseen | outdated, identical={})
    # A new alias is drawn at random, so the real run would give another.
    return [row if row.bot in aliases else replace(row, bot=None) for row in rows]


def _foresee(store: Store, entry: Entry, latest: Version | None) -> SubmitRow:
    refused = SubmitRow(_LABEL, entry.name, "refused", remark=entry.problem)
    if entry.problem:
        return refused
    try:
        with open_submission(entry.path, store.files.root) as (_, contents):
            same = latest is not None and digest_of(contents) == latest.program.source
    except ArenaError as error:
        return replace(refused, remark=error.for_contestant.replace(str(entry.path), _LABEL))
    if not (latest and latest.number):
        return replace(refused, status="new", version=1)
    return replace(
        refused, status="unchanged" if same else "updated", version=latest.number + (not same)
    )


def _choose(
    context: Context, store: Store, download: Download, owners: Owners, scratch: Path
) -> tuple[dict[str, _Chosen], dict[str, SubmitRow]]:
    """Unpacks each bot's hand-in. It also gives the rows of those that must replace nothing."""
    chosen, outdated, versions = {}, {}, defaultdict(list)
    for version in (each for each in all_versions(store) if each.number):
        versions[version.name].append(version)
    for number, (bot, sent) in enumerate(owners.hand_ins.items()):
        if not (found := _latest(download, sent, Entry(scratch / str(number), bot, _LABEL))):
            continue
        team = [person for person in owners.people if person.bot == bot]
        found = replace(found, late=_is_late(found.hand_in, team, context.config.get("deadline")))
        if versions[bot]:
            latest = versions[bot][-1]
            if reason := _why_outdated(store, found, team, versions[bot]):
                remark = f"{reason}, and replaces nothing."
                outdated[bot] = SubmitRow(_LABEL, bot, "unchanged", latest.label, latest.number)
                outdated[bot] = replace(outdated[bot], remark=remark)
            elif _replaces_upload(store, found.entry, latest):
                remark = f"{latest.label} was an upload, which may be the later work."
                found = replace(found, remark=remark)
        chosen[bot] = found
    return chosen, outdated


def _latest(download: Download, sent: Sequence[HandIn], entry: Entry) -> _Chosen | None:
    """Unpacks into the entry's folder the latest of a contestant's hand-ins that may hold a bot."""
    for hand_in in reversed(sent):
        files, remark = "", None
        marks = [part.number for part in hand_in.parts], hand_in.time and hand_in.time.timestamp()
        try:
            if holds_no_entry(contents := gather(download.folder, hand_in.parts, _LABEL)):
                continue
            own = digest_of(contents)
            for other in (each for each in sent if not (download.in_order or each is hand_in)):
                rival = gather(download.folder, other.parts, _LABEL)
                if not (holds_no_entry(rival) or digest_of(rival) == own):
                    remark = f"They are {listed([p.child for each in sent for p in each.parts])}."
                    raise ArenaError(
                        "The download has several different hand-ins of this contestant, "
                        "and does not say which is the latest",
                        hint="keep one.",
                    )
            unpack(contents, entry.path)
            files = own
        except ArenaError as error:
            entry = replace(entry, problem=error.for_contestant)
        digest = hash_of([ascii((files or str(entry.problem), marks)).encode()])
        return _Chosen(hand_in, entry, digest, remark=remark)
    return None


def _why_outdated(
    store: Store, found: _Chosen, team: Sequence[Person], versions: Sequence[Version]
) -> str | None:
    """Says why a hand-in must not be entered over the bot's latest version, if it must not."""
    latest = versions[-1]
    bots = [latest.name, *(bot for person in team for bot, _ in person.former_bots)]
    records = [record for bot in dict.fromkeys(bots) for record in hand_ins_of(store, bot)]
    if before := next((each for each in records if each.digest == found.digest), None):
        overtaken = (before.bot, before.version) != (latest.name, latest.number)
        return "It was collected before" if overtaken or latest.retired else None
    sent, uploaded = found.hand_in.time, _uploaded_at(store, latest)
    if sent and uploaded and sent < uploaded:
        return "It is older than their upload"
    # 1.1 noted no digest, so what it collected is known only by its files.
    undated = {each.version for each in records if each.bot == latest.name and not each.at}
    earlier = {v.program.source for v in versions if v.number in undated} - {latest.program.source}
    return (
        "It was entered before" if earlier and _source_of(store, found.entry) in earlier else None
    )


def _replaces_upload(store: Store, entry: Entry, latest: Version) -> bool:
    uploaded = _uploaded_at(store, latest) is not None
    return uploaded and _source_of(store, entry) not in (None, latest.program.source)


def _uploaded_at(store: Store, version: Version) -> datetime | None:
    uploads = uploads_of(store, version.name)
    return next((each.arrived_at for each in uploads if each.version == version.number), None)


def _source_of(store: Store, entry: Entry) -> str | None:
    """Gives the digest that a version of these files would have, unless they are no bot."""
    with suppress(ArenaError), open_submission(entry.path, store.files.root) as (_, contents):
        return digest_of(contents)
    return None


def _is_late(hand_in: HandIn, team: Sequence[Person], deadline: datetime | None) -> bool | None:
    if not (hand_in.time and deadline):
        return hand_in.late
    return hand_in.time > max([deadline, *(each.deadline for each in team if each.deadline)])


def _rows(
    store: Store,
    owners: Owners,
    chosen: Mapping[str, _Chosen],
    entered: Mapping[str, SubmitRow],
    identical: Mapping[str, str],
) -> list[CollectRow]:
    """Words a row for each person, with the remarks that only the organiser may read."""
    latest, disqualified = latest_versions(store), disqualifications(store)
    rows = []
    for person in owners.people:
        bot, remarks = person.bot, []
        row = CollectRow(person.id, person.name, bot, "missing")
        if own := entered.get(bot):
            row = replace(row, status=own.status, version=own.version, late=chosen[bot].late)
            row = replace(row, fault=own.fault, detail=own.detail)
            remarks += [own.remark, chosen[bot].remark, chosen[bot].hand_in.remark]
            remarks.append(identical.get(bot))
            if (count := len(owners.hand_ins[bot])) > 1 and own.version:
                remarks.append(f"Of their {count} hand-ins, the latest counts.")
        else:
            if bot in owners.hand_ins:
                remarks.append("The hand-in is empty, or only a report or a text answer.")
            if bot in latest and not (latest[bot].retired or bot in disqualified):
                remarks.append(f"{latest[bot].label} still plays.")
                remarks += [each.remark for each in hand_ins_of(store, bot)[:1] if each.copy_of]
        remarks += ["It stays disqualified."] if bot in disqualified else []
        rows.append(replace(row, remark=joined(remarks) or None))
    return rows + [_in_doubt(*each) for each in owners.doubts]


def _in_doubt(who: Identity, doubt: Doubt) -> CollectRow:
    people = spell_people(doubt.candidates)
    read_list = "read the course system's class list for this assignment with " + call("roster")
    remark = {
        "namesakes": f"Only the name links it to {people}, and several have it; " + read_list,
        "contradiction": f"Its number is that of {people}, but its name is not; " + read_list,
        "team": f"Its name fits the team or the name of each of {people}; name the teams apart, "
        "in the course system and on the roster",
    }[doubt.kind]
    return CollectRow(who.id, who.name, None, "refused", remark=remark + ", and collect again.")
