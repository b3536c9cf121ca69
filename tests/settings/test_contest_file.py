"""arena.toml: found in the working folder, written by `new`, and offered in part."""

import re
import tomllib
from datetime import UTC, datetime

import pytest

from arena import Arena
from arena.entries.new import write_contest
from arena.errors import ArenaError
from arena.settings import values
from arena.settings.declared import DECLARED

LOOSE = 'sandbox = "off"\nallow-remote = true\nbuild-network = true\ncluster = "somewhere"\n'


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ARENA_RESULTS", raising=False)
    return tmp_path / "arena.toml"


def test_a_found_file_loosens_nothing_but_a_named_one_does(file, caplog):
    file.write_text(f"{LOOSE}deals = 3")
    keys = "sandbox", "allow_remote", "build_network", "cluster", "deals"

    assert list(map(Arena()._config.get, keys)) == [None, None, None, None, 3]
    assert "line 1, the key sandbox: it is ignored" in caplog.text
    assert list(map(Arena(config=file)._config.get, keys)) == ["off", True, True, "somewhere", 3]


def test_a_named_file_replaces_the_found_one(file):
    file.write_text('results = "found"')
    file.with_name("other.toml").write_text("deals = 3")
    assert (Arena().folder.name, Arena(config="other.toml").folder.name) == ("found", "results")


@pytest.mark.parametrize(
    "text",
    [
        "2030-07-01 14:00 Europe/Prague",
        "2030-07-01 14:00 CET",
        "2030-07-01T12:00Z",
        "2030-07-01 07:00 -05:00",
        "2030-07-01 12:00 UTC",
    ],
)
def test_a_deadline_takes_any_form_of_zone(text):
    assert values.moment(text) == datetime(2030, 7, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("deadline = 2030-07-01T12:00:00", "has no time zone"),
        ("deadline = 2030-07-01", "has no time of day"),
        ('deadline = "2030-07-01 12:00 Mars/Olympus"', "unknown time zone"),
        ('deadline = "2030-10-27 02:30 Europe/Prague"', "the clocks change"),
        ('deadline = "1/7/2030 12:00 UTC"', "not a date and time"),
        ('deadline = "2030-07-01 12:00 EST"', "such as America/New_York"),
        ('deadline = "2030-07-01 12:00 cet"', "such as Europe/Berlin"),
        ('deadline = "2030-07-01 12:00 IST"', "may mean several offsets"),
        ("upload-size = 10", "not a size"),
        ('url = "example.org"', "not a web address"),
    ],
)
def test_a_mistake_is_named(file, line, words):
    file.write_text(line)
    with pytest.raises(ArenaError, match=f"line 1, .*{words}"):
        Arena()._config.get(line.split()[0].replace("-", "_"))


def test_anywhere_on_earth_is_twelve_hours_behind():
    assert values.moment("2030-07-01 23:59 AoE") == datetime(2030, 7, 2, 11, 59, tzinfo=UTC)


def test_the_public_part_gives_the_same_conditions_and_no_secret(file):
    public = 'title = "\\"Žába\\""\ngame = ["cobweb"]\ndeadline = 2030-07-01T12:00:00Z\n'
    secret = 'seed = "hush"\npackage-index = "https://me:hush@example.org"\nresults = "hush"\n'
    file.write_text(f"{public}{secret}{LOOSE}[option]\nopen_catches = true", "utf-8")
    own = Arena()._config

    file.write_text(own.public_text(), "utf-8")

    assert "hush" not in own.public_text() and "somewhere" not in own.public_text()
    for key in ("title", "game", "deadline", "option"):
        assert Arena()._config.get(key) == own.get(key) is not None


def test_every_line_of_a_new_contest_is_valid_once_uncommented(file):
    text = write_contest(".", "hovnival").read_text("utf-8")
    assert {"game": "hovnival", "sandbox": "on", "fresh-deals": True}.items() <= tomllib.loads(
        text
    ).items()
    with pytest.raises(ArenaError, match="exists already"):
        write_contest(".", None)

    file.write_text(re.sub(r"(?m)^# (?=[\w-]+ = )", "", text), "utf-8")

    config = Arena()._config
    assert len([key for key in DECLARED if config.get(key) is not None]) == len(config.entries) > 12
