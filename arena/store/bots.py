"""Bots and their versions."""

import json
import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from arena.engine.params import HiddenText, Values, respell, spell_values, split_values
from arena.errors import ArenaError, HostError, NotFoundError, call, prefixed, suggest
from arena.runtime.entrant import Capabilities, Entrant
from arena.runtime.grants import Grant
from arena.runtime.program import Manifest, Program
from arena.store.database import Store, now

Change = Literal["new", "updated", "unchanged"]

# `mine:depth=3` is a reference bot or disqualified if `mine` is. rtrim finds its stem, `mine:`, by
# cutting the name after the last colon before the first =.
_SELECT = """SELECT versions.*, house, retired, reference OR base_reference AS reference,
    coalesce(disqualified, base_disqualified) AS disqualified,
    EXISTS (SELECT 1 FROM people) AS with_roster
FROM versions LEFT JOIN bots USING (name) LEFT JOIN (
    SELECT name || ':' AS stem, reference AS base_reference, disqualified AS base_disqualified
    FROM bots
) ON param_values != '{}' AND stem = rtrim(
    substr(name, 1, instr(name, '=')), replace(substr(name, 1, instr(name, '=')), ':', '')
)"""


@dataclass(frozen=True)
class Version:
    id: int
    label: str
    name: str
    number: int | None
    """None for a draft: a path that played a duel."""
    author: str | None
    """None in a contest with a roster, as the name is private there."""
    submitted_at: str
    capabilities: Capabilities
    program: Program
    house: bool
    retired: bool
    checked: bool
    """Whether it has passed the check of `submit`."""
    reference: bool = False
    """Whether it is the organiser's own, to measure contestants against."""
    disqualified: bool = False
    values: Values = ()
    """Of its parameters, if it is another bot with other values."""

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.label, self.program, self.values)


def all_versions(store: Store) -> list[Version]:
    """Lists versions and drafts by name, oldest first."""
    return [_version(row) for row in store.sql(f"{_SELECT} ORDER BY name, number")]


def latest_versions(store: Store) -> dict[str, Version]:
    """Gives each bot's newest version, in the order of their names. A draft is none."""
    newest = "(name, number) IN (SELECT name, max(number) FROM versions GROUP BY name)"
    rows = store.sql(f"{_SELECT} WHERE {newest} ORDER BY name")
    return {row["name"]: _version(row) for row in rows}


def versions_named(store: Store, text: str, others: Iterable[str] = ()) -> list[Version]:
    """Finds the one version that `name@version` means, or all that `name` does, oldest first.

    `others` are further words that a mistyped name may have been meant as.
    """
    wanted = "-".join(unicodedata.normalize("NFC", text.casefold()).split())
    versions = all_versions(store)
    for spelling in text, respell(text), wanted:  # parameters keep their capitals
        if found := [v for v in versions if spelling in (v.label, v.number and v.name)]:
            return found
    name = split_values(wanted)[0].partition("@")[0]
    if labels := [v.label for v in versions if split_values(v.name)[0] == name]:
        raise NotFoundError(f"There is no '{text}'", hint=f"choose from {', '.join(labels[-8:])}.")
    names = {*others, *(version.name for version in versions if version.number)} - {name}
    cure = suggest(name, names) if names else "enter one with " + call("submit") + "."
    raise NotFoundError(f"There is no bot '{text}'", hint=cure)


def add_version(
    store: Store, name: str, program: Program, capabilities: Capabilities, *, house: bool = False
) -> tuple[Version, Change]:
    """Stores new content or another grant as the bot's next version, and ends its retirement."""
    with store.writing():
        store.sql("INSERT OR IGNORE INTO bots (name, house) VALUES (?, ?)", name, house)
        if not house:
            store.sql("UPDATE bots SET retired = 0, came_back = 1 WHERE name = ? AND retired", name)
        latest = _first(store, "name = ? AND number ORDER BY number DESC", name)
        if latest and (latest.program.source, latest.program.grant) == (
            program.source,
            program.grant,
        ):
            return _save(
                store, latest.label, name, latest.number, program, capabilities
            ), "unchanged"
        number = (latest.number or 0) + 1 if latest else 1
        version = _save(store, f"{name}@{number}", name, number, program, capabilities)
        return version, "updated" if latest else "new"


def mark_checked(store: Store, version: Version) -> None:
    with store.writing():
        store.sql("UPDATE versions SET checked = 1 WHERE id = ?", version.id)


def add_draft(store: Store, name: str, program: Program, capabilities: Capabilities) -> Version:
    """Stores a version that no field includes and that takes no number."""
    with store.writing():
        return _save(store, f"{name}@{_draft(program)}", name, None, program, capabilities)


def _draft(program: Program) -> str:
    granted = repr(program.grant.variables).encode() if program.grant else None
    return f"draft-{program.source[:8]}" + (
        f"-{sha256(granted).hexdigest()[:4]}" if granted else ""
    )


