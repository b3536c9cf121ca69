"""Simulates the ladder with bots of known strength. Exits 1 on a miss.

    python -m benchmarks.ladder_statistics [--bots N]... [--players N] [--cycles ELO]... [--luck]

A run draws 12 or 60 bots with a standard deviation of 150 Elo, three of them fixed, and then 10 new
versions, which differ from the last by 40 Elo on average, give or take 60. There are 100 runs of
each kind. Two matches are under way at a time, and every fourth is followed by a fit; in a
long wait, fits come more seldom. With cycles, each version also has a place on a circle, and gains
up to so many Elo against those a quarter turn ahead. The truth is the fit of an endless round robin
of the versions then playing, around the same anchor. It is worked out from games of two, so
with cycles it is not that of larger tables.

A new version's interval is judged at the first fit that has it, and at the first where it is not
provisional. Everyone's is judged when the ladder rests at the end. Each must hold the truth 93% of
the time without cycles, and 90% with them. Without cycles, at most 5% of the runs may end with a
surprising pairing, and the games that bring a new version within 50 Elo either way are counted.

For luck, one of 10 bots uploads 20 versions of equal strength, each replaced as soon as it is not
provisional, and goes back to the one whose rating was highest. Its mean gain must be under 10 Elo.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count, product
from random import Random
from statistics import fmean, median, stdev

import numpy as np

from arena.engine.records import DealRecord
from arena.formats.contract import Labels, Pairing
from arena.formats.ladder import Contender, Ladder
from arena.ratings.anchoring import PROVISIONAL_GAMES
from arena.ratings.fit import ELO_PER_LOG_ODDS, MEAN_ELO, rate, surprises
from arena.ratings.group import Group, Rating
from arena.ratings.links import Floats
from arena.ratings.model import Model
from arena.ratings.sums import TableSums

RUNS = 100
FIXED, SETTLED_GAMES = 3, 400  # the first upload comes once every bot has so many games
PLACED, MOST_GAIN = 50, 10  # Elo

_triangle = cache(np.triu_indices)


class Simulation:
    """A ladder, and in place of a store its sums. Its bots are called 0, 1, 2 and so on."""

    def __init__(self, seed: int, bots: int, players: int = 2, cycles: float = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self.ladder = Ladder(players, Random(seed))
        self.ladder.in_blocks = True
        self.anchor = "0@1", MEAN_ELO
        self.elos: dict[str, float] = {}
        self.latest: dict[int, str] = {}
        self.sums: dict[Labels, TableSums] = {}
        self.games: dict[str, int] = defaultdict(int)
        self.groups: list[Group] = []
        self.ratings: dict[str, Rating] = {}
        self._cycles = cycles
        self._angles: dict[str, float] = {}
        self._dealt: dict[Labels, int] = {}
        self._under_way: list[Pairing] = []
        for bot in range(bots):
            self.upload(bot, self.rng.normal(0, 150))

    def upload(self, bot: int, elo: float) -> str:
        number = 1 + sum(label.startswith(f"{bot}@") for label in self.elos)
        self.latest[bot] = label = f"{bot}@{number}"
        self.elos[label], self._angles[label] = elo, self.rng.uniform(0, 2 * np.pi)
        self._set_field()
        return label

    def play_until(self, condition: Callable[[], object]) -> None:
        for fits in count():
            if condition():
                return
            for _ in range(4 * max(1, fits - 3)):
                while len(self._under_way) < 2 and (more := self.ladder.next_pairings()):
                    self._under_way += more
                    self._dealt |= {pairing.table: pairing.deals.stop for pairing in more}
                self._play(self._under_way.pop(0))
            self._fit()

    def play_while_provisional(self, label: str) -> None:
        self.play_until(lambda: self.games[label] >= PROVISIONAL_GAMES)

    def play_until_rest(self) -> None:
        self.play_until(lambda: self.ladder.resting)

    def leads(self, bots: Sequence[str]) -> Floats:
        """Gives by how many Elo each row is truly ahead in its games against each column."""
        elos, angles = np.array([(self.elos[bot], self._angles[bot]) for bot in bots]).T
        return np.asarray(elos[:, None] - elos + self._cycles * np.sin(angles - angles[:, None]))

    def truth(self) -> dict[str, float]:
        field = self._field()
        others = ~np.eye(len(field), dtype=bool)
        chances = others / (1 + np.exp(-self.leads(field) / ELO_PER_LOG_ODDS))
        model = Model(chances, others, [field.index(self.anchor[0])], prior_draws=0)
        fitted = model.strengths() * ELO_PER_LOG_ODDS
        fitted += self.anchor[1] - fitted[field.index(self.anchor[0])]
        return dict(zip(field, fitted.tolist(), strict=True))

    def _field(self) -> list[str]:
        return list(dict.fromkeys([*self.latest.values(), self.anchor[0]]))

    def _set_field(self) -> None:
        fixed = {self.anchor[0], *(f"{bot}@1" for bot in range(FIXED))}
        field = [Contender(label, fixed=label in fixed) for label in self._field()]
        self.ladder.set_field(field, self._dealt)

    def _fit(self) -> None:
        self._rate()
        anchor = self.ladder.next_anchor(self.anchor, self.groups)
        self.ladder.take_ratings(self.groups)
        if anchor != self.anchor:
            self.anchor = anchor
            self._set_field()
            self._rate()

    def _rate(self) -> None:
        self.groups = rate(list(self.sums.values()), self.anchor, field=set(self._field()))
        self.ratings = {rating.bot: rating for rating in self.groups[0].ratings}

    def _play(self, pairing: Pairing) -> None:
        """Adds Gumbel noise to each strength, so that every pair's chances are Elo's."""
        table, deals = pairing.table, len(pairing.deals)
        elos = self.leads(table).mean(axis=1)
        form = elos / ELO_PER_LOG_ODDS + self.rng.gumbel(size=(deals, len(table), len(table)))
        pairs = combinations(range(len(table)), 2)
        points = np.array([2 * (form[..., a] > form[..., b]).sum(axis=1) for a, b in pairs])
        products = (points @ points.T)[_triangle(len(points))]
        sums = TableSums(table, deals, tuple(points.sum(axis=1).tolist()), tuple(products.tolist()))
        self.sums[table] = self.sums[table] + sums if table in self.sums else sums
        self.ladder.take_result(table, [DealRecord(0, ())] * deals)
        self.ladder.allow_blocks(set(table))
        for label in table:
            self.games[label] += deals * len(table)


@dataclass
class Findings:
    errors: dict[str, list[tuple[bool, float]]]
    """By the moment of judging: whether each interval held the truth, and its rating's error."""
    games_to_place: list[int]
    """Those of each new version, when first within 50 Elo either way. Only without cycles."""
    surprised: bool


