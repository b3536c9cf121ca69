"""Keeps the list of the people in a contest, and gives each contestant's bot its public name."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count, product
from pathlib import Path
from typing import TypeVar

from arena.course.matching import Doubt, match, updated, without_old_numbers, words_of
from arena.course.rows import PersonRow
from arena.errors import ArenaError, call, prefixed
from arena.settings import values
from arena.shipped import house_bots
from arena.store.bots import (
    Version,
    add_version,
    disqualifications,
    latest_versions,
    mark_checked,
    set_disqualified,
    set_retired,
)
from arena.store.database import Store
from arena.store.people import Person, all_people, hand_ins_of, note_hand_in, save_people
from arena.store.tournaments import all_tournaments
from arena.store.uploads import waiting_uploads
from arena.submissions.class_list import STUDENT, Identity
from arena.submissions.names import bot_name
from arena.text import listed

log = logging.getLogger(__name__)

T = TypeVar("T")

_ADJECTIVES = """agile bold brave breezy brisk calm clever cosmic daring eager fancy gentle glad
    jolly keen lively lunar mellow mighty nimble plucky polar quiet rapid snowy solar steady tidy
    vivid witty zesty"""
_ANIMALS = """alpaca badger beaver bison condor dolphin egret ferret gazelle gecko gibbon ibex
    jaguar koala lemur lynx magpie marmot meerkat narwhal ocelot osprey otter panda pelican penguin
    puffin quokka tapir toucan walrus wombat zebra"""


def people_rows(store: Store) -> list[PersonRow]:
    return list(map(_row, all_people(store)))


def read_list(store: Store, arrivals: Sequence[Identity], file: Path) -> None:
    """Adds or updates the people of a class list."""
    known = without_old_numbers(all_people(store, removed=True), arrivals)
    people, wishes = {person.id: person for person in known}, {}
    ids, matches = set(people), match(known, arrivals)
    mentioned = {found.id for found in matches if isinstance(found, Person)}
    padded = {
        id_.lstrip("0"): (id_, person.name)
        for person in known
        for id_ in (person.id, person.accounts.get(STUDENT, ""))
        if id_.startswith("0") and person.id not in mentioned
    }
    for arrival, found in zip(arrivals, matches, strict=True):
        where = f"{file}, line {arrival.line}"
        full_id, name = padded.get(arrival.id, (None, None))
        if full_id and not found and arrival.name in (None, name):
            raise ArenaError(
                f"{where}: {arrival.id} looks like the roster's {full_id} without its zeros",
                hint="format that column as text, or list both if they are two people.",
            )
        if isinstance(found, Doubt):
            raise ArenaError(
                f"{where}: only the name links {arrival.name} to the roster's "
                f"{listed([each.id for each in found.candidates])}, and several have it",
                hint="read the course system's own class list first, which tells them apart.",
            )
        if (person := updated(people, found, arrival, ids)).removed:
            back = call("roster", remove=person.id, undo=True)
            log.warning(f"{where}: {person.id} was removed, and stays out until " + back + ".")
            continue
        if arrival.deadline is not None:
            person = replace(person, deadline=_cell(values.moment, arrival.deadline, where))
        if alias := _cell(bot_name, arrival.alias, where):
            wishes[person.id] = alias
        people[person.id] = person
    enrol(store, [each for each in people.values() if not each.removed], wishes)
    new = len(people) - len(known)
    log.info("Read %s: %d new, %d known already.", file, new, len(arrivals) - new)


def _cell(reader: Callable[[str], T], text: str | None, where: str) -> T | None:
    try:
        return reader(text) if text else None
    except (ValueError, ArenaError) as error:
        raise prefixed(f"In {where}: ", error) from error


def _row(person: Person) -> PersonRow:
    return PersonRow(
        *(person.id, person.name, person.email, person.bot, person.team),
        student_id=person.accounts.get(STUDENT),
        deadline=person.deadline.isoformat() if person.deadline else None,
    )


def enrol(store: Store, people: Sequence[Person], wishes: Mapping[str, str]) -> list[Person]:
    """Saves the whole roster, with one alias for each contestant. `wishes` are aliases by id."""
    before, latest = {person.id: person for person in all_people(store)}, latest_versions(store)
    organisers = {*house_bots(), *(name for name, each in latest.items() if each.reference)}
    left = {each.bot for each in all_people(store, removed=True)} - {each.bot for each in people}
    made_up = _made_up(people, {*latest, *left, *wishes.values(), *(each.bot for each in people)})
    holders: dict[str, list[Person]] = {}
    for members in _contestants(people):
        kept, wish = _kept(members, before, latest.keys()), _wish(members, wishes)
        if wish and kept in latest and wish != kept:
            log.warning("%s keeps the alias %s, as it has entered under it.", _ids(members), kept)
            wish = None
        if (bot := wish or kept or next(made_up)) in organisers:
            raise ArenaError(
                f"{_ids(members)} cannot have the alias '{bot}', which is a house or "
                "reference bot's name",
                hint="choose another.",
            )
        if bot in left and bot in latest:
            raise ArenaError(
                f"{_ids(members)} cannot have the alias '{bot}', under which someone who has left "
                "the roster entered",
                hint="choose another.",
            )
        if holders.setdefault(bot, members) is not members:
            raise ArenaError(
                f"{_ids(holders[bot])} and {_ids(members)} would both have the alias '{bot}'",
                hint="change one, or give them the same team in a column headed team.",
            )
    bots = {member.id: bot for bot, members in holders.items() for member in members}
    for bot, members in holders.items():
        carry_over(store, members, bot, latest)
    for bot in sorted({each.bot for each in people} & latest.keys() - holders.keys()):
        set_retired(store, bot, True)
        log.info("%s is retired, as its people have changed teams.", bot)
    last = max((each.id for each in all_tournaments(store)), default=0)
    people = [_under(person, bots[person.id], last) for person in people]
    save_people(store, (person for person in people if person != before.get(person.id)))
    return people


def _contestants(people: Sequence[Person]) -> list[list[Person]]:
    groups = defaultdict(list)
    for person in people:
        groups[(person.team.casefold(), "") if person.team else ("", person.id)].append(person)
    return list(groups.values())


def _kept(members: Sequence[Person], before: Mapping[str, Person], entered: Set[str]) -> str | None:
    """Finds the alias that stays theirs. Two bots that have entered cannot become one."""
    for member in members:
        if (old := before.get(member.id)) and (old.team or "").casefold() == (
            member.team or ""
        ).casefold():
            return old.bot
    held, ids = [each.bot for each in members if each.bot], {each.id for each in members}
    if len(playing := entered & set(held)) > 1:
        return None
    shared = {person.bot for person in before.values() if person.id not in ids}
    return next((bot for bot in playing or held if bot not in shared), None)


def _wish(members: Sequence[Person], wishes: Mapping[str, str]) -> str | None:
    wished = sorted({wishes[each.id] for each in members if each.id in wishes})
    if len(wished) > 1:
        raise ArenaError(
            f"The team {members[0].team} has the aliases {listed(wished)}", hint="keep one."
        )
    return next(iter(wished), None)


def _made_up(people: Sequence[Person], taken: Set[str]) -> Iterator[str]:
    """Draws unused aliases at random, as one that followed from an id or an order would tell."""
    names = {word for person in people for word in words_of(person.name or "")}
    pairs = [p for p in product(_ADJECTIVES.split(), _ANIMALS.split()) if names.isdisjoint(p)]
    random.SystemRandom().shuffle(pairs)
    for round_ in count(1):
        drawn = ("-".join(pair if round_ == 1 else (*pair, str(round_))) for pair in pairs)
        yield from (alias for alias in drawn if alias not in taken)


def carry_over(
    store: Store, members: Sequence[Person], bot: str, latest: Mapping[str, Version]
) -> None:
    """Brings to an alias what its new people had under their old ones."""
    _carry_over_disqualification(store, members, bot)
    _carry_over_files(store, members, bot, latest)


def _carry_over_disqualification(store: Store, members: Sequence[Person], bot: str) -> None:
    if not (left := [each for each in members if each.bot not in ("", bot)]):
        return
    reasons = disqualifications(store)
    for member in (each for each in left if each.bot in reasons and bot not in reasons):
        set_disqualified(store, bot, reasons[member.bot])
        log.warning(
            f"{bot} is disqualified, as {member.id} was with {member.bot}; "
            + call("disqualify", bot, undo=True)
            + " lifts that.",
        )


def _carry_over_files(
    store: Store, members: Sequence[Person], bot: str, latest: Mapping[str, Version]
) -> None:
    """Gives a changed team that has no bot the newest of those that its people had."""
    if not (left := {each.bot for each in members} - {"", bot}):
        return
    if waiting := sorted({upload.name for upload in waiting_uploads(store)} & left):
        raise ArenaError(
            f"{_ids(members)} cannot change teams while an upload of {waiting[0]} awaits its check",
            hint="try again when " + call("host") + " has checked it.",
        )
    if not (had := [latest[name] for name in left if name in latest and not latest[name].retired]):
        return
    had.sort(key=lambda version: version.id, reverse=True)
    if (own := latest.get(bot)) and not own.retired:
        others = listed([each.label for each in had])
        log.warning("For %s, %s plays, and not %s.", _ids(members), own.label, others)
        return
    newest, older = had[0], [each.label for each in had[1:]]
    version, _ = add_version(store, bot, newest.program, newest.capabilities)
    if newest.checked:
        mark_checked(store, version)
    remark = f"{version.label} has the files of {newest.label}, from before the team changed"
    remark += f", as that is newer than {listed(older)}." if older else "."
    late = next((each.late for each in hand_ins_of(store, newest.name) if not each.refused), None)
    note_hand_in(store, bot, refused=False, late=late, remark=remark, copy_of=newest.label)
    log.warning("For %s, %s", _ids(members), remark)


def _under(person: Person, bot: str, last_tournament: int) -> Person:
    left = [] if person.bot in ("", bot) else [(person.bot, last_tournament)]
    return replace(person, bot=bot, former_bots=(*left, *person.former_bots))


def _ids(members: Sequence[Person]) -> str:
    return listed([each.id for each in members])
