"""Checks the statistics against simulated bots of known strength. Exits 1 if a target is missed.

    python benchmarks/calibration.py [PART...]

In a simulated game, bots are placed by strength plus a Gumbel variate, which makes every pair obey
the Elo formula exactly. The variate is either fresh, or the luck of the cards, which stays with the
seat through all seatings of a deal.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import comb, log10
from statistics import NormalDist, fmean

import numpy as np
from numpy.random import Generator, default_rng

from arena.engine.deals import deal_key, fresh_key, table_key
from arena.ratings.fit import ELO_PER_LOG_ODDS, MEAN_ELO, rate
from arena.ratings.group import Group
from arena.ratings.sequential import ScoreTest, SequentialTest
from arena.ratings.sums import ScoreSums, TableSums
from arena.sdk import Action, Bot, Turn, load_bot, play_game

SEED = 1
LEAST_COVERAGE, MOST_COVERAGE = 0.93, 0.97
MOST_FALSE_VERDICTS, MOST_OF_FIXED = 0.06, 2 / 3


@dataclass(frozen=True)
class Field:
    """A kind of bots and of game."""

    name: str
    spread: float
    """The Elo from the weakest bot to the strongest; the others lie evenly between."""
    luck: float
    """The share of deals in which the cards stand in for all chance."""
    repeats: float = 0
    """The share of the other deals in which each bot has the same fortune from every seat."""


ORDINARY = Field("ordinary", spread=150, luck=0.5)
NO_LUCK = Field("fresh deals", spread=150, luck=0)
STREAKY = Field("seatings end alike", spread=150, luck=0, repeats=0.7)
NEAR_COPIES = Field("near-copies", spread=10, luck=0.95)
FAR_APART = Field("600 Elo apart", spread=600, luck=0.5)
ORDINARY_FIELDS = (ORDINARY, NO_LUCK, STREAKY)
FIELDS = (*ORDINARY_FIELDS, NEAR_COPIES, FAR_APART)


def play(rng: Generator, field: Field, elos: Sequence[float], deals: int) -> np.ndarray:
    """Places by deal, seating and bot."""
    players = len(elos)
    fresh = rng.gumbel(size=(deals, players, players))
    fresh = np.where(rng.random((deals, 1, 1)) < field.repeats, fresh[:, :1], fresh)
    order = rng.random((deals, 1, players)).argsort()
    seats = (order + np.arange(players)[:, None]) % players
    cards = np.take_along_axis(rng.gumbel(size=(deals, 1, players)), seats, axis=2)
    fortune = np.where(rng.random((deals, 1, 1)) < field.luck, cards, fresh)
    return np.argsort(np.argsort(-np.asarray(elos) / ELO_PER_LOG_ODDS - fortune)) + 1


def summed(bots: Sequence[str], places: np.ndarray) -> TableSums:
    """The same as `TableSums.of`, fast enough for millions of games."""
    first, second = np.array(list(combinations(range(len(bots)), 2))).T
    halves = (np.sign(places[..., second] - places[..., first]) + 1).sum(axis=1)
    products = (halves.T @ halves)[np.triu_indices(len(first))]
    totals = halves.sum(axis=0)
    return TableSums(tuple(bots), len(places), tuple(totals.tolist()), tuple(products.tolist()))


def true_elos(field: Field, bots: int) -> dict[str, float]:
    return {f"bot{n:03}": field.spread * n / (bots - 1) for n in range(bots)}


def round_robin(
    rng: Generator, field: Field, truth: dict[str, float], players: int, deals: int
) -> list[TableSums]:
    return [
        summed(table, play(rng, field, [truth[bot] for bot in table], deals))
        for table in combinations(truth, players)
    ]


def covered(group: Group, truth: dict[str, float]) -> Iterator[bool]:
    """For each bot, whether its interval holds its true Elo, on the scale that the group uses."""
    centre = [rating for rating in group.ratings if not rating.bound] or group.ratings
    shift = MEAN_ELO - fmean(truth[rating.bot] for rating in centre)
    return (rating.low <= truth[rating.bot] + shift <= rating.high for rating in group.ratings)


def coverage(field: Field, bots: int, players: int, deals: int, runs: int) -> float:
    """The share of intervals that hold the truth."""
    rng = default_rng(SEED)
    truth = true_elos(field, bots)
    fits = (rate(round_robin(rng, field, truth, players, deals)) for _ in range(runs))
    return fmean(hit for groups in fits for group in groups for hit in covered(group, truth))


def worst_coverage_of_a_fix(deals: int) -> float:
    """The hardest near-copy wins one more game in some share of the deals, and never one fewer.

    This is the exact coverage of its lead, at whichever lead up to 600 Elo makes that least.
    """
    intervals = []
    for gains in range(deals + 1):
        places = [[[1, 2], [1, 2]]] * gains + [[[1, 2], [2, 1]]] * (deals - gains)
        intervals.append(rate([TableSums.of("ab", places)])[0].difference("a", "b"))

    def coverage_at(share: float) -> float:
        elo = 400 * log10((1 + share) / (1 - share))
        return sum(
            comb(deals, gains) * share**gains * (1 - share) ** (deals - gains)
            for gains, interval in enumerate(intervals)
            if interval.low <= elo <= interval.high
        )

    return min(coverage_at(thousandths / 1000) for thousandths in range(940))


@dataclass(frozen=True)
class Duels:
    false_verdicts: float
    deals: float
    of_fixed: float
    """The deals as a share of those of a fixed test with the same bounds and errors."""
    coverage: float
    """Of the interval at the moment of stopping."""


def duel_scores(rng: Generator, field: Field, elo: float, deals: int) -> np.ndarray:
    """NEW's half-points in each deal."""
    return np.asarray(2 * (play(rng, field, [elo, 0], deals)[..., 0] == 1).sum(axis=1))


