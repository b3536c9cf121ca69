"""Tuning: rounds of SPSA, and then a test of fixed length on deals of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, fsum, log10, sqrt
from statistics import fmean

from arena.engine.conditions import Conditions
from arena.engine.params import Param, Values, is_whole
from arena.engine.records import DealRecord
from arena.formats.contract import Format, Labels, Pairing, cut
from arena.games.luck import Luck
from arena.ratings.fit import rate
from arena.ratings.group import Estimate
from arena.ratings.sums import TableSums

Point = Mapping[str, float]

# Spall's exponents, and the stability constant A as a share of the run, as in fishtest.
ALPHA, GAMMA, STABILITY = 0.602, 0.101, 0.1
C_END = 0.15
"""The last perturbation, as a share of the range."""
R_END_OF_ONE = 0.75
"""The last learning rate is this over the root of the run's length: short runs must be bolder."""
_FINENESS = 1 << 20

OPPONENT = "opponent"
"""Its label in a pairing, and the start of its copies' labels."""
_FEWEST_TEST_SAMPLES = 20
_LONGEST_PROBE = 32
"""In samples. Fewer would try more directions, but bots answer faster in larger batches."""
_PROBES_TOGETHER = 4


class Spsa:
    """A run of so many samples. Each compares two points, by one's wins less its losses."""

    def __init__(self, params: Mapping[str, Param[float]], samples: int, luck: Luck) -> None:
        self._params = dict(sorted(params.items()))
        self._samples = samples
        self._luck = luck

    def gains(self, name: str, sample: int) -> tuple[float, float]:
        """Gives a parameter's a and c after so many samples."""
        param, k, last = self._params[name], sample + 1, self._samples
        # The two sides of a whole number must be at least 1 apart.
        c_end = max(C_END * (param.high - param.low), 0.5 * is_whole(param))
        a_end = R_END_OF_ONE / sqrt(last) * c_end**2
        a = a_end * ((STABILITY * last + last) / (STABILITY * last + k)) ** ALPHA
        return a, c_end * (last / k) ** GAMMA

    def probe(self, point: Point, sample: int) -> tuple[Values, Values]:
        """Gives the values to either side of the point, in that sample's random direction."""
        plus, minus = [], []
        for name, param in self._params.items():
            offset = self._perturbation(name, sample)
            sides = [point[name] + offset, point[name] - offset]
            if is_whole(param):  # rounded at random, so that the mean is right
                shift = (self._luck.roll(_FINENESS, "round", sample, name) - 0.5) / _FINENESS
                sides = [floor(side + shift) for side in sides]
            plus.append((name, _clip(sides[0], param)))
            minus.append((name, _clip(sides[1], param)))
        return tuple(plus), tuple(minus)

    def step(self, point: Point, leads: Sequence[tuple[int, float]]) -> Point:
        """Moves the point. `leads` has each probe's sample, and its plus side's total lead."""
        moved = {}
        for name, param in self._params.items():
            step = sum(
                self.gains(name, sample)[0] * lead / self._perturbation(name, sample)
                for sample, lead in leads
            )
            moved[name] = _clip(point[name] + step, param)
        return moved

    def _perturbation(self, name: str, sample: int) -> float:
        _, c = self.gains(name, sample)
        return c if self._luck.roll(2, "flip", sample, name) == 1 else -c


def rounded(value: float, param: Param[float]) -> float:
    """Rounds a tuned value to a whole number, or to a thousandth of its range or finer."""
    if is_whole(param):
        return round(value)
    return float(_clip(round(value, 3 - floor(log10(param.high - param.low))), param))


def _clip(value: float, param: Param[float]) -> float:
    return min(max(value, param.low), param.high)


@dataclass(frozen=True)
class TunedPairing(Pairing):
    """A pairing whose first bot is the one being judged."""

    values: tuple[Values | None, ...]
    """For each bot of the table, its parameters, or None for the opponent."""


@dataclass(frozen=True)
class Checkpoint:
    """Where a tuning stands between two rounds."""

    point: Point
    rounds: int = 0
    squares: float = 0
    """The sum of the samples' squared leads, which gives scores their scale."""
    test: tuple[TableSums, ...] = ()
    forfeits: int = 0
    """How many games had one."""


