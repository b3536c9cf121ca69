"""How much of the ladder the other bots keep when one bot is as slow as the rules allow.

    python -m benchmarks.slow_bots [--jobs N] [--seconds S] [--rating] [CASE]...

A real ladder plays Cobweb among 12 quick bots, in the sandbox. They never rest, as they would once
their ratings are certain. Each slow bot in turn enters, and the games without it are measured for
so many seconds: from its entry, or for one that begins quick, from when it turns slow. It is then
disqualified, and the time until its last process has gone is taken. The yardstick is the quick bots
alone, for a quarter as long before and after each case.

The count of games drifts with the machine's speed, so the target is set on the time that workers
spent on those games' moves, which starts and waits do not count in. The others must keep 90% of it.
A slow bot could still take from them by using the processor, so its share of that is given too.

All bots move at random, so a slow bot has gained rating if it scores clearly more than half. Few of
its games end while it gives way. So with `--rating`, it has one opponent and the ladder to itself,
and only its games after it has turned slow count. `stalls` is slow whenever it is behind, which
would pay if games that were cut short were dropped. This exits 1 on a miss.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from arena import Arena
from arena.ratings.links import Floats
from arena.runtime.entrant import Capabilities
from arena.store.bots import Version, add_version
from arena.store.database import Store, open_store
from arena.submissions.build import take_in

OTHERS, QUICK_SECONDS = 12, 6
LONGEST_WAIT = 5  # as a process that was between matches stays in its worker's pool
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
        until = time.monotonic() + 0.8 * (time.time() > TURNS_AT)
        while time.monotonic() < until:
            pass
        return turn.rng.choice(turn.legal)
""",
    "stalls": """
    def act(self, turn):
        caught = [len(catch.known) for catch in turn.view.catches]
        if time.time() > TURNS_AT and caught[turn.seat] < max(caught):
            time.sleep(0.004)
        return turn.rng.choice(turn.legal)
""",
    "relapses": """
    def game_over(self, ending):
        if time.time() > TURNS_AT:
            os._exit(0)
time.sleep(20 * (time.time() > TURNS_AT))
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


@dataclass
class Trial:
    rates: Floats
    core: float
    gone: float


def enter(store: Store, name: str, more: str = "") -> Version:
    (path := store.folder.parent / f"{name}.py").write_text(
        f"TURNS_AT = {time.time() + QUICK_SECONDS}  # {name}{BOT}{more}"
    )
    return add_version(store, name, take_in(path, store.files), Capabilities())[0]


def last_game(store: Store) -> tuple[int, float]:
    """Gives its id, and the time."""
    return store.sql("SELECT max(id) FROM games").fetchone()[0], time.monotonic()


def next_match_end(store: Store) -> tuple[int, float]:
    before, _ = last_game(store)
    while (last := last_game(store))[0] == before:
        time.sleep(0.02)
    return last


def rates(
    store: Store, start: tuple[int, float], end: tuple[int, float], without: int = 0
) -> Floats:
    """Gives the games a second in which a version had no seat, and their moves' time a second."""
    query = """SELECT count(*), total(seconds) FROM (SELECT total(seconds) AS seconds FROM seats
        WHERE game_id > ? AND game_id <= ? GROUP BY game_id HAVING NOT max(version_id = ?))"""
    played = store.sql(query, start[0], end[0], without).fetchone()
    return np.array([each / (end[1] - start[1]) for each in played])


def all_have_played(store: Store) -> bool:
    query = """SELECT count(*) FROM (
        SELECT 1 FROM tallies GROUP BY version_id HAVING total(games) >= 1000)"""
    return bool(store.sql(query).fetchone()[0] == OTHERS)


def processes_of(ladder: psutil.Process, version: Version) -> dict[int, float]:
    """Gives their processor time, by id."""
    found: dict[int, float] = {}
    for process in ladder.children(recursive=True):
        with suppress(psutil.Error):
            if version.program.files in " ".join(process.cmdline()):
                tree = process, *process.children(recursive=True)
                found |= {each.pid: sum(each.cpu_times()[:2]) for each in tree}
    return found


def yardstick(store: Store, seconds: float) -> Floats:
    """It is short, so it begins and ends with a match."""
    start = next_match_end(store)
    time.sleep(seconds)
    return rates(store, start, next_match_end(store))


def try_case(store: Store, ladder: psutil.Process, case: str, seconds: float) -> Trial:
    turns_at = time.monotonic() + QUICK_SECONDS * ("TURNS_AT" in CASES[case])
    slow = enter(store, case, CASES[case])
    time.sleep(max(0, turns_at - time.monotonic()))
    start, before = last_game(store), processes_of(ladder, slow)
    used = dict(before)
    while (left := start[1] + seconds - time.monotonic()) > 0:
        time.sleep(min(left, 2))
        used |= processes_of(ladder, slow)
    kept = rates(store, start, last_game(store), slow.id)
    began = time.monotonic()
    Arena(store.folder).disqualify(case)
    while processes_of(ladder, slow) and time.monotonic() - began < LONGEST_WAIT:
        time.sleep(0.05)
    share = (sum(used.values()) - sum(before.values())) / seconds
    return Trial(kept, share, time.monotonic() - began)


def measure(store: Store, ladder: psutil.Process, cases: Sequence[str], seconds: float) -> bool:
    while not all_have_played(store):
        assert ladder.status() != psutil.STATUS_ZOMBIE
        time.sleep(0.2)
    print("| Slow bot | Time kept | Games kept | Its use of a core | Gone after |")
    alone, met = [yardstick(store, seconds / 4)], True
    for case in cases:
        trial = try_case(store, ladder, case, seconds)
        alone.append(yardstick(store, seconds / 4))
        games, kept = trial.rates / np.mean(alone[-2:], axis=0)
        gone = f"{trial.gone:.1f} s" if trial.gone < LONGEST_WAIT else "still there"
        figures = f"{kept:.0%} | {games:.0%} | {trial.core:.0%} | {gone}"
        print(f"| {case} | {figures} |", flush=True)
        met &= kept >= 0.9
    print(
        "Alone, a second:", "; ".join(f"{games:.0f} games in {time:.2f} s" for games, time in alone)
    )
    return met


def gains_nothing(store: Store, case: str, seconds: float) -> bool:
    slow = enter(store, case, CASES[case])
    query = "SELECT total(games), total(points) FROM tallies WHERE version_id = ?"
    time.sleep(QUICK_SECONDS * ("TURNS_AT" in CASES[case]))
    before = np.array(store.sql(query, slow.id).fetchone())
    time.sleep(seconds)
    games, points = np.array(store.sql(query, slow.id).fetchone()) - before
    Arena(store.folder).disqualify(case)
    if not games:
        print(f"{case}: no game has ended")
        return False
    margin = 0.98 / games**0.5
    print(f"{case}: {points / games:.1%} ± {margin:.1%} of {games:,.0f} games", flush=True)
    return bool(points / games - margin <= 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--rating", action="store_true")
    flags = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Path(folder, "results"), write=True) as store,
    ):
        for number in range(1 if flags.rating else OTHERS):
            enter(store, f"other{number}")
        command = [sys.executable, "-c", LADDER, str(store.folder), str(flags.jobs)]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as ladder:
            if flags.rating:
                cases = flags.cases or ["stalls", "dawdles"]
                met = not [c for c in cases if not gains_nothing(store, c, flags.seconds)]
            else:
                cases = flags.cases or list(CASES)
                met = measure(store, psutil.Process(ladder.pid), cases, flags.seconds)
    sys.exit(0 if met else "A target was missed")


if __name__ == "__main__":
    main()
