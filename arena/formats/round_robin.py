"""Round robin and gauntlet: every table plays the same number of deals."""

from collections.abc import Iterator, Mapping, Sequence

from arena.engine.records import DealRecord
from arena.formats.contract import Format, Labels, Pairing

DEALS_A_MATCH = 500
"""Fixed, so that a walkover covers the same deals however many workers there are."""


class RoundRobin(Format):
    """Plays whatever its tables still lack, so a first run and a resumed one are the same.

    A gauntlet is the same format at only the tables that seat its bot.
    """

    def __init__(self, played: Mapping[Labels, Sequence[int]], deals: int) -> None:
        """`played` lists each table's recorded deals in order, with the tables in theirs."""
        self._waiting = [
            Pairing(table, block)
            for table, numbers in played.items()
            for block in missing_blocks(numbers, deals)
        ]
        self._missing = sum(len(pairing.deals) for pairing in self._waiting)

    @property
    def done(self) -> bool:
        return not self._missing

    def next_pairings(self) -> Sequence[Pairing]:
        pairings, self._waiting = self._waiting, []
        return pairings

    def take_result(self, table: Labels, deals: Sequence[DealRecord]) -> Sequence[DealRecord]:
        self._missing -= len(deals)
        return deals


def missing_blocks(played: Sequence[int], deals: int) -> Iterator[range]:
    """Cuts the unplayed ones of a table's first so many deals into matches."""
    start = len(played) if played == range(len(played)) else 0
    for stop in [*played[start:], deals]:
        gap, start = range(start, min(stop, deals)), stop + 1
        while gap:
            size = DEALS_A_MATCH - gap.start % DEALS_A_MATCH
            yield gap[:size]
            gap = gap[size:]
