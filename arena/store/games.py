"""Finds stored games, and loads them as replays."""

import json
import sqlite3
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any, Literal

from arena.engine import deals
from arena.engine.driver import FaultKind, Forfeit
from arena.engine.records import unpack_moves
from arena.engine.replay import Replay
from arena.errors import NotFoundError
from arena.store.bots import Version, all_versions, versions_named
from arena.store.database import Store
from arena.store.notes import notes_of_game
from arena.store.tournaments import all_tournaments, conditions_from, find_tournament

GameOutcome = Literal["win", "draw", "loss"]

DEALS_A_TABLE = 5

_SELECT = """SELECT games.*, tables.key AS table_key, tournament_id, game, rules_version, players,
    options, move_time, opening_moves, rated_by, time_bank, openings, resign, draw, public_notes
FROM games JOIN tables ON tables.id = table_id JOIN tournaments ON tournaments.id = tournament_id"""
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_SHARED = """EXISTS (SELECT 1 FROM seats AS other
    WHERE other.game_id = own.game_id AND other.seat != own.seat AND other.place = 1)"""
_OUTCOMES: dict[GameOutcome, str] = {
    "win": f"place = 1 AND NOT {_SHARED}",
    "draw": f"place = 1 AND {_SHARED}",
    "loss": "place > 1",
}
_AGAINST: dict[GameOutcome, str] = {"win": "<", "draw": "=", "loss": ">"}


@dataclass(frozen=True)
class GameFilter:
    """A bot is `name`, for all its versions, or `name@version`."""

    game: str | None = None
    tournament: int | None = None
    bot: str | None = None
    opponent: str | None = None
    outcome: GameOutcome | None = None
    """For `bot`. A draw is a shared first place, and any lower place is a loss."""
    fault: FaultKind | Literal["any"] | None = None
    """By `bot` if one is given, else by anyone."""
    players: int | None = None
    board: int | None = None
    """A tournament's id. It stands for all rated tournaments under the same conditions."""
    head_to_head: bool = False
    """Whether, given an opponent, the outcome is the bot's place against that opponent's."""
    as_counted: bool = False
    """Whether to leave out `bot`'s games against the disqualified, as its standing does."""


def find_replay(store: Store, game_id: int) -> Replay:
    if row := store.sql(f"{_SELECT} WHERE games.id = ?", game_id).fetchone():
        return _replay(store, row)
    raise NotFoundError(f"There is no game {game_id}", hint="the list of games gives their ids.")


def newest_games(
    store: Store, wanted: GameFilter, limit: int | None, before: int | None = None
) -> Iterator[Replay]:
    """Finds games, the newest first. For the next page, give the last id as `before`."""
    return (find_replay(store, game_id) for game_id in _newest_ids(store, wanted, limit, before))


def count_games(store: Store, wanted: GameFilter, most: int) -> tuple[int, bool]:
    """Counts games, and tells whether there are more. It reads no more than `most` of them."""
    if wanted.outcome or wanted.fault:
        count = sum(1 for _ in _newest_ids(store, wanted, most + 1, None))
        return min(count, most), count > most
    query = f"SELECT total(deals * json_array_length(bots)) FROM tables WHERE id {_IN_LIST}"
    return int(store.sql(query, json.dumps(list(_tables(store, wanted)))).fetchone()[0]), False


def _newest_ids(
    store: Store, wanted: GameFilter, limit: int | None, before: int | None
) -> Iterator[int]:
    tables = _tables(store, wanted)
    condition, values = _condition(store, wanted)
    # Many tables: walking back from the newest game soon fills a page. Few: the index is quicker.
    (all_deals,) = store.sql("SELECT total(deals) FROM tables").fetchone()
    column = "+table_id" if sum(tables.values()) > all_deals / 20 else "table_id"
    source, key = "games", "id"
    if wanted.fault:  # faults are rare, so walk back through those instead
        source, key = "forfeits CROSS JOIN games ON id = game_id", "game_id"
    rows = store.sql(
        f"""SELECT DISTINCT {key} FROM {source}
        WHERE {key} < ? AND {column} {_IN_LIST} AND {condition} ORDER BY {key} DESC LIMIT ?""",
        *(2**62 if before is None else before, json.dumps(list(tables)), *values, limit or -1),
    )
    return (game_id for (game_id,) in rows)


