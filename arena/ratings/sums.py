"""All that the ratings need to know of one table. Workers import this, so it needs no numpy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement, product
from math import fsum
from operator import add
from statistics import fmean
from typing import Any, NamedTuple, Self

from arena.engine.records import DealRecord


class ScoreSums(NamedTuple):
    """Sums of a table's scores. A matrix is flat, and goes by bot and bot."""

    totals: tuple[float, ...]
    """Of each bot's mean score in a deal."""
    of_deals: tuple[float, ...]
    """Of the products of those means."""
    of_games: tuple[float, ...]
    """Of the products of the scores in single games."""

    @classmethod
    def of(cls, players: int, deals: Sequence[Sequence[Sequence[float]]]) -> Self:
        """Sums deals. A deal is a game for each seating, and a game is each bot's score."""
        means = [list(map(fmean, zip(*games, strict=True))) for games in deals]
        games = [game for games in deals for game in games]
        pairs = list(product(range(players), repeat=2))
        return cls(
            tuple(fsum(mean[bot] for mean in means) for bot in range(players)),
            tuple(fsum(mean[a] * mean[b] for mean in means) for a, b in pairs),
            tuple(fsum(game[a] * game[b] for game in games) for a, b in pairs),
        )

    def plus(self, other: Self) -> Self:
        return type(self)(*(tuple(map(add, *both)) for both in zip(self, other, strict=True)))


@dataclass(frozen=True, slots=True)
class TableSums:
    """Sums over the deals of a table. One deal, with all its seatings, is one sample.

    A deal gives each pair of bots a number: the half-points (2 for a win, 1 for a draw) that the
    first took from the second.
    """

    bots: tuple[str, ...]
    deals: int
    totals: tuple[int, ...]
    """The sum of each pair's numbers, in the order of `combinations(bots, 2)`."""
    products: tuple[int, ...]
    """The sums of their products, in the order of `combinations_with_replacement(pairs, 2)`."""
    scores: ScoreSums | None = None
    """In a game that is rated by scores."""

    @classmethod
    def of_records(cls, bots: Sequence[str], deals: Sequence[DealRecord], scored: bool) -> Self:
        sums = cls.of(bots, [[game.places_by_bot() for game in deal.games] for deal in deals])
        if not scored:
            return sums
        scores = [[game.scores_by_bot() for game in deal.games] for deal in deals]
        return replace(sums, scores=ScoreSums.of(len(bots), scores))

    def plus(self, deals: Sequence[DealRecord]) -> Self:
        """Gives the sums with those deals added."""
        return self + self.of_records(self.bots, deals, self.scores is not None)

    @classmethod
    def of(cls, bots: Sequence[str], deals: Sequence[Sequence[Sequence[int]]]) -> Self:
        """Sums deals. A deal is a game for each seating, and a game is each bot's place."""
        if any(len(part) != len(bots) for games in deals for part in (games, *games)):
            raise ValueError(f"a deal at this table is {len(bots)} games of {len(bots)} places")
        pairs = _pairs(len(bots))
        outcomes = Counter(
            tuple(
                sum((game[a] < game[b]) + (game[a] <= game[b]) for game in games) for a, b in pairs
            )
            for games in deals
        ).items()
        totals = (sum(count * each[pair] for each, count in outcomes) for pair in range(len(pairs)))
        products = (
            sum(count * each[one] * each[other] for each, count in outcomes)
            for one, other in combinations_with_replacement(range(len(pairs)), 2)
        )
        return cls(tuple(bots), len(deals), tuple(totals), tuple(products))

    def __add__(self, other: Self) -> Self:
        """The sums over both sets of deals, which must be different deals."""
        if self.bots != other.bots:
            raise ValueError(f"{self.bots} and {other.bots} are different tables")
        return type(self)(
            self.bots,
            self.deals + other.deals,
            tuple(map(add, self.totals, other.totals)),
            tuple(map(add, self.products, other.products)),
            self.scores and other.scores and self.scores.plus(other.scores),
        )

    def weighing(self, deals: int) -> Self:
        """Gives sums for the fit alone, with the same means, as if over at most so many deals."""
        if deals >= self.deals:
            return self

        def scaled(sums: Sequence[float]) -> tuple[Any, ...]:
            return tuple(each * deals / self.deals for each in sums)

        scores = self.scores and ScoreSums(*map(scaled, self.scores))
        return type(self)(self.bots, deals, scaled(self.totals), scaled(self.products), scores)

    def points(self, first: int, second: int) -> float:
        """What `bots[first]` scored against `bots[second]` in their `deals * len(bots)` games."""
        if first > second:
            return self.deals * len(self.bots) - self.points(second, first)
        return self.totals[_pairs(len(self.bots)).index((first, second))] / 2


def merge_repeats(tables: Sequence[TableSums]) -> TableSums:
    """One record for a table that was played several times under one seed, given oldest first.

    Every run starts at the same deal, so the longest holds all the deals, and the earliest such
    run stands. An average would narrow an interval whenever a repeat happened to scatter less.
    """
    return max(tables, key=lambda table: table.deals)


def _pairs(players: int) -> list[tuple[int, int]]:
    return list(combinations(range(players), 2))
