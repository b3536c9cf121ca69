"""Settling: only the tables that can change who is among the best K play on."""

from collections.abc import Collection, Mapping, Sequence
from math import ceil

from arena.engine.records import DealRecord
from arena.formats.contract import Format, Labels, Pairing, TableState
from arena.formats.round_robin import missing_blocks
from arena.ratings.cut import cut_below
from arena.ratings.fit import rate
from arena.ratings.sums import TableSums
from arena.text import listed

_FIRST_ROUND = 10
_GROWTH = 1.5


class Settling(Format):
    """Decides in whole rounds, so its games do not depend on the order in which results come."""

    def __init__(
        self,
        tables: Mapping[Labels, TableState],
        place: int,
        most_deals: int,
        unranked: Collection[str] = (),
    ) -> None:
        """The `unranked` are opponents like any other, but take no place."""
        self._sums = {labels: table.sums for labels, table in tables.items()}
        self._in_doubt: Sequence[str] = ()
        self._place = place
        self._unranked = unranked
        self._most_deals = most_deals
        self._level = max((table.planned for table in tables.values()), default=0)
        """The deals that each table of this round is brought to."""
        self._waiting = [
            Pairing(labels, block)
            for labels, table in tables.items()
            for block in missing_blocks(table.played, table.planned)
        ]
        self._missing = sum(len(pairing.deals) for pairing in self._waiting)
        if not self._missing:
            self._plan_round()

    @property
    def done(self) -> bool:
        return not self._missing

    @property
    def remark(self) -> str:
        return f"in doubt: {listed(self._in_doubt, 5)}" if self._in_doubt else ""

    def next_pairings(self) -> Sequence[Pairing]:
        pairings, self._waiting = self._waiting, []
        return pairings

    def take_result(self, table: Labels, deals: Sequence[DealRecord]) -> Sequence[DealRecord]:
        self._sums[table] = self._sums[table].plus(deals)
        self._missing -= len(deals)
        if not self._missing:
            self._plan_round()
        return deals

    def _plan_round(self) -> None:
        sums = list(self._sums.values())
        self._in_doubt, tables = (
            still_open(sums, self._place, self._unranked) if self._level else ([], sums)
        )
        self._level = next_level(self._level, self._most_deals)
        self._waiting = [
            Pairing(table.bots, block)
            for table in tables
            for block in missing_blocks(range(table.deals), self._level)
        ]
        self._missing = sum(len(pairing.deals) for pairing in self._waiting)


def still_open(
    tables: Sequence[TableSums], place: int, unranked: Collection[str] = ()
) -> tuple[list[str], list[TableSums]]:
    """Gives the bots in doubt, and the tables that play on: none once all doubts are small."""
    cut = cut_below(place, rate(tables, alike=True), unranked)
    doubtful = set() if cut.too_close else set(cut.bots("in_doubt"))
    return cut.bots("in_doubt"), [table for table in tables if not doubtful.isdisjoint(table.bots)]


def next_level(level: int, most_deals: int) -> int:
    """Gives the deals to which the next round brings its tables."""
    return min(most_deals, max(_FIRST_ROUND, ceil(level * _GROWTH)))