def games_in_schedule_order(store: Store, wanted: GameFilter) -> Iterator[Replay]:
    """Finds games, in an order that does not depend on which worker finished first."""
    tables = _tables(store, wanted)
    condition, values = _condition(store, wanted)
    query = f"{_SELECT} WHERE table_id = ? AND {condition} ORDER BY deal, seating"
    return (_replay(store, row) for table in tables for row in store.sql(query, table, *values))


def same_deal(store: Store, game_id: int) -> list[int]:
    """The ids of a game's deal at every seating, its own included."""
    row = store.sql("SELECT table_id, deal FROM games WHERE id = ?", game_id).fetchone()
    return games_of_deal(store, *row) if row else []


def games_of_deal(store: Store, table_id: int, deal: int) -> list[int]:
    query = "SELECT id FROM games WHERE table_id = ? AND deal = ? ORDER BY seating"
    return [game_id for (game_id,) in store.sql(query, table_id, deal)]


def finishing_orders(store: Store, table_id: int) -> Iterator[list[tuple[str, int]]]:
    """Each game of a table as its bots' labels and places, in the order of the deals."""
    rows = store.sql(
        """SELECT seat, label, place FROM games JOIN seats ON game_id = games.id
        JOIN versions ON versions.id = version_id WHERE table_id = ?
        ORDER BY deal, seating, seat""",
        table_id,
    )
    game: list[tuple[str, int]] = []
    for seat, label, place in rows:
        if game and not seat:
            yield game
            game = []
        game.append((label, place))
    if game:
        yield game


def _tables(store: Store, wanted: GameFilter) -> dict[int, int]:
    """The ids of the tables that fit, each with its number of deals."""
    if wanted.tournament is not None:
        find_tournament(store, wanted.tournament)
    rows = store.sql(
        """SELECT tables.id, tournament_id, bots, tables.deals
        FROM tables JOIN tournaments ON tournaments.id = tournament_id
        WHERE game = coalesce(?, game) AND tournament_id = coalesce(?, tournament_id)
            AND players = coalesce(?, players)
        ORDER BY tournament_id, tables.id""",
        *(wanted.game, wanted.tournament, wanted.players),
    )
    board = None if wanted.board is None else _rated_with(store, wanted.board)
    named = [bot for bot in (wanted.bot, wanted.opponent) if bot]
    sides = [{version.label for version in versions_named(store, bot)} for bot in named]
    struck = _struck(store, wanted)
    return {
        table: deals
        for table, tournament, bots, deals in rows
        if (board is None or tournament in board)
        and _seats_both(labels := json.loads(bots), sides)
        and struck.isdisjoint(labels)
    }


def _struck(store: Store, wanted: GameFilter) -> set[str]:
    """Gives the labels whose tables `as_counted` leaves out. Asking for one by name shows them."""
    if not (wanted.as_counted and wanted.bot and (wanted.board or wanted.tournament)):
        return set()
    traits = find_tournament(store, wanted.tournament).traits if wanted.tournament else None
    out = [each for each in all_versions(store) if each.disqualified]
    named = any({each.name, each.label} & {wanted.bot, wanted.opponent} for each in out)
    return (
        set() if named or (traits and (traits.bracket or traits.trial)) else {v.label for v in out}
    )


def _rated_with(store: Store, tournament_id: int) -> set[int]:
    """The ids of the rated tournaments that have this one's conditions."""
    conditions = find_tournament(store, tournament_id).conditions
    return {t.id for t in all_tournaments(store) if t.rated and t.conditions == conditions}


def _seats_both(bots: list[str], sides: list[set[str]]) -> bool:
    present = [side.intersection(bots) for side in sides]
    return all(present) and len(set().union(*present)) >= len(sides)


