"""Measures practice at a hosted contest: `python -m benchmarks.practice`. Linux only.

The host, its 60 bots and its 50 visitors are those of `benchmarks.hosting`, on the same two cores.
A Try sends the Python starter for 5 deals against a contestant's bot, asks after it as often as
the page does, and ends once it has the result and the first replay.

1. Three people try, one after another. The worst counts, and the first finds no worker running.
2. 30 people try at once. Two seconds later another uploads a new version.

The pages' times and the ladder's share are those of step 2. That share is the processor time of
the ladder's processes over that of two cores. It leaves out those that ended meanwhile.
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import psutil

from arena.entries.new import starter_text
from benchmarks.hosting import Contest, hosted, seconds_until, visited
from benchmarks.runs import describe_machine

LADDER_NICENESS = 10


def try_starter(contest: Contest, who: int) -> float:
    began, against = time.monotonic(), f"bot{(who + 1) % len(contest.tokens)}"
    form = {"files": {"file": ("bot.py", starter_text("cobweb"))}, "data": {"against": against}}
    row = contest.ask(who, "practice", "POST", **form).raise_for_status().json()
    while row["status"] in ("queued", "playing"):
        time.sleep(0.25)
        row = contest.ask(who, f"practice/{row['id']}?wait").raise_for_status().json()
    assert len(row["games"]) == 10 and not any(game["forfeits"] for game in row["games"]), row
    headers = {"Authorization": f"Bearer {contest.tokens[who]}"}
    contest.client.get(f"practice-{row['id']}-1.html?framed", headers=headers).raise_for_status()
    return time.monotonic() - began


def ladder_seconds(contest: Contest) -> dict[int, float]:
    """Reads the processor time of each of the ladder's processes."""
    seconds = {}
    for process in contest.process.children(recursive=True):
        with suppress(psutil.Error):
            if process.nice() == LADDER_NICENESS:
                seconds[process.pid] = sum(process.cpu_times()[:2])
    return seconds


def crowd(contest: Contest, people: int, pages: list[float]) -> None:
    before, first_page, began = ladder_seconds(contest), len(pages), time.monotonic()
    with ThreadPoolExecutor(people) as pool:
        tries = pool.map(partial(try_starter, contest), range(people))
        time.sleep(2)
        sent_at, who = time.monotonic(), len(contest.tokens) - 1
        assert contest.verdict(who, contest.upload(who))["status"] == "updated"
        verdict, waits = time.monotonic() - sent_at, list(tries)
    used = sum(now - before.get(pid, 0) for pid, now in ladder_seconds(contest).items())
    share, cuts = (
        used / 2 / (time.monotonic() - began),
        statistics.quantiles(pages[first_page:], n=20),
    )
    print(
        f"{people} at once: half in {statistics.median(waits):.1f} s (target: 20 s), "
        f"all in {max(waits):.1f} s (target: 45 s)\n"
        f"A verdict meanwhile: {verdict:.1f} s (target: 10 s)\n"
        f"{len(pages) - first_page:,} pages: median {1000 * cuts[9]:.0f} ms, 95th percentile "
        f"{1000 * cuts[18]:.0f} ms (target: 300 ms)\n"
        f"The ladder's share: at least {share:.0%} (target: 25%)"
    )


@click.command(help=__doc__)
@click.option("--bots", default=60, help="Half as many people try at once.")
@click.option("--visitors", default=50)
def main(bots: int, visitors: int) -> None:
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name, hosted(Path(name), bots) as contest:
        contest.set_deadline(86_400)
        time.sleep(bots / 2)
        seconds_until(lambda: contest.client.get("game-100.html").is_success, time.monotonic())
        with visited(contest, visitors) as pages:
            time.sleep(bots / 12)  # until the visitors' first pages are rendered
            singles = [f"{try_starter(contest, who):.1f}" for who in range(3)]
            print(f"One Try: {', '.join(singles)} s (target: 3 s)")
            crowd(contest, bots // 2, pages)


if __name__ == "__main__":
    main()
