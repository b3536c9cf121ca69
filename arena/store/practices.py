"""Contestants' practices: each of the last day for the count, and the latest few in full."""

import json
import sqlite3
import zlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from arena.store.database import Store, stamp

KEPT = 5
"""Of each bot."""


@dataclass(frozen=True)
class Practice:
    """What was asked for."""

    id: int
    name: str
    """The bot's."""
    arrived_at: str
    file: str
    game: str
    against: str
    deals: int
    seed: str
    again: int | None
    """The earlier one whose seed it has."""


def add_practice(store: Store, forget_before: datetime, **columns: Any) -> Practice:
    """Adds one. The bot's earlier ones but the last few lose their results, and old ones go."""
    with store.writing():
        practice_id = store.insert("practices", **columns)
        newest = "SELECT id FROM practices WHERE name = ?1 ORDER BY id DESC LIMIT ?2"
        store.sql(
            f"""UPDATE practices SET seed = NULL, result = NULL
            WHERE name = ?1 AND seed NOT NULL AND id NOT IN ({newest})""",
            *(columns["name"], KEPT),
        )
        store.sql(
            "DELETE FROM practices WHERE name = ? AND seed IS NULL AND arrived_at < ?",
            *(columns["name"], stamp(forget_before)),
        )
    return Practice(practice_id, **columns)


def save_result(store: Store, practice_id: int, result: dict[str, Any]) -> None:
    packed = zlib.compress(json.dumps(result).encode())
    with store.writing():
        store.sql("UPDATE practices SET result = ? WHERE id = ?", packed, practice_id)


def result_of(store: Store, practice_id: int) -> dict[str, Any] | None:
    query = "SELECT result FROM practices WHERE id = ? AND result NOT NULL"
    row = store.sql(query, practice_id).fetchone()
    return json.loads(zlib.decompress(row["result"])) if row else None


def practices_of(store: Store, name: str) -> list[Practice]:
    """Lists those of a bot that are kept, the newest first."""
    columns = ", ".join(Practice.__annotations__)
    query = f"SELECT {columns} FROM practices WHERE name = ? AND seed NOT NULL ORDER BY id DESC"
    rows: list[sqlite3.Row] = store.sql(query, name).fetchall()
    return [Practice(*row) for row in rows]


def arrivals_since(store: Store, name: str, since: datetime) -> list[datetime]:
    """Tells when a bot's practices came, the oldest first."""
    query = "SELECT arrived_at FROM practices WHERE name = ? AND arrived_at > ? ORDER BY 1"
    return [datetime.fromisoformat(at) for (at,) in store.sql(query, name, stamp(since))]
