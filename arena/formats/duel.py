"""Duel: two bots play until a sequential test has its answer."""

from collections.abc import Sequence

from arena.engine.records import DealRecord
from arena.formats.contract import Format, Labels, Pairing
from arena.ratings.sequential import ScoreTest, Test

_FEWEST_DEALS_A_MATCH = 20
_LOST_DEALS_KEPT = 3
# Leaving many deals out would favour the results that can come about in more ways.
_REPEATS_ALLOWED, _SHARE_OF_REPEATS = 4, 0.1


class Duel(Format):
    """Counts deals in the order of their numbers, as those that end first may favour one side."""

    in_order = True

    def __init__(
        self, new: str, old: str, test: Test, max_deals: int, starts: int | None = None
    ) -> None:
        """After a book's `starts`, a deal that only repeats earlier games is left out."""
        self.test = test
        self.lost_deals: list[int] = []
        """The first few that the new bot lost from both seats."""
        self._table = tuple(sorted((new, old)))
        self._new = self._table.index(new)
        self._max_deals = max_deals
        self._unasked = range(max_deals)
        self._early: dict[int, DealRecord] = {}
        self._starts = starts
        self._seen: set[bytes] = set()
        self.repeats = 0

    @property
    def done(self) -> bool:
        return self.test.verdict is not None or self._next == self._max_deals or self.exhausted

    @property
    def exhausted(self) -> bool:
        """Whether the book has run out, and going through it again brings too many repeats."""
        again = self._next - (self._starts or 0)
        return self.repeats > max(_REPEATS_ALLOWED, _SHARE_OF_REPEATS * again)

    @property
    def _next(self) -> int:
        return self.test.deals + self.repeats

    def next_pairings(self) -> Sequence[Pairing]:
        # Small at first, so that little is played beyond the verdict.
        size = max(_FEWEST_DEALS_A_MATCH, self._unasked.start // 8)
        deals, self._unasked = self._unasked[:size], self._unasked[size:]
        return [Pairing(self._table, deals)] if deals else []

    def take_result(self, table: Labels, deals: Sequence[DealRecord]) -> Sequence[DealRecord]:
        self._early.update((deal.number, deal) for deal in deals)
        counted = []
        while self._next in self._early and not self.done:
            if self._is_repeat(deal := self._early.pop(self._next)):
                self.repeats += 1
                continue
            counted.append(deal)
            if self._count(deal) and len(self.lost_deals) < _LOST_DEALS_KEPT:
                self.lost_deals.append(deal.number)
        return counted

    def _is_repeat(self, deal: DealRecord) -> bool:
        if not self._starts:
            return False
        known = (games := b"".join(game.fingerprint() for game in deal.games)) in self._seen
        self._seen.add(games)
        return known

    def _count(self, deal: DealRecord) -> bool:
        """Gives a deal to the test, and returns whether the new bot lost it from both seats."""
        new, old = self._new, 1 - self._new
        places = [game.places_by_bot() for game in deal.games]
        half_points = sum((each[new] < each[old]) + (each[new] <= each[old]) for each in places)
        if isinstance(self.test, ScoreTest):
            scores = [game.scores_by_bot() for game in deal.games]
            self.test.add([each[new] - each[old] for each in scores])
        else:
            self.test.add(half_points)
        return not half_points
