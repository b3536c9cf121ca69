"""Times `arena tournament` beside a plain gRPC call and other harnesses: `tox -e speed`."""

import json
import subprocess
import sys

from arena.tournament.round_robin import DEALS_A_MATCH
from benchmarks.rivals import RIVALS
from benchmarks.runs import Run, describe_machine, held_to, run_arena

SECONDS = 30
ROUNDS = 3


def show(what: str, decisions: float, games: float, seconds: float) -> None:
    print(
        f"{decisions / seconds:11,.0f} {games / seconds:9,.1f} {seconds:7.1f}  {what}", flush=True
    )


def tournament(game: str, matches: int, jobs: int) -> Run:
    """Each core gets so many matches."""
    deals = DEALS_A_MATCH * matches * jobs
    arguments = "tournament", "--game", game, "--deals", deals, "--jobs", jobs
    return run_arena(*arguments, coins=2, cores=jobs)


def time_arena(game: str) -> dict[int, float]:
    """Median decisions a second, by cores. The runs alternate, as a machine's speed drifts."""
    matches = 1
    while (seconds := tournament(game, matches, jobs=1).seconds) < SECONDS * 2 / 3:
        matches = round(matches * SECONDS / seconds)
    rounds = [{jobs: tournament(game, matches, jobs) for jobs in (2, 1)} for _ in range(ROUNDS)]
    rates = {}
    for jobs in (2, 1):
        runs = sorted((each[jobs] for each in rounds), key=lambda run: run.rate)
        median = runs[ROUNDS // 2]
        spread = f"from {runs[0].rate:,.0f} to {runs[-1].rate:,.0f}"
        what = f"arena, {game}: --jobs {jobs} on as many cores ({spread})"
        show(what, median.decisions, median.games, median.seconds)
        rates[jobs] = median.rate
    return rates


def time_rival(name: str) -> float | None:
    """The better of a run on one core and one on two, as waking another core is slow."""
    runs = []
    for cores in (1, 2):
        command = [*held_to(cores), sys.executable, "-m", "benchmarks.rivals", name]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            print(f"{'not run':>29}  {RIVALS[name].__doc__} ({done.stderr.splitlines()[-1]})")
            return None
        counts = json.loads(done.stdout.splitlines()[-1])
        runs.append((float(counts["decisions"] / counts["seconds"]), cores, counts))
    rate, cores, counts = max(runs)
    show(f"{RIVALS[name].__doc__} (best on {cores} of the cores)", **counts)
    return rate


def main() -> None:
    print(f"{describe_machine()}. The other harnesses play other games.\n")
    print("Decisions/s   Games/s Seconds")
    hovnival, cobweb = time_arena("hovnival"), time_arena("cobweb")
    rivals = {name: time_rival(name) for name in RIVALS}
    print()
    for what, rate, other in [
        ("hovnival to the unary call", hovnival[2], rivals["unary"]),
        ("hovnival on one core to OpenSpiel's pipes", hovnival[1], rivals["open_spiel_pipes"]),
        ("cobweb to hovnival", cobweb[2], hovnival[2]),
        ("two cores to one, hovnival", hovnival[2], hovnival[1]),
        ("two cores to one, cobweb", cobweb[2], cobweb[1]),
    ]:
        if other:
            print(f"{rate / other:11.2f}  {what}")


if __name__ == "__main__":
    main()
