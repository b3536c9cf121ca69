"""Writes played deals. Their games and the sums over them are committed together or not at all."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple

from arena.engine.notes import CUT_NOTICE
from arena.engine.records import DealRecord
from arena.runtime.confinement import OUTPUT_BYTES
from arena.store.database import Store
from arena.store.notes import record_notes
from arena.store.tournaments import Table, find_table, sums_columns

_VERSION_ID = "(SELECT id FROM versions WHERE label = ?)"


def record_deals(
    store: Store,
    table_id: int,
    deals: Sequence[DealRecord],
    retries: Mapping[str, int],
    output: Mapping[str, str],
) -> None:
    """Records deals of one table. `retries` and `output` go by label."""
    with store.writing():
        table = find_table(store, table_id)
        ids = [store.sql(f"SELECT {_VERSION_ID}", bot).fetchone()[0] for bot in table.sums.bots]
        _insert_games(store, table, ids, deals)
        _add_to_tallies(store, table, ids, deals)
        _add_to_sums(store, table, deals)
        _count_repeats(store, table, deals)
        for label, games in retries.items():
            store.sql(
                f"""UPDATE entrants SET retries = retries + ?
                WHERE tournament_id = ? AND version_id = {_VERSION_ID}""",
                *(games, table.tournament, label),
            )
        for label, text in output.items():
            store.sql(
                f"""INSERT INTO outputs VALUES (?, {_VERSION_ID}, ?)
                ON CONFLICT (tournament_id, version_id)
                DO UPDATE SET text = substr(text || excluded.text, ?)""",
                # SQLite's substr stops at a NUL.
                *(table.tournament, label, text.replace("\0", "\ufffd"), -OUTPUT_BYTES),
            )


def _insert_games(store: Store, table: Table, ids: list[int], deals: Sequence[DealRecord]) -> None:
    (game_id,) = store.sql("SELECT coalesce(max(id), 0) FROM games").fetchone()
    games, seats, forfeits, noted = [], [], [], {}
    for deal in deals:
        for seating, game in enumerate(deal.games):
            game_id += 1
            played = game.key, game.moves, game.termination, game.position, game.book_moves
            games.append((game_id, table.id, deal.number, seating, *played))
            for seat, bot in enumerate(game.bots):
                score = game.scores[seat] if game.scores else None
                result = game.places[seat], score, game.turns[seat], game.seconds[seat]
                seats.append((game_id, seat, ids[bot], *result))
            if game.notes or game.counts:
                noted[game_id] = game
            for forfeit in game.forfeits:
                seat, *fault = astuple(forfeit)
                forfeits.append((game_id, seat, table.tournament, ids[game.bots[seat]], *fault))
    store.connection.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", games)
    store.connection.executemany("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)", seats)
    store.connection.executemany("INSERT INTO forfeits VALUES (?, ?, ?, ?, ?, ?, ?)", forfeits)
    if noted:
        record_notes(store, table.tournament, ids, noted)
        for bot in {game.bots[n.seat] for game in noted.values() for n in game.notes if n.cut}:
            _tell_of_cut_notes(store, table.tournament, ids[bot])


def _tell_of_cut_notes(store: Store, tournament_id: int, version_id: int) -> None:
    """Adds a line to what the bot printed, unless it is there already."""
    store.sql(
        """INSERT INTO outputs VALUES (?, ?, ?) ON CONFLICT (tournament_id, version_id)
        DO UPDATE SET text = text || excluded.text WHERE NOT instr(text, excluded.text)""",
        *(tournament_id, version_id, f"{CUT_NOTICE}\n"),
    )


def _add_to_tallies(
    store: Store, table: Table, ids: list[int], deals: Sequence[DealRecord]
) -> None:
    games = [game for deal in deals for game in deal.games]
    for seat in range(len(ids)):
        for bot, version_id in enumerate(ids):
            held = [game for game in games if game.bots[seat] == bot]
            finishes = Counter(game.places for game in held)
            store.sql(
                """INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (tournament_id, version_id, seat) DO UPDATE SET
                    games = games + excluded.games, points = points + excluded.points,
                    turns = turns + excluded.turns, seconds = seconds + excluded.seconds,
                    forfeits = forfeits + excluded.forfeits, scores = scores + excluded.scores""",
                *(table.tournament, version_id, seat, len(held)),
                sum(count * _points(places, seat) for places, count in finishes.items()),
                sum(game.turns[seat] for game in held),
                sum(game.seconds[seat] for game in held),
                sum(forfeit.seat == seat for game in held for forfeit in game.forfeits),
                sum(game.scores[seat] for game in held if game.scores),
            )


def _points(places: Sequence[int], seat: int) -> float:
    return sum(places[seat] < other for other in places) + (places.count(places[seat]) - 1) / 2


def _add_to_sums(store: Store, table: Table, deals: Sequence[DealRecord]) -> None:
    columns = sums_columns(table.sums.plus(deals))
    assignments = ", ".join(f"{name} = ?" for name in columns)
    store.sql(f"UPDATE tables SET {assignments} WHERE id = ?", *columns.values(), table.id)


def _count_repeats(store: Store, table: Table, deals: Sequence[DealRecord]) -> None:
    """Counts the games that were played before. Where luck has a part, each is a new one."""
    query = "SELECT openings FROM tournaments WHERE id = ?"
    (book,) = store.sql(query, table.tournament).fetchone()  # `distinct_games` then needs them all
    games = [game for deal in deals for game in deal.games if book or not game.lucky]
    hashes = [(table.id, game.fingerprint()) for game in games]
    if hashes:
        new = store.connection.executemany(
            "INSERT OR IGNORE INTO luckless_games VALUES (?, ?)", hashes
        )
        statement = "UPDATE tournaments SET repeats = repeats + ? WHERE id = ?"
        store.sql(statement, len(hashes) - new.rowcount, table.tournament)
