"""Bots' notes, a row for each seat that wrote any, and the sums of their counts."""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.engine.notes import LADDER_GAMES, MOST_COUNTS, Counts, Note
from arena.engine.records import GameRecord
from arena.formats.traits import TRAITS
from arena.store.database import Store


def record_notes(
    store: Store, tournament_id: int, version_ids: Sequence[int], games: dict[int, GameRecord]
) -> None:
    """Stores the notes and counts of one table's games, which go by id."""
    (kind,) = store.sql("SELECT kind FROM tournaments WHERE id = ?", tournament_id).fetchone()
    for bot, version_id in enumerate(version_ids):
        (name,) = store.sql("SELECT name FROM versions WHERE id = ?", version_id).fetchone()
        rows, totals = [], defaultdict[str, float](float)
        for game_id, game in games.items():
            seat = game.bots.index(bot)
            notes = [(n.move, n.text, n.value, n.seconds) for n in game.notes if n.seat == seat]
            counts = game.counts[seat] if game.counts else {}
            if notes or counts:
                data = zlib.compress(json.dumps([notes, counts], ensure_ascii=False).encode(), 1)
                rows.append((game_id, seat, tournament_id, name, data))
            for count, number in counts.items():
                totals[count] += number
        store.connection.executemany("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", rows)
        _add_counts(store, tournament_id, version_id, totals)
        if rows and TRAITS[kind].endless:
            _drop_old_notes(store, tournament_id, name)


def _add_counts(store: Store, tournament_id: int, version_id: int, totals: Counts) -> None:
    for name, total in totals.items():
        store.sql(
            """INSERT INTO counts SELECT ?, ?, ?, ? WHERE ? > (
                SELECT count(*) FROM counts WHERE tournament_id = ? AND version_id = ? AND name != ?
            ) ON CONFLICT (tournament_id, version_id, name)
            DO UPDATE SET total = total + excluded.total""",
            *(tournament_id, version_id, name, total),
            *(MOST_COUNTS, tournament_id, version_id, name),
        )


def _drop_old_notes(store: Store, ladder_id: int, bot: str) -> None:
    own = "FROM notes WHERE tournament_id = ? AND bot = ?"
    store.sql(
        f"DELETE {own} AND game_id <= (SELECT game_id {own} ORDER BY game_id DESC LIMIT ?, 1)",
        *(ladder_id, bot, ladder_id, bot, LADDER_GAMES),
    )


def notes_of_game(
    store: Store, game_id: int, players: int
) -> tuple[tuple[Note, ...], tuple[Counts, ...]]:
    """Gives a game's notes and counts as a Replay holds them."""
    notes: list[Note] = []
    counts: list[Counts] = [{}] * players
    for seat, data in store.sql("SELECT seat, data FROM notes WHERE game_id = ?", game_id):
        written, counts[seat] = json.loads(zlib.decompress(data))
        notes += (Note(seat, *each) for each in written)
    return tuple(sorted(notes, key=lambda note: note.move)), tuple(counts) if any(counts) else ()


def counts_of(store: Store, tournament_id: int) -> Mapping[str, Counts]:
    """Gives a tournament's sums, by each bot's label."""
    rows = store.sql(
        """SELECT label, counts.name, total FROM counts JOIN versions ON id = version_id
        WHERE tournament_id = ? ORDER BY counts.name""",
        tournament_id,
    )
    totals = defaultdict[str, dict[str, float]](dict)
    for label, name, total in rows:
        totals[label][name] = total
    return totals
