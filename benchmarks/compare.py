"""Compares moves a second with an earlier commit's: `python -m benchmarks.compare COMMIT`.

Both play the same deals at the same time, each held to a core of its own, so that the machine's
drift falls on both. They change cores every round. A run is a whole `arena tournament`.
"""

import compileall
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.runs import CORES, Run, describe_machine, run_arena

ROUNDS = 6
ROOT = Path(__file__).parents[1]
# Each is a name, a game, its deals and what its bots do at each move.
CASES = [
    ("Cobweb", "cobweb", 4000, ""),
    ("Hovnivál", "hovnival", 200, ""),
    ("Cobweb, reading the view", "cobweb", 2500, "turn.view"),
    ("Hovnivál, reading the view", "hovnival", 120, "turn.view"),
]


def side_by_side(
    sources: list[Path], cores: list[int], game: str, deals: int, act: str
) -> list[Run]:
    arguments = "tournament", "--game", game, "--deals", deals, "--jobs", 1, "--seed", "x" * 20

    def run(source: Path, core: int) -> Run:
        return run_arena(*arguments, coins=2, act=act, cores=[core], source=source)

    with ThreadPoolExecutor() as threads:
        return list(threads.map(run, sources, cores))


def compare(earlier: Path) -> None:
    print(f"{'Moves a second on one core':28} {'then':>7} {'now':>7}  ratio (range)")
    for name, game, deals, act in CASES:
        rounds = [
            side_by_side([earlier, ROOT], CORES[:2][:: (-1) ** number], game, deals, act)
            for number in range(ROUNDS)
        ]
        then, now = (statistics.median(r.rate for r in runs) for runs in zip(*rounds, strict=True))
        ratios = [new.rate / old.rate for old, new in rounds]
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name:28} {then:7,.0f} {now:7,.0f}  {spread}", flush=True)


if __name__ == "__main__":
    print(describe_machine())
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", sys.argv[1]], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        for source in Path(folder), ROOT:  # a sandboxed bot cannot write bytecode
            compileall.compile_dir(source / "arena", quiet=1)
        compare(Path(folder))
