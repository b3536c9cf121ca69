"""How arena scales: `python -m benchmarks.scale [PART...]`, by default every part."""

import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil, comb
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from arena.execution.run import play_tournaments
from arena.execution.workers import LocalWorkers
from arena.referee.match import MatchResult
from arena.runtime.confinement import MB
from arena.store.database import open_store
from arena.store.recording import record_deals
from arena.store.tournaments import tables_of
from benchmarks import made_up
from benchmarks.runs import ARENA, THINK, describe_machine, memory_peak, run_arena, write_bots

THINKING_SECONDS = 0.02
CLASS = 60
VISITORS = 50
PAGES = (
    "games.html",
    "games.html?before=1000",
    "games.html?bot=coin01&opponent=coin02",
    "games.html?bot=coin01&outcome=draw",  # there is none, so the search never ends early
    "games.html?fault=any",
    "game-5000.html",
    "bot-coin01.html",
    "tournament-1.html",
    "index.html",
)


def thinking() -> None:
    for command in ("tournament", "--deals", 300), ("duel", "--max-deals", 300, "--error", 1e-9):
        run = run_arena(*command, "--game", "cobweb", coins=2, act=THINK.format(THINKING_SECONDS))
        busy = run.decisions * THINKING_SECONDS / (2 * run.seconds)
        print(f"{command[0]} of two 20 ms bots: {busy:.1%} of both cores in {run.seconds:.0f} s")


def field() -> None:
    starting = 0.0

    def add_up(result: MatchResult, *_: object) -> None:
        nonlocal starting
        starting += result.seconds_starting

    with tempfile.TemporaryDirectory() as name, open_store(Path(name), write=True) as store:
        tournament = made_up.plan(store, bots=40, deals=500)
        started = time.perf_counter()
        with memory_peak() as peak:
            play_tournaments(store, [tournament], LocalWorkers(store.files, 2), add_up)
        seconds = time.perf_counter() - started
    print(
        f"40 bots, 780 tables of 500 deals: {seconds:.0f} s, {starting / (2 * seconds):.1%} of it "
        f"starting processes, at most {peak() / MB:,.0f} MB"
    )


def entries() -> None:
    with tempfile.TemporaryDirectory() as inbox, tempfile.TemporaryDirectory() as results:
        write_bots(Path(inbox), CLASS)
        seconds, _ = _time([*ARENA, "submit", "--each", inbox, "--results", results], repeats=1)
    print(f"arena submit --each, {CLASS} bots: {seconds:.0f} s")


def pages() -> None:
    for bots, games in (20, 79_600), (200, 79_600), (4, 1_000_000):
        print(f"{games:,} made-up games of {bots} bots")
        with tempfile.TemporaryDirectory() as name:
            made_up.results(Path(name), bots, ceil(games / 2 / comb(bots, 2)))
            _visit(name)
            before = os.times()
            _time([*ARENA, "report", f"{name}/site", "--replays", "20", "--results", name], 1)
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
            print(f"arena report --replays 20: {seconds:.1f} s of processor time")


def _visit(results: str) -> None:
    """Times each page's first visit, and a crowd at a leaderboard that nobody has yet seen."""

    def fetch(page: str) -> int:
        with build_opener(ProxyHandler({})).open(address + page) as response:
            return len(response.read())

    command = [*ARENA, "serve", "--port", "0", "--results", results]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            fetch("games.html")  # compiles the templates
            for page, visitors in [("", VISITORS), *((page, 1) for page in PAGES)]:
                started = time.perf_counter()
                with ThreadPoolExecutor(visitors) as crowd:
                    size = max(crowd.map(fetch, [page] * visitors))
                spent = time.perf_counter() - started
                print(f"{spent * 1000:7,.0f} ms {size / 1000:6,.0f} kB  {visitors} at /{page}")
        finally:
            server.terminate()


def length() -> None:
    for deals in 5_000, 50_000:
        run = run_arena("tournament", "--game", "cobweb", "--deals", deals, coins=2)
        print(f"{run.games:,} games: {run.seconds:.1f} s, at most {run.peak_bytes / MB:.0f} MB")


def storage() -> None:
    for bots in ("honest", "bluffer"), ("lowest", "counter"):
        run = run_arena("tournament", *bots, "--deals", 5000)
        print(f"{' against '.join(bots)}: {run.database_bytes / run.games:.0f} bytes a game")


def database() -> None:
    """The games are made up, with 42 moves each like Cobweb's."""
    with tempfile.TemporaryDirectory() as name:
        with open_store(Path(name), write=True) as store:
            games = seconds = 0.0
            for table in tables_of(store, made_up.plan(store, bots=100, deals=102)):
                sent = pickle.dumps([made_up.deal(number, False) for number in range(102)])
                started = time.perf_counter()
                record_deals(store, table.id, pickle.loads(sent), {}, {})
                seconds += time.perf_counter() - started
                games += 2 * 102
        print(f"One process unpickles and writes {games / seconds:,.0f} games a second")
        seconds, peak = _time([*ARENA, "ratings", "--results", name], repeats=3)
        print(f"arena ratings on {games:,.0f} games of 100 bots: {seconds:.2f} s, {peak:.0f} MB")


def start() -> None:
    for what, command in {
        "arena --help": [*ARENA, "--help"],
        "import arena.sdk": [sys.executable, "-P", "-c", "import arena.sdk"],
    }.items():
        print(f"{what}: {_time(command, repeats=21)[0]:.3f} s")
    print(f"arena tournament, in an empty folder: {run_arena('tournament').seconds:.1f} s")


def _time(command: Sequence[str], repeats: int) -> tuple[float, float]:
    """The median seconds, and the peak resident memory in MB."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - started)
        if status:
            sys.exit(f"{command} failed.")
    return statistics.median(times), usage.ru_maxrss / 1024


PARTS = {
    part.__name__: part
    for part in (start, thinking, length, storage, database, field, entries, pages)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}; choose from {', '.join(PARTS)}.")
    print(describe_machine())
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