def fixed_test_deals(rng: Generator, field: Field, test: SequentialTest, runs: int) -> int:
    """The deals at which a one-sided test of the mean score has the same level and power."""
    critical = NormalDist().inv_cdf(1 - test.error)
    null = 4 / (1 + 10 ** (-test.lower / 400))
    totals, squares = np.zeros((2, runs))
    deals, power = 0, 0.0
    while power < 1 - test.error:
        deals += 1
        gains = duel_scores(rng, field, test.upper, runs) - null
        totals += gains
        squares += gains**2
        power = float(np.mean(totals > critical * np.sqrt(squares - totals**2 / deals)))
    return deals


def duels(field: Field, elo: float, runs: int, upper: float = 20) -> Duels:
    """Duels in which NEW's true lead is `elo`, one of the bounds. The test is asked every deal."""
    rng = default_rng(SEED)
    tests = [SequentialTest(0, upper) for _ in range(runs)]
    for test in tests:
        while not test.verdict:
            for half_points in duel_scores(rng, field, elo, 200).tolist():
                test.add(half_points)
                if test.verdict:
                    break
    deals = fmean(test.deals for test in tests)
    return Duels(
        fmean((test.verdict == "stronger") != (elo == upper) for test in tests),
        deals,
        deals / fixed_test_deals(rng, field, tests[0], runs),
        fmean(each.low <= elo <= each.high for each in map(SequentialTest.estimate, tests)),
    )


def coverage_in_cobweb(deals: int, runs: int) -> float:
    """Plays two house bots on fresh deals. The truth is the fit of all runs together."""
    bots, table = [load_bot("bluffer"), load_bot("honest")], table_key(str(SEED), "", (), True)

    def places(number: int, seating: int) -> Sequence[int]:
        key = fresh_key(deal_key(table, number), seating)
        order = slice(None, None, -1 if seating else 1)
        return play_game("cobweb", bots[order], deal_key=key.hex()).places[order]

    played = [[places(number, 0), places(number, 1)] for number in range(deals * runs)]
    truth, *gaps = (
        rate([TableSums.of("ab", part)])[0].difference("a", "b")
        for part in [played, *(played[run::runs] for run in range(runs))]
    )
    return fmean(gap.low <= truth.value <= gap.high for gap in gaps)


def report_fresh_deals() -> Iterator[bool]:
    share = coverage_in_cobweb(deals=20, runs=500)
    print(f"\nCoverage in real games of Cobweb, at 20 fresh deals: {share:.1%}")
    yield share >= LEAST_COVERAGE


def coverage_of_ranks(field: Field, bots: int, players: int, deals: int, runs: int) -> float:
    """The share of ranges of ranks that hold the true rank."""
    rng, truth = default_rng(SEED), true_elos(field, bots)
    best_first = sorted(truth, reverse=True)
    hits = []
    for _ in range(runs):
        (group,) = rate(round_robin(rng, field, truth, players, deals))
        hits += [r.low <= rank <= r.high for rank, r in enumerate(group.ranks(best_first), 1)]
    return fmean(hits)


def report_ranks() -> Iterator[bool]:
    print("\nCoverage of the ranges of ranks, at 20 deals: 6 bots / 30 bots / 6 at tables of four")
    for field in FIELDS:
        sizes = (6, 2, 20, 300), (30, 2, 20, 60), (6, 4, 20, 300)
        shares = [coverage_of_ranks(field, *size) for size in sizes]
        print(f"{field.name:20}", " / ".join(f"{share:6.1%}" for share in shares), flush=True)
        yield min(shares) >= LEAST_COVERAGE


class Habit(Bot):
    """Takes the last legal action, which in poker is the boldest, so often; else any."""

    def __init__(self, boldness: float) -> None:
        self.boldness = boldness

    def act(self, turn: Turn) -> Action:
        any_action: Action = turn.rng.choice(turn.legal)
        return turn.legal[-1] if turn.rng.random() < self.boldness else any_action


