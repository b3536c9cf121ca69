"""Writes tests/releases/VERSION.tar.gz: a small results folder with one of everything in it.

Beside it go an export and what the commands said of it, and into tests/releases/VERSION/ copies
of api.txt and proto/. Run it once, as that version is released.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from arena import __version__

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
}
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
]
READING = [
    *("bots", "games", "ratings", "ratings --all-versions", "results", "results 3"),
    *(f"results 1 --show {part}" for part in ("crosstable", "seats", "faults")),
    "results --show tournaments",
]


def arena(folder: Path, arguments: str) -> str:
    words = arguments.split()
    words += ["--seed", SEED, "--sandbox", "on"] if words[0] in ("tournament", "duel") else []
    command = [sys.executable, "-P", "-m", "arena", *words]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 4):  # so short a duel is undecided
        sys.exit(f"arena {arguments} failed.")
    return done.stdout


def record(folder: Path, archive: Path) -> None:
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    for arguments in PLAYING:
        arena(folder, arguments)
    said = {each: json.loads(arena(folder, f"{each} --json")) for each in READING}
    (folder / "said.json").write_text(json.dumps(said), "utf-8")
    (folder / "export.jsonl").write_text(arena(folder, "export"), "utf-8")
    shutil.rmtree(folder / "results" / "bots" / "tmp")
    with tarfile.open(archive, "x:gz") as tar:
        for name in ("results", "said.json", "export.jsonl"):
            tar.add(folder / name, name)


if __name__ == "__main__":
    root = Path(__file__).resolve().parent.parent
    releases = root / "tests" / "releases"
    shutil.copytree(root / "proto", releases / __version__ / "proto")
    shutil.copy(root / "docs" / "api.txt", releases / __version__)
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch), releases / f"{__version__}.tar.gz")
