"""Writes tests/releases/VERSION.tar.gz: a small results folder with one of everything in it.

Beside it go an export and what the commands said of it, and into tests/releases/VERSION/ copies
of api.txt and proto/. Run it once, as that version is released.
"""

import json
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from io import BytesIO
from pathlib import Path

from arena import Arena, __version__
from arena.hosting.uploads import SentFile, queue_upload
from arena.settings.declared import Terms
from arena.store.database import open_store
from arena.store.people import find_person

SEED = "the seed of a release's own results folder"
FILES = {
    "ann.py": """\
from arena.games.cobweb import Accept
from arena.games.cobweb import Claim
from arena.sdk import Bot

class Ann(Bot):
    games = ["cobweb"]

    def act(self, turn):
        wanted = [a for a in (Claim(turn.view.drawn), Accept()) if a in turn.legal]
        return wanted[0] if wanted else turn.rng.choice(turn.sample_state().legal())

    def game_over(self, ending):
        print("place", ending.places[ending.seat])
""",
    "zofie/bot.toml": 'name = "Žofie"\nauthor = "Žofie Nová"\nbuild = "cp odds.txt built"\n',
    "zofie/odds.txt": "0.02\n",
    "zofie/bot.py": """\
from arena.sdk import Bot

ODDS = float(open("built").read())

class Zofie(Bot):
    def act(self, turn):
        return "resign" if turn.rng.random() < ODDS else str(turn.legal[0])
""",
    "picker/bot.toml": """\
protocol = "lines"
command = "sh bot.sh"
params.pick = { default = 0, low = 0, high = 1 }
""",
    "picker/bot.sh": """\
while read -r keyword first second; do
    case $keyword in
        hello) echo ready ;;
        param) pick=$second ;;
        go) echo "$pick" ;;
    esac
done
""",
    "talker.py": """\
from arena.sdk import Bot, Param

class Talker(Bot):
    games = ["cobweb"]
    model = Param("small")

    async def act(self, turn):
        turn.note(self.model, len(turn.history))
        turn.count(tokens=3)
        gives_up = turn.players == 2 and turn.seat and len(turn.history) > 20
        return turn.resign() if gives_up else turn.legal[0]
""",
    "book.txt": "place 0 left\nplace 2 left\n",
    "people.csv": "id,name,alias\n11,Eva Vzorná,spinner\n12,Jan Vzorný,weaver\n13,Ola Vzor,idler\n"
    "14,Eva Vzorna,double\n15,Petr Vzor,leaver\n",
}
FILES["week/vzornaeva_11_901_bot.py"] = FILES["ann.py"]
FILES["week/vzornyjan_LATE_12_902_bot.py"] = FILES["ann.py"].replace("[0]", "[-1]")
PLAYING = [
    "submit ann.py ./zofie --force",
    "tournament --deals 3",
    "tournament --game hovnival --players 3 --deals 1 --option max_turns=200 --move-time 2s",
    "submit ./zofie --name ann --force",
    "tournament --game cobweb --gauntlet ann --deals 2",
    "duel ann.py honest --max-deals 4",
    "tournament honest random --deals 1",
    "void 6",
    "retire žofie",
    "submit --reference ./picker --game cobweb",
    "tournament picker picker:pick=1 --game cobweb --deals 2 --fresh-deals --time-bank 1s",
    "tune picker --game cobweb --deals 4",
    "tournament honest bluffer random --settle 1 --deals 10",
    "tournament honest bluffer random --knockout --deals 2",
    "roster people.csv",
    "roster --merge 11 14",
    "roster --remove 15",
    "collect week",
    "tournament spinner weaver picker --deals 2",
    "disqualify weaver --reason copied",
    "submit talker.py --allow-network talker.py --move-time 60s",
    "tournament talker:model=Org/large honest --deals 2 --openings book.txt --move-time 60s",
    "invite --organiser",
]
READING = [
    *("bots", "games", "ratings", "ratings --all-versions", "results", "results 3"),
    *(f"results 1 --show {part}" for part in ("crosstable", "seats", "faults")),
    *("results --show tournaments", "results 8", "results 9", "roster"),
    *("grades 10 --against picker", "tune --resume", "results 11 --show counts"),
]


def command(arguments: str) -> list[str]:
    words = arguments.split()
    words += ["--seed", SEED, "--sandbox", "on"] if words[0] in ("tournament", "duel") else []
    return [sys.executable, "-P", "-m", "arena", *words]


def arena(folder: Path, arguments: str) -> str:
    done = subprocess.run(command(arguments), cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 4):  # so short a duel is undecided
        sys.exit(f"arena {arguments} failed.")
    return done.stdout


def interrupt(folder: Path, arguments: str) -> None:
    """Presses Ctrl-C once the command has recorded a game."""
    contest = Arena(folder / "results")
    before = contest.games(limit=1)
    with subprocess.Popen(command(arguments), cwd=folder) as process:
        while process.poll() is None and contest.games(limit=1) == before:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    if process.returncode != 130:
        sys.exit(f"arena {arguments} was not interrupted.")


def leave_unfinished(folder: Path) -> None:
    """Leaves tokens, a stopped ladder, an interrupted tournament and an upload in the queue."""
    (folder / "links.json").write_text(arena(folder, "invite --json"), "utf-8")
    interrupt(folder, "host --game cobweb --port 0 --jobs 1 --move-time 3s")
    # With so long a move time, its tables are recorded one by one.
    interrupt(folder, "tournament ann@1 spinner random --deals 3 --jobs 1 --move-time 60s")
    with open_store(folder / "results") as store:
        person = find_person(store, "13")
    source = FILES["ann.py"].encode()
    queue_upload(
        folder / "results", Terms(), person, SentFile("bot.py", len(source), BytesIO(source))
    )


def record(folder: Path, archive: Path) -> None:
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    for arguments in PLAYING:
        arena(folder, arguments)
    leave_unfinished(folder)
    said = {each: json.loads(arena(folder, f"{each} --json")) for each in READING}
    (folder / "said.json").write_text(json.dumps(said), "utf-8")
    (folder / "export.jsonl").write_text(arena(folder, "export"), "utf-8")
    shutil.rmtree(folder / "results" / "bots" / "tmp")
    with tarfile.open(archive, "x:gz") as tar:
        for name in ("results", "said.json", "export.jsonl", "links.json"):
            tar.add(folder / name, name)


if __name__ == "__main__":
    root = Path(__file__).resolve().parent.parent
    releases = root / "tests" / "releases"
    shutil.copytree(root / "proto", releases / __version__ / "proto", dirs_exist_ok=True)
    shutil.copy(root / "docs" / "api.txt", releases / __version__)
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch), releases / f"{__version__}.tar.gz")
