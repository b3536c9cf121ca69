"""Ranks the bots of one tournament, or of all that were played under the same conditions."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import permutations, zip_longest
from math import ceil
from operator import add
from typing import Literal

from arena.engine.conditions import Conditions
from arena.engine.driver import Termination
from arena.ratings.anchoring import PROVISIONAL_GAMES
from arena.ratings.archive import rate_ladder
from arena.ratings.bracket import Tie, bracket, rounds_reached
from arena.ratings.cut import Cut, cut_below
from arena.ratings.fit import Surprise, expected_score, rate, surprises
from arena.ratings.group import Group, Ranks, Rating
from arena.ratings.sums import TableSums, merge_repeats
from arena.store.bots import Version, all_versions
from arena.store.database import Store
from arena.store.running import taking_turns
from arena.store.tallies import (
    FaultCount,
    Tally,
    distinct_games,
    faults_in,
    replace_ratings,
    tallies_of,
    terminations_at,
)
from arena.store.tournaments import Table, Tournament, all_tournaments, json_columns, tables_of

_MOST_COMPARED = 1000
"""A longer list, which only a ladder's old versions make, has no ranges of ranks."""


@dataclass(frozen=True)
class Standing:
    version: Version
    tally: Tally
    rating: Rating
    group: int
    """From 1. The ratings of two groups do not compare, so each has its own ranks."""
    rank: int | None
    """None for a reference bot."""
    stronger_than_next: float | None
    """The probability. None for the last of a group."""
    ranks: Ranks | None
    """None for a reference bot, and for one that has no rival in its group."""
    round: int | None = None
    """The last that it has reached, in a knockout."""
    provisional: bool = False
    """Whether a ladder has yet to give it enough games."""


@dataclass(frozen=True)
class Meeting:
    """One bot's games against another."""

    games: int
    score: float
    mean_score: float | None
    """In a game that is rated by scores."""


@dataclass(frozen=True)
class Leaderboard:
    tournaments: Sequence[Tournament]
    standings: Sequence[Standing]
    unplayed: Sequence[Version]
    """Entrants that have no game yet."""
    faults: Sequence[FaultCount]
    groups: Sequence[Group] = field(repr=False)
    tables: Sequence[Table] = field(repr=False)
    disqualified: Sequence[Version] = ()
    """Entrants that have no standing. Outside a knockout, their tables are left out too."""
    repeats: int = 0
    """Under a book, how many games were the same as another. They narrow no interval."""
    surprises: Sequence[Surprise] = ()
    """The pairings of its bots that clearly differ from what the ratings predict, largest first."""
    terminations: Mapping[Termination, int] = field(default_factory=dict)
    """How many games ended so."""

    @property
    def conditions(self) -> Conditions:
        return self.tournaments[0].conditions

    @property
    def scored(self) -> bool:
        return self.conditions.rated_by == "scores"

    @property
    def games(self) -> int:
        """How many count, which those of the disqualified do not."""
        return sum(table.sums.deals for table in self.tables) * self.conditions.players

    @cached_property
    def cut(self) -> Cut | None:
        """Who is in and who is in doubt, in a tournament that settles its top."""
        tournament = self.tournaments[0]
        if not (place := tournament.plan.settle):
            return None
        if self.unplayed:
            return Cut.in_doubt(())
        if tournament.repetitive:
            return Cut.in_doubt(each.version.label for each in self.standings if each.rank)
        unranked = {each.version.label for each in self.standings if not each.rank}
        return cut_below(place, self.groups, unranked)

    @cached_property
    def bracket(self) -> list[list[Tie]]:
        """A knockout's ties, by round."""
        plan = self.tournaments[0].plan
        return bracket(plan.seeding, plan.deals, {t.sums.bots: t.sums for t in self.tables})

    @cached_property
    def crosstable(self) -> Mapping[tuple[str, str], Meeting]:
        """Each pair's games, by the labels of a bot and its opponent."""
        games: dict[tuple[str, str], int] = defaultdict(int)
        points: dict[tuple[str, str], float] = defaultdict(float)
        scores: dict[tuple[str, str], float] = defaultdict(float)
        for sums in (table.sums for table in self.tables if table.sums.deals):
            for (i, bot), (j, opponent) in permutations(enumerate(sums.bots), 2):
                games[bot, opponent] += sums.deals * len(sums.bots)
                points[bot, opponent] += sums.points(i, j)
                scores[bot, opponent] += (
                    sums.scores.totals[i] * len(sums.bots) if sums.scores else 0
                )
        return {
            pair: Meeting(n, points[pair] / n, scores[pair] / n if self.scored else None)
            for pair, n in games.items()
        }

    def expected(self, bot: str, opponent: str) -> float | None:
        """Gives the score that their Elos predict, if both have one that is more than a bound."""
        one, other = self._firm.get(bot), self._firm.get(opponent)
        if not (one and other and one.group == other.group):
            return None
        return expected_score(one.rating.value - other.rating.value)

    def surprise(self, bot: str, opponent: str) -> Literal["better", "worse"] | None:
        """Says how a bot has done against an opponent, if that was a surprise."""
        if (bot, opponent) in self._surprising:
            return "better"
        return "worse" if (opponent, bot) in self._surprising else None

    @cached_property
    def _surprising(self) -> Set[tuple[str, str]]:
        return {(each.bot, each.opponent) for each in self.surprises}

    @cached_property
    def _firm(self) -> Mapping[str, Standing]:
        rows = () if self.scored or self.bracket else self.standings
        return {
            row.version.label: row for row in rows if not (row.rating.bound or row.rating.vague)
        }


