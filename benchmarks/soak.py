"""Abuses a tournament, and checks what it recorded: `python -m benchmarks.soak`. Linux only.

The bad bots and the house bots play on busy cores. The run is killed at random moments and resumed.
A run takes long to record its first game, so every other round of kills waits for that.
"""

import ctypes
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from arena.engine.deals import seat_numbers
from benchmarks.runs import ARENA, CORES, describe_machine
from tests.bad_bots.catalogue import BAD_BOTS, MEMORY_MB
from tests.bad_bots.shared.spoiling import spoils

HOUSE = ["bluffer", "honest", "random"]
GOOD = {*HOUSE, *(name for name, bot in BAD_BOTS.items() if not bot.kind)}
DEALS, KILLS, LONGEST_LIFE = 5, 20, 25
SETTINGS = f"--game cobweb --deals {DEALS} --memory {MEMORY_MB}MB --sandbox on".split()
SETTINGS += ["--seed", os.urandom(16).hex()]
WAYS = ("kill -9", "kill -9 after a worker", "kill -9 of every process", "Ctrl-C")
_PR_SET_CHILD_SUBREAPER = 36


@contextmanager
def busy_cores() -> Iterator[set[int]]:
    """Yields the ids of the processes that spin."""
    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in CORES]
    try:
        yield {spinner.pid for spinner in spinners}
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def start(results: Path, *arguments: object) -> subprocess.Popen[bytes]:
    command = [*ARENA, "tournament", "--results", str(results), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def query(results: Path, statement: str) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(results / "arena.db")) as db:
        return db.execute(statement).fetchall()


def await_plan(results: Path) -> None:
    """Before the tournament is written down, there is nothing to resume."""
    while True:
        with suppress(sqlite3.OperationalError):
            if query(results, "SELECT id FROM tournaments"):
                return
        time.sleep(0.5)


def await_games(results: Path, run: subprocess.Popen[bytes]) -> None:
    before = len(games_of(results))
    while run.poll() is None and len(games_of(results)) == before:
        time.sleep(0.5)


def end(run: subprocess.Popen[bytes], way: str) -> float:
    """Returns the seconds that it took to exit."""
    process = psutil.Process(run.pid)
    if way == "kill -9 after a worker":
        for worker in process.children()[:1]:
            worker.kill()
        time.sleep(random.uniform(0, 5))
    others = process.children(recursive=True) if way == "kill -9 of every process" else []
    began = time.monotonic()
    run.send_signal(signal.SIGINT if way == "Ctrl-C" else signal.SIGKILL)
    for other in others:
        with suppress(psutil.NoSuchProcess):
            other.kill()
    run.wait(60)
    return time.monotonic() - began


def survivors(spinners: set[int]) -> int:
    """Orphans become this process's children, so none can hide."""
    orphans = [p for p in psutil.Process().children(recursive=True) if p.pid not in spinners]
    return len(psutil.wait_procs(orphans, timeout=10)[1])


def wrongly_charged(results: Path) -> list[str]:
    """The forfeits of a good bot, of the wrong kind, or in a game that the bot did not spoil."""
    rows = query(
        results,
        """SELECT name, kind, deal_key, seat, detail FROM forfeits
        JOIN versions ON versions.id = version_id JOIN games ON games.id = game_id""",
    )

    def deserved(name: str, kind: str, deal_key: bytes, seat: int) -> bool:
        if name in GOOD or kind == "walkover":
            return name not in GOOD
        bot = BAD_BOTS[name]
        return kind == bot.kind and (not bot.starts or spoils(seat_numbers(deal_key, seat)[1]))

    return [f"{row[0]}, {row[1]}: {row[4][:200]}" for row in rows if not deserved(*row[:4])]


def games_of(results: Path) -> list[tuple[Any, ...]]:
    return query(
        results, "SELECT bots, deal, seating, moves FROM games JOIN tables ON tables.id = table_id"
    )


def soak(folder: Path) -> dict[str, int]:
    """Each way to fail, with how often it happened."""
    results, unbroken = folder / "results", folder / "unbroken"
    field = [*HOUSE, *(bot.write(folder / "bots") for bot in BAD_BOTS.values())]
    exits, left, damaged, began = [], 0, 0, time.monotonic()
    with busy_cores() as spinners:
        run = start(results, *field, *SETTINGS)
        await_plan(results)
        for number, way in enumerate(WAYS * (KILLS // len(WAYS))):
            life = random.uniform(0, LONGEST_LIFE)
            if number // len(WAYS) % 2:
                await_games(results, run)
                life /= 2
            with suppress(subprocess.TimeoutExpired):
                sys.exit(f"The run ended early, with {run.wait(life)}.")
            seconds = end(run, way)
            exits += [seconds] if way == "Ctrl-C" else []
            left += survivors(spinners)
            damaged += query(results, "PRAGMA integrity_check") != [("ok",)]
            print(f"{way}, at {len(games_of(results)):,} games", flush=True)
            run = start(results, "--resume")
        failed = run.wait() + start(unbroken, *HOUSE, *SETTINGS).wait()
        left += survivors(spinners)

    games, wrong = games_of(results), wrongly_charged(results)
    played = Counter(game[:3] for game in games)
    planned = len(field) * (len(field) - 1) * DEALS
    kinds = dict(query(results, "SELECT kind, count(*) FROM forfeits GROUP BY kind"))
    print(*wrong, f"{len(field)} bots, {len(games):,} games, forfeits {kinds}", sep="\n")
    print(f"{time.monotonic() - began:.0f} s in all; Ctrl-C took at most {max(exits):.2f} s")
    return {
        "last runs that failed": bool(failed),
        "damaged databases": damaged,
        "games lost": planned - len(played),
        "games doubled": len(games) - len(played),
        "house games unlike an unbroken run's": len(set(games_of(unbroken)) - set(games)),
        "forfeits wrongly charged": len(wrong),
        "processes left": left,
    }


if __name__ == "__main__":
    print(describe_machine())
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` would have it ignored
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as name:
        failures = soak(Path(name))
    for what, count in failures.items():
        print(f"{count:6}  {what}")
    sys.exit(any(failures.values()))
