"""The roster, and what became of its contestants' hand-ins."""

import hashlib
import hmac
import json
import secrets
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches

from arena.errors import ArenaError, NotFoundError, call
from arena.store.database import Store, now
from arena.submissions.class_list import STUDENT
from arena.text import listed, safe

_HAND_INS = "SELECT bot, refused, version, late, remark, detail, at, digest, copy_of FROM hand_ins"

MERGED = -1
ORGANISER = ""
"""Holds the organiser's token, in place of a person's id, which is never empty."""


@dataclass(frozen=True)
class Person:
    """Someone on the roster. Only `bot` is public."""

    id: str
    name: str | None
    email: str | None
    bot: str
    """The alias, which the members of a team share."""
    team: str | None = None
    deadline: datetime | None = None
    """An extension of the contest's."""
    accounts: Mapping[str, str] = field(default_factory=dict)
    """What each course system calls them."""
    former_bots: tuple[tuple[str, int], ...] = ()
    """Their earlier aliases, the latest first, each with the id of the last tournament by then.

    Those of a row that was merged into this one have `MERGED`.
    """
    removed: bool = False
    merged_into: str | None = None
    """If this was a second row of one person, the id of the row that stayed."""

    def bot_in(self, tournament: int | None) -> str:
        """Gives their alias when that tournament began."""
        then = [bot for bot, last in self.former_bots if tournament and tournament <= last]
        return then[-1] if then else self.bot


@dataclass(frozen=True)
class HandInRecord:
    """What became of one entry of a contestant."""

    bot: str
    refused: bool
    version: int | None
    """The bot's latest afterwards."""
    late: bool | None
    remark: str | None
    """For the contestant to read."""
    detail: str | None
    at: str | None
    """When it was entered or refused. 1.1 did not note that."""
    digest: str | None
    """Tells a hand-in of a course system from any other. None for an upload."""
    copy_of: str | None
    """The version that was carried over when its people changed teams."""


def all_people(store: Store, *, removed: bool = False) -> list[Person]:
    """Lists them in the order in which they were added, and with `removed` also who has left."""
    query = "SELECT * FROM people WHERE ? OR NOT removed ORDER BY rowid"
    return list(map(_person, store.sql(query, removed)))


def find_person(store: Store, person_id: str) -> Person:
    """Finds the person with that id, or else the only one with such a student id or email."""
    if row := store.sql("SELECT * FROM people WHERE id = ?", safe(person_id)).fetchone():
        if not (person := _person(row)).removed:
            return person
        gone = f"merged into {person.merged_into}" if person.merged_into else "removed"
        raise NotFoundError(f"{spell_people([person])} is not on the roster, as they were {gone}.")
    known: dict[str, list[Person]] = {}
    for person in all_people(store):
        keys = filter(None, (person.id, person.email, person.accounts.get(STUDENT)))
        for key in set(map(str.casefold, keys)):
            known.setdefault(key, []).append(person)
    wanted = person_id.strip().casefold()
    if len(found := known.get(wanted, [])) == 1:
        return found[0]
    if found:
        raise ArenaError(f"'{person_id}' may be {spell_people(found)}", hint="give one's own id.")
    for person in all_people(store):
        known.setdefault((person.name or person.id).casefold(), []).append(person)
        if person.bot == wanted:
            known.setdefault(wanted, []).append(person)
    near = {p.id: p for key in get_close_matches(wanted, known) for p in known[key]}.values()
    cure = (
        f"did you mean {spell_people(near)}?" if near else "list them with " + call("roster") + "."
    )
    raise NotFoundError(f"Nobody on the roster has the id '{person_id}'", hint=cure)


def spell_people(people: Iterable[Person]) -> str:
    return listed([f"{each.id} ({each.name})" if each.name else each.id for each in people])


def has_left(store: Store, person_id: str) -> bool:
    query = "SELECT 1 FROM people WHERE id = ? AND removed AND merged_into IS NULL"
    return bool(store.sql(query, person_id).fetchone())


def has_roster(store: Store) -> bool:
    return bool(store.sql("SELECT 1 FROM people").fetchone())


