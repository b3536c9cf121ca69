"""How arena scales: `python -m benchmarks.scale [PART...]`, by default every part."""

import os
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from arena.api.planning import plan_tournament
from arena.engine.conditions import Conditions
from arena.engine.records import DealRecord, GameRecord
from arena.engine.registry import find_rules
from arena.execution.run import play_tournaments
from arena.execution.workers import LocalWorkers
from arena.referee.match import MatchResult
from arena.runtime.confinement import DEFAULT_MEMORY, MB
from arena.runtime.entrant import Capabilities
from arena.store.bots import add_version
from arena.store.database import Store, open_store
from arena.store.recording import record_deals
from arena.store.tournaments import Plan, tables_of
from arena.submissions.build import take_in
from benchmarks.runs import ARENA, THINK, describe_machine, memory_peak, run_arena, write_bots

THINKING_SECONDS = 0.02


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
        tournament = _plan(store, bots=40, deals=500)
        started = time.perf_counter()
        with memory_peak() as peak:
            play_tournaments(store, [tournament], LocalWorkers(store.files, 2), add_up)
        seconds = time.perf_counter() - started
    print(
        f"40 bots, 780 tables of 500 deals: {seconds:.0f} s, {starting / (2 * seconds):.1%} of it "
        f"starting processes, at most {peak() / MB:,.0f} MB"
    )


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
            for table in tables_of(store, _plan(store, bots=100, deals=102)):
                sent = pickle.dumps([_made_up_deal(number) for number in range(102)])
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
        "import grpc": [sys.executable, "-P", "-c", "import grpc"],
    }.items():
        print(f"{what}: {_time(command, repeats=21)[0]:.3f} s")
    print(f"arena tournament, in an empty folder: {run_arena('tournament').seconds:.1f} s")


def _plan(store: Store, bots: int, deals: int) -> int:
    versions = [
        add_version(store, path.stem, take_in(path, store.files), Capabilities())[0]
        for path in map(Path, write_bots(store.folder, bots))
    ]
    conditions = Conditions.of(find_rules("cobweb"))
    settings = Plan("round_robin", conditions, deals, os.urandom(16).hex(), True, DEFAULT_MEMORY)
    return plan_tournament(store, settings, versions)


def _made_up_deal(number: int) -> DealRecord:
    def game(bots: tuple[int, int]) -> GameRecord:
        places, seconds = random.choice([(1, 2), (2, 1)]), (random.random(), random.random())
        return GameRecord(
            bots, places, (3, 1), (21, 21), seconds, random.randbytes(42), (), bytes(16)
        )

    return DealRecord(number, (game((0, 1)), game((1, 0))))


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


PARTS = {part.__name__: part for part in (start, thinking, length, storage, database, field)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}; choose from {', '.join(PARTS)}.")
    print(describe_machine())
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
