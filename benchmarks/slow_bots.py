"""How many ladder games the other bots keep when one bot is as slow as the rules allow.

    python -m benchmarks.slow_bots [--jobs N] [--seconds S] [CASE]...

A real ladder plays Cobweb among 12 quick bots, in the sandbox. They never rest, as they would once
their ratings are certain. Once all have played, their games are counted for so many seconds. Then
each slow bot in turn enters, and the games without it are counted for as long. It is then
disqualified, and the time until its last process has gone is taken. At the end the quick bots are
counted alone again, and the yardstick is the mean of both counts.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean

import psutil

from arena import Arena
from arena.runtime.entrant import Capabilities
from arena.store.bots import Version, add_version
from arena.store.database import Store, open_store
from arena.submissions.build import take_in

OTHERS = 12
BOT = """
import os, time
from arena.sdk import Bot

class Mine(Bot):
    def act(self, turn):
        return turn.rng.choice(turn.legal)
"""
CASES = {
    "restarts": """
    games_at_once, endings = 1, []
    def game_over(self, ending):
        self.endings.append(ending)
        if len(self.endings) > 1:
            os._exit(0)
time.sleep(20)
""",
    "exits": """
    sizes = []
    @classmethod
    def act_many(cls, bots, turns):
        cls.sizes.append(len(turns))
        if len(turns) >= 16:
            os._exit(0)
        if len(cls.sizes) > 60 and max(cls.sizes) == 1:
            time.sleep(0.8)
        return [bot.act(turn) for bot, turn in zip(bots, turns)]
""",
    "computes": """
    def act(self, turn):
        until = time.monotonic() + 0.8
        while time.monotonic() < until:
            pass
        return turn.rng.choice(turn.legal)
""",
    "turns": """
    def act(self, turn):
        if time.time() > ENTERED + 5:
            time.sleep(0.8)
        return turn.rng.choice(turn.legal)
""",
    "dawdles": """
    def act(self, turn):
        time.sleep(0.02)
        return turn.rng.choice(turn.legal)
""",
}
LADDER = """
import sys, threading
from arena import Arena
from arena.api import context_of
from arena.formats import ladder
from arena.hosting.ladder import play_ladder

ladder._FEWEST_GAMES = ladder._MOST_GAMES = 10**9
stop = threading.Event()
threading.Thread(target=lambda: (sys.stdin.read(), stop.set()), daemon=True).start()
flags = {"game": "cobweb", "players": 2, "sandbox": "on", "no_house": True}
play_ladder(context_of(Arena(sys.argv[1]), flags | {"jobs": int(sys.argv[2])}), stop)
"""


def enter(store: Store, name: str, more: str = "") -> Version:
    (path := store.folder.parent / f"{name}.py").write_text(
        f"ENTERED = {time.time()}  # {name}{BOT}{more}"
    )
    return add_version(store, name, take_in(path, store.files), Capabilities())[0]


def games_without(store: Store, version: int) -> int:
    query = """SELECT (SELECT count(*) FROM games) - total(games) FROM tallies
        WHERE version_id = ?"""
    return int(store.sql(query, version).fetchone()[0])


def all_have_played(store: Store) -> bool:
    query = """SELECT count(*) FROM (
        SELECT 1 FROM tallies GROUP BY version_id HAVING total(games) >= 1000)"""
    return bool(store.sql(query).fetchone()[0] == OTHERS)


def is_running(ladder: psutil.Process, version: Version) -> bool:
    for process in ladder.children(recursive=True):
        with suppress(psutil.Error):
            if version.program.files in " ".join(process.cmdline()):
                return True
    return False


def games_within(store: Store, seconds: float, without: int = 0) -> int:
    before = games_without(store, without)
    time.sleep(seconds)
    return games_without(store, without) - before


def measure(store: Store, ladder: psutil.Process, cases: Sequence[str], seconds: float) -> None:
    while not all_have_played(store):
        assert ladder.status() != psutil.STATUS_ZOMBIE
        time.sleep(0.2)
    alone, kept = [games_within(store, seconds)], {}
    for case in cases:
        slow = enter(store, case, CASES[case])
        games = games_within(store, seconds, without=slow.id)
        began = time.monotonic()
        Arena(store.folder).disqualify(case)
        while is_running(ladder, slow):
            time.sleep(0.05)
        kept[case] = games, time.monotonic() - began
        print(f"{case}: {games:,} games", file=sys.stderr)
    alone.append(games_within(store, seconds))
    print("| Slow bot | The others' games | Kept | Gone after |\n|---|---|---|---|")
    print(f"| none | {alone[0]:,} and {alone[1]:,} | | |")
    for case, (games, gone) in kept.items():
        print(f"| {case} | {games:,} | {games / fmean(alone):.0%} | {gone:.1f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=15)
    flags = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Path(folder, "results"), write=True) as store,
    ):
        for number in range(OTHERS):
            enter(store, f"other{number}")
        command = [sys.executable, "-c", LADDER, str(store.folder), str(flags.jobs)]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as ladder:
            measure(store, psutil.Process(ladder.pid), flags.cases or list(CASES), flags.seconds)


if __name__ == "__main__":
    main()
