"""What each release stored opens whole, and its bots still play. No archive is ever edited."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from scripts.record_release import SEED
from tests.support.command import Command, round_trip, wait_until
from tests.web.hosting import Contestant

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.gz"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name.removesuffix(".tar.gz"))
def old(request, tmp_path):
    subprocess.run(["tar", "-xzf", request.param], cwd=tmp_path, check=True)
    return Command(tmp_path)


def exported(old):
    return list(map(json.loads, (old.folder / "export.jsonl").read_text("utf-8").splitlines()))


def assert_kept(then, now):
    """Later releases may add keys."""
    assert then
    assert [{key: new[key] for key in row} for row, new in zip(then, now, strict=True)] == then


def test_the_first_release_is_among_them():
    assert "1.0.0.tar.gz" in [archive.name for archive in ARCHIVES]


def test_the_commands_say_what_they_said(old):
    for arguments, rows in json.loads((old.folder / "said.json").read_text("utf-8")).items():
        now = old.json(*arguments.split())
        new_house_bots = [row for row in now if row.get("house") and not row["version"]]
        assert_kept(rows, [row for row in now if row not in new_house_bots])
    assert_kept(exported(old), old.export())
    assert "place" in old("output", "ann@1").stdout


def test_its_export_still_reads(old):
    assert_kept(exported(old), [round_trip(game) for game in exported(old)])


def test_its_bots_play_as_they_played(old):
    """A tournament under the same seed deals the same cards."""
    bots = "ann@1", "žofie@1"

    (row, _) = old.json("tournament", *bots, "--deals", 3, "--seed", SEED, "--jobs", 1)

    def play(games):
        return [(game["bots"], game["moves"], game["places"]) for game in games]

    then = [g for g in exported(old) if g["tournament"] == 1 and set(g["bots"]) == set(bots)]
    assert play(old.export("--tournament", row["tournament"])) == play(then)


@pytest.mark.parametrize("old", ARCHIVES[1:], ids=lambda archive: archive.name, indirect=True)
def test_what_it_left_unfinished_goes_on(old, needs_sandbox):
    """The first release's folder has nothing unfinished."""
    assert {row["games"] for row in old.json("tournament", "--resume", "--jobs", 1)} == {12}

    def ladders():
        tournaments = old.json("results", "--show", "tournaments")
        return [row["status"] for row in tournaments if row["kind"] == "ladder"]

    links = json.loads((old.folder / "links.json").read_text("utf-8"))
    (token,) = (row["token"] for row in links if row["id"] == "13")
    with old.start("host", "--game", "cobweb", "--port", 0, "--move-time", "3s") as host:
        try:
            url = re.search(r"http://\S+", host.stdout.readline())[0]
            ask = Contestant(url, token).ask
            wait_until(lambda: ask("api/submissions").json()[0]["bot"] == "idler@1")
            wait_until(lambda: ladders() == ["running"])
        finally:
            host.terminate()
