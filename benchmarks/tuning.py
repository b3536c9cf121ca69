"""Measures `arena tune` on the house bot counter, and in simulation. Exits 1 on a miss.

    python -m benchmarks.tuning [recovery] [idle] [search] [--shrink FACTOR] [--seed TEXT]

recovery  Tunes from SPOILT, with the default number of deals. The whole command, with its test,
          has two minutes on two cores. The tuned values then play the best known ones on other
          deals, and may be 15 Elo weaker.
idle      Simulates tunings of parameters that do nothing, in games of independent luck. At most
          5% may claim a gain, for each kind of table.
search    Finds the best known values; it runs only when named. A tuning of twice the length starts
          from the defaults, and its result plays them. The winner then plays its neighbours, which
          differ in one parameter by a seventh of the range. The best that is surely better takes
          its place, until none is.
"""

import json
import secrets
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.competitions.tune import DEALS
from arena.engine.params import spell_values
from arena.formats.tuning import rounded
from arena.sdk import load_bot
from arena.sdk.bot import params_of
from benchmarks.made_up_tunings import new_tuning, play_tuning
from benchmarks.runs import ARENA, CORES, describe_machine, held_to

Point = Mapping[str, float]

PARAMS = params_of(load_bot("counter"))
SPOILT = {"burden": 8, "sets": 20, "thrift": 0, "urgency": 60}
BEST_KNOWN = {"burden": 0.857, "sets": 9, "thrift": 1.2, "urgency": 12}
"""The best that `search` has found."""
JUDGING_DEALS, SEARCH_DEALS = 5000, 2000
IDLE_RUNS, IDLE_DEALS = 500, 200
MOST_SECONDS, MOST_ELO, MOST_CLAIMS = 120, 15, 0.05


@dataclass(frozen=True)
class Bench:
    seed: str
    shrink: int

    def arena(self, *arguments: object) -> list[dict[str, Any]]:
        with tempfile.TemporaryDirectory() as folder:
            command = [*held_to(CORES[:2]), *ARENA, *map(str, arguments), "--seed", self.seed]
            command += ["--sandbox", "on", "--json"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        rows: list[dict[str, Any]] = json.loads(done.stdout or sys.exit(done.stderr))
        if any(row["forfeits"] for row in rows):
            sys.exit("Games were forfeited, so the run measures nothing.")
        return rows

    def tune(self, start: Point, deals: int) -> Point:
        rows = self.arena("tune", bot(start), "--deals", deals // self.shrink)
        return {row["name"]: row["tuned"] for row in rows}

    def lead(self, first: Point, second: Point, deals: int) -> tuple[float, float]:
        """Gives the first's lead in Elo over a fixed number of deals, and its 95% margin."""
        rows = self.arena("tournament", bot(first), bot(second), "--deals", deals // self.shrink)
        (own,) = (row for row in rows if row["bot"] == bot(first))
        return 2 * own["elo"] - sum(row["elo"] for row in rows), own["high"] - own["low"]


def bot(point: Point) -> str:
    """Spells it as the results do, without the defaults."""
    changed = sorted(item for item in point.items() if item[1] != PARAMS[item[0]].default)
    return spell_values("counter", tuple(changed))


def recovery(bench: Bench) -> Iterator[bool]:
    started = time.perf_counter()
    tuned = bench.tune(SPOILT, DEALS)
    print(f"Tuning took {(seconds := time.perf_counter() - started):.0f} s on {describe_machine()}")
    for point, deals in (SPOILT, JUDGING_DEALS // 10), (tuned, JUDGING_DEALS):
        elo, margin = bench.lead(point, BEST_KNOWN, deals)
        print(f"{elo:+5.0f} ± {margin:2.0f} Elo against the best known: {bot(point)}", flush=True)
    yield from (seconds <= MOST_SECONDS, elo >= -MOST_ELO)


def idle(bench: Bench) -> Iterator[bool]:
    kinds: list[dict[str, Any]] = [{}, {"against": True}, {"players": 3}, {"rated_by": "scores"}]
    for kind in kinds:
        runs, rng = IDLE_RUNS // bench.shrink, Random(f"{bench.seed} {kind}")
        forms = (new_tuning(PARAMS, IDLE_DEALS, run, **kind) for run in range(runs))
        claims = sum(play_tuning(form, lambda _: 0, rng).gain().low > 0 for form in forms)
        print(f"{claims} of {runs} tunings claim a gain, with {kind or 'the defaults'}", flush=True)
        yield claims <= MOST_CLAIMS * runs


def search(bench: Bench) -> Iterator[bool]:
    defaults = {name: param.default for name, param in PARAMS.items()}
    tuned = bench.tune(defaults, 2 * DEALS)
    elo, margin = bench.lead(tuned, defaults, JUDGING_DEALS)
    print(f"{elo:+5.0f} ± {margin:2.0f} Elo against the defaults: {bot(tuned)}", flush=True)
    better = [(elo, tuned if elo > 0 else defaults)]
    while better:
        (_, best), better = max(better, key=lambda each: each[0]), []
        for point in neighbours(best):
            elo, margin = bench.lead(point, best, SEARCH_DEALS)
            print(f"{elo:+5.0f} ± {margin:2.0f} {bot(point)}", flush=True)
            better += [(elo, point)] if elo > margin else []
    print(f"The best known: {best}")
    yield True


def neighbours(point: Point) -> Iterator[Point]:
    for name, param in PARAMS.items():
        step = (param.high - param.low) / 7
        for value in point[name] - step, point[name] + step:
            if param.low <= value <= param.high:
                yield {**point, name: rounded(value, param)}


if __name__ == "__main__":
    parts = {part.__name__: part for part in (recovery, idle, search)}
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["recovery", "idle"])
    parser.add_argument("--shrink", type=int, default=1)
    parser.add_argument("--seed", default=secrets.token_hex(16))
    chosen = parser.parse_args()
    bench = Bench(chosen.seed, chosen.shrink)
    print(f"Seed: {bench.seed}", flush=True)
    missed = [met for name in chosen.parts for met in parts[name](bench)].count(False)
    sys.exit(f"{missed} targets were missed" if missed else 0)
