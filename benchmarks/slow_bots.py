"""How many ladder games the other bots keep when one bot is as slow as the rules allow.

    python -m benchmarks.slow_bots [--jobs N] [--seconds S] [CASE]...

A real ladder plays Cobweb among 12 quick bots, in the sandbox. Once all have played, one more bot
enters. From then on, the games at tables without it are counted for so many seconds. `quick` is
the yardstick: there the newcomer is like the others. Then the newcomer is disqualified, and the
time until its last process has gone is taken. All the bots move at random, so a score above a
half would be a gain. The others never rest, as they would once their ratings are certain.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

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
    "quick": "",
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
    (path := store.folder.parent / f"{name}.py").write_text(f"# {name}{BOT}{more}")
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


def measure(case: str, jobs: int, seconds: float) -> tuple[int, str, float]:
    """Gives the others' games, the newcomer's record, and the seconds until it was gone."""
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Path(folder, "results"), write=True) as store,
    ):
        for number in range(OTHERS):
            enter(store, f"other{number}")
        command = [sys.executable, "-c", LADDER, str(store.folder), str(jobs)]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as ladder:
            while not all_have_played(store):
                assert ladder.poll() is None
                time.sleep(0.2)
            newcomer = enter(store, "newcomer", CASES[case])
            before = games_without(store, newcomer.id)
            time.sleep(seconds)
            games = games_without(store, newcomer.id) - before
            contest = Arena(store.folder)
            rows = (row for row in contest.ratings() if row.bot == "newcomer")
            record = next((f"{row.score:.0%} of {row.games}" for row in rows), "none ended")
            began = time.monotonic()
            contest.disqualify("newcomer")
            while is_running(psutil.Process(ladder.pid), newcomer):
                time.sleep(0.05)
            return games, record, time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=20)
    flags = parser.parse_args()
    print("| Newcomer | The others' games | Kept | Its score | Gone after |\n|---|---|---|---|---|")
    yardstick = 0
    for case in dict.fromkeys(["quick", *(flags.cases or CASES)]):
        games, record, freed = measure(case, flags.jobs, flags.seconds)
        yardstick = yardstick or games
        kept = games / yardstick
        print(f"| {case} | {games:,} | {kept:.0%} | {record} | {freed:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
