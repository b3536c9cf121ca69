"""Changes who is on the roster: by a class list, a removal or a merge. Nothing is deleted."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.context import Context
from arena.course.roster import carry_over, enrol, people_rows, read_list
from arena.course.rows import PersonRow
from arena.errors import ArenaError, NotFoundError, UsageError, call, joined, keyword, suggest
from arena.settings.declared import PathLike
from arena.settings.values import checked, several
from arena.store.bots import latest_versions, set_retired
from arena.store.database import Store
from arena.store.people import (
    MERGED,
    Person,
    all_people,
    end_token,
    find_person,
    has_roster,
    save_people,
    spell_people,
)
from arena.store.tournaments import all_tournaments
from arena.store.uploads import REMOVED, cancel_waiting, waiting_uploads
from arena.submissions.class_list import STUDENT, read_class_list
from arena.text import counted

log = logging.getLogger(__name__)


def roster(
    context: Context,
    file: PathLike | None,
    removed: str | Sequence[str],
    merged: Sequence[str] | None,
    undo: bool,
) -> list[PersonRow]:
    """Lists the people, after reading a class list, removing some, or merging two rows."""
    ids = checked("remove", several(str), removed) or ()
    pair = checked("merge", several(str), merged) or ()
    if sum(map(bool, (file is not None, ids, pair))) > 1:
        raise UsageError(
            "A class list, " + keyword("remove") + " and " + keyword("merge") + " each go alone",
            hint="do one after another.",
        )
    if undo and not ids:
        raise UsageError(keyword("undo") + " goes with " + keyword("remove"), hint="add that.")
    if merged is not None and len(pair) != 2:
        raise UsageError(keyword("merge") + " takes two ids", hint="give the one to keep first.")
    if file is not None:
        arrivals = read_class_list(Path(file))
        with context.store(write=True) as store, store.writing():
            read_list(store, arrivals, Path(file))
    elif ids or pair:
        with context.store() as store:  # a wrong folder should not be created
            if not has_roster(store):
                raise NotFoundError("There is nobody on the roster", hint="check the folder.")
        with context.store(write=True) as store, store.writing():
            done = [(_restore if undo else _remove)(store, each) for each in dict.fromkeys(ids)]
            done += [_merge(store, *pair)] if pair else []
        for sentences in done:
            log.info(joined(sentences))
    with context.store() as store:
        return people_rows(store)


def _remove(store: Store, person_id: str) -> list[str]:
    """Ends a person's link and waiting uploads, and retires a bot that was theirs alone.

    Like the others here, it gives the sentences that say what it did.
    """
    person = find_person(store, person_id)
    save_people(store, [replace(person, removed=True)])
    said = [f"{spell_people([person])} is off the roster."]
    said += ["Their link no longer works."] if end_token(store, person.id) else []
    team = _team_of(store, person.bot)
    theirs = [
        upload
        for upload in waiting_uploads(store)
        if upload.name == person.bot and (upload.person == person.id or not team)
    ]
    for upload in theirs:
        cancel_waiting(store, person.bot, REMOVED, upload.id)
    said += [f"{counted(len(theirs), 'upload')} left the queue."] if theirs else []
    said += _release(store, person.bot)
    return [*said, call("roster", remove=person.id, undo=True) + " brings them back."]


def _restore(store: Store, person_id: str) -> list[str]:
    """Undoes a removal, but for the link."""
    gone = {p.id: p for p in all_people(store, removed=True) if p.removed}
    if person_id in gone and (kept := gone[person_id].merged_into):
        raise ArenaError(
            f"{spell_people([gone[person_id]])} was merged into {kept}",
            hint="a merge cannot be undone.",
        )
    gone = {id_: person for id_, person in gone.items() if not person.merged_into}
    if person_id not in gone:
        raise NotFoundError(
            f"Nobody with the id '{person_id}' was removed", hint=suggest(person_id, gone)
        )
    person = replace(gone[person_id], removed=False)
    if not _team_of(store, person.bot) and person.bot in latest_versions(store):
        set_retired(store, person.bot, False)
    *_, person = enrol(store, [*all_people(store), person], wishes={})
    said = f"{spell_people([person])} is on the roster again, with the bot {person.bot}."
    return [said, call("invite") + " gives them a new link."]


def _merge(store: Store, keep_id: str, other_id: str) -> list[str]:
    """Keeps one row, which from now on also gets whatever names the other."""
    keep, other = find_person(store, keep_id), find_person(store, other_id)
    if keep.id == other.id:
        raise ArenaError(f"Both are {spell_people([keep])}", hint="give the ids of two rows.")
    chosen, dropped = (other, keep) if _goes_before(store, other, keep) else (keep, other)
    carry_over(store, [keep, other], chosen.bot, latest_versions(store))
    student = {kind: account for kind, account in other.accounts.items() if kind == STUDENT}
    whole = replace(
        keep,
        name=keep.name or other.name,
        email=keep.email or other.email,
        bot=chosen.bot,
        team=chosen.team,
        deadline=max(filter(None, (keep.deadline, other.deadline)), default=None),
        accounts={**student, **keep.accounts},
        former_bots=_history(store, keep, other, chosen.bot),
    )
    # What has moved must lead to one row only.
    rest = replace(
        other,
        email=None if other.email == whole.email else other.email,
        accounts={k: v for k, v in other.accounts.items() if whole.accounts.get(k) != v},
        removed=True,
    )
    earlier = [each for each in all_people(store, removed=True) if each.merged_into == other.id]
    save_people(store, [whole, *(replace(each, merged_into=keep.id) for each in (rest, *earlier))])
    said = [f"{spell_people([other])} is now {spell_people([whole])}, with the bot {whole.bot}."]
    said += [f"The link of {other.id} no longer works."] if end_token(store, other.id) else []
    return said + (_release(store, dropped.bot) if dropped.bot != chosen.bot else [])


def _goes_before(store: Store, one: Person, other: Person) -> bool:
    """Tells whether a row's bot is the one to go on with: a team's, or else the newer."""
    latest = latest_versions(store)

    def claim(person: Person) -> tuple[bool, int]:
        version = latest.get(person.bot)
        shared = any(each.id not in (one.id, other.id) for each in _team_of(store, person.bot))
        return shared, version.id if version and not version.retired else 0

    return claim(one) > claim(other) and not claim(other)[0]


def _history(store: Store, keep: Person, other: Person, bot: str) -> tuple[tuple[str, int], ...]:
    """Lists both rows' earlier aliases. In a tournament that both played, the kept row's counts."""
    last = max((each.id for each in all_tournaments(store)), default=0)
    own = [] if keep.bot == bot else [(keep.bot, last)]
    others = [other.bot, *(name for name, _ in other.former_bots)]
    return (*own, *keep.former_bots, *((name, MERGED) for name in others if name != bot))


def _team_of(store: Store, bot: str) -> list[Person]:
    return [each for each in all_people(store) if each.bot == bot]


def _release(store: Store, bot: str) -> list[str]:
    """Retires a bot that is nobody's any longer."""
    if team := _team_of(store, bot):
        return [f"{bot} stays with {spell_people(team)}."]
    if bot not in latest_versions(store):
        return []
    set_retired(store, bot, True)
    return [f"{bot} is retired; its games and files are kept."]
