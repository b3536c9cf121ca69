"""Enters the hand-ins of a course system's download, each under its contestant's alias."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from arena.context import Context
from arena.course.matching import Doubt, match, merged, without_old_numbers, words_of
from arena.course.roster import enrol
from arena.course.rows import CollectRow
from arena.entries.entering import Entry, enter, identical_remarks
from arena.errors import ArenaError, call, joined
from arena.rows import SubmitRow
from arena.settings.declared import PathLike
from arena.store.bots import disqualifications, latest_versions
from arena.store.database import Store
from arena.store.people import Person, all_people, note_hand_in
from arena.submissions.class_list import GITHUB, STUDENT, Identity
from arena.submissions.course_systems import Download, HandIn
from arena.submissions.download import gather, holds_no_entry, open_download, same_files, unpack
from arena.text import listed

log = logging.getLogger(__name__)

_LABEL = "The hand-in"
_AND = " + "
"""Between the ids that name a team which only handed in together."""


@dataclass(frozen=True)
class Owners:
    people: Sequence[Person]
    """The whole roster."""
    hand_ins: Mapping[str, Sequence[HandIn]]
    """By bot, in the order of the download."""
    doubts: Sequence[tuple[Identity, Doubt]]


def collect(context: Context, download: PathLike, force: bool) -> list[CollectRow]:
    """Enters each contestant's hand-in under their alias, and gives a row for each person."""
    settings, deadline = context.settings, context.config.get("deadline")
    settings.check_games(usual=False)
    with context.store() as store:  # a wrong path should create no results folder
        accounts = classroom_accounts(all_people(store))
    with (
        open_download(Path(download), accounts) as opened,
        context.store(write=True) as store,
        store.files.scratch() as scratch,
    ):
        with store.writing():
            owners = find_owners(store, opened.hand_ins)
        entries, late = [], {}
        for number, (bot, sent) in enumerate(owners.hand_ins.items()):
            team = [person for person in owners.people if person.bot == bot]
            if found := _latest(opened, sent, Entry(scratch / str(number), bot, _LABEL)):
                hand_in, entry = found
                late[bot] = _is_late(hand_in, team, deadline)
                entries.append(entry)

        def note(store: Store, row: SubmitRow) -> None:
            assert row.name
            refused = row.status == "refused"
            note_hand_in(
                store,
                row.name,
                refused=refused,
                late=late[row.name],
                remark=row.remark,
                detail=row.detail,
            )

        # Not force=False: the contestant reads the remark, and has no such setting.
        rows = enter(context, entries, force=force or None, record=note)
        return _rows(store, owners, {row.name: row for row in rows if row.name}, late)


def _latest(
    download: Download, sent: Sequence[HandIn], entry: Entry
) -> tuple[HandIn, Entry] | None:
    """Unpacks into the entry's folder the latest of a contestant's hand-ins that may hold a bot."""
    for hand_in in reversed(sent):
        try:
            if holds_no_entry(contents := gather(download.folder, hand_in.parts, _LABEL)):
                continue
            for other in (each for each in sent if not (download.in_order or each is hand_in)):
                rival = gather(download.folder, other.parts, _LABEL)
                if not (holds_no_entry(rival) or same_files(rival, contents)):
                    raise ArenaError(
                        "The download has several different hand-ins of this contestant, "
                        "and does not say which is the latest",
                        hint="keep one.",
                    )
            unpack(contents, entry.path)
        except ArenaError as error:
            return hand_in, replace(entry, problem=error.for_contestant)
        return hand_in, entry
    return None


def _is_late(hand_in: HandIn, team: Sequence[Person], deadline: datetime | None) -> bool | None:
    if not (hand_in.time and deadline):
        return hand_in.late
    return hand_in.time > max([deadline, *(each.deadline for each in team if each.deadline)])