def pools(tournaments: Sequence[Tournament]) -> list[list[Tournament]]:
    """Sorts tournaments into those that may be rated together."""
    found: dict[tuple[str | float, ...], list[Tournament]] = defaultdict(list)
    for tournament in tournaments:
        c = tournament.conditions
        options = json.dumps(c.options, sort_keys=True)
        rules = c.game, c.players, -c.rules_version, options
        book = c.openings.digest if c.openings else ""
        course = c.opening_moves, book, str(c.resign or ""), str(c.draw or "")
        found[*rules, c.move_time, c.time_bank, *course, c.rated_by].append(tournament)
    return [found[key] for key in sorted(found)]


def rated_pools(store: Store) -> list[list[Tournament]]:
    return pools([each for each in all_tournaments(store) if each.rated and each.games_played])


def leaderboard(
    store: Store,
    tournaments: Sequence[Tournament],
    anchor: tuple[str, float] | None = None,
    latest_only: bool = False,
) -> Leaderboard:
    fit = Fit(store, tournaments, anchor)
    return fit.latest if latest_only else fit.every_version


class Fit:
    """The ratings from some tournaments, fitted once for both of their leaderboards."""

    def __init__(
        self, store: Store, tournaments: Sequence[Tournament], anchor: tuple[str, float] | None
    ) -> None:
        """The anchor is a label and its Elo. By default it is the newest ladder's, if any."""
        self._tournaments = tournaments
        self._ladders = [each for each in tournaments if each.traits.endless]
        self._anchor = anchor or (self._ladders[-1].anchor if self._ladders else None)
        with store.reading():
            versions, plan = all_versions(store), tournaments[0].plan
            # A duel rates nobody, so it still says how its two bots compare.
            out = {v.label for v in versions if v.disqualified and not plan.traits.trial}
            self._tables: list[Table] = []
            struck: list[Table] = []
            for table in (table for each in tournaments for table in tables_of(store, each.id)):
                counts = plan.traits.bracket or out.isdisjoint(table.sums.bots)
                (self._tables if counts else struck).append(table)
            self._tallies = tallies_of(store, tournaments, without=struck)
            self._faults = faults_in(store, tournaments, without=struck)
            self._sums = _without_repeats(self._tables)
            self._early = terminations_at(store, self._tables)
            self._repeats = 0
            if plan.conditions.openings:
                self._sums, self._repeats = _discounted(store, self._tables)
        self._entrants = [v for v in versions if v.id in self._tallies and v.label not in out]
        self._disqualified = [v for v in versions if v.id in self._tallies and v.label in out]
        self._played = {v.label: v for v in self._entrants if self._tallies[v.id].games}

    @cached_property
    def groups(self) -> list[Group]:
        if not self._ladders:
            return rate(self._sums, self._anchor, self._tournaments[0].plan.settle is not None)
        field = {label for label in self._latest if not self._played[label].retired}
        field |= {anchor[0]} if (anchor := self._ladders[-1].anchor) else set()
        old = sorted(self._played.keys() - field, key=lambda label: -self._played[label].id)
        return rate_ladder(self._sums, self._anchor, field, old)

    @cached_property
    def every_version(self) -> Leaderboard:
        return self._board(self._played.keys())

    @cached_property
    def latest(self) -> Leaderboard:
        """Lists each bot's latest version to have played. The others count in the fit."""
        return self._board(self._latest)

    @cached_property
    def _latest(self) -> set[str]:
        # Release 1.0 let a draft into a tournament, but it is no bot's latest version.
        return set(
            {each.name: each.label for each in self._played.values() if each.number}.values()
        )

    @cached_property
    def _surprises(self) -> list[Surprise]:
        first = self._tournaments[0]
        if first.conditions.rated_by == "scores" or first.traits.bracket:
            return []
        # A ladder's old versions would only raise the bar for those that play.
        tables = [t for t in self._sums if not self._ladders or self._latest.issuperset(t.bots)]
        return surprises(tables, self.groups)

    def _board(self, listed: Set[str]) -> Leaderboard:
        groups = self._groups_of(listed)
        # A bot that is alone in its group gets no chance of being first, unless it is the only one.
        fewest = min(len(groups), 2)
        standings = [
            row for n, each in enumerate(groups, 1) for row in self._rank(n, *each, fewest)
        ]
        unplayed = [each for each in self._entrants if each.label not in self._played]
        board = Leaderboard(
            *(self._tournaments, standings, unplayed, self._faults),
            *([group for group, _ in groups], self._tables, self._disqualified, self._repeats),
            surprises=[each for each in self._surprises if {each.bot, each.opponent} <= listed],
            terminations=self._early,
        )
        return _by_round(board) if board.bracket else board

    def _groups_of(self, listed: Set[str]) -> list[tuple[Group, list[Rating]]]:
        """Gives each group that has listed bots, with their ratings."""
        groups = []
        if any(table.scores for table in self._sums):
            # A mean score depends on the field, which a new version does not share with its old.
            groups = rate([table for table in self._sums if listed >= set(table.bots)])
        found = [(group, list(group.ratings)) for group in groups]
        if rest := listed - {rating.bot for group in groups for rating in group.ratings}:
            found += [(g, [each for each in g.ratings if each.bot in rest]) for g in self.groups]
        return [(group, ratings) for group, ratings in found if ratings]

    def _rank(
        self, number: int, group: Group, ratings: Sequence[Rating], fewest: int
    ) -> Iterator[Standing]:
        """Ranks a group, whose bots get chances only if there are at least the `fewest`."""
        ranked = {r.bot: r.value for r in ratings if not self._played[r.bot].reference}
        if unfounded := self._tournaments[0].measures_nothing:
            ratings = [replace(each, vague=True) for each in ratings]
        compared = ranked and fewest <= len(ratings) <= _MOST_COMPARED and not unfounded
        ascending = sorted(ranked.values())
        ranks = dict(zip(ranked, group.ranks(list(ranked)), strict=True)) if compared else {}
        for rating, below in zip_longest(ratings, ratings[1:]):
            version, possible = self._played[rating.bot], ranks.get(rating.bot)
            tally = self._tallies[version.id]
            above = len(ascending) - bisect_right(ascending, rating.value)
            rank = 1 + above if rating.bot in ranked else None
            chance = group.superiority(rating.bot, below.bot) if below and not unfounded else None
            few = bool(self._ladders) and tally.games < PROVISIONAL_GAMES
            yield Standing(version, tally, rating, number, rank, chance, possible, provisional=few)


