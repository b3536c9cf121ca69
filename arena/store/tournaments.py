"""Tournaments, their entrants and their tables."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import msgspec

from arena import __version__
from arena.engine import deals
from arena.engine.conditions import Book, Conditions, DrawRule, ResignRule
from arena.errors import NotFoundError
from arena.formats.traits import TRAITS, Kind, Traits
from arena.ratings.sums import ScoreSums, TableSums
from arena.store.bots import Version, all_versions
from arena.store.database import Store, now
from arena.store.running import is_running

Status = Literal["void", "finished", "running", "unfinished", "stopped"]
"""A ladder has no end, so one that is not running is stopped."""

_VARIED_TABLE = 20
"""With so many distinct games a table, repeats are only the luck of a small game."""
_AS_JSON = {"openings": Book, "resign": ResignRule, "draw": DrawRule}
_SELECT = """SELECT *,
    (SELECT count(*) FROM tables WHERE tournament_id = tournaments.id) AS tables,
    (SELECT total(deals) FROM tables WHERE tournament_id = tournaments.id) AS deals_played,
    (SELECT total(planned) FROM tables WHERE tournament_id = tournaments.id) AS deals_planned
FROM tournaments"""


@dataclass(frozen=True)
class Plan:
    """What the organiser chose for a tournament. A resumed or extended one keeps it."""

    kind: Kind
    conditions: Conditions
    deals: int
    """For each table. A duel or settling may stop sooner, and a level tie play on."""
    seed: str = field(repr=False)
    sandboxed: bool
    memory: int
    focus: str | None = None
    """The label of a gauntlet's bot, or of a duel's new one."""
    fresh_deals: bool = False
    """Whether every game has cards of its own, or the seatings of a deal share them."""
    settle: int | None = None
    """The number of places to settle."""
    seeding: Sequence[str] = ()
    """A knockout's labels, the best first."""
    public_notes: bool = False

    @property
    def traits(self) -> Traits:
        return TRAITS[self.kind]


@dataclass(frozen=True)
class Tournament:
    id: int
    plan: Plan
    status: Status
    tables: int
    all_tables: bool
    """False if a balanced set was chosen from too many."""
    games_played: int
    games_planned: int
    """As far as that is known yet."""
    distinct_games: int
    started_at: str
    finished_at: str | None
    anchor: tuple[str, float] | None = None
    """The label that a ladder holds at an Elo."""

    @property
    def void(self) -> bool:
        return self.status == "void"

    @property
    def conditions(self) -> Conditions:
        return self.plan.conditions

    @property
    def traits(self) -> Traits:
        return self.plan.traits

    @property
    def repetitive(self) -> bool:
        """Whether it played a handful of games over and over, which supports no verdict."""
        return self.distinct_games < min(self.games_played / 2, _VARIED_TABLE * self.tables)

    @property
    def measures_nothing(self) -> bool:
        """Whether it is a duel or a settling whose games are too alike for ratings or chances."""
        return self.repetitive and self.traits.may_stop_early

    @property
    def official(self) -> bool:
        return not self.void and self.traits.official

    @property
    def rated(self) -> bool:
        return not self.void and self.traits.rated


@dataclass(frozen=True)
class Table:
    id: int
    tournament: int
    key: bytes = field(repr=False)
    sums: TableSums
    planned: int


def create_tournament(store: Store, plan: Plan) -> int:
    """Stores a tournament without tables, and returns its id."""
    conditions = plan.conditions
    return store.insert(
        "tournaments",
        **vars(conditions)
        | {"options": json.dumps(dict(conditions.options))}
        | json_columns(conditions),
        **{name: value for name, value in vars(plan).items() if name != "conditions"}
        | {"seeding": json.dumps(plan.seeding)},
        all_tables=True,
        arena_version=__version__,
        started_at=now(),
    )


def add_tables(
    store: Store, tournament_id: int, tables: Sequence[Sequence[str]], all_tables: bool
) -> None:
    """Adds tables, each its bots' sorted labels, and makes those bots entrants."""
    plan = find_tournament(store, tournament_id).plan
    for labels in tables:
        store.insert(
            "tables",
            tournament_id=tournament_id,
            bots=json.dumps(labels, ensure_ascii=False),
            key=deals.table_key(plan.seed, plan.conditions.game, labels, plan.fresh_deals),
            **sums_columns(TableSums.of_records(labels, [], plan.conditions.rated_by == "scores")),
        )
    store.sql(
        """INSERT OR IGNORE INTO entrants (tournament_id, version_id)
        SELECT ?, id FROM versions WHERE label IN (SELECT value FROM json_each(?))""",
        *(tournament_id, json.dumps(list({label for labels in tables for label in labels}))),
    )
    if not all_tables:
        store.sql("UPDATE tournaments SET all_tables = 0 WHERE id = ?", tournament_id)


def add_entrants(store: Store, tournament_id: int, versions: Iterable[Version]) -> None:
    for version in versions:
        statement = "INSERT OR IGNORE INTO entrants (tournament_id, version_id) VALUES (?, ?)"
        store.sql(statement, tournament_id, version.id)


def sums_columns(sums: TableSums) -> dict[str, object]:
    return {
        "deals": sums.deals,
        "totals": json.dumps(sums.totals),
        "products": json.dumps(sums.products),
        "scores": sums.scores and json.dumps(sums.scores),
    }


def plan_deals(store: Store, table_id: int, deals: int) -> None:
    """Notes that a table has been asked for so many deals."""
    store.sql("UPDATE tables SET planned = max(planned, ?) WHERE id = ?", deals, table_id)


