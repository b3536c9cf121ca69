"""The organiser's desk in a large class: `python -m benchmarks.desk [PEOPLE]`.

Each person has ten versions, each from an upload. Every version has played a ladder's tables
against others of its generation, in made-up games, a million in all for 600 people.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from arena.context import Context
from arena.runtime.entrant import Capabilities
from arena.standings.leaderboard import save_ratings
from arena.store.bots import Version, add_version
from arena.store.database import Store, open_store
from arena.store.people import Person, all_people, note_hand_in, save_people
from arena.submissions.build import take_in
from arena.web.signed_in.organiser import class_page
from benchmarks import made_up
from benchmarks.runs import ARENA, describe_machine

PEOPLE, VERSIONS, GAMES_A_PERSON = 600, 10, 1667
BOT = """from arena.sdk import Bot
class Mine(Bot):
    def act(self, turn):
        return turn.legal[0]
"""


def upload(store: Store, person: Person, number: int) -> Version:
    """Leaves what a host leaves of an accepted upload of 4 kB."""
    path = Path("uploads", f"{person.id}-{number}", "bot.py")
    (store.folder / path).parent.mkdir(parents=True)
    (store.folder / path).write_text(f"{BOT}# {random.randbytes(2000).hex()}")
    program = take_in(store.folder / path, store.files)
    version, change = add_version(store, person.bot, program, Capabilities())
    at = datetime.now(UTC) - timedelta(days=2 * (VERSIONS - number + random.random()))
    sent = {"arrived_at": at.isoformat(), "path": str(path), "version": version.number}
    store.insert("uploads", name=person.bot, person=person.id, status=change, **sent)
    note_hand_in(store, person.bot, refused=False)
    return version


def fill(store: Store, size: int) -> None:
    people = [Person(f"s{n}", f"Student {n}", None, f"bot-{n}") for n in range(size)]
    save_people(store, people)
    generations = [[upload(store, each, n) for each in people] for n in range(1, VERSIONS + 1)]
    made_up.ladder(store, generations, GAMES_A_PERSON * len(people))
    save_ratings(store)  # as the ladder does each minute


def report(what: str, job: Callable[[], object], repeats: int = 1) -> None:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    print(f"{what}: {statistics.median(times):.2f} s", flush=True)


def measure(top: Path) -> None:
    results = top / "results"

    def arena(*arguments: object) -> str:
        command = [*ARENA, *map(str, arguments), "--results", str(results)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    with open_store(results) as store:
        size = len(people := all_people(store))
        (games,) = store.sql("SELECT count(*) FROM games").fetchone()
    megabytes = (results / "arena.db").stat().st_size / 2**20
    print(f"{size} people, {size * VERSIONS:,} versions, {games:,} games, {megabytes:.0f} MB")
    assert sum(bool(row["elo"]) for row in json.loads(arena("status", "--json"))) == size
    report("arena status", lambda: arena("status"), repeats=5)
    report("Reading and rendering its page", lambda: class_page(Context(results), ""), repeats=5)
    report("The first backup", lambda: arena("backup", top / "copy"))
    with open_store(results, write=True) as store, store.writing():
        for person in people[::10]:
            upload(store, person, VERSIONS + 1)
    report("The second, after a tenth have uploaded", lambda: arena("backup", top / "copy"))


if __name__ == "__main__":
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name:
        with open_store(Path(name, "results"), write=True) as store, store.writing():
            fill(store, int(sys.argv[1]) if sys.argv[1:] else PEOPLE)
        measure(Path(name))
