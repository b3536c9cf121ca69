"""Runs the real `arena tournament` in a scratch folder, and measures it from outside."""

import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

ARENA = [sys.executable, "-P", "-m", "arena"]
CORES = sorted(os.sched_getaffinity(0))

_BOT = """\
import time
from arena.sdk import Bot

class Coin(Bot):
    def act(self, turn):
        {act}
        return turn.rng.choice(turn.legal)
"""
THINK = "done = time.thread_time() + {}\n        while time.thread_time() < done: pass"
"""Uses so many seconds of processor time."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    games: int
    decisions: int

    @property
    def rate(self) -> float:
        return self.decisions / self.seconds


@dataclass(frozen=True)
class Run(Timing):
    """Of the whole command, start-up included."""

    peak_bytes: int
    database_bytes: int


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(": ")[2] for line in lines if "model name" in line), "unknown")
    return f"{len(CORES)} cores of {model}, Python {platform.python_version()}"


def write_bots(folder: Path, count: int, act: str = "") -> list[str]:
    """Writes Python SDK bots that run `act` at each turn, and then choose at random."""
    paths = [folder / f"coin{number:02}.py" for number in range(count)]
    for path in paths:
        path.write_text(_BOT.format(act=act))
    return [str(path) for path in paths]


def held_to(cores: Sequence[int]) -> list[str]:
    return ["taskset", "--cpu-list", ",".join(map(str, cores))]


def run_arena(
    *arguments: object,
    coins: int = 0,
    act: str = "",
    cores: Sequence[int] = CORES[:2],
    source: Path | None = None,
    keep: Path | None = None,
) -> Run:
    """Adds so many random bots to the arguments. `source` is another checkout to run.

    The results folder is copied to `keep`.
    """
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [*held_to(cores), *ARENA, *map(str, arguments), *write_bots(folder, coins, act)]
        command += ["--sandbox", "on", "--results", name]
        started = time.perf_counter()
        with memory_peak() as peak:
            process = subprocess.run(command, env=environment, capture_output=True, text=True)
            seconds = time.perf_counter() - started
        if process.returncode not in (0, 3, 4):  # a duel exits with its verdict
            sys.exit(process.stderr)
        with closing(sqlite3.connect(folder / "arena.db")) as db:
            query = "SELECT sum(games * (seat = 0)), sum(turns), sum(forfeits) FROM tallies"
            games, decisions, forfeits = db.execute(query).fetchone()
        if forfeits:
            sys.exit(f"{forfeits} games were forfeited, so the run measures nothing.")
        if keep:
            shutil.rmtree(keep, ignore_errors=True)
            shutil.copytree(folder, keep)
        return Run(seconds, games, decisions, peak(), (folder / "arena.db").stat().st_size)


@contextmanager
def memory_peak() -> Iterator[Callable[[], int]]:
    """Of this process's descendants together, without what files back."""
    readings, over = [0], threading.Event()

    def watch() -> None:
        # Each second, unless there are so many processes that it would take 1% of a core.
        while not over.wait(max(1, 100 * time.thread_time() / len(readings))):
            readings.append(sum(map(own_memory, psutil.Process().children(recursive=True))))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: max(readings)
    finally:
        over.set()


def own_memory(process: psutil.Process) -> int:
    try:
        memory = process.memory_info()
    except psutil.Error:
        return 0
    return int(memory.rss - memory.shared)
