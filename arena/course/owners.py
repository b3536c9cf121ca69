"""Decides whose each hand-in of a download is, and what the download adds to the roster."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.course.matching import (
    Doubt,
    match,
    spellings,
    squashed,
    updated,
    without_old_numbers,
    words_of,
)
from arena.course.roster import enrol
from arena.store.database import Store
from arena.store.people import Person, all_people
from arena.submissions.class_list import CANVAS, GITHUB, MOODLE, STUDENT, Identity
from arena.submissions.course_systems import Accounts, HandIn, as_in_moodle
from arena.text import listed

log = logging.getLogger(__name__)

_AND = " + "
"""Between the ids that name a team which only handed in together."""


@dataclass(frozen=True)
class Owners:
    people: Sequence[Person]
    """The whole roster."""
    hand_ins: Mapping[str, Sequence[HandIn]]
    """By bot, in the order of the download."""
    doubts: Sequence[tuple[Identity, Doubt]]


def known_accounts(people: Sequence[Person]) -> Accounts:
    """Lists Canvas's users, and what may follow the assignment in the name of a clone."""
    endings = {*map(_username, people), *(_slug(each.team) for each in people)} - {""}
    return {GITHUB: endings, CANVAS: {each.accounts.get(CANVAS, "") for each in people}}


def find_owners(store: Store, sent: Sequence[HandIn]) -> Owners:
    """Matches hand-ins with people, and saves what the download adds to the roster."""
    known = all_people(store, removed=True)
    of_teams = list(map(_Teams(known).find, sent))
    pairs = list(zip(sent, of_teams, strict=True))
    personal = {_key(who): who for hand_in, team in pairs if not team for who in hand_in.people}
    arrivals = list(personal.values())
    known = without_old_numbers(known, arrivals)
    people, found = {person.id: person for person in known}, {}
    doubts = [(hand_in.people[0], team) for hand_in, team in pairs if isinstance(team, Doubt)]
    ids = set(people)
    for arrival, person in zip(arrivals, match(known, arrivals), strict=True):
        if isinstance(person, Doubt):
            doubts.append((arrival, person))
        else:
            person = updated(people, person, arrival, ids)
            people[person.id], found[_key(arrival)] = person, person.id
    members = [
        [team.id]
        if isinstance(team, Person)
        else [found[_key(who)] for who in hand_in.people if not team and _key(who) in found]
        for hand_in, team in pairs
    ]
    if gone := sorted({id_ for each in members for id_ in each if people[id_].removed}):
        log.warning("Left out, as they were removed from the roster: %s.", listed(gone))
        members = [[id_ for id_ in each if id_ not in gone] for each in members]
    for hand_in, together in zip(sent, members, strict=True):
        if hand_in.lists_team:
            people |= {
                each.id: each for each in _as_team([people[id_] for id_ in dict.fromkeys(together)])
            }
    if known and (new := list(people)[len(known) :]):
        log.warning("Not on the roster, so collecting adds them: %s.", listed(new))
    present = [person for person in people.values() if not person.removed]
    saved = {person.id: person for person in enrol(store, present, wishes={})}
    hand_ins: dict[str, list[HandIn]] = {}
    for hand_in, together in zip(sent, members, strict=True):
        for bot in {saved[id_].bot for id_ in together}:
            hand_ins.setdefault(bot, []).append(hand_in)
    return Owners(list(saved.values()), hand_ins, doubts)


def _key(who: Identity) -> tuple[str, str | None]:
    """Tells the senders apart. In Moodle, a group and a person may have the same number."""
    return who.id, who.name if MOODLE in who.accounts else None


class _Teams:
    """The roster's teams, under the names that each course system would file their work by."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._teams: defaultdict[tuple[str, str], dict[str, Person]] = defaultdict(dict)
        self._people: defaultdict[str, list[Person]] = defaultdict(list)
        self._canvas = {each.accounts.get(CANVAS) for each in people} - {None}
        # A team is known by a member who is still there, if any is.
        for person in sorted(people, key=lambda each: not each.removed):
            for name in () if person.removed else {*spellings(person), f"@{_username(person)}"}:
                self._people[name].append(person)
            if (team := person.team) and not person.merged_into:
                for key in (
                    (MOODLE, as_in_moodle(team)),
                    (MOODLE, as_in_moodle(f"{team}-{person.name}")),  # up to Moodle 4.0
                    (CANVAS, squashed(team)),
                    (GITHUB, _slug(team)),
                ):
                    self._teams[key][team.casefold()] = person

    def find(self, hand_in: HandIn) -> Person | Doubt | None:
        """Gives a member of the team that it is filed under, or None if that is no team."""
        who, name = hand_in.people[0], hand_in.maybe_team
        if not name or who.accounts.get(CANVAS) in self._canvas:
            return None
        if MOODLE in who.accounts:
            teams = self._named(MOODLE, as_in_moodle(name)) or self._named(GITHUB, _slug(name))
        elif CANVAS in who.accounts:
            teams = self._named(CANVAS, squashed(name))
        else:
            teams = self._named(GITHUB, _slug(name))
        if not teams:
            return None
        alike = self._people[f"@{name}" if GITHUB in who.accounts else squashed(name)]
        rivals = [each for each in alike if (each.team or "").casefold() not in teams]
        candidates = [*teams.values(), *rivals]
        return Doubt(candidates, "team") if candidates[1:] else candidates[0]

    def _named(self, system: str, name: str) -> Mapping[str, Person]:
        return self._teams[system, name] if name else {}


def _as_team(members: Sequence[Person]) -> Sequence[Person]:
    """Makes a team of those who hand in together. One that the roster gave them stays."""
    teams = {(member.team or "").casefold() for member in members}
    if len(teams) == 1 and not any(map(_has_no_given_team, members)):
        return members
    team = _AND.join(sorted(member.id for member in members)) if len(members) > 1 else None
    return [replace(member, team=team) for member in members]


def _has_no_given_team(person: Person) -> bool:
    return not person.team or (_AND in person.team and person.id in person.team.split(_AND))


def _username(person: Person) -> str:
    return (person.accounts.get(GITHUB) or person.accounts.get(STUDENT, "")).lower()


def _slug(team: str | None) -> str:
    return "-".join(words_of(team or ""))
