"""Decides which person on the roster a line of a class list, or a hand-in, is about."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Literal

from arena.store.people import Person
from arena.submissions.class_list import ACCOUNTS, CANVAS, MOODLE, STUDENT, Identity

_Keys = Callable[[Person | Identity], Iterable[str | None]]
# Unicode does not take these apart into a letter and an accent.
_UNSTROKED = str.maketrans("łøđħ\N{LATIN SMALL LETTER DOTLESS I}", "lodhi")


@dataclass(frozen=True)
class Doubt:
    """Someone may be one of these people, but it is not sure."""

    candidates: Sequence[Person]
    kind: Literal["namesakes", "contradiction", "team"] = "namesakes"
    """Several have the name; the number is theirs, but the name is not; or it is a team's too."""


def words_of(name: str) -> list[str]:
    """Splits a name into words without case or accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold().translate(_UNSTROKED))


def squashed(name: str | None) -> str:
    """Runs a name's words together, as Canvas does."""
    return "".join(words_of(name or ""))


def without_old_numbers(people: Sequence[Person], arrivals: Sequence[Identity]) -> list[Person]:
    """Forgets Moodle's numbers if the arrivals are of another assignment, which has its own."""
    numbers = {each.accounts[MOODLE] for each in arrivals if MOODLE in each.accounts}
    if not numbers or any(person.accounts.get(MOODLE) in numbers for person in people):
        return list(people)
    return [
        replace(person, accounts={k: v for k, v in person.accounts.items() if k != MOODLE})
        for person in people
    ]


def match(people: Sequence[Person], arrivals: Sequence[Identity]) -> list[Person | Doubt | None]:
    """Finds each arrival's person, by the surest sign first. None is someone new."""
    found: dict[int, Person] = {}
    refuted: dict[int, Doubt] = {}
    teams = {squashed(person.team) for person in people} - {""}
    all_names = teams.union(*map(spellings, people))

    def unmatched() -> list[Person]:
        taken = {person.id for person in found.values()}
        return [each for each in people if each.id not in taken]

    def refute(keys: _Keys, fits: Callable[[Person, Identity], bool], names: set[str]) -> None:
        """Doubts each hand-in whose number leads only to people with other names."""
        by_key = defaultdict(list)
        for person in people:
            for key in filter(None, keys(person)):
                by_key[key.casefold()].append(person)
        for at, arrival in enumerate(arrivals):
            if arrival.line is None and at not in found:
                led_to = [p for key in filter(None, keys(arrival)) for p in by_key[key.casefold()]]
                led_to = [person for person in led_to if fits(person, arrival)]
                if led_to and all(_contradicts(names, person, arrival) for person in led_to):
                    refuted[at] = Doubt(led_to, "contradiction")

    def link(keys: _Keys, fits: Callable[[Person, Identity], bool]) -> dict[int, list[Person]]:
        """Pairs off those who share a key with nobody else. Returns the others' candidates."""
        by_key = defaultdict(list)
        for person in unmatched():
            for key in filter(None, keys(person)):
                by_key[key.casefold()].append(person)
        options = {}
        for at, arrival in enumerate(arrivals):
            shared = {
                p.id: p for key in filter(None, keys(arrival)) for p in by_key[key.casefold()]
            }
            fitting = [person for person in shared.values() if fits(person, arrival)]
            if fitting and at not in found and at not in refuted:
                options[at] = fitting
        claims = Counter(person.id for fitting in options.values() for person in fitting)
        for at, (first, *others) in options.items():
            if not others and claims[first.id] == 1:
                found[at] = first
        return {at: fitting for at, fitting in options.items() if at not in found}

    def fits_account(kind: str, person: Person, arrival: Identity) -> bool:
        # Moodle numbers groups too, so even a class list's number needs a name that agrees.
        return kind != MOODLE or not _contradicts(all_names, person, arrival)

    for kind in ACCOUNTS:
        refute(partial(_account, kind), lambda *_: True, all_names)
        link(partial(_account, kind), partial(fits_account, kind))
    link(lambda each: [each.email], lambda *_: True)
    before = len(found)
    # Twice, as a name speaks against an id only until the person of that name is matched.
    for _ in range(2):
        names = {name for person in unmatched() for name in spellings(person)}
        refute(lambda each: [each.id], partial(_fits_id, names), names | teams)
        link(lambda each: [each.id], partial(_fits_id, names))
    # Where typed ids prove to be the course system's, a namesake with another id is another person.
    same_ids = len(found) > before or (
        any(CANVAS in each.accounts for each in arrivals)
        and any(p.id == p.accounts.get(STUDENT) == p.accounts.get(CANVAS) for p in people)
    )
    by_name = [at for at in range(len(arrivals)) if at not in found]
    doubts = link(
        spellings,
        lambda person, arrival: (
            _may_be_one(person, arrival) and not (same_ids and STUDENT in person.accounts)
        ),
    )
    for at, namesakes in doubts.items():
        if len({person.merged_into or person.id for person in namesakes}) == 1 < len(namesakes):
            found[at] = namesakes[0]
    # A typed id may be Canvas's, unless its person has proved to have another there.
    typed = {each.id: each for each in unmatched() if CANVAS not in each.accounts}
    for at in (at for at in by_name if arrivals[at].line is None):
        if holder := typed.get(arrivals[at].accounts.get(CANVAS, "")):
            found.pop(at, None)
            refuted[at] = Doubt([holder], "contradiction")
    return [
        found.get(at) or refuted.get(at) or (Doubt(doubts[at]) if at in doubts else None)
        for at in range(len(arrivals))
    ]


