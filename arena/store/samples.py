"""Chooses the games that stand for all in a static report."""

from collections.abc import Iterator

from arena.store.database import Store
from arena.store.games import games_of_deal, same_deal

DEALS_A_TABLE = 5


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
