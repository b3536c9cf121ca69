"""Measures a hosted contest from outside: `python -m benchmarks.hosting`. Linux only.

The host is held to two cores, which its visitors share. Its 60 bots are the house bot `honest`,
each making another share of its moves at random. They are stored before it starts, and the ladder
has them to itself for 30 s. From then until the deadline, each of 50 visitors asks for a page
every second: half of the time the leaderboard, and else their own page, a bot's, the list of games
or a replay.

1. Three contestants upload a new version, one after another. Each has its time to the verdict, and
   to a public rating whose interval reaches at most 50 Elo either way. The worst counts.
2. All 60 upload, evenly through the last minute before the deadline. One more, after it, must be
   refused.
3. With the deadline extended, they upload until there have been 200 new versions.

Memory is that of the host, its workers and its bots, without what files back: the median of five
readings. It has not grown if at the end it is within a tenth of what it was after step 1. The fit
is `Arena.ratings`, in the median of three calls after the host has stopped.
"""

import random
import statistics
import subprocess
import tempfile
import threading
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import click
import httpx
import psutil

from arena import Arena
from arena.runtime.entrant import Capabilities
from arena.shipped import house_bots
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.store.people import Person, all_people, cookie_for, save_people
from arena.submissions.build import take_in
from benchmarks.runs import ARENA, CORES, describe_machine, held_to, own_memory

SETTINGS = 'game = "cobweb"\nplayers = 2\nuploads-a-day = 100\ndeadline = "2000-01-01 00:00 UTC"\n'
"""The roster extends that deadline, so that the benchmark can set it as it goes."""
PATIENCE = 600


def bot_text(draw: random.Random) -> str:
    slip = f"turn.rng.random() < {draw.uniform(0, 0.6)}: return turn.rng.choice(turn.legal)"
    return (
        house_bots()["honest"].read_text().replace("view: View", f"if {slip}\n        view: View")
    )


def seconds_until(condition: Callable[[], object], began: float) -> float:
    while not condition():
        if time.monotonic() > began + PATIENCE:
            raise click.ClickException(f"Nothing came of waiting for {PATIENCE} s.")
        time.sleep(0.25)
    return time.monotonic() - began


@dataclass(frozen=True)
class Contest:
    arena: Arena
    client: httpx.Client
    tokens: Sequence[str]
    process: psutil.Process
    draw: random.Random

    def ask(self, who: int, route: str, method: str = "GET", **more: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.tokens[who]}"}
        return self.client.request(method, f"api/{route}", headers=headers, **more)

    def upload(self, who: int) -> httpx.Response:
        return self.ask(who, "submissions", "POST", files={"file": ("bot.py", bot_text(self.draw))})

    def verdict(self, who: int, upload: httpx.Response) -> Any:
        route = f"submissions/{upload.raise_for_status().json()['id']}"
        waiting = "queued", "checking"
        seconds_until(
            lambda: self.ask(who, route).json()["status"] not in waiting, time.monotonic()
        )
        return self.ask(who, route).json()

    def is_rated(self, verdict: Any) -> bool:
        return any(
            (row["bot"], row["version"]) == (verdict["name"], verdict["version"])
            and max(row["high"] - row["elo"], row["elo"] - row["low"]) <= 50
            for row in self.client.get("api/ratings").json()
        )

    def set_deadline(self, seconds_ahead: float) -> None:
        deadline = datetime.now(UTC) + timedelta(seconds=seconds_ahead)
        with open_store(self.arena.folder, write=True) as store:
            save_people(store, [replace(each, deadline=deadline) for each in all_people(store)])

    def megabytes(self) -> tuple[float, float]:
        """Reads the memory of all, and of the serving process alone."""
        whole, server = [], []
        for _ in range(5):
            server.append(own_memory(self.process))
            whole.append(server[-1] + sum(map(own_memory, self.process.children(recursive=True))))
            time.sleep(1)
        return statistics.median(whole) / 2**20, statistics.median(server) / 2**20


@contextmanager
def hosted(folder: Path, bots: int) -> Iterator[Contest]:
    (folder / "arena.toml").write_text(SETTINGS)
    arena, draw = Arena(folder / "results", config=folder / "arena.toml"), random.Random(1)
    with open_store(arena.folder, write=True) as store:
        save_people(store, [Person(f"s{n}", None, None, f"bot{n}") for n in range(bots)])
        for number in range(bots):
            (path := folder / "bot.py").write_text(bot_text(draw))
            add_version(store, f"bot{number}", take_in(path, store.files), Capabilities())
    tokens = [row.token for row in arena.invite()]
    command = [*held_to(CORES[:2]), *ARENA, "host", "--port", "0", "--results", "results"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True
        ) as host,
    ):
        try:
            assert host.stdout
            url = host.stdout.readline().partition(" at ")[2].split()[0]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield Contest(arena, client, tokens, psutil.Process(host.pid), draw)
        finally:
            host.terminate()
    print(*(line for line in (folder / "log").open() if line.startswith("Warning")), end="")