def save_people(store: Store, people: Iterable[Person]) -> None:
    """Adds people, or updates those with the same ids."""
    with store.writing():
        for each in people:
            store.sql(
                """INSERT INTO people (id, name, email, bot, team, deadline, accounts, former_bots,
                    removed, merged_into)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET name = excluded.name,
                    email = excluded.email, bot = excluded.bot, team = excluded.team,
                    deadline = excluded.deadline, accounts = excluded.accounts,
                    former_bots = excluded.former_bots, removed = excluded.removed,
                    merged_into = excluded.merged_into""",
                *(each.id, each.name, each.email, each.bot, each.team),
                each.deadline and each.deadline.isoformat(),
                *(json.dumps(each.accounts), json.dumps(each.former_bots)),
                *(each.removed, each.merged_into),
            )


def note_hand_in(
    store: Store,
    bot: str,
    *,
    refused: bool,
    late: bool | None = None,
    remark: str | None = None,
    detail: str | None = None,
    digest: str | None = None,
    copy_of: str | None = None,
) -> None:
    """Keeps the verdict on an entry, for the grades and the feedback. Call it after entering."""
    with store.writing():
        (version,) = store.sql("SELECT max(number) FROM versions WHERE name = ?", bot).fetchone()
        record = HandInRecord(bot, refused, version, late, remark, detail, now(), digest, copy_of)
        store.insert("hand_ins", **vars(record))


def hand_ins_of(store: Store, bot: str) -> list[HandInRecord]:
    """Lists a bot's hand-ins, the newest first."""
    query = f"{_HAND_INS} WHERE bot = ? ORDER BY id DESC"
    return list(map(_hand_in, store.sql(query, bot)))


def last_hand_ins(store: Store) -> dict[str, HandInRecord]:
    """Gives each bot's newest."""
    query = f"{_HAND_INS} WHERE id IN (SELECT max(id) FROM hand_ins GROUP BY bot)"
    return {row["bot"]: _hand_in(row) for row in store.sql(query)}


def _hand_in(row: sqlite3.Row) -> HandInRecord:
    bot, refused, version, late, *texts = row
    return HandInRecord(bot, bool(refused), version, None if late is None else bool(late), *texts)


def _person(row: sqlite3.Row) -> Person:
    return Person(
        *(row["id"], row["name"], row["email"], row["bot"], row["team"]),
        deadline=row["deadline"] and datetime.fromisoformat(row["deadline"]),
        accounts=json.loads(row["accounts"]),
        former_bots=tuple(map(tuple, json.loads(row["former_bots"]))),
        removed=bool(row["removed"]),
        merged_into=row["merged_into"],
    )


def new_token(store: Store, person: str) -> str:
    """Gives a person a token, which ends their earlier one and its cookie."""
    token = secrets.token_hex(20)  # no sign that a mail program or a spreadsheet would trip on
    with store.writing():
        store.sql(
            "INSERT OR REPLACE INTO tokens (person, token_hash, cookie_hash) VALUES (?, ?, ?)",
            *(person, _hash(token), _hash(cookie_for(token))),
        )
    return token


def end_token(store: Store, person: str) -> bool:
    """Ends a person's token and cookie, and tells whether they had one."""
    with store.writing():
        return bool(store.sql("DELETE FROM tokens WHERE person = ?", person).rowcount)


def cookie_for(token: str) -> str:
    """Derives what a browser keeps in a token's place. It does not lead back to the token."""
    return hmac.new(token.encode(), b"cookie", "sha256").hexdigest()


def invited(store: Store) -> set[str]:
    """Lists the ids of the people who have a token."""
    return {person for (person,) in store.sql("SELECT person FROM tokens")} - {ORGANISER}


def organiser_is_invited(store: Store) -> bool:
    return bool(store.sql("SELECT 1 FROM tokens WHERE person = ?", ORGANISER).fetchone())


def holder_of(store: Store, secret: str, *, cookie: bool = False) -> str | None:
    """Finds the id of the person whose token or cookie it is, or `ORGANISER`."""
    query = f"SELECT person FROM tokens WHERE {'cookie_hash' if cookie else 'token_hash'} = ?"
    return next((person for (person,) in store.sql(query, _hash(secret)).fetchall()), None)


def _hash(secret: str) -> bytes:
    """A token cannot be guessed, so its hash need be neither slow nor salted."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()