def real_scores(game: str, boldness: tuple[float, float], fresh: bool, deals: int) -> np.ndarray:
    """Scores by deal, seating and bot."""
    bots, scores = [partial(Habit, each) for each in boldness], []
    for number in range(deals):
        first = play_game(game, bots, seed=number).scores or ()
        second = play_game(game, bots[::-1], seed=-1 - number if fresh else number).scores or ()
        scores.append([first, second[::-1]])
    return np.array(scores, float)


def made_up_scores(kind: str, deals: int) -> np.ndarray:
    """General-sum scores: bell-shaped, or with a long tail."""
    rng = default_rng(SEED)
    return (
        rng.normal(100, 10, (deals, 2, 2))
        if kind == "normal"
        else rng.exponential(1, (deals, 2, 2))
    )


def coverage_of_scores(pool: np.ndarray, deals: int, runs: int) -> tuple[float, float]:
    """Draws deals from a pool, whose mean is the truth. Gives a mean's coverage, and a lead's."""
    rng, truth, hits = default_rng(SEED), pool.mean(axis=(0, 1)), []
    for _ in range(runs):
        scores = ScoreSums.of(2, rng.choice(pool, deals).tolist())
        (group,) = rate([TableSums(("a", "b"), deals, (0,), (0,), scores)])
        own, lead = next(r for r in group.ratings if r.bot == "a"), group.difference("a", "b")
        hits.append((own.low <= truth[0] <= own.high, lead.low <= truth[0] - truth[1] <= lead.high))
    return fmean(own for own, _ in hits), fmean(lead for _, lead in hits)


def false_verdicts_on_scores(pool: np.ndarray, runs: int) -> float:
    """The share of duels that find a gain, with the pool's leads moved to a mean of 0."""
    rng, leads, found = default_rng(SEED), pool[..., 0] - pool[..., 1], 0
    for _ in range(runs):
        test = ScoreTest()
        for deal in rng.choice(leads - leads.mean(), 10_000).tolist():
            test.add(deal)
            if test.verdict:
                break
        found += test.verdict == "stronger"
    return found / runs


def report_scores() -> Iterator[bool]:
    print("\nMean scores: coverage of a mean / of a lead at 20 deals, and at 100; false duels")
    pools = {kind: made_up_scores(kind, 4000) for kind in ("normal", "long tail")}
    for game in "kuhn_poker", "leduc_poker":
        for boldness, fresh in ((0, 0.8), False), ((0, 0.8), True), ((0.5, 0.55), False):
            name = f"{game} {boldness}{', fresh' * fresh}"
            pools[name] = real_scores(f"openspiel:{game}", boldness, fresh, 2000)
    for name, pool in pools.items():
        shares = [share for deals in (20, 100) for share in coverage_of_scores(pool, deals, 1500)]
        false = false_verdicts_on_scores(pool, runs=500)
        print(f"{name:30}", *(f"{share:6.1%}" for share in [*shares, false]), flush=True)
        yield min(shares) >= LEAST_COVERAGE


def report_coverage() -> Iterator[bool]:
    print("Coverage of 95% intervals: one table / a round robin with one more bot (two seats: 6)")
    print(f"{'deals':>5} {'bots':20}", *(f"{f'{players} players':>16}" for players in range(2, 6)))
    for deals in (20, 100):
        for field in FIELDS:
            most = MOST_COVERAGE if deals >= 100 and field in ORDINARY_FIELDS else 1
            cells = []
            for players in range(2, 6):
                alone = coverage(field, players, players, deals, runs=1500)
                among = coverage(field, 6 if players == 2 else players + 1, players, deals, 500)
                met = all(LEAST_COVERAGE <= share <= most for share in (alone, among))
                cells.append(f"{alone:6.1%} / {among:6.1%}{' ' if met else '!'}")
                yield met
            print(f"{deals:5} {field.name:20}", *cells, flush=True)
        worst = worst_coverage_of_a_fix(deals)
        print(f"{deals:5} {'a fix, at worst':20} {worst:6.1%}")
        yield worst >= LEAST_COVERAGE


def report_duels() -> Iterator[bool]:
    print("\nDuels at bounds 0 and 20, errors 5%")
    print(f"{'bots':20} true Elo  false verdicts  deals  of a fixed test  coverage")
    for field in (ORDINARY, NO_LUCK, NEAR_COPIES):
        for elo in (0, 20):
            result = duels(field, elo, runs=2000)
            met = result.false_verdicts <= MOST_FALSE_VERDICTS and result.of_fixed < MOST_OF_FIXED
            print(
                f"{field.name:20} {elo:8} {result.false_verdicts:15.1%} {result.deals:6.0f}",
                f"{result.of_fixed:16.0%} {result.coverage:9.1%}{'' if met else ' !'}",
                flush=True,
            )
            yield met


PARTS = {"elo": report_coverage, "duels": report_duels, "fresh": report_fresh_deals}
PARTS |= {"ranks": report_ranks, "scores": report_scores}  # the last needs the extra openspiel

if __name__ == "__main__":
    missed = [met for part in sys.argv[1:] or PARTS for met in PARTS[part]()].count(False)
    sys.exit(f"{missed} targets were missed" if missed else 0)