def _rows(
    store: Store, owners: Owners, entered: Mapping[str, SubmitRow], late: Mapping[str, bool | None]
) -> list[CollectRow]:
    """Words a row for each person, with the remarks that only the organiser may read."""
    latest, disqualified = latest_versions(store), disqualifications(store)
    identical = identical_remarks(store, [bot for bot in entered if entered[bot].version])
    rows = []
    for person in owners.people:
        bot, remarks = person.bot, []
        row = CollectRow(person.id, person.name, bot, "missing")
        if own := entered.get(bot):
            row = replace(row, status=own.status, version=own.version, late=late[bot])
            row = replace(row, fault=own.fault, detail=own.detail)
            remarks += [own.remark, identical.get(bot)]
            if (count := len(owners.hand_ins[bot])) > 1 and own.version:
                remarks.append(f"Of their {count} hand-ins, the latest counts.")
        else:
            if bot in owners.hand_ins:
                remarks.append("The hand-in is empty, or only a report or a text answer.")
            if bot in latest and not (latest[bot].retired or bot in disqualified):
                remarks.append(f"{latest[bot].label} still plays.")
        remarks += ["It stays disqualified."] if bot in disqualified else []
        rows.append(replace(row, remark=joined(remarks) or None))
    return rows + [_in_doubt(*each) for each in owners.doubts]


def _in_doubt(who: Identity, doubt: Doubt) -> CollectRow:
    remark = (
        "Only the name links it to the roster's "
        f"{listed([each.id for each in doubt.candidates])}, and several have it; read the "
        "course system's class list for this assignment with "
        + call("roster")
        + ", and collect again."
    )
    return CollectRow(who.id, who.name, None, "refused", remark=remark)


def classroom_accounts(people: Sequence[Person]) -> set[str]:
    """Lists what may follow the assignment in the name of a clone."""
    usernames = {each.accounts.get(GITHUB) or each.accounts.get(STUDENT, "") for each in people}
    return {*map(str.lower, usernames), *(_slug(each.team) for each in people)} - {""}


def find_owners(store: Store, sent: Sequence[HandIn]) -> Owners:
    """Matches hand-ins with people, and saves what the download adds to the roster."""
    known = all_people(store)
    teams = _team_members(known)
    names = [(hand_in.maybe_team or "").casefold() for hand_in in sent]
    of_teams = [teams.get(name) or teams.get(_slug(name)) for name in names]
    personal = [hand_in for hand_in, team in zip(sent, of_teams, strict=True) if not team]
    arrivals = list({who.id: who for hand_in in personal for who in hand_in.people}.values())
    known = without_old_numbers(known, arrivals)
    people, found, doubts = {person.id: person for person in known}, {}, []
    ids = set(people)
    for arrival, person in zip(arrivals, match(known, arrivals), strict=True):
        if isinstance(person, Doubt):
            doubts.append((arrival, person))
        else:
            person = merged(person, arrival, ids)
            people[person.id], found[arrival.id] = person, person.id
    members = [
        [team] if team else [found[who.id] for who in hand_in.people if who.id in found]
        for hand_in, team in zip(sent, of_teams, strict=True)
    ]
    for hand_in, together in zip(sent, members, strict=True):
        if hand_in.lists_team:
            people |= {each.id: each for each in _as_team([people[id_] for id_ in together])}
    if known and (new := list(people)[len(known) :]):
        log.warning("Not on the roster, and now added to it: %s.", listed(new))
    saved = {person.id: person for person in enrol(store, list(people.values()), wishes={})}
    hand_ins: dict[str, list[HandIn]] = {}
    for hand_in, together in zip(sent, members, strict=True):
        for bot in {saved[id_].bot for id_ in together}:
            hand_ins.setdefault(bot, []).append(hand_in)
    return Owners(list(saved.values()), hand_ins, doubts)


def _team_members(people: Sequence[Person]) -> dict[str, str]:
    """Gives a member's id under each team's name, and under its slug if no other team has that."""
    teams = {person.team.casefold(): person.id for person in people if person.team}
    slugs = Counter(map(_slug, teams))
    unique = {slug for slug in slugs if slug and slugs[slug] == 1}
    return {_slug(team): id_ for team, id_ in teams.items() if _slug(team) in unique} | teams


def _as_team(members: Sequence[Person]) -> Sequence[Person]:
    """Makes a team of those who hand in together. One that the roster gave them stays."""
    teams = {(member.team or "").casefold() for member in members}
    if len(teams) == 1 and not any(map(_has_no_given_team, members)):
        return members
    team = _AND.join(sorted(member.id for member in members)) if len(members) > 1 else None
    return [replace(member, team=team) for member in members]


def _has_no_given_team(person: Person) -> bool:
    return not person.team or (_AND in person.team and person.id in person.team.split(_AND))


def _slug(team: str | None) -> str:
    return "-".join(words_of(team or ""))
