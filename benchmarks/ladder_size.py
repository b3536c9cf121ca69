"""Times the fit of a large ladder, and checks its old versions' intervals.

    python -m benchmarks.ladder_size [--bots N] [--versions N] [--cycles ELO]

Each version meets 16 of those that play at its time, for 100 games each. The sums are made up and
stored, and the processor time is taken for the leaderboards that a host works out from the store.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from arena import Arena
from arena.api import context_of
from arena.competitions.planning import new_plan
from arena.ratings.fit import ELO_PER_LOG_ODDS
from arena.ratings.sums import TableSums
from arena.runtime.entrant import Capabilities
from arena.standings.leaderboard import Fit
from arena.store import ladders, tournaments
from arena.store.bots import add_version
from arena.submissions.build import take_in

OPPONENTS, DEALS = 16, 50


def made_up(
    bots: int, versions: int, cycles: float, seed: int = 0
) -> tuple[list[TableSums], dict[str, float]]:
    """Gives a ladder's tables, and each version's Elo, the oldest first."""
    rng = np.random.default_rng(seed)
    latest = [f"b{bot}@1" for bot in range(bots)]
    elos = dict(zip(latest, rng.normal(0, 150, bots).tolist(), strict=True))
    angles = rng.uniform(0, 2 * np.pi, versions)
    angle, tables = dict(zip(latest, angles, strict=False)), {}
    for number in range(versions):
        bot = number if number < bots else int(rng.integers(1, bots))
        if number >= bots:
            old, latest[bot] = latest[bot], f"b{bot}@{int(latest[bot].partition('@')[2]) + 1}"
            elos[latest[bot]], angle[latest[bot]] = elos[old] + rng.normal(10, 40), angles[number]
        for other in {*rng.integers(0, bots, OPPONENTS).tolist()} - {bot}:
            a, b = sorted((latest[bot], latest[other]))
            gap = elos[a] - elos[b] + cycles * np.sin(angle[b] - angle[a])
            points = 2 * rng.binomial(2, 1 / (1 + np.exp(-gap / ELO_PER_LOG_ODDS)), DEALS)
            tables[a, b] = TableSums((a, b), DEALS, (int(points.sum()),), (int(points @ points),))
    return list(tables.values()), elos


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=600)
    parser.add_argument("--versions", type=int, default=6000)
    parser.add_argument("--cycles", type=float, default=100)
    flags = parser.parse_args()
    tables, elos = made_up(flags.bots, flags.versions, flags.cycles)
    with tempfile.TemporaryDirectory() as folder:
        context = context_of(Arena(Path(folder, "results")), {"game": "cobweb", "players": 2})
        with context.store(write=True) as store:
            programs = []
            for number in range(max(int(label.partition("@")[2]) for label in elos)):
                (path := Path(folder, "bot.py")).write_text(
                    f"from arena.sdk import Bot  # {number}"
                )
                programs.append(take_in(path, store.files))
            settings = context.settings
            plan = new_plan(
                "ladder", settings.conditions()[0], settings, settings.confinement(store)
            )
            with store.writing():
                for name, _, version in (label.partition("@") for label in elos):
                    add_version(store, name, programs[int(version) - 1], Capabilities())
                ladder = tournaments.create_tournament(store, plan)
                ladders.set_anchor(store, ladder, ("b0@1", elos["b0@1"]))
                tournaments.add_tables(store, ladder, [each.bots for each in tables], True)
                store.connection.executemany(
                    "UPDATE tables SET deals = :deals, totals = :totals, products = :products "
                    "WHERE id = :id",
                    (tournaments.sums_columns(t) | {"id": n} for n, t in enumerate(tables, 1)),
                )
                store.sql(
                    "INSERT INTO tallies SELECT ?, id, 0, 1600, 800, 0, 0, 0, 0 FROM versions",
                    ladder,
                )
            began = time.process_time()
            fit = Fit(store, [tournaments.find_tournament(store, ladder)], None)
            for part in "groups", "latest", "every_version":
                getattr(fit, part)
                print(f"Up to {part}: {time.process_time() - began:.1f} s")
    held = np.mean([r.low <= elos[r.bot] <= r.high for r in fit.groups[0].ratings])
    print(f"{len(tables):,} tables. {held:.1%} of the intervals hold the version's own strength.")


if __name__ == "__main__":
    main()
