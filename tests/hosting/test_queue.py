"""The queue with real builds and checks."""

import io
import sqlite3
import threading
import zipfile
from contextlib import closing, suppress
from dataclasses import replace

import psutil
import pytest

from arena import Arena
from arena.api import context_of
from arena.hosting.queue import check_waiting
from arena.hosting.uploads import SentFile, queue_upload
from arena.settings.declared import Settings, Terms
from arena.store import uploads
from arena.store.database import open_store
from arena.store.people import Person, save_people
from arena.submissions.file_store import FileStore
from tests.submissions.files import BOT
from tests.support.command import wait_until
from tests.support.ladder import enter

pytestmark = pytest.mark.usefixtures("needs_sandbox")

ANN = Person("s1", None, None, "ann")


@pytest.fixture
def contest(arena):
    contest = Arena(arena.folder / "results", config=arena.write("c.toml", 'storage-quota="32MB"'))
    with open_store(contest.folder, write=True) as store:
        save_people(store, [ANN])
    return contest


def send(contest, files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in ({"bot.py": BOT} | files).items():
            archive.writestr(name, text)
    sent = SentFile("bot.zip", content.tell(), io.BytesIO(content.getvalue()))
    queue_upload(contest.folder, Terms(), ANN, sent)


def work_off(contest, game=("cobweb",), players=2):
    check_waiting(replace(context_of(contest), settings=Settings(game=game, players=players)))
    with open_store(contest.folder) as store:
        return uploads.uploads_of(store, "ann")[::-1]


def test_an_upload_is_checked_at_the_tables_that_the_ladder_plays(contest):
    bot = "from arena.sdk import Bot\nclass B(Bot):\n    act = lambda _, turn: turn.legal[{}]"
    send(contest, {"bot.py": bot.format("99 * (turn.players > 2)")})
    send(contest, {"bot.py": bot.format("99 * (turn.game != 'cobweb')")})

    for_two, for_cobweb = work_off(contest, game=(), players=None)

    assert (for_two.status, for_cobweb.status) == ("new", "refused")
    assert "It fails only in hovnival" in for_cobweb.remark


def test_cancelling_ends_a_build_that_hangs(arena, contest):
    send(contest, {"bot.toml": 'build = ["sleep", "600"]'})

    def building():
        below = {each.pid for each in psutil.Process().children(recursive=True)}
        running = psutil.process_iter(["cmdline"])
        return any(p.pid in below and p.info["cmdline"] == ["sleep", "600"] for p in running)

    (queue := threading.Thread(target=work_off, args=[contest], daemon=True)).start()
    wait_until(building)
    told = arena("cancel", "s1", "--results", "results").stdout
    queue.join()

    assert told == "Upload 1 of ann is cancelled.\n"
    wait_until(lambda: not building())
    assert all(row.house for row in contest.bots())
    assert list(contest.folder.glob("uploads/*/bot.zip"))


def test_a_bot_past_its_quota_can_still_be_mended(contest):
    send(contest, {"book": "a" * 33 * 2**20})
    send(contest, {"book": "b" * (32 * 2**20 - 2**18)})
    send(contest, {"book": "b" * (32 * 2**20 - 2**18), "more": "c" * 2**19})

    too_large, _, mended = done = work_off(contest)

    assert [each.status for each in done] == ["refused", "new", "updated"]
    assert "stores 32 MB for each bot" in too_large.remark and mended.version == 2
    assert sum(path.stat().st_size for path in contest.folder.glob("bots/blobs/*")) < 34 * 2**20


def test_the_log_tells_of_a_retired_bot_that_comes_back(contest, caplog):
    send(contest, {})
    work_off(contest)
    contest.retire("ann")
    queue_upload(contest.folder, Terms(), ANN, 1)

    work_off(contest)

    assert "ann was retired, and plays again since upload 2" in caplog.text


def test_others_can_write_while_a_version_to_go_back_to_is_verified(arena, contest, monkeypatch):
    for number in 1, 2:
        enter(arena, "ann", top=f"# try {number}")
    queue_upload(contest.folder, Terms(), ANN, 1)
    with open_store(contest.folder) as store:
        database = store.sql("PRAGMA database_list").fetchone()["file"]
    could_write = []

    def try_to_write(*_):
        with closing(sqlite3.connect(database, timeout=0)) as other:
            could_write.append(False)
            with suppress(sqlite3.OperationalError):
                other.execute("BEGIN IMMEDIATE")
                could_write[-1] = True

    monkeypatch.setattr(FileStore, "verify", try_to_write)

    assert [each.version for each in work_off(contest)] == [3]
    assert could_write == [True]