def set_retired(store: Store, text: str, retired: bool) -> str:
    """Retires a bot or brings it back, and returns its name."""
    if "@" in text:
        raise ArenaError(
            "A bot retires with all its versions", hint=f"name '{text.partition('@')[0]}'."
        )
    with store.writing():
        name = versions_named(store, text)[0].name
        store.sql("UPDATE bots SET retired = ?, came_back = 0 WHERE name = ?", retired, name)
    return name


def came_back(store: Store) -> set[str]:
    """Names the bots that were retired, until a new entry brought them back."""
    return {name for (name,) in store.sql("SELECT name FROM bots WHERE came_back")}


def set_reference(store: Store, name: str, reference: bool) -> None:
    with store.writing():
        store.sql("UPDATE bots SET reference = ? WHERE name = ?", reference, name)


def set_disqualified(store: Store, name: str, reason: str | None) -> None:
    """Disqualifies a bot, even one that has no version yet. None lifts that."""
    with store.writing():
        store.sql("INSERT OR IGNORE INTO bots (name, house) VALUES (?, 0)", name)
        store.sql("UPDATE bots SET disqualified = ? WHERE name = ?", reason, name)


def disqualifications(store: Store) -> dict[str, str]:
    """Gives each disqualified bot's reason, which may be empty."""
    query = "SELECT name, disqualified FROM bots WHERE disqualified IS NOT NULL"
    return dict(map(tuple, store.sql(query)))


def verify_stored(store: Store, versions: Iterable[Version]) -> None:
    """Raises unless every bot's files are as they were submitted."""
    sound: set[str | None] = {None}
    for version in versions:
        for digest in (version.program.files, version.program.packages):
            try:
                if digest and digest not in sound:
                    store.files.verify(digest)
            except HostError:
                raise
            except ArenaError as error:
                raise prefixed(f"{version.label} cannot play: ", error) from error
            sound.add(digest)


def _save(
    store: Store,
    label: str,
    name: str,
    number: int | None,
    program: Program,
    capabilities: Capabilities,
) -> Version:
    # The same source may have been built anew, say after its stored copy was lost.
    store.sql(
        """INSERT INTO versions (label, name, number, author, submitted_at, games, players,
            manifest, source, files, packages, network)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (label) DO UPDATE SET files = excluded.files, packages = excluded.packages,
            games = excluded.games, players = excluded.players""",
        *(label, name, number, program.manifest.author, now()),
        *(
            json.dumps(capabilities.games),
            json.dumps(capabilities.players),
            program.manifest.to_json(),
        ),
        *(program.source, program.files, program.packages),
        json.dumps(program.grant.variables) if program.grant else None,
    )
    saved = _first(store, "label = ?", label)
    assert saved
    return saved


def _first(store: Store, condition: str, value: str) -> Version | None:
    row = store.sql(f"{_SELECT} WHERE {condition} LIMIT 1", value).fetchone()
    return _version(row) if row else None


def _version(row: sqlite3.Row) -> Version:
    manifest = Manifest.from_json(row["manifest"])
    grant = Grant(tuple(json.loads(row["network"]))) if row["network"] else None
    values = json.loads(row["param_values"]).items()  # a hidden text is in a list
    return Version(
        id=row["id"],
        label=row["label"],
        name=row["name"],
        number=row["number"],
        author=None if row["with_roster"] else row["author"],
        submitted_at=row["submitted_at"],
        capabilities=Capabilities(
            tuple(json.loads(row["games"])), tuple(json.loads(row["players"]))
        ),
        program=Program(manifest, row["source"], row["files"], row["packages"], grant),
        house=bool(row["house"] and row["number"]),
        retired=bool(row["retired"]),
        checked=bool(row["checked"]),
        reference=bool(row["reference"]),
        disqualified=row["disqualified"] is not None,
        values=tuple((k, HiddenText(v[0]) if isinstance(v, list) else v) for k, v in values),
    )


def add_variant(store: Store, base: Version, values: Values, *, draft: bool) -> Version:
    """Stores it under the base's number, as in `mine:depth=3@2`, or else as a draft."""
    name, number = spell_values(base.name, values), None if draft else base.number
    label = f"{name}@{number or _draft(base.program)}"
    stored = {key: [value] if isinstance(value, HiddenText) else value for key, value in values}
    with store.writing():
        if number:
            store.sql("INSERT OR IGNORE INTO bots (name, house) VALUES (?, ?)", name, base.house)
        store.sql(
            """INSERT OR IGNORE INTO versions (label, name, number, param_values, submitted_at,
                author, games, players, manifest, source, files, packages, network)
            SELECT ?, ?, ?, ?, ?, author, games, players, manifest, source, files, packages, network
            FROM versions WHERE id = ?""",
            *(label, name, number, json.dumps(stored), now(), base.id),
        )
        variant = next(version for version in all_versions(store) if version.label == label)
    if variant.values != values:
        raise ArenaError(
            f"Another bot is called '{name}'", hint="give the parameters other values."
        )
    return variant
