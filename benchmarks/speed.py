"""Times `arena tournament` beside a plain gRPC call and other harnesses: `tox -e speed`.

A machine's speed drifts. So every round times everything, and ratios are taken within a round.
"""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial

from arena.formats.round_robin import DEALS_A_MATCH
from benchmarks.rivals import RIVALS
from benchmarks.runs import CORES, Timing, describe_machine, held_to, run_arena

SECONDS = 30
ROUNDS = 5
RATIOS = [
    ("hovnival, 2 cores", "unary"),
    ("hovnival, 1 core", "open_spiel_pipes"),
    ("cobweb, 2 cores", "hovnival, 2 cores"),
    ("hovnival, 2 cores", "hovnival, 1 core"),
    ("cobweb, 2 cores", "cobweb, 1 core"),
]


def time_arena(game: str, matches: int, jobs: int) -> Timing:
    """Each core gets so many matches."""
    deals = DEALS_A_MATCH * matches * jobs
    arguments = "tournament", "--game", game, "--deals", deals, "--jobs", jobs
    return run_arena(*arguments, coins=2, cores=CORES[:jobs])


def arena_timers(game: str) -> dict[str, Callable[[], Timing]]:
    """Trial runs find how many matches fill the time."""
    matches = 1
    for _ in range(3):
        seconds = time_arena(game, matches, jobs=1).seconds
        matches = max(1, round(matches * SECONDS / seconds))
    return {
        f"{game}, 2 cores": partial(time_arena, game, matches, jobs=2),
        f"{game}, 1 core": partial(time_arena, game, matches, jobs=1),
    }


def time_rival(name: str) -> Timing:
    """The better of a run on one core and one on two, as waking another core is slow."""
    timings = []
    for cores in (1, 2):
        command = [*held_to(CORES[:cores]), sys.executable, "-m", "benchmarks.rivals", name]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{name} failed; `tox -e speed` installs what it needs.\n{done.stderr}")
        timings.append(Timing(**json.loads(done.stdout.splitlines()[-1])))
    return max(timings, key=lambda timing: timing.rate)


def median_and_range(values: Sequence[float], digits: int) -> str:
    spread = f"{min(values):,.{digits}f} to {max(values):,.{digits}f}"
    return f"{statistics.median(values):11,.{digits}f} {spread:>20}"


def main() -> None:
    print(f"{describe_machine()}. The other harnesses play other games.", flush=True)
    rivals = {name: partial(time_rival, name) for name in RIVALS}
    # Hovnivál runs between the two that it is compared with.
    timers: dict[str, Callable[[], Timing]]
    timers = {"unary": rivals.pop("unary"), **arena_timers("hovnival")}
    timers |= {"open_spiel_pipes": rivals.pop("open_spiel_pipes"), **arena_timers("cobweb")}
    timers |= rivals
    rounds = []
    for number in range(1, ROUNDS + 1):
        print(f"Round {number} of {ROUNDS}", flush=True)
        rounds.append({name: timer() for name, timer in timers.items()})

    print(f"\nDecisions/s {'Range':>20}   Games/s Seconds")
    for name in timers:
        timings = [each[name] for each in rounds]
        rates = median_and_range([timing.rate for timing in timings], digits=0)
        games = statistics.median(timing.games / timing.seconds for timing in timings)
        seconds = statistics.median(timing.seconds for timing in timings)
        what = RIVALS[name].__doc__ if name in RIVALS else f"arena, {name}"
        print(f"{rates} {games:9,.1f} {seconds:7.1f}  {what}")
    print(f"\n{'Ratio':>11} {'Range':>20}")
    for name, other in RATIOS:
        ratios = [each[name].rate / each[other].rate for each in rounds]
        print(f"{median_and_range(ratios, digits=2)}  {name} / {other}")


if __name__ == "__main__":
    main()