def _with_news(person: Person | None, arrival: Identity, ids: set[str]) -> Person:
    """Gives the person with what the arrival adds. Someone new gets an id, and no alias."""
    if person is None:
        numbered = (f"{arrival.id}-{number}" if number > 1 else arrival.id for number in count(1))
        person = Person(next(each for each in numbered if each not in ids), None, None, bot="")
        ids.add(person.id)
    return replace(
        person,
        name=(person.name if arrival.rough_name else None) or arrival.name or person.name,
        email=arrival.email or person.email,
        team=person.team if arrival.team is None else arrival.team or None,
        accounts={**person.accounts, **_beyond_id(arrival, person).accounts},
    )


def updated(
    people: Mapping[str, Person], person: Person | None, arrival: Identity, ids: set[str]
) -> Person:
    """Adds what is new about a person. For a merged row it gives the one that stayed."""
    if person and person.merged_into:
        person = people[person.merged_into]
        arrival = replace(arrival, accounts={}, name=None, email=None)
    return _with_news(person and people[person.id], arrival, ids)


def _account(kind: str, each: Person | Identity) -> list[str | None]:
    return [each.accounts.get(kind)]


def spellings(each: Person | Identity) -> set[str]:
    """Spells a name from each of its words on, so that "Jan Novák" meets "novakjan"."""
    words = words_of(each.name or "")
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _contradicts(names: set[str], person: Person, arrival: Identity) -> bool:
    """Tells whether the arrival's name cannot be this person's. `names` are all on the roster."""
    ours, theirs = words_of(person.name or ""), words_of(arrival.name or "")
    same_email = person.email and person.email.casefold() == (arrival.email or "").casefold()
    if same_email or not (ours and theirs):
        return False
    if spellings(arrival) & {*spellings(person), squashed(person.team)}:
        return False
    if spellings(arrival) & names:
        return True
    if CANVAS not in arrival.accounts:
        return set(ours).isdisjoint(theirs)
    # Canvas's own ids last, and it files a group's work under the group's name and a member's id.
    whole = squashed(arrival.name)
    related = whole.startswith(tuple(ours)) or whole.endswith(tuple(ours))
    return not (related or person.accounts.get(CANVAS) == arrival.accounts[CANVAS])


def _fits_id(names: set[str], person: Person, arrival: Identity) -> bool:
    """Tells whether equal ids of two kinds are one person's, or equal by chance."""
    if spellings(person) & spellings(arrival):
        return True
    if arrival.accounts.get(MOODLE) == arrival.id or names & spellings(arrival):
        return False
    if person.accounts.get(MOODLE) == person.id and person.name and arrival.name:
        return False
    return _may_be_one(person, _beyond_id(arrival, person))


def _beyond_id(arrival: Identity, person: Person) -> Identity:
    """Drops a typed id that is the roster's own, and so says nothing of the school's."""
    if arrival.accounts.get(STUDENT) != person.id or STUDENT not in person.accounts:
        return arrival
    return replace(arrival, accounts={k: v for k, v in arrival.accounts.items() if k != STUDENT})


def _may_be_one(person: Person, arrival: Identity) -> bool:
    ours, theirs = ({**each.accounts, "email": each.email} for each in (person, arrival))
    return not any(ours.get(kind) and theirs[kind] for kind in theirs)
