"""Bots and their versions."""

import json
import sqlite3
import unicodedata
from dataclasses import dataclass
from typing import Literal

from arena.errors import ArenaError, suggest
from arena.hosting.entrant import Claims, Entrant
from arena.hosting.submission.manifest import Manifest
from arena.hosting.submission.program import Program
from arena.store.database import NotFoundError, Store, now

Change = Literal["new", "updated", "unchanged"]

_SELECT = "SELECT versions.*, house, retired FROM versions LEFT JOIN bots USING (name)"


@dataclass(frozen=True)
class Version:
    id: int
    label: str
    name: str
    number: int | None
    """None for a draft: a path that played a duel."""
    author: str | None
    submitted_at: str
    claims: Claims
    program: Program
    house: bool
    retired: bool

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.label, self.program)


def all_versions(store: Store) -> list[Version]:
    """By name, oldest first. Drafts are among them."""
    return [_version(row) for row in store.sql(f"{_SELECT} ORDER BY name, number")]


def latest_versions(store: Store) -> dict[str, Version]:
    return {version.name: version for version in all_versions(store) if version.number}


def versions_named(store: Store, text: str) -> list[Version]:
    """The one version that `name@version` means, or all that `name` does, oldest first."""
    wanted = "-".join(unicodedata.normalize("NFC", text.casefold()).split())
    versions = all_versions(store)
    found = [v for v in versions if wanted == v.label or (wanted == v.name and v.number)]
    if found:
        return found
    name = wanted.partition("@")[0]
    if labels := [version.label for version in versions if version.name == name]:
        raise NotFoundError(f"There is no '{text}'; choose from {', '.join(labels[-8:])}.")
    names = {version.name for version in versions if version.number}
    cure = suggest(name, names) if names else "enter one with `arena submit`."
    raise NotFoundError(f"There is no bot '{text}'; {cure}")


def add_version(
    store: Store, name: str, program: Program, claims: Claims, *, house: bool = False
) -> tuple[Version, Change]:
    """New content makes the next version. Submitting also brings a retired bot back."""
    with store.writing():
        store.sql("INSERT OR IGNORE INTO bots (name, house) VALUES (?, ?)", name, house)
        if not house:
            store.sql("UPDATE bots SET retired = 0 WHERE name = ?", name)
        latest = _first(store, "name = ? AND number ORDER BY number DESC", name)
        if latest and latest.program.source == program.source:
            return _save(store, latest.label, name, latest.number, program, claims), "unchanged"
        number = (latest.number or 0) + 1 if latest else 1
        version = _save(store, f"{name}@{number}", name, number, program, claims)
        return version, "updated" if latest else "new"


def add_draft(store: Store, name: str, program: Program, claims: Claims) -> Version:
    """A version that no field includes and that takes no number."""
    with store.writing():
        return _save(store, f"{name}@draft-{program.source[:8]}", name, None, program, claims)


def set_retired(store: Store, text: str, retired: bool) -> str:
    """Returns the bot's name."""
    if "@" in text:
        raise ArenaError(f"A bot retires with all its versions; name '{text.partition('@')[0]}'.")
    with store.writing():
        name = versions_named(store, text)[0].name
        store.sql("UPDATE bots SET retired = ? WHERE name = ?", retired, name)
    return name


def _save(
    store: Store, label: str, name: str, number: int | None, program: Program, claims: Claims
) -> Version:
    # The same source may have been built anew, say after its stored copy was lost.
    store.sql(
        """INSERT INTO versions (label, name, number, author, submitted_at, games, players,
            manifest, source, files, packages)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (label) DO UPDATE SET files = excluded.files, packages = excluded.packages,
            games = excluded.games, players = excluded.players""",
        *(label, name, number, program.manifest.author, now()),
        *(json.dumps(claims.games), json.dumps(claims.players), program.manifest.to_json()),
        *(program.source, program.files, program.packages),
    )
    saved = _first(store, "label = ?", label)
    assert saved
    return saved


def _first(store: Store, condition: str, value: str) -> Version | None:
    row = store.sql(f"{_SELECT} WHERE {condition} LIMIT 1", value).fetchone()
    return _version(row) if row else None


def _version(row: sqlite3.Row) -> Version:
    manifest = Manifest.from_json(row["manifest"])
    return Version(
        id=row["id"],
        label=row["label"],
        name=row["name"],
        number=row["number"],
        author=row["author"],
        submitted_at=row["submitted_at"],
        claims=Claims(tuple(json.loads(row["games"])), tuple(json.loads(row["players"]))),
        program=Program(manifest, row["source"], row["files"], row["packages"]),
        house=bool(row["house"] and row["number"]),
        retired=bool(row["retired"]),
    )