def reopen(store: Store, tournament_id: int, deals: int) -> None:
    statement = "UPDATE tournaments SET deals = ?, finished_at = NULL WHERE id = ?"
    store.sql(statement, deals, tournament_id)


def mark_finished(store: Store, tournament_id: int) -> None:
    store.sql("UPDATE tournaments SET finished_at = ? WHERE id = ?", now(), tournament_id)


def set_void(store: Store, tournament_id: int, void: bool) -> None:
    store.sql("UPDATE tournaments SET void = ? WHERE id = ?", void, tournament_id)


def all_tournaments(store: Store) -> list[Tournament]:
    """Lists them, oldest first."""
    return [_tournament(store, row) for row in store.sql(f"{_SELECT} ORDER BY id")]


def find_tournament(store: Store, tournament_id: int) -> Tournament:
    if row := store.sql(f"{_SELECT} WHERE id = ?", tournament_id).fetchone():
        return _tournament(store, row)
    (last,) = store.sql("SELECT max(id) FROM tournaments").fetchone()
    cure = f"give an id from 1 to {last}" if last else "play one first"
    raise NotFoundError(f"There is no tournament {tournament_id}", hint=f"{cure}.")


def entrants_of(store: Store, tournament_id: int) -> list[Version]:
    rows = store.sql("SELECT version_id FROM entrants WHERE tournament_id = ?", tournament_id)
    ids = {version_id for (version_id,) in rows}
    return [version for version in all_versions(store) if version.id in ids]


def tables_of(store: Store, tournament_id: int) -> list[Table]:
    """Lists a tournament's tables in the order of the schedule."""
    rows = store.sql("SELECT * FROM tables WHERE tournament_id = ? ORDER BY id", tournament_id)
    return [_table(row) for row in rows]


def table_seating(store: Store, tournament_id: int, labels: Sequence[str]) -> Table | None:
    """Finds the table of these sorted labels."""
    query = "SELECT * FROM tables WHERE tournament_id = ? AND bots = ?"
    row = store.sql(query, tournament_id, json.dumps(labels, ensure_ascii=False)).fetchone()
    return _table(row) if row else None


def find_table(store: Store, table_id: int) -> Table:
    return _table(store.sql("SELECT * FROM tables WHERE id = ?", table_id).fetchone())


def played_deals(store: Store, table: Table) -> Sequence[int]:
    """Lists the numbers of a table's recorded deals, in order."""
    (last,) = store.sql("SELECT max(deal) FROM games WHERE table_id = ?", table.id).fetchone()
    if last in (None, table.sums.deals - 1):
        return range(table.sums.deals)
    query = "SELECT deal FROM games WHERE table_id = ? AND seating = 0 ORDER BY deal"
    return [deal for (deal,) in store.sql(query, table.id)]


def bot_outputs(store: Store, version_id: int) -> dict[int, str]:
    """By tournament, the end of what a version printed."""
    query = "SELECT tournament_id, text FROM outputs WHERE version_id = ? ORDER BY tournament_id"
    return dict(map(tuple, store.sql(query, version_id)))


def conditions_from(row: sqlite3.Row) -> Conditions:
    columns = _columns(Conditions, row) | {"options": json.loads(row["options"])}
    for name, kind in _AS_JSON.items():
        columns[name] = row[name] and msgspec.json.decode(row[name], type=kind)
    return Conditions(**columns)


def json_columns(conditions: Conditions) -> dict[str, str | None]:
    """Spells the book and the rules of adjudication as they are stored."""
    values = {name: getattr(conditions, name) for name in _AS_JSON}
    return {name: value and msgspec.json.encode(value).decode() for name, value in values.items()}


def _columns(kind: Any, row: sqlite3.Row) -> dict[str, Any]:
    """Reads those fields of a dataclass that are columns. SQLite has no booleans."""
    stored = (each for each in fields(kind) if each.name != "conditions")
    return {f.name: bool(row[f.name]) if f.type is bool else row[f.name] for f in stored}


def _tournament(store: Store, row: sqlite3.Row) -> Tournament:
    columns = _columns(Plan, row)
    columns["seeding"] = tuple(json.loads(row["seeding"]))
    plan = Plan(conditions=conditions_from(row), **columns)
    games = int(row["deals_played"]) * row["players"]
    deals = int(row["deals_planned"]) if plan.traits.in_rounds else row["tables"] * plan.deals
    if plan.traits.bracket:  # the ties that still wait for their bots
        deals += (len(plan.seeding) - 1 - row["tables"]) * plan.deals
    return Tournament(
        id=row["id"],
        plan=plan,
        status=_status(store, row),
        tables=row["tables"],
        all_tables=bool(row["all_tables"]),
        games_played=games,
        games_planned=games if plan.traits.endless else deals * row["players"],
        distinct_games=games - row["repeats"],
        started_at=row["started_at"],
        finished_at=row["finished_at"],
        anchor=(row["anchor"], row["anchor_elo"]) if row["anchor"] else None,
    )


def _status(store: Store, row: sqlite3.Row) -> Status:
    if row["void"]:
        return "void"
    if row["finished_at"]:
        return "finished"
    if is_running(store, row["id"]):
        return "running"
    return "stopped" if TRAITS[row["kind"]].endless else "unfinished"


def _table(row: sqlite3.Row) -> Table:
    bots, totals, products = (tuple(json.loads(row[k])) for k in ("bots", "totals", "products"))
    scores = ScoreSums(*map(tuple, json.loads(row["scores"]))) if row["scores"] else None
    sums = TableSums(bots, row["deals"], totals, products, scores)
    return Table(row["id"], row["tournament_id"], row["key"], sums, row["planned"])
