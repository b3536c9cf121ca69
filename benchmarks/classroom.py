"""Times a class of 60 beside an earlier checkout: `python -m benchmarks.classroom CHECKOUT`.

The yardstick is that checkout's time for as many games at one table. It is taken before and after
the class, as the machine's speed drifts, and the mean counts. A run is a whole `arena tournament`.
"""

import argparse
import compileall
from math import comb
from pathlib import Path
from statistics import fmean

from arena.runtime.confinement import MB
from benchmarks.runs import Run, describe_machine, run_arena

ROOT = Path(__file__).parents[1]
BOTS, DEALS = 60, 20


def play(source: Path, bots: int, flags: list[str]) -> Run:
    deals = DEALS * comb(BOTS, 2) // comb(bots, 2)
    arguments = "tournament", "--game", "cobweb", "--deals", deals, *flags
    return run_arena(*arguments, coins=bots, source=source)


def compare(earlier: Path, flags: list[str], its_class_too: bool) -> None:
    before = play(earlier, 2, flags)
    classes = {"now": play(ROOT, BOTS, flags)}
    after = play(earlier, 2, flags)
    if its_class_too:
        classes["then"] = play(earlier, BOTS, flags)
    yardstick = fmean([before.seconds, after.seconds])
    print(f"{before.games:,} games {' '.join(flags)}")
    print(f"  One table, then: {before.seconds:.0f} s and {after.seconds:.0f} s")
    for when, run in classes.items():
        figures = f"{run.seconds:.0f} s, {run.seconds / yardstick:.2f} times"
        print(f"  {BOTS} bots, {when}: {figures}, {run.peak_bytes / MB:,.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--its-class-too", action="store_true", help="for its time and memory")
    given = parser.parse_args()
    print(describe_machine())
    for source in given.checkout, ROOT:  # a sandboxed bot cannot write bytecode
        compileall.compile_dir(source / "arena", quiet=1)
    for flags in [], ["--fresh-deals"]:
        compare(given.checkout.absolute(), flags, given.its_class_too)


if __name__ == "__main__":
    main()
