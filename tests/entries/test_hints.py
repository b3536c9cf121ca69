"""A bot's author is told the cause."""

import logging
import os
import shutil
import subprocess

import pytest

from arena import Arena
from arena.submissions import build_step
from tests.submissions.files import write_zip

QUICKLY = {"game": "cobweb", "players": 2}


@pytest.fixture
def contest(tmp_path):
    return Arena(tmp_path / "results")


@pytest.mark.parametrize("command", ["./run.sh", "sh run.sh"])
def test_windows_line_ends_are_named(arena, contest, command):
    arena.write("crlf/run.sh", "").write_bytes(b"#!/bin/sh\r\nexit 1\r\n")
    folder = arena.write("crlf/bot.toml", f'command = "{command}"').parent

    assert "run.sh has Windows line ends" in contest.check(folder, **QUICKLY)[0].detail


def test_a_file_that_a_zip_renamed_is_named_and_the_sandbox_is_not_blamed(arena):
    source = arena.write_bot("bot", "open('síť.txt')").read_text("utf-8")
    archive = write_zip(arena.folder / "czech.zip", {"bot.py": source, "sXY.txt": ""})
    archive.write_bytes(archive.read_bytes().replace(b"sXY.txt", "síť.txt".encode("cp852")))

    report = arena("check", "czech.zip", "--game", "cobweb", "--players", 2, code=1).stdout

    assert "has no file 'síť.txt'; the nearest name there is 'sí£.txt'" in report
    assert "--sandbox" not in report


def test_a_hidden_helper_and_an_idle_bot_class_get_remarks(arena, contest):
    arena.write_bot("entry/bot", top="import statistics")
    arena.write_bot("entry/my_bot")
    folder = arena.write("entry/statistics.py", "").parent

    for (row,) in contest.check(folder, **QUICKLY), contest.submit(folder, **QUICKLY):
        assert row.fault is None
        assert row.remark.startswith("It runs bot.py, but my_bot.py has a Bot class too")
        assert "statistics.py cannot be imported, as the standard library has" in row.remark


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_a_binary_that_was_handed_in_is_built_again_and_a_long_build_is_heard(
    arena, contest, monkeypatch, caplog
):
    monkeypatch.setattr(build_step, "_SECONDS_BETWEEN_LINES", 0.1)
    rule = "main: source\n\tcp /bin/false main; cp source said; echo linking; sleep 0.5\n"
    folder = arena.write("native/bot.toml", 'build = "make"\ncommand = "cat said"').parent
    (folder / "Makefile").write_text(rule)
    arena.write("native/source", "version one")
    subprocess.run(["make", "--silent"], cwd=folder, check=True)
    os.utime(arena.write("native/source", "version two"), (0, 0))

    with caplog.at_level(logging.INFO, "arena"):
        assert contest.check(folder, **QUICKLY)[0].detail.endswith("version two")
    assert caplog.messages[0] == "Building with make." and caplog.messages[-1].endswith(": linking")


def test_a_bot_that_was_entered_unchecked_is_checked_and_a_refusal_says_who_plays(arena, contest):
    broken = arena.write_bot("mine", "raise ValueError", ["cobweb"])
    contest.tournament([broken, "honest"], deals=1, jobs=1, fresh_deals=True)

    (unchanged,) = contest.submit(broken, **QUICKLY)
    broken.unlink()
    (unreadable,) = contest.submit(broken, **QUICKLY)

    assert (unchanged.status, unchanged.fault, unreadable.status) == ("refused", "error", "refused")
    assert all(row.remark.endswith(" mine@1 still plays.") for row in (unchanged, unreadable))