def simulate(
    seed: int, bots: int, players: int = 2, cycles: float = 0, uploads: int = 10
) -> Findings:
    run, errors, games = Simulation(seed, bots, players, cycles), defaultdict(list), []

    def judge(moment: str, *labels: str) -> None:
        truth = run.truth()
        for rating in (run.ratings[label] for label in labels if label != run.anchor[0]):
            held = rating.low <= truth[rating.bot] <= rating.high
            errors[moment].append((held, rating.value - truth[rating.bot]))

    def follow(label: str) -> None:
        run.play_until(lambda: label in run.ratings)
        judge("first shown", label)
        run.play_while_provisional(label)
        judge("not provisional", label)
        if not cycles:
            run.play_until(lambda: run.ratings[label].high - run.ratings[label].value <= PLACED)
            games.append(run.games[label])

    run.play_until(lambda: min(run.games[label] for label in run.elos) >= SETTLED_GAMES)
    for bot in run.rng.integers(FIXED, bots, uploads).tolist():
        follow(run.upload(bot, run.elos[run.latest[bot]] + run.rng.normal(40, 60)))
    run.play_until_rest()
    judge("at rest", *run.latest.values())
    return Findings(errors, games, bool(surprises(list(run.sums.values()), run.groups)))


def gains(seed: int, bots: int = 10, uploads: int = 20) -> tuple[float, float]:
    """Gives how far the luckiest version seemed above its strength, and how far on going back."""
    run, cheat = Simulation(seed, bots), bots - 1
    run.play_until_rest()
    elo, luck = run.elos[run.latest[cheat]], []
    for _ in range(uploads + 1):  # to go back is to enter the same files as a further version
        run.play_while_provisional(label := run.upload(cheat, elo))
        luck.append(run.ratings[label].value - run.truth()[label])
    return max(luck[:-1]), luck[-1]


def report(bots: int, players: int, cycles: float) -> Iterator[bool]:
    runs = [simulate(seed, bots, players, cycles) for seed in range(RUNS)]
    cells = []
    for moment in runs[0].errors:
        held, misses = zip(*(each for run in runs for each in run.errors[moment]), strict=True)
        cells.append(f"{fmean(held):.1%}, {fmean(miss**2 for miss in misses) ** 0.5:.0f}")
        yield fmean(held) >= (0.9 if cycles else 0.93)
    surprised = fmean(run.surprised for run in runs)
    games = [each for run in runs for each in run.games_to_place]
    cells += [f"{surprised:.0%}", f"{median(games):.0f}, at most {max(games)}" if games else ""]
    print(f"| {bots} | {cycles:g} | {' | '.join(cells)} |", flush=True)
    yield bool(cycles) or surprised <= 0.05


def report_luck() -> bool:
    luckiest, back = zip(*map(gains, range(RUNS)), strict=True)
    error = stdev(back) / len(back) ** 0.5
    print(f"The luckiest of 20 seemed {fmean(luckiest):+.1f} Elo above its strength.")
    print(f"Going back to it gained {fmean(back):+.1f} (standard error {error:.1f}).")
    return fmean(back) < MOST_GAIN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, action="append")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--cycles", type=float, action="append")
    parser.add_argument("--luck", action="store_true", help="Only try going back.")
    flags = parser.parse_args()
    if flags.luck:
        met = [report_luck()]
    else:
        print("| Bots | Cycles | First shown | Not provisional | At rest | Surprised | Games |")
        rows = product(flags.bots or (12, 60), flags.cycles or (0, 100, 200))
        met = [each for bots, cycles in rows for each in report(bots, flags.players, cycles)]
    sys.exit(0 if all(met) else f"{met.count(False)} targets were missed")


if __name__ == "__main__":
    main()
