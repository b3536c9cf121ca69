"""Times `arena tournament` beside a plain gRPC call and other harnesses: `tox -e speed`."""

import json
import subprocess
import sys

from arena.tournament.round_robin import DEALS_A_MATCH
from benchmarks.rivals import RIVALS
from benchmarks.runs import Run, describe_machine, held_to, run_arena

SECONDS = 30


def show(what: str, decisions: float, games: float, seconds: float) -> None:
    print(
        f"{decisions / seconds:11,.0f} {games / seconds:9,.1f} {seconds:7.1f}  {what}", flush=True
    )


def tournament(game: str, deals: int, jobs: int) -> Run:
    arguments = "tournament", "--game", game, "--deals", deals, "--jobs", jobs
    return run_arena(*arguments, coins=2, cores=jobs)


def time_arena(game: str) -> dict[int, float]:
    """Decisions a second, by the number of cores. Each core gets the same number of deals."""
    short, longer = (tournament(game, DEALS_A_MATCH * matches, jobs=1) for matches in (1, 3))
    matches = max(1, round(SECONDS / ((longer.seconds - short.seconds) / 2)))
    rates = {}
    for jobs in (2, 1):
        run = tournament(game, DEALS_A_MATCH * matches * jobs, jobs)
        show(
            f"arena, {game}: --jobs {jobs} on as many cores", run.decisions, run.games, run.seconds
        )
        rates[jobs] = run.rate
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
