"""Reads the sums over each entrant's games, and keeps the `ratings` table."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from arena.engine.conditions import Conditions
from arena.engine.driver import FaultKind, Termination
from arena.store.database import Store
from arena.store.tournaments import Table, Tournament, json_columns

_IN_TOURNAMENTS = "tournament_id IN (SELECT value FROM json_each(?))"
_AT_TABLES = "table_id IN (SELECT value FROM json_each(?))"
# What some tables have added to `tallies`, negated.
_TAKEN_BACK = f"""SELECT own.version_id, own.seat, -count(*) AS games, -total(score) AS scores,
    -total((SELECT total((own.place < place) + (own.place <= place)) / 2 FROM seats
        WHERE game_id = own.game_id AND seat != own.seat)) AS points,
    -sum(turns) AS turns, -total(seconds) AS seconds, -count(kind) AS forfeits
FROM games JOIN seats AS own ON own.game_id = id LEFT JOIN forfeits USING (game_id, seat)
WHERE {_AT_TABLES} GROUP BY 1, 2"""


@dataclass
class Tally:
    """One version's sums. Its lists go by seat."""

    seat_games: list[int]
    seat_points: list[float]
    seat_totals: list[float]
    """Of the game's own scores."""
    turns: int = 0
    seconds: float = 0.0
    forfeits: int = 0
    retries: int = 0

    @property
    def games(self) -> int:
        return sum(self.seat_games)

    @property
    def score(self) -> float | None:
        """The share of its opponents that it beat, counting a tie as half."""
        return self._share(sum(self.seat_points), self.games)

    @property
    def seat_scores(self) -> list[float | None]:
        return list(map(self._share, self.seat_points, self.seat_games))

    @property
    def seat_means(self) -> list[float | None]:
        """Its mean score from each seat, in the game's own points."""
        by_seat = zip(self.seat_totals, self.seat_games, strict=True)
        return [total / games if games else None for total, games in by_seat]

    @property
    def seconds_a_move(self) -> float | None:
        return self.seconds / self.turns if self.turns else None

    def _share(self, points: float, games: int) -> float | None:
        return points / games / (len(self.seat_games) - 1) if games else None


@dataclass(frozen=True)
class FaultCount:
    """All the forfeits of one kind by one version."""

    bot: str
    kind: FaultKind
    games: int
    example: int
    """The id of the first such game."""


def faults_in(
    store: Store, tournaments: Sequence[Tournament], without: Sequence[Table] = ()
) -> list[FaultCount]:
    """Counts the forfeits, but for those at some tables."""
    rows = store.sql(
        f"""SELECT label, kind, count(*), min(game_id)
        FROM forfeits JOIN versions ON id = version_id WHERE {_IN_TOURNAMENTS}
            AND game_id NOT IN (SELECT id FROM games WHERE {_AT_TABLES})
        GROUP BY label, kind ORDER BY label, kind = 'walkover', kind""",
        *(_ids(tournaments), _ids(without)),
    )
    return [FaultCount(*row) for row in rows]


def distinct_faults(
    store: Store, tournaments: Sequence[Tournament], label: str, tables: Sequence[Table]
) -> list[FaultCount]:
    """Counts one version's forfeits at those tables by their cause, the most frequent first."""
    rows = store.sql(
        f"""SELECT kind, iif(kind = 'error', detail, ''), count(*), min(game_id)
        FROM forfeits JOIN games ON games.id = game_id
        WHERE {_IN_TOURNAMENTS} AND version_id = (SELECT id FROM versions WHERE label = ?)
            AND +{_AT_TABLES} GROUP BY 1, 2 ORDER BY 4""",
        *(_ids(tournaments), label, _ids(tables)),
    )
    found: dict[tuple[str, str], FaultCount] = {}
    for kind, detail, games, example in rows:
        first = found.setdefault(key := (kind, _cause(detail)), FaultCount(label, kind, 0, example))
        found[key] = replace(first, games=first.games + games)
    return sorted(found.values(), key=lambda each: (each.kind == "walkover", -each.games))


