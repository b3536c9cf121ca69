"""Programs written against a release work unchanged. Its folder here is never edited."""

import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from scripts import generate_api
from tests.releases.surface import breaks
from tests.support.buf import buf
from tests.support.command import SEED

FIRST = Path(__file__).with_name("1.0.0")
RELEASES = sorted(path.parent for path in FIRST.parent.glob("*/api.txt"))
DIGESTS = {"1.0.0": "60186fe27fb9a5ca", "1.1.0": "606d4e3e124baa10", "1.2.0": "2d2492d9470246f5"}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def digest_of(folder):
    found = sorted(p for p in folder.rglob("*") if p.is_file())
    files = [p for p in found if "cache" not in str(p.parent.relative_to(folder))]
    parts = (f"{p.relative_to(folder)}\0".encode() + p.read_bytes() for p in files)
    return sha256(b"".join(parts)).hexdigest()[:16]


def test_no_release_has_been_edited():
    assert {release.name: digest_of(release) for release in RELEASES} == DIGESTS


@each_release
def test_the_public_surface_has_only_grown(release):
    lists = release / "api.txt", generate_api.PAGE
    assert breaks(*(path.read_text("utf-8") for path in lists)) == []


@pytest.mark.parametrize(
    ("before", "after", "broken"),
    [
        ("arena.sdk.load_bot(bot)\n", "", True),
        (" --gauntlet", "", True),
        (" move_time options players rng", " options players rng", True),
        ("PlayedGame: places scores", "PlayedGame: scores places", True),
        ("seed=3", "seed=7", True),
        ("load_bot(bot)", "load_bot(path)", True),
        ("load_bot(bot)", "load_bot(bot, values)", True),
        ("games=200", "games=100", True),
        ("game_over(ending)", "game_over", True),
        ("enter.html\n", "", True),
        ("load_bot(bot)", "load_bot(bot, values=None)", False),
        ("cards, sightings,", "cards=None, sightings=None,", False),
        (" --gauntlet", " --fresh --gauntlet", False),
    ],
)
def test_which_changes_count_as_breaks(before, after, broken):
    released = (FIRST / "api.txt").read_text("utf-8")
    assert before in released
    assert bool(breaks(released, released.replace(before, after))) == broken


@each_release
def test_the_protocol_has_no_breaking_change(release):
    compared = buf("breaking", "--against", release / "proto")
    assert (compared.returncode, compared.stdout, compared.stderr) == (0, b"", b"")


def games_of(arena):
    return [[g["game"], g["bots"], len(g["moves"]), g["places"]] for g in arena.export()]


def test_its_bots_play_the_games_that_they_played(arena):
    """games.json is what release 1.0 gave for this command."""
    bots = FIRST / "sdk_bot.py", FIRST / "grpc_bot", "counter"

    arena("tournament", *bots, "--deals", 5, "--seed", SEED, "--jobs", 1)

    assert games_of(arena) == json.loads((FIRST / "games.json").read_text("utf-8"))
    assert arena("output", "sdk_bot", "--tournament", 1).stdout.count("cobweb place") == 10


def test_its_plug_in_passes_its_tests_and_plays(arena):
    kuhn, arena = FIRST / "kuhn", arena.as_process()  # this one may hold today's kuhn_poker
    environment = arena.install_games({"kuhn": "kuhn_poker:Kuhn"}, kuhn)
    tests = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", kuhn / "tests"]

    tested = subprocess.run(tests, env=environment, cwd=kuhn, capture_output=True, text=True)
    rows = arena.json("tournament", kuhn / "equilibrium.py", "random", "--deals", 5, "--jobs", 1)

    assert tested.returncode == 0, tested.stdout
    assert {(row["game"], row["games"], row["forfeits"]) for row in rows} == {("kuhn", 10, 0)}
    assert "chooses as recorded" in arena("debug", 1, "--seat", 0).stdout
    arena("report", "site")
    assert "Kuhn poker" in (arena.folder / "site" / "game-1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("version", "games"),
    [("1.1.0", {"pig": "pig:Pig"}), ("1.2.0", {"connect_four": "connect_four:ConnectFour"})],
)
def test_the_script_bots_and_plug_in_of_a_later_release(arena, version, games):
    """games.json is what contest.py printed in that release."""
    release = FIRST.with_name(version)
    environment = arena.install_games(games, release)
    command = [sys.executable, "-P", release / "contest.py"]

    done = subprocess.run(command, env=environment, cwd=arena.folder, capture_output=True)

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((release / "games.json").read_text("utf-8"))
