"""Tournaments, their entrants and their tables."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from arena import __version__
from arena.games import deals
from arena.games.conditions import Conditions
from arena.ratings.sums import TableSums
from arena.store.bots import Version, all_versions
from arena.store.database import NotFoundError, Store, now

Kind = Literal["round_robin", "gauntlet", "duel"]

_SELECT = """SELECT *,
    (SELECT count(*) FROM tables WHERE tournament_id = tournaments.id) AS tables,
    (SELECT total(deals) FROM tables WHERE tournament_id = tournaments.id) AS deals_played
FROM tournaments"""


@dataclass(frozen=True)
class Settings:
    """What the organiser chose. A resumed or extended tournament keeps it."""

    kind: Kind
    conditions: Conditions
    deals: int
    """For each table. A duel may stop sooner."""
    seed: str = field(repr=False)
    sandboxed: bool
    memory: int
    focus: str | None = None
    """The label of a gauntlet's bot, or of a duel's new one."""


@dataclass(frozen=True)
class Tournament:
    id: int
    settings: Settings
    tables: int
    all_tables: bool
    """False if a balanced set was chosen from too many."""
    games_played: int
    started_at: str
    finished_at: str | None
    void: bool

    @property
    def conditions(self) -> Conditions:
        return self.settings.conditions

    @property
    def games_planned(self) -> int:
        return self.tables * self.settings.deals * self.conditions.players

    @property
    def rated(self) -> bool:
        return not self.void and self.settings.kind != "duel"


@dataclass(frozen=True)
class Table:
    id: int
    tournament: int
    key: bytes = field(repr=False)
    sums: TableSums


def create_tournament(store: Store, settings: Settings) -> int:
    """It has no tables yet. Returns its id."""
    conditions = settings.conditions
    cursor = store.sql(
        """INSERT INTO tournaments (kind, game, rules_version, players, options, move_time, deals,
            seed, sandboxed, memory, focus, all_tables, arena_version, started_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, ?, ?)""",
        *(settings.kind, conditions.game, conditions.rules_version, conditions.players),
        *(json.dumps(dict(conditions.options)), conditions.move_time, settings.deals),
        *(settings.seed, settings.sandboxed, settings.memory, settings.focus, __version__, now()),
    )
    assert cursor.lastrowid
    return cursor.lastrowid


def add_tables(
    store: Store, tournament_id: int, tables: Iterable[Sequence[str]], all_tables: bool
) -> None:
    """Each table is its bots' labels, sorted. Those bots become entrants."""
    settings = find_tournament(store, tournament_id).settings
    for labels in tables:
        empty = TableSums.of(labels, [])
        store.sql(
            "INSERT INTO tables VALUES (NULL, ?, ?, ?, 0, ?, ?)",
            tournament_id,
            json.dumps(labels, ensure_ascii=False),
            deals.table_key(settings.seed, settings.conditions.game, labels),
            json.dumps(empty.totals),
            json.dumps(empty.products),
        )
    store.sql(
        """INSERT OR IGNORE INTO entrants (tournament_id, version_id)
        SELECT DISTINCT tournament_id, versions.id FROM tables, json_each(tables.bots)
        JOIN versions ON label = value WHERE tournament_id = ?""",
        tournament_id,
    )
    if not all_tables:
        store.sql("UPDATE tournaments SET all_tables = 0 WHERE id = ?", tournament_id)


def reopen(store: Store, tournament_id: int, deals: int) -> None:
    statement = "UPDATE tournaments SET deals = ?, finished_at = NULL WHERE id = ?"
    store.sql(statement, deals, tournament_id)


def mark_finished(store: Store, tournament_id: int) -> None:
    store.sql("UPDATE tournaments SET finished_at = ? WHERE id = ?", now(), tournament_id)


def set_void(store: Store, tournament_id: int, void: bool) -> None:
    store.sql("UPDATE tournaments SET void = ? WHERE id = ?", void, tournament_id)


def all_tournaments(store: Store) -> list[Tournament]:
    """Oldest first."""
    return [_tournament(row) for row in store.sql(f"{_SELECT} ORDER BY id")]


def find_tournament(store: Store, tournament_id: int) -> Tournament:
    if row := store.sql(f"{_SELECT} WHERE id = ?", tournament_id).fetchone():
        return _tournament(row)
    (last,) = store.sql("SELECT max(id) FROM tournaments").fetchone()
    cure = f"give an id from 1 to {last}" if last else "run `arena tournament` first"
    raise NotFoundError(f"There is no tournament {tournament_id}; {cure}.")


def entrants_of(store: Store, tournament_id: int) -> list[Version]:
    rows = store.sql("SELECT version_id FROM entrants WHERE tournament_id = ?", tournament_id)
    ids = {version_id for (version_id,) in rows}
    return [version for version in all_versions(store) if version.id in ids]


def tables_of(store: Store, tournament_id: int) -> list[Table]:
    """In the order of the schedule."""
    rows = store.sql("SELECT * FROM tables WHERE tournament_id = ? ORDER BY id", tournament_id)
    return [_table(row) for row in rows]


def find_table(store: Store, table_id: int) -> Table:
    return _table(store.sql("SELECT * FROM tables WHERE id = ?", table_id).fetchone())


def unplayed_deals(store: Store, table: Table, deals: int) -> list[range]:
    """The gaps among the table's first so many deals."""
    if table.sums.deals == deals:
        return []
    gaps, expected = [], 0
    played = "SELECT deal FROM games WHERE table_id = ? AND seating = 0 ORDER BY deal"
    for (deal,) in store.sql(played, table.id):
        if deal > expected:
            gaps.append(range(expected, deal))
        expected = deal + 1
    return [*gaps, range(expected, deals)] if expected < deals else gaps


def bot_outputs(store: Store, version_id: int) -> dict[int, str]:
    """By tournament, the end of what a version printed."""
    query = "SELECT tournament_id, text FROM outputs WHERE version_id = ? ORDER BY tournament_id"
    return dict(map(tuple, store.sql(query, version_id)))


def conditions_from(row: sqlite3.Row) -> Conditions:
    options = json.loads(row["options"])
    return Conditions(row["game"], row["rules_version"], row["players"], options, row["move_time"])


def _tournament(row: sqlite3.Row) -> Tournament:
    settings = Settings(
        kind=row["kind"],
        conditions=conditions_from(row),
        deals=row["deals"],
        seed=row["seed"],
        sandboxed=bool(row["sandboxed"]),
        memory=row["memory"],
        focus=row["focus"],
    )
    return Tournament(
        id=row["id"],
        settings=settings,
        tables=row["tables"],
        all_tables=bool(row["all_tables"]),
        games_played=int(row["deals_played"]) * row["players"],
        started_at=row["started_at"],
        finished_at=row["finished_at"],
        void=bool(row["void"]),
    )


def _table(row: sqlite3.Row) -> Table:
    bots, totals, products = (tuple(json.loads(row[k])) for k in ("bots", "totals", "products"))
    sums = TableSums(bots, row["deals"], totals, products)
    return Table(row["id"], row["tournament_id"], row["key"], sums)
