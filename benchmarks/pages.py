"""How quick the pages are with a million games: `python -m benchmarks.pages [BOTS...]`."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from math import ceil, comb
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from arena.api.planning import plan_tournament
from arena.engine.conditions import Conditions
from arena.engine.driver import Forfeit
from arena.engine.records import DealRecord, GameRecord
from arena.engine.registry import find_rules
from arena.runtime.confinement import DEFAULT_MEMORY
from arena.runtime.entrant import Capabilities
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.store.recording import record_deals
from arena.store.tournaments import Plan, tables_of
from arena.submissions.build import take_in
from benchmarks.runs import ARENA, describe_machine, write_bots

GAMES = 1_000_000
REPEATS = 5
PAGES = (
    "games.html",
    "games.html?before=1000",
    "games.html?bot=coin01&opponent=coin02",
    "games.html?bot=coin01&outcome=win",
    "games.html?bot=coin01&outcome=draw",  # there is none, so the search never ends early
    "games.html?fault=any",
    "games.html?fault=crash",  # likewise
    "index.html",
    "tournament-1.html",
    "bot-coin01.html",
    "game-500000.html",
    "pulse",
)


def make_up_results(folder: Path, bots: int) -> None:
    deals = ceil(GAMES / 2 / comb(bots, 2))
    with open_store(folder, write=True) as store:
        versions = [
            add_version(store, path.stem, take_in(path, store.files), Capabilities())[0]
            for path in map(Path, write_bots(folder, bots))
        ]
        conditions = Conditions.of(find_rules("cobweb"))
        settings = Plan(
            "round_robin", conditions, deals, os.urandom(16).hex(), True, DEFAULT_MEMORY
        )
        for table in tables_of(store, plan_tournament(store, settings, versions)):
            record_deals(store, table.id, list(map(_made_up_deal, range(deals))), {}, {})


def _made_up_deal(number: int) -> DealRecord:
    """Each move is the first legal one, the winner is random, and one game in 1,000 has a fault."""

    def game(bots: tuple[int, int]) -> GameRecord:
        places = random.choice([(1, 2), (2, 1)])
        faults = (Forfeit(places.index(2), 39, "timeout", ""),) if random.random() < 0.001 else ()
        return GameRecord(bots, places, (3, 1), (20, 19), (0.1, 0.1), bytes(39), faults, bytes(16))

    return DealRecord(number, (game((0, 1)), game((1, 0))))


def time_pages(folder: Path) -> None:
    command = [*ARENA, "serve", "--port", "0", "--results", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            for page in PAGES:
                seconds = statistics.median(_fetch(address + page) for _ in range(REPEATS))
                print(f"{seconds * 1000:7,.0f} ms  {page}")
        finally:
            server.terminate()


def _fetch(address: str) -> float:
    started = time.perf_counter()
    with build_opener(ProxyHandler({})).open(address) as response:
        response.read()
    return time.perf_counter() - started


def time_report(folder: Path) -> None:
    site, started = folder / "site", time.perf_counter()
    subprocess.run([*ARENA, "report", site, "--results", folder], check=True, capture_output=True)
    size = sum(path.stat().st_size for path in site.iterdir())
    print(f"arena report: {time.perf_counter() - started:.0f} s, {size / 1e6:.0f} MB")


if __name__ == "__main__":
    print(describe_machine())
    for bots in map(int, sys.argv[1:] or (4, 100)):
        print(f"{GAMES:,} games of {bots} bots")
        with tempfile.TemporaryDirectory() as name:
            make_up_results(Path(name), bots)
            time_pages(Path(name))
            time_report(Path(name))
