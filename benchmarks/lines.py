"""Times the starters that read lines beside the Python one: `python -m benchmarks.lines`.

Each starter, as `arena new` writes it, plays Cobweb against a copy of itself in the sandbox, on one
core. Every game of Cobweb has 13 hunts, so bots of any strength do about the same work. The Python
starter runs twice: as it is, and with `games_at_once = 1`, which is how every line bot plays.

Builds and start-up are left out: a rate is the difference in decisions between a long run and one
of a single deal, over the difference in their seconds. A machine's speed drifts, so every round
times everything, and ratios are taken within a round. The medians of the rounds are reported.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from arena.entries.new import write_starter
from benchmarks.runs import CORES, describe_machine, run_arena
from benchmarks.speed import median_and_range

ROUNDS = 3
DEALS = 100
SINGLY = "python, one game at a time"
STARTERS = {"python": 20, SINGLY: 1, "cpp": 1, "java": 1, "js": 1}
"""Each plays so many times DEALS, so that the runs take about as long."""


def write_pair(starter: str, folder: Path) -> list[Path]:
    lang = starter.partition(",")[0]
    paths = [write_starter(str(folder / starter / name), "cobweb", lang) for name in ("ann", "bob")]
    for path in paths if starter == SINGLY else []:
        path.write_text(
            path.read_text().replace("    games =", "    games_at_once = 1\n    games =")
        )
    return paths


def rate(bots: list[Path], deals: int) -> float:
    short, long = (
        run_arena("tournament", *bots, "--game=cobweb", "--jobs=1", "--deals", n, cores=CORES[:1])
        for n in (1, deals)
    )
    return (long.decisions - short.decisions) / (long.seconds - short.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--deals", type=int, default=DEALS)
    arguments = parser.parse_args()
    print(f"{describe_machine()}.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        pairs = {starter: write_pair(starter, Path(folder)) for starter in STARTERS}
        rounds = [
            {name: rate(pairs[name], times * arguments.deals) for name, times in STARTERS.items()}
            for _ in range(arguments.rounds)
        ]
    print(f"Decisions/s {'Range':>20}  Of Python's")
    for name in STARTERS:
        rates = median_and_range([each[name] for each in rounds], digits=0)
        share = statistics.median(each[name] / each["python"] for each in rounds)
        print(f"{rates} {share:12.2f}  {name}")


if __name__ == "__main__":
    main()