def _by_round(board: Leaderboard) -> Leaderboard:
    """Ranks a knockout's bots by the round that they have reached, and then by their seeds."""
    reached, seeding = rounds_reached(board.bracket), board.tournaments[0].plan.seeding
    unranked = {each.label for each in board.disqualified}
    unranked |= {each.version.label for each in board.standings if not each.rank}
    standings = []
    for standing in sorted(board.standings, key=lambda each: seeding.index(each.version.label)):
        own = reached[standing.version.label]
        above = sum(reached[other] > own for other in reached.keys() - unranked)
        rank = standing.rank and 1 + above
        standings.append(replace(standing, group=1, rank=rank, stronger_than_next=None, round=own))
    return replace(board, standings=sorted(standings, key=lambda each: -(each.round or 0)))


def save_ratings(store: Store) -> None:
    """Fits the ratings, and only then takes the write lock to rewrite the `ratings` table."""
    with taking_turns(store, "ratings"):  # or an older fit could overwrite a newer one
        with store.reading():
            boards = [leaderboard(store, pool, latest_only=True) for pool in rated_pools(store)]
        replace_ratings(store, [_stored(b.conditions, row) for b in boards for row in b.standings])


def _stored(conditions: Conditions, row: Standing) -> tuple[object, ...]:
    figures = row.rating.value, row.rating.low, row.rating.high
    scored = conditions.rated_by == "scores"
    return (
        *(conditions.game, conditions.players, row.rank, row.version.name, row.version.number),
        *(None if scored else round(elo, 1) for elo in figures),
        *(row.tally.games, round(row.tally.score or 0, 4), row.group),
        *(conditions.rules_version, json.dumps(conditions.options), conditions.move_time),
        *(conditions.opening_moves, conditions.time_bank),
        *(round(score, 6) if scored else None for score in figures),
        *json_columns(conditions).values(),
    )


def _without_repeats(tables: Sequence[Table]) -> list[TableSums]:
    """Keeps one of the tables that share a key: the same cards again are no new evidence."""
    by_key = defaultdict(list)
    for table in tables:
        by_key[table.key].append(table.sums)
    return [merge_repeats(repeats) for repeats in by_key.values()]


def _discounted(store: Store, tables: Sequence[Table]) -> tuple[list[TableSums], int]:
    """Lets each set of bots weigh only as much as its different games, and counts the others.

    A book's games come again when it runs out, and also under another seed.
    """
    by_bots, found, repeats = defaultdict(list), [], 0
    for table in tables:
        by_bots[table.sums.bots].append(table)
    for bots, alike in by_bots.items():
        sums, distinct = reduce(add, _without_repeats(alike)), distinct_games(store, alike)
        repeats += sum(table.sums.deals for table in alike) * len(bots) - distinct
        found.append(sums.weighing(ceil(distinct / len(bots))))
    return found, repeats
