"""Compares moves a second with an earlier checkout's: `python -m benchmarks.compare CHECKOUT`.

Both play the same deals, and a run is a whole `arena tournament`. They play at the same time, each
held to a core of its own, so that the machine's drift falls on both, and change cores every round.
With `--cores 2` they play twice the deals, one after the other. A round takes about two minutes on
one core, and twice that on two.
"""

import argparse
import compileall
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.runs import CORES, Run, describe_machine, run_arena
from benchmarks.speed import time_rival

ROOT = Path(__file__).parents[1]
# Each is a name, a game, its deals and what its bots do at each move.
CASES = [
    ("Cobweb", "cobweb", 7000, ""),
    ("Hovnivál", "hovnival", 400, ""),
    ("Cobweb, reading the view", "cobweb", 3000, "turn.view"),
    ("Hovnivál, reading the view", "hovnival", 300, "turn.view"),
]


def play_both(
    sources: list[Path], cores: int, swap: bool, game: str, deals: int, act: str
) -> list[Run]:
    sizes = "--deals", deals * cores, "--jobs", cores
    arguments = "tournament", "--game", game, *sizes, "--seed", "x" * 20

    def run(source: Path, core: int) -> Run:
        held = [core] if cores == 1 else CORES[:2]
        return run_arena(*arguments, coins=2, act=act, cores=held, source=source)

    with ThreadPoolExecutor(2 // cores) as threads:
        return list(threads.map(run, sources, CORES[:2][:: -1 if swap else 1]))


def compare(earlier: Path, cores: int, rounds: int) -> None:
    print(f"{f'Moves a second, cores: {cores}':28} {'then':>7} {'now':>7}  ratio (range)")
    for name, game, deals, act in CASES:
        runs = [
            play_both([earlier, ROOT], cores, bool(number % 2), game, deals, act)
            for number in range(rounds)
        ]
        then, now = (statistics.median(r.rate for r in side) for side in zip(*runs, strict=True))
        ratios = [new.rate / old.rate for old, new in runs]
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name:28} {then:7,.0f} {now:7,.0f}  {spread}", flush=True)
        if name == "Cobweb" and cores == 1:
            unary = time_rival("unary").rate
            label = f"  to {unary:,.0f} unary calls"
            print(f"{label:28} {then / unary:7.1f} {now / unary:7.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--cores", type=int, choices=[1, 2], default=1)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    print(describe_machine())
    for source in given.checkout, ROOT:  # a sandboxed bot cannot write bytecode
        compileall.compile_dir(source / "arena", quiet=1)
    compare(given.checkout.absolute(), given.cores, given.rounds)


if __name__ == "__main__":
    main()
