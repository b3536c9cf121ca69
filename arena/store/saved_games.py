"""Games that an outage has interrupted, kept until their deals are recorded."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

import msgspec

from arena.engine.records import SavedGame
from arena.store.database import Store


def save_games(store: Store, table_id: int, games: Iterable[SavedGame]) -> None:
    store.connection.executemany(
        "INSERT OR REPLACE INTO saved_games VALUES (?, ?, ?, ?)",
        ((table_id, *game.place, msgspec.json.encode(game)) for game in games),
    )


def drop_saved_games(store: Store, table_id: int, deals: Iterable[int]) -> None:
    store.connection.executemany(
        "DELETE FROM saved_games WHERE table_id = ? AND deal = ?", ((table_id, n) for n in deals)
    )


def saved_games(store: Store, table_id: int, deals: range) -> tuple[SavedGame, ...]:
    query = "SELECT game FROM saved_games WHERE table_id = ? AND deal >= ? AND deal < ?"
    rows = store.sql(query, table_id, deals.start, deals.stop)
    return tuple(msgspec.json.decode(game, type=SavedGame) for (game,) in rows)


def saved_blocks(store: Store, tournament_id: int) -> Iterator[tuple[tuple[str, ...], range]]:
    """Gives each run of deals that has saved games, with its table's labels."""
    rows = store.sql(
        """SELECT DISTINCT bots, deal FROM saved_games CROSS JOIN tables ON id = table_id
        WHERE tournament_id = ? ORDER BY bots, deal""",
        tournament_id,
    )
    runs = groupby(enumerate(rows.fetchall()), lambda each: (each[1][0], each[1][1] - each[0]))
    for (bots, _), run in runs:
        deals = [row["deal"] for _, row in run]
        yield tuple(json.loads(bots)), range(deals[0], deals[-1] + 1)
