"""Ranks the bots of one tournament, or of all that were played under the same conditions."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations, zip_longest

from arena.engine.conditions import Conditions
from arena.ratings.fit import Group, Rating, rate
from arena.ratings.sums import TableSums, merge_repeats
from arena.store.bots import Version, all_versions
from arena.store.database import Store
from arena.store.running import taking_turns
from arena.store.tallies import FaultCount, Tally, faults_in, replace_ratings, tallies_of
from arena.store.tournaments import Table, Tournament, all_tournaments, tables_of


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
class Leaderboard:
    tournaments: Sequence[Tournament]
    standings: Sequence[Standing]
    unplayed: Sequence[Version]
    """Entrants that have no game yet."""
    faults: Sequence[FaultCount]
    groups: Sequence[Group] = field(repr=False)
    tables: Sequence[Table] = field(repr=False)

    @property
    def conditions(self) -> Conditions:
        return self.tournaments[0].conditions

    def crosstable(self) -> Mapping[tuple[str, str], Meeting]:
        """Adds up each pair's games, by the labels of a bot and its opponent."""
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
    """Fits and ranks. The anchor is a label and its Elo. Unlisted versions count in the fit."""
    with store.reading():
        tables = [table for each in tournaments for table in tables_of(store, each.id)]
        tallies, faults = tallies_of(store, tournaments), faults_in(store, tournaments)
        versions = {each.label: each for each in all_versions(store) if each.id in tallies}
    groups = rate(_without_repeats(tables), anchor)
    played = [version for version in versions.values() if tallies[version.id].games]
    # Release 1.0 let a draft into a tournament, but it is no bot's latest version.
    latest = {version.name: version.label for version in played if version.number}
    listed = set(latest.values() if latest_only else (version.label for version in played))
    standings = []
    for number, group in enumerate(groups, 1):
        ratings = [rating for rating in group.ratings if rating.bot in listed]
        for rating, below in zip_longest(ratings, ratings[1:]):
            version = versions[rating.bot]
            rank = 1 + sum(other.elo > rating.elo for other in ratings)
            chance = group.superiority(rating.bot, below.bot) if below else None
            standings.append(Standing(version, tallies[version.id], rating, number, rank, chance))
    unplayed = [version for version in versions.values() if not tallies[version.id].games]
    return Leaderboard(tournaments, standings, unplayed, faults, groups, tables)


def save_ratings(store: Store) -> None:
    """Fits the ratings, and only then takes the write lock to rewrite the `ratings` table."""
    with taking_turns(store, "ratings"):  # or an older fit could overwrite a newer one
        with store.reading():
            boards = [leaderboard(store, pool, latest_only=True) for pool in rated_pools(store)]
        replace_ratings(store, [_stored(b.conditions, row) for b in boards for row in b.standings])


def _stored(conditions: Conditions, row: Standing) -> tuple[object, ...]:
    return (
        *(conditions.game, conditions.players, row.rank, row.version.name, row.version.number),
        *(round(elo, 1) for elo in (row.rating.elo, row.rating.low, row.rating.high)),
        *(row.tally.games, round(row.tally.score or 0, 4), row.group),
        *(conditions.rules_version, json.dumps(conditions.options), conditions.move_time),
    )


def _without_repeats(tables: Sequence[Table]) -> list[TableSums]:
    """Keeps one of the tables that share a key: the same cards again are no new evidence."""
    by_key = defaultdict(list)
    for table in tables:
        by_key[table.key].append(table.sums)
    return [merge_repeats(repeats) for repeats in by_key.values()]