def _cause(detail: str) -> str:
    """Gives what the errors of one bug share: their type and place, but not their values."""
    if frames := re.findall(r"^  File .*, line \d+", detail, re.MULTILINE):
        types = re.findall(r"^[\w.]+(?=:|$)", detail, re.MULTILINE)
        return f"{frames[-1]} {types[-1:]}"
    return re.sub(r"\d+", "", detail)


def replace_ratings(store: Store, rows: Iterable[Sequence[object]]) -> None:
    """Rewrites the `ratings` table. A row holds its columns in order."""
    with store.writing():
        store.sql("DELETE FROM ratings")
        for row in rows:
            store.sql(f"INSERT INTO ratings VALUES ({', '.join('?' * len(row))})", *row)


def saved_elos(store: Store, conditions: Conditions) -> dict[str, tuple[int, float]]:
    """Reads the `ratings` table under those conditions: by label, a group and an Elo."""
    c = conditions
    rows = store.sql(
        """SELECT bot || '@' || version, "group", elo, options FROM ratings WHERE elo NOT NULL
        AND (game, players, rules_version, move_time, opening_moves, time_bank) = (?,?,?,?,?,?)
        AND (openings, resign, draw) IS (?, ?, ?)""",
        *(c.game, c.players, c.rules_version, c.move_time, c.opening_moves, c.time_bank),
        *json_columns(c).values(),
    )
    return {label: (n, elo) for label, n, elo, options in rows if json.loads(options) == c.options}


def terminations_at(store: Store, tables: Sequence[Table]) -> dict[Termination, int]:
    """Counts the games that ended early, through nobody's fault."""
    query = f"""SELECT termination, count(*) FROM games INDEXED BY games_ended_early
        WHERE {_AT_TABLES} AND termination NOT NULL GROUP BY 1"""
    return dict(map(tuple, store.sql(query, _ids(tables))))


def distinct_games(store: Store, tables: Sequence[Table]) -> int:
    """Counts the different games at tables of the same bots, under conditions with a book."""
    query = f"SELECT count(DISTINCT hash) FROM luckless_games WHERE {_AT_TABLES}"
    return int(store.sql(query, _ids(tables)).fetchone()[0])


def games_and_forfeits(
    store: Store, tournaments: Sequence[Tournament]
) -> dict[int, tuple[int, int]]:
    """Counts both for each version, by its id, under whatever conditions."""
    query = f"""SELECT version_id, sum(games), sum(forfeits) FROM tallies
        WHERE {_IN_TOURNAMENTS} GROUP BY 1"""
    return {row[0]: (row[1], row[2]) for row in store.sql(query, _ids(tournaments))}


def tallies_of(
    store: Store, tournaments: Sequence[Tournament], without: Sequence[Table] = ()
) -> dict[int, Tally]:
    """Adds up each entrant's games, by version id, but for those at some tables."""
    players, ids = tournaments[0].conditions.players, _ids(tournaments)
    query = f"SELECT version_id, sum(retries) FROM entrants WHERE {_IN_TOURNAMENTS} GROUP BY 1"
    tallies = {
        version_id: Tally([0] * players, [0.0] * players, [0.0] * players, retries=retries)
        for version_id, retries in store.sql(query, ids)
    }
    stored = store.sql(f"SELECT * FROM tallies WHERE {_IN_TOURNAMENTS}", ids)
    for row in [*stored, *store.sql(_TAKEN_BACK, _ids(without))]:
        tally = tallies[row["version_id"]]
        tally.seat_games[row["seat"]] += row["games"]
        tally.seat_points[row["seat"]] += row["points"]
        tally.seat_totals[row["seat"]] += row["scores"]
        tally.turns += row["turns"]
        tally.seconds += row["seconds"]
        tally.forfeits += row["forfeits"]
    return tallies


def _ids(things: Sequence[Tournament | Table]) -> str:
    return json.dumps([each.id for each in things])
