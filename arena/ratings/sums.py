"""All that the ratings need to know of one table. Workers import this, so it needs no numpy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from operator import add
from typing import Self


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
        )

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
