"""A host that is killed with uploads in its queue."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil

from arena import Arena
from tests.docs.test_examples import follow
from tests.support.command import still_running, wait_until
from tests.web.hosting import Contestant, block, free_port, hosting


def query(arena, statement):
    with closing(sqlite3.connect(arena.folder / "results/arena.db")) as db:
        return db.execute(statement).fetchall()


def kill(process):
    """Kills the host alone, and waits for all that it started to end of themselves."""
    started = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    assert started
    wait_until(lambda: not still_running(started), 20)


def test_nothing_acknowledged_is_lost_or_entered_twice(arena, needs_sandbox):
    arena.write("arena.toml", block("# arena.toml") + "no-house = true")
    contest = Arena(config=arena.folder / "arena.toml", results=arena.folder / "results")
    contest.roster(arena.write("people.csv", "id,alias\ns1,ann\ns2,bob\n"))
    port = free_port()
    ann, bob = (Contestant(f"http://127.0.0.1:{port}/", row.token) for row in contest.invite())
    arena.write_bot("built/bot")
    arena.write("built/bot.toml", 'build = "sleep 0.5"')
    built = Path(shutil.make_archive(arena.folder / "built", "zip", arena.folder / "built"))

    with hosting(arena, port) as host:
        sent = [ann.send(built), ann.send(arena.write_bot("newer")), bob.send(built)]
        wait_until(lambda: ann.status(sent[0]) != "queued")
        asleep = {"file": ("bot.py", "import time; time.sleep(99)")}
        bob.ask("api/practice", "POST", files=asleep, data={"against": "random"})
        wait_until(lambda: bob.ask("api/practice/1").json()["status"] == "playing")
        kill(host)
    with hosting(arena, port) as host:
        assert "lost this practice" in bob.ask("api/practice/1").json()["detail"]
        verdicts = [who.verdict(each) for who, each in zip([ann, ann, bob], sent, strict=True)]
        wait_until(lambda: query(arena, "SELECT 1 FROM games LIMIT 1"))
        last = bob.send(arena.write_bot("last", "return turn.legal[0]"))
        kill(host)
    printed = follow([("sh", block("arena tournament"))], arena)

    assert [each["bot"] for each in verdicts] == ["ann@1", "ann@2", "bob@1"]
    assert last.status_code == 202 and "bob@2" in printed and "bob@1" not in printed
    assert query(arena, "SELECT status FROM uploads") == [("new",), ("updated",)] * 2
    assert query(arena, "SELECT count(*) FROM hand_ins") == [(4,)]
    assert len((arena.folder / "grades.csv").read_text().splitlines()) == 1 + 2