def _condition(store: Store, wanted: GameFilter) -> tuple[str, list[Any]]:
    parts, values = ["1"], []
    own, own_ids = "1", []
    if wanted.bot:
        own = f"version_id {_IN_LIST}"
        own_ids = [_version_ids(store, wanted.bot)]
    if wanted.outcome and wanted.opponent and wanted.head_to_head:
        parts.append(
            f"""EXISTS (SELECT 1 FROM seats AS own JOIN seats AS other USING (game_id)
            WHERE game_id = games.id AND own.seat != other.seat
                AND own.version_id {_IN_LIST} AND other.version_id {_IN_LIST}
                AND own.place {_AGAINST[wanted.outcome]} other.place)"""
        )
        values += [*own_ids, _version_ids(store, wanted.opponent)]
    elif wanted.outcome:
        test = f"own.game_id = games.id AND {own} AND {_OUTCOMES[wanted.outcome]}"
        parts.append(f"EXISTS (SELECT 1 FROM seats AS own WHERE {test})")
        values += own_ids
    if wanted.fault:
        test = f"game_id = games.id AND {own} AND ? IN (kind, 'any')"
        parts.append(f"EXISTS (SELECT 1 FROM forfeits WHERE {test})")
        values += [*own_ids, wanted.fault]
    return " AND ".join(parts), values


def _version_ids(store: Store, bot: str) -> str:
    return json.dumps([version.id for version in versions_named(store, bot)])


def _replay(store: Store, row: sqlite3.Row) -> Replay:
    seats = store.sql(
        """SELECT label, place, score, seconds FROM seats JOIN versions ON id = version_id
        WHERE game_id = ? ORDER BY seat""",
        row["id"],
    )
    bots, places, scores, seconds = zip(*seats, strict=True)
    forfeits = store.sql(
        "SELECT seat, move, kind, detail FROM forfeits WHERE game_id = ? ORDER BY move", row["id"]
    )
    notes, counts = notes_of_game(store, row["id"], len(bots))
    return Replay(
        id=row["id"],
        tournament=row["tournament_id"],
        conditions=conditions_from(row),
        bots=bots,
        places=places,
        moves=unpack_moves(row["moves"]),
        forfeits=tuple(Forfeit(*forfeit) for forfeit in forfeits),
        deal_key=row["deal_key"],
        scores=None if scores[0] is None else scores,
        seconds=seconds,
        table_id=deals.table_id(row["table_key"]),
        deal_number=row["deal"],
        seating=row["seating"],
        notes=notes,
        counts=counts,
        termination=row["termination"],
        position=row["position"],
        book_moves=row["book_moves"],
        public_notes=bool(row["public_notes"]),
    )


def newest_losses(store: Store, version: Version, tournaments: Set[int], most: int) -> list[Replay]:
    rows = store.sql(
        """SELECT game_id FROM seats WHERE version_id = ? AND place > 1 AND game_id IN (
            SELECT games.id FROM tables CROSS JOIN games ON table_id = tables.id
            WHERE tournament_id IN (SELECT value FROM json_each(?)) AND instr(bots, json_quote(?))
        ) ORDER BY game_id DESC LIMIT ?""",
        *(version.id, json.dumps(list(tournaments)), version.label, most),
    )
    return [find_replay(store, game_id) for (game_id,) in rows]


def sample_games(store: Store, most: int) -> list[int]:
    """The ids of at most so many games, in whole deals."""
    chosen: dict[int, None] = {}
    for deal in _deals_by_priority(store):
        if len(chosen) + sum(game not in chosen for game in deal) > most:
            break
        chosen.update(dict.fromkeys(deal))
    return list(chosen)


def _deals_by_priority(store: Store) -> Iterator[list[int]]:
    """An example of each fault, then each table's first deal, then its second, and so on.

    Tournaments take turns, so that a large one crowds out no other. Void ones come last.
    """
    examples = store.sql(
        """SELECT min(game_id) FROM forfeits JOIN tournaments ON tournaments.id = tournament_id
        WHERE NOT void GROUP BY tournament_id, version_id, forfeits.kind
        ORDER BY tournament_id DESC, 1"""
    )
    for (game_id,) in examples.fetchall():
        yield same_deal(store, game_id)
    tables = store.sql(
        """SELECT tables.id FROM tables JOIN tournaments ON tournaments.id = tournament_id
        ORDER BY void, row_number() OVER (PARTITION BY tournament_id ORDER BY tables.id),
            tournament_id DESC"""
    ).fetchall()
    nth_deal = "SELECT deal FROM games WHERE table_id = ? AND seating = 0 ORDER BY deal LIMIT ?, 1"
    for position in range(DEALS_A_TABLE):
        for (table_id,) in tables:
            if row := store.sql(nth_deal, table_id, position).fetchone():
                yield games_of_deal(store, table_id, row["deal"])
