"""Knockout: a bracket of two-player ties."""

from collections.abc import Mapping, Sequence

from arena.engine.records import DealRecord
from arena.formats.contract import Format, Labels, Pairing, TableState
from arena.formats.round_robin import missing_blocks
from arena.ratings.bracket import Tie, bracket
from arena.ratings.sums import TableSums


class Knockout(Format):
    """Begins a round only when the last is over, so its tables come in the same order each time."""

    def __init__(
        self, tables: Mapping[Labels, TableState], seeding: Sequence[str], deals: int, scored: bool
    ) -> None:
        self._seeding, self._deals, self._scored = seeding, deals, scored
        self._sums = {labels: table.sums for labels, table in tables.items()}
        self._asked = {labels: table.played for labels, table in tables.items()}
        """Each table's deals that are played or being played."""

    @property
    def done(self) -> bool:
        return not self._open_ties()

    def next_pairings(self) -> Sequence[Pairing]:
        pairings = []
        for tie in self._open_ties():
            blocks = missing_blocks(self._asked.get(tie.table, ()), tie.planned)
            pairings += [Pairing(tie.table, block) for block in blocks]
            self._asked[tie.table] = range(tie.planned)
        return pairings

    def take_result(self, table: Labels, deals: Sequence[DealRecord]) -> Sequence[DealRecord]:
        before = self._sums.get(table) or TableSums.of_records(table, [], self._scored)
        self._sums[table] = before.plus(deals)
        return deals

    def _open_ties(self) -> list[Tie]:
        """Lists the undecided ties of the earliest round that has any."""
        rounds = bracket(self._seeding, self._deals, self._sums)
        return next(filter(None, ([tie for tie in ties if not tie.winner] for ties in rounds)), [])