class Tuning(Format):
    """Compares two sets of values at a time: at one table, or each at its own with an opponent.

    A sample is one deal of each such table. No deal is played twice, as a process would see it
    again, and the test's deals come after all the others.
    """

    def __init__(
        self,
        params: Mapping[str, Param[float]],
        start: Point,
        conditions: Conditions,
        deals: int,
        against: bool,
        luck: Luck,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self.checkpoint = checkpoint or Checkpoint(start)
        self._params, self._start = params, start
        self._players, self._scored = conditions.players, conditions.rated_by == "scores"
        self._tables = 2 if against else 1
        self._samples = samples = deals // self._tables
        self._spsa = Spsa(params, samples, luck)
        tests = max(samples // 4, _FEWEST_TEST_SAMPLES)
        if starts := conditions.different_starts:  # repeated games would narrow the interval
            tests = min(tests, max(1, starts // self._tables))
        self._rounds = _rounds(samples, tests)
        self.deals = self._tables * samples
        self.test_deals = self._tables * self._rounds[-1].stop - self.deals
        self._asked: list[TunedPairing] = []
        self._played: dict[int, DealRecord] = {}

    @property
    def done(self) -> bool:
        return self.checkpoint.rounds == len(self._rounds)

    @property
    def testing(self) -> bool:
        return self.done or self._round.start >= self._samples

    @property
    def deals_played(self) -> int:
        """The test's included."""
        rounds = self._rounds[: self.checkpoint.rounds]
        return self._tables * sum(map(len, rounds)) + len(self._played)

    @property
    def tuned(self) -> Point:
        """The values so far. One that has not moved stays exactly as it was."""
        point = self.checkpoint.point
        return {
            name: start if point[name] == start else rounded(point[name], self._params[name])
            for name, start in self._start.items()
        }

    def gain(self) -> Estimate:
        """Estimates, from the test alone, how much better the tuned values are."""
        groups = rate(self.checkpoint.test)
        (group,) = (each for each in groups if any(r.bot == "tuned" for r in each.ratings))
        return group.difference("tuned", "start")

    def next_pairings(self) -> Sequence[TunedPairing]:
        if self._asked or self.done:
            return []
        if self.testing:
            tuned, start = (tuple(sorted(each.items())) for each in (self.tuned, self._start))
            self._asked = self._pairings(self._round, {"tuned": tuned, "start": start})
        else:
            for probe in _probes(self._round):
                plus, minus = self._spsa.probe(self.checkpoint.point, probe.start)
                self._asked += self._pairings(probe, {"plus": plus, "minus": minus})
        return self._asked

    def take_result(self, table: Labels, deals: Sequence[DealRecord]) -> Sequence[DealRecord]:
        """Takes in deals, and moves the checkpoint once a round is whole. None is recorded."""
        self._played.update((deal.number, deal) for deal in deals)
        if len(self._played) == self._tables * len(self._round):
            moved = self._after_test() if self.testing else self._after_probes()
            forfeits = sum(bool(g.forfeits) for deal in self._played.values() for g in deal.games)
            self.checkpoint = replace(
                moved, rounds=moved.rounds + 1, forfeits=moved.forfeits + forfeits
            )
            self._asked, self._played = [], {}
        return []

    @property
    def _round(self) -> range:
        return self._rounds[self.checkpoint.rounds]

    def _pairings(self, samples: range, sides: Mapping[str, Values]) -> list[TunedPairing]:
        """Seats the two sides. Copies of the second, or of the opponent, fill a larger table."""
        first, second = sides
        meetings = [(first, second)] if self._tables == 1 else [(s, OPPONENT) for s in sides]
        others = self._players - 1
        return [
            TunedPairing(
                (own, other, *(f"{other} {copy}" for copy in range(2, self._players))),
                deals,
                (sides[own], *[sides.get(other)] * others),
            )
            for (own, other), deals in zip(meetings, self._deals_of(samples), strict=True)
        ]

    def _deals_of(self, samples: range) -> list[range]:
        """Gives each table's deals."""
        return cut(range(self._tables * samples.start, self._tables * samples.stop), self._tables)

    def _after_probes(self) -> Checkpoint:
        leads = {probe.start: self._leads(probe) for probe in _probes(self._round)}
        squares = self.checkpoint.squares + fsum(x * x for each in leads.values() for x in each)
        # Scores may be of any size, so they are brought to about that of wins less losses.
        unit = (self._scored and sqrt(squares / self._round.stop)) or 1
        totals = [(sample, fsum(each) / unit) for sample, each in leads.items()]
        point = self._spsa.step(self.checkpoint.point, totals)
        return replace(self.checkpoint, point=point, squares=squares)

    def _leads(self, probe: range) -> list[float]:
        """Gives the plus side's lead in each sample: twice its mean lead in a game."""
        merits = [[self._merit(self._played[n]) for n in deals] for deals in self._deals_of(probe)]
        if self._tables == 1:
            return [2 * merit for merit in merits[0]]
        return [2 * (plus - minus) for plus, minus in zip(*merits, strict=True)]

    def _merit(self, deal: DealRecord) -> float:
        """Gives the first bot's mean lead over the others, or against an opponent its score."""
        if not self._scored:
            places = [game.places_by_bot() for game in deal.games]
            return fmean((own < x) - (own > x) for own, *others in places for x in others)
        scores = [game.scores_by_bot() for game in deal.games]
        return fmean(own - (fmean(others) if self._tables == 1 else 0) for own, *others in scores)

    def _after_test(self) -> Checkpoint:
        sums = [
            TableSums.of_records(
                pairing.table, [self._played[n] for n in pairing.deals], self._scored
            )
            for pairing in self._asked
        ]
        if earlier := self.checkpoint.test:
            sums = [old + new for old, new in zip(earlier, sums, strict=True)]
        return replace(self.checkpoint, test=tuple(sums))


def _rounds(samples: int, tests: int) -> list[range]:
    """Gives the samples of each round, the test's included. An interruption loses one round."""
    # The learning rate falls as fast as such rounds grow, so that no round's step overshoots.
    rounds = ceil(sqrt(samples) / 2)
    test = range(samples, samples + tests)
    return cut(range(samples), rounds) + cut(test, ceil(rounds / 10))


def _probes(samples: range) -> list[range]:
    return cut(samples, _PROBES_TOGETHER * ceil(len(samples) / _PROBES_TOGETHER / _LONGEST_PROBE))