@contextmanager
def visited(contest: Contest, visitors: int) -> Iterator[list[float]]:
    """Yields the list that takes each page's seconds."""
    seconds: list[float] = []
    over, bots = threading.Event(), len(contest.tokens)

    def visit(number: int) -> None:
        draw, url = random.Random(number), contest.client.base_url
        cookie = f"arena={cookie_for(contest.tokens[number % bots])}"
        connection, pause = HTTPConnection(url.host, url.port), draw.random()
        while not over.wait(pause):
            bot, game = f"bot-bot{draw.randrange(bots)}.html", f"game-{draw.randint(1, 100)}.html"
            (page,) = draw.choices(["", "me.html", bot, "games.html", game], [50, 25, 15, 5, 5])
            began = time.monotonic()
            connection.request(
                "GET", f"/{page}", None, {"Cookie": cookie, "Accept-Encoding": "gzip"}
            )
            response = connection.getresponse()
            response.read()
            seconds.append(took := time.monotonic() - began)
            assert response.status == 200, f"{page} gave {response.status}"
            pause = max(0, 1 - took)

    with ThreadPoolExecutor(visitors) as pool:
        visits = [pool.submit(visit, number) for number in range(visitors)]
        try:
            yield seconds
        finally:
            over.set()
    for each in visits:
        each.result()


def single_uploads(contest: Contest) -> None:
    verdicts, ratings = [], []
    for who in range(3):
        began = time.monotonic()
        verdict = contest.verdict(who, contest.upload(who))
        verdicts.append(time.monotonic() - began)
        ratings.append(seconds_until(partial(contest.is_rated, verdict), began))
    print(f"A verdict: {', '.join(f'{each:.1f}' for each in verdicts)} s (target: 10 s)")
    print(f"Within 50 Elo: {', '.join(f'{each:.1f}' for each in ratings)} s (target: 60 s)")


def rush(contest: Contest, seconds: float) -> None:
    bots = len(contest.tokens)
    contest.set_deadline(seconds)
    end = time.monotonic() + seconds

    def upload(who: int) -> httpx.Response:
        time.sleep(max(0, end - seconds * (1 - who / bots) - time.monotonic()))
        return contest.upload(who)

    with ThreadPoolExecutor(bots) as pool:
        sent = list(pool.map(upload, range(bots)))
    time.sleep(max(0, end - time.monotonic()))
    late = contest.upload(0).status_code
    taken = sum(
        each.is_success and contest.verdict(who, each)["status"] == "updated"
        for who, each in enumerate(sent)
    )
    print(
        f"The last {seconds:g} s: {taken} of {bots} taken, the last verdict "
        f"{time.monotonic() - end:.0f} s after the deadline; a late one got {late}"
    )


@click.command(help=__doc__)
@click.option("--bots", default=60, help="Fewer also shorten the warming up and the last minute.")
@click.option("--visitors", default=50)
@click.option("--versions", default=200)
def main(bots: int, visitors: int, versions: int) -> None:
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name:
        with hosted(Path(name), bots) as contest:
            contest.set_deadline(86_400)
            time.sleep(bots / 2)
            seconds_until(lambda: contest.client.get("game-100.html").is_success, time.monotonic())
            with visited(contest, visitors) as seconds:
                single_uploads(contest)
                before = contest.megabytes()
                rush(contest, bots)
            cuts = [f"{1000 * each:.0f} ms" for each in statistics.quantiles(seconds, n=100)]
            print(
                f"{len(seconds):,} pages: median {cuts[49]}, 95th percentile {cuts[94]} "
                f"(target: 300 ms), 99th {cuts[98]}"
            )
            contest.set_deadline(86_400)
            sent = [(n % bots, contest.upload(n % bots)) for n in range(versions - bots - 3)]
            assert all(contest.verdict(*each)["status"] == "updated" for each in sent)
            time.sleep(bots / 3)
            after = contest.megabytes()
        print(
            f"Memory: {before[0]:.0f} MB, and {after[0]:.0f} MB after {versions} new versions; "
            f"the serving process alone {before[1]:.0f} and {after[1]:.0f} MB"
        )
        fit = statistics.median(timeit.repeat(contest.arena.ratings, number=1, repeat=3))
        print(f"The fit: {fit:.2f} s (target: 1 s)")


if __name__ == "__main__":
    main()
