"""Ranks the bots of one tournament, or of all that were played under the same conditions."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations, zip_longest

from arena.games.conditions import Conditions
from arena.games.driver import FaultKind
from arena.ratings.fit import Group, Rating, rate
from arena.ratings.sums import TableSums, merge_repeats
from arena.store.bots import Version, all_versions
from arena.store.database import Store
from arena.store.tournaments import Table, Tournament, all_tournaments, tables_of

_IN_TOURNAMENTS = "tournament_id IN (SELECT value FROM json_each(?))"


@dataclass
class Tally:
    """One version's sums. Its lists go by seat."""

    seat_games: list[int]
    seat_points: list[float]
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
    def seconds_a_move(self) -> float | None:
        return self.seconds / self.turns if self.turns else None

    def _share(self, points: float, games: int) -> float | None:
        return points / games / (len(self.seat_games) - 1) if games else None


@dataclass(frozen=True)
class Standing:
    version: Version
    tally: Tally
    rating: Rating
    group: int
    """From 1. No chain of games links two groups, so each has its own ranks."""
    rank: int
    stronger_than_next: float | None
    """The probability. None for the last of a group."""


@dataclass(frozen=True)
class Meeting:
    """One bot's games against another."""

    games: int
    score: float


@dataclass(frozen=True)
class Fault:
    """All the forfeits of one kind by one version."""

    bot: str
    kind: FaultKind
    games: int
    example: int
    """The id of the first such game."""


@dataclass(frozen=True)
class Leaderboard:
    tournaments: Sequence[Tournament]
    standings: Sequence[Standing]
    unplayed: Sequence[Version]
    """Entrants that have no game yet."""
    groups: Sequence[Group] = field(repr=False)
    tables: Sequence[Table] = field(repr=False)

    @property
    def conditions(self) -> Conditions:
        return self.tournaments[0].conditions

    def crosstable(self) -> Mapping[tuple[str, str], Meeting]:
        """By the labels of a bot and its opponent."""
        games: dict[tuple[str, str], int] = defaultdict(int)
        points: dict[tuple[str, str], float] = defaultdict(float)
        for sums in (table.sums for table in self.tables if table.sums.deals):
            for (i, bot), (j, opponent) in permutations(enumerate(sums.bots), 2):
                games[bot, opponent] += sums.deals * len(sums.bots)
                points[bot, opponent] += sums.points(i, j)
        return {pair: Meeting(count, points[pair] / count) for pair, count in games.items()}


def pools(tournaments: Sequence[Tournament]) -> list[list[Tournament]]:
    """Sorts tournaments into those that may be rated together."""
    found: dict[tuple[str, int, int, str, float], list[Tournament]] = defaultdict(list)
    for tournament in tournaments:
        c = tournament.conditions
        options = json.dumps(c.options, sort_keys=True)
        found[c.game, c.players, -c.rules_version, options, c.move_time].append(tournament)
    return [found[key] for key in sorted(found)]


def rated_pools(store: Store) -> list[list[Tournament]]:
    return pools([each for each in all_tournaments(store) if each.rated and each.games_played])


def leaderboard(
    store: Store,
    tournaments: Sequence[Tournament],
    anchor: tuple[str, float] | None = None,
    latest_only: bool = False,
) -> Leaderboard:
    """The anchor is a label and its Elo. Older versions count in the fit even when not listed."""
    with store.reading():
        tables = [table for each in tournaments for table in tables_of(store, each.id)]
        tallies = _tallies(store, tournaments)
        versions = {each.label: each for each in all_versions(store) if each.id in tallies}
    groups = rate(_without_repeats(tables), anchor)
    played = [version for version in versions.values() if tallies[version.id].games]
    listed = {v.name if latest_only else v.label: v.label for v in played}.values()
    standings = []
    for number, group in enumerate(groups, 1):
        ratings = [rating for rating in group.ratings if rating.bot in listed]
        for rating, below in zip_longest(ratings, ratings[1:]):
            version = versions[rating.bot]
            rank = 1 + sum(other.elo > rating.elo for other in ratings)
            chance = group.superiority(rating.bot, below.bot) if below else None
            standings.append(Standing(version, tallies[version.id], rating, number, rank, chance))
    unplayed = [version for version in versions.values() if not tallies[version.id].games]
    return Leaderboard(tournaments, standings, unplayed, groups, tables)


def faults_in(store: Store, tournaments: Sequence[Tournament]) -> list[Fault]:
    rows = store.sql(
        f"""SELECT label, kind, count(*), min(game_id)
        FROM forfeits JOIN versions ON id = version_id WHERE {_IN_TOURNAMENTS}
        GROUP BY label, kind ORDER BY label, kind = 'walkover', kind""",
        _ids(tournaments),
    )
    return [Fault(*row) for row in rows]


def save_ratings(store: Store) -> None:
    """Rewrites the `ratings` table."""
    with store.writing():
        store.sql("DELETE FROM ratings")
        for pool in rated_pools(store):
            c = pool[0].conditions
            for row in leaderboard(store, pool, latest_only=True).standings:
                store.sql(
                    "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    *(c.game, c.players, row.rank, row.version.name, row.version.number),
                    *(round(elo, 1) for elo in (row.rating.elo, row.rating.low, row.rating.high)),
                    *(row.tally.games, round(row.tally.score or 0, 4), row.group),
                    *(c.rules_version, json.dumps(c.options), c.move_time),
                )


def _without_repeats(tables: Sequence[Table]) -> list[TableSums]:
    """Tables with one key were dealt the same cards, which are no new evidence."""
    by_key = defaultdict(list)
    for table in tables:
        by_key[table.key].append(table.sums)
    return [merge_repeats(repeats) for repeats in by_key.values()]


def _tallies(store: Store, tournaments: Sequence[Tournament]) -> dict[int, Tally]:
    """By version id, for every entrant."""
    players, ids = tournaments[0].conditions.players, _ids(tournaments)
    query = f"SELECT version_id, sum(retries) FROM entrants WHERE {_IN_TOURNAMENTS} GROUP BY 1"
    tallies = {
        version_id: Tally([0] * players, [0.0] * players, retries=retries)
        for version_id, retries in store.sql(query, ids)
    }
    for row in store.sql(f"SELECT * FROM tallies WHERE {_IN_TOURNAMENTS}", ids):
        tally = tallies[row["version_id"]]
        tally.seat_games[row["seat"]] += row["games"]
        tally.seat_points[row["seat"]] += row["points"]
        tally.turns += row["turns"]
        tally.seconds += row["seconds"]
        tally.forfeits += row["forfeits"]
    return tallies


def _ids(tournaments: Sequence[Tournament]) -> str:
    return json.dumps([tournament.id for tournament in tournaments])
