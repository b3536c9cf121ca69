"""Sets settling beside a full round robin that stops by the same rule. Exits 1 on a miss.

    python -m benchmarks.settling

Each run draws 40 bots with a standard deviation of 150 Elo, and plays fresh deals. With cycles,
each bot also has a place on a circle, and gains up to 100 Elo against those a quarter turn ahead.
The truth is the fit of an endless round robin. The first runs are played both ways.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from arena.competitions.planning import MOST_DEALS_TO_SETTLE
from arena.formats.settling import next_level, still_open
from arena.ratings.cut import Cut, cut_below
from arena.ratings.fit import ELO_PER_LOG_ODDS, rate
from arena.ratings.model import Model
from arena.ratings.sums import TableSums

BOTS, RUNS, RUNS_BOTH_WAYS = 40, 200, 50
MOST_OF_THE_GAMES, MOST_WRONG = 0.25, 0.05


@dataclass(frozen=True)
class Field:
    chances: np.ndarray
    """That the row beats the column."""

    @classmethod
    def drawn(cls, seed: int, cycles: bool, bots: int = BOTS) -> "Field":
        rng = np.random.default_rng(seed)
        elos, angles = rng.normal(0, 150, bots), rng.uniform(0, 2 * np.pi, bots)
        gaps = elos[:, None] - elos + 100 * cycles * np.sin(angles - angles[:, None])
        return cls(1 / (1 + np.exp(-gaps / ELO_PER_LOG_ODDS)))

    def truly_in(self, place: int) -> set[str]:
        others = ~np.eye(len(self.chances), dtype=bool)
        strengths = Model(self.chances * others, others, [0], prior_draws=0).strengths()
        return {f"{bot:02}" for bot in np.argsort(-strengths)[:place]}

    def play(self, rng: np.random.Generator, table: TableSums, deals: int) -> TableSums:
        """Brings a table to so many deals."""
        p, more = self.chances[int(table.bots[0]), int(table.bots[1])], deals - table.deals
        _, split, swept = rng.multinomial(more, [(1 - p) ** 2, 2 * p * (1 - p), p**2]).tolist()
        return table + TableSums(
            table.bots, more, (2 * split + 4 * swept,), (4 * split + 16 * swept,)
        )


def settle(field: Field, place: int, seed: int, every_table: bool = False) -> tuple[Cut, int]:
    """Gives where it ends, and the games that it took."""
    rng, names = np.random.default_rng([seed, 1]), [f"{n:02}" for n in range(len(field.chances))]
    tables: dict[tuple[str, ...], TableSums]
    tables = {bots: TableSums.of(bots, []) for bots in combinations(names, 2)}
    level, playing = 0, list(tables.values())
    while True:
        level = next_level(level, MOST_DEALS_TO_SETTLE)
        if not (playing := [table for table in playing if table.deals < level]):
            cut = cut_below(place, rate(list(tables.values()), alike=True))
            return cut, 2 * sum(table.deals for table in tables.values())
        tables |= {table.bots: field.play(rng, table, level) for table in playing}
        _, playing = still_open(list(tables.values()), place)
        playing = list(tables.values()) if playing and every_table else playing


def is_wrong(cut: Cut, truly_in: set[str]) -> bool:
    return not truly_in.issuperset(cut.bots("in")) or not truly_in.isdisjoint(cut.bots("out"))


def report() -> Iterator[bool]:
    print("cycles top  round robin  settling  share  wrong  too close  undecided")
    for cycles in False, True:
        for place in 1, 3, 8:
            fields = [Field.drawn(seed, cycles) for seed in range(RUNS)]
            runs = [settle(field, place, seed) for seed, field in enumerate(fields)]
            full = np.mean([settle(fields[n], place, n, True)[1] for n in range(RUNS_BOTH_WAYS)])
            own = np.mean([games for _, games in runs[:RUNS_BOTH_WAYS]])
            ends = Counter[str]()
            for field, (cut, _) in zip(fields, runs, strict=True):
                ends["wrong"] += is_wrong(cut, field.truly_in(place))
                ends["too close" if cut.too_close else "undecided"] += bool(cut.bots("in_doubt"))
            shares = (f"{ends[end] / RUNS:9.1%}" for end in ("wrong", "too close", "undecided"))
            print(
                f"{cycles!s:6} {place:3} {full:12,.0f} {own:9,.0f} {own / full:6.1%}",
                *shares,
                flush=True,
            )
            yield bool(own / full <= MOST_OF_THE_GAMES) and ends["wrong"] / RUNS <= MOST_WRONG


if __name__ == "__main__":
    missed = list(report()).count(False)
    sys.exit(f"{missed} targets were missed" if missed else 0)
