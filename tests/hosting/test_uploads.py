"""Tokens, the limits on uploads, and the order of their checks. No bot runs here."""

import io
import os
import threading
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import Arena
from arena.api import SubmitRow, context_of
from arena.context import Context
from arena.errors import HostError, NotFoundError, UsageError
from arena.hosting import queue as upload_queue
from arena.hosting.uploads import (
    ClosedError,
    SentFile,
    TooOftenError,
    admit,
    await_uploads,
    queue_upload,
    safe_filename,
)
from arena.settings.declared import Terms
from arena.store import people as tokens
from arena.store import uploads
from arena.store.database import open_store
from arena.store.people import Person, save_people

ANN, BOB, CY = (Person(f"s{n}", None, None, bot) for n, bot in enumerate(["ann", "bob", "cy"]))
DEADLINE = datetime(2030, 3, 19, 23, 59, tzinfo=ZoneInfo("Europe/Prague"))
SECOND = timedelta(seconds=1)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path, write=True) as store:
        save_people(store, [ANN, BOB, CY])
        yield store


def send(store, person, name="bot.py", terms=Terms()):  # noqa: B008
    return queue_upload(store.folder, terms, person, SentFile(name, 4, io.BytesIO(b"pass")))


def statuses(store):
    return [status for (status,) in store.sql("SELECT status FROM uploads")]


def test_a_token_is_shown_once_and_can_be_replaced(store):
    contest = Arena(store.folder)
    ann, bob, _ = contest.invite(url="https://example.org/cup")
    assert ann.link == f"https://example.org/cup/me.html#token={ann.token}"
    assert contest.invite() == []
    assert tokens.holder_of(store, tokens.cookie_for(ann.token), cookie=True) == ANN.id

    with pytest.raises(NotFoundError):
        contest.invite(renew=[BOB.id, "nobody"])
    (renewed,) = contest.invite(renew=ANN.id)

    found = [tokens.holder_of(store, each.token) for each in (ann, renewed, bob)]
    assert found == [None, ANN.id, BOB.id]
    assert tokens.holder_of(store, tokens.cookie_for(ann.token), cookie=True) is None


def test_the_deadline_is_the_later_of_the_contests_and_a_persons(store):
    terms = Terms(deadline=DEADLINE)
    extended = replace(ANN, deadline=(DEADLINE + 60 * SECOND).astimezone(UTC))

    admit(terms, store, replace(ANN, deadline=DEADLINE - 60 * SECOND), DEADLINE)
    admit(terms, store, extended, DEADLINE + SECOND)
    with pytest.raises(ClosedError, match="2030-03-19 23:59 Europe/Prague"):
        admit(terms, store, ANN, DEADLINE + SECOND)
    with pytest.raises(ClosedError, match="2030-03-20 00:00 Europe/Prague"):
        admit(terms, store, extended, DEADLINE + 61 * SECOND)


@pytest.mark.parametrize("sent", [SentFile("bot.py", 0, io.BytesIO()), 1])
def test_neither_a_file_nor_going_back_is_queued_after_the_deadline(store, sent):
    with pytest.raises(ClosedError):
        queue_upload(store.folder, Terms(deadline=datetime.now(UTC) - SECOND), ANN, sent)
    assert not statuses(store) and not any((store.folder / "uploads").iterdir())


def test_a_team_shares_its_uploads_of_any_24_hours(store):
    terms, mate = Terms(uploads_a_day=2), replace(BOB, bot="ann")
    for hours in (0, 5):
        uploads.add_upload(store, "ann", ANN.id, DEADLINE + timedelta(hours=hours), 1)

    with pytest.raises(TooOftenError, match="17 h 30 min") as refusal:
        admit(terms, store, mate, DEADLINE + timedelta(hours=6.5))
    admit(terms, store, CY, DEADLINE + timedelta(hours=6.5))
    admit(terms, store, mate, DEADLINE + timedelta(hours=6.5) + refusal.value.seconds * SECOND)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("\u202e./\\\0\n a:é"))
def test_a_file_name_stays_in_its_folder(sent):
    try:
        name = safe_filename(sent)
    except UsageError:
        return
    assert name not in ("", ".", "..") and not set(name) & set("/\\\0\n")


def test_the_file_and_its_folders_are_synced_before_the_row(store, monkeypatch, needs_linux):
    synced = []

    def note(descriptor):
        assert not statuses(store)
        synced.append(os.readlink(f"/proc/self/fd/{descriptor}"))  # noqa: PTH115

    monkeypatch.setattr(os, "fsync", note)
    path = store.folder / uploads.find_upload(store, send(store, ANN, r"C:\x\a.py").id).path

    assert path.name == "a.py" and path.read_bytes() == b"pass"
    assert synced == list(map(str, [path, path.parent, path.parent.parent, store.folder]))


def test_only_files_without_a_row_are_swept(store):
    send(store, ANN, "kept.py")
    uploads.save_file(store, "half.py", io.BytesIO())
    uploads.sweep_files(store)
    assert [path.name for path in store.folder.glob("uploads/*/*")] == ["kept.py"]


@pytest.fixture
def work_off(store, monkeypatch):
    """Runs the queue on one core, with a function in place of the check."""
    monkeypatch.setattr(upload_queue.machine, "core_count", lambda: 1)
    monkeypatch.setattr(upload_queue, "_SPARE_BYTES", 0)
    monkeypatch.setattr(upload_queue, "_TURN_SECONDS", 0.01)
    monkeypatch.setattr(upload_queue, "_PAUSES", (0.01, 0.01))

    def run(check):
        def enter(context, entries, *, record, **_):
            row = SubmitRow("", entries[0].name, check(entries[0].label))
            with open_store(context.folder, write=True) as own:
                record(own, row)
            return [row]

        monkeypatch.setattr(upload_queue, "enter", enter)
        trio.run(upload_queue.UploadQueue(Context(store.folder)).run, True)

    return run


def test_a_slow_check_holds_up_only_its_own_bots_later_uploads(store, work_off):
    for person, name in [(ANN, "slow"), (ANN, "newer"), (BOB, "other"), (BOB, "last")]:
        send(store, person, name)
    ended, others_done = [], threading.Event()

    def check(name):
        assert name != "slow" or others_done.wait(30)
        ended.append(name)
        if name == "last":
            others_done.set()
        return "new"

    work_off(check)
    assert ended == ["other", "last", "slow", "newer"]


def test_the_hosts_trouble_is_tried_again_and_is_never_a_refusal(store, work_off, caplog):
    for name in ("good", "bad"):
        send(store, ANN, name)
    tried = []

    def check(name):
        tried.append(name)
        if len(tried) < 8:
            raise HostError("/private/path is full")
        return "new" if name == "good" else "refused"

    work_off(check)
    assert tried == ["good"] * 8 + ["bad"]
    assert statuses(store) == ["new", "refused"]
    assert {path.name for path in store.folder.glob("uploads/*/*")} == {"good"}
    assert uploads.find_upload(store, 1).remark is None and "/private" in caplog.text


def test_a_verdict_that_comes_after_a_cancellation_is_dropped(store, work_off):
    for name in ("first", "second"):
        send(store, ANN, name)

    def check(name):
        if name == "first":
            Arena(store.folder).cancel(ANN.id, upload=1)
        return "new"

    work_off(check)
    assert statuses(store) == ["refused", "new"]
    assert "organiser cancelled" in uploads.find_upload(store, 1).remark


def test_only_a_waiting_upload_of_that_bot_can_be_cancelled(store):
    send(store, ANN)
    for bot, upload in [("bob", None), ("bob", 1), ("ann", 2)]:
        with pytest.raises(NotFoundError, match="it holds upload 1 of ann"):
            Arena(store.folder).cancel(bot, upload=upload)
    assert statuses(store) == ["queued"]


def test_a_disqualified_bots_uploads_leave_the_queue(store):
    for person in (ANN, BOB, ANN):
        send(store, person)
    Arena(store.folder).disqualify("ann")
    assert [each.name for each in uploads.waiting_uploads(store)] == ["bob"]


def test_a_tournament_waits_for_the_uploads_before_it_and_no_others(store, monkeypatch, caplog):
    caplog.set_level("INFO", "arena")
    first, naps = uploads.find_upload(store, send(store, ANN).id), []

    def nap(seconds):
        naps.append(send(store, BOB))
        if len(naps) == 2:
            uploads.save_status(store, replace(first, status="new"))

    monkeypatch.setattr("arena.hosting.uploads.time.sleep", nap)
    with ExitStack() as host:
        assert uploads.take_lock(store, uploads.CHECKING, host)
        await_uploads(context_of(Arena(store.folder)), store)
    assert statuses(store) == ["new", "queued", "queued"]
    assert "upload 1 of ann; `cancel('ann', upload=1)`" in caplog.text


@pytest.mark.parametrize(
    ("paths", "flags", "words"),
    [
        (["a.py", "b.py"], {}, "single path"),
        (["a.py"], {"force": True}, "leave out `force=`"),
        (["a.py"], {}, "ARENA_TOKEN"),
    ],
)
def test_mistakes_in_sending(tmp_path, monkeypatch, paths, flags, words):
    monkeypatch.delenv("ARENA_TOKEN", raising=False)
    with pytest.raises(UsageError, match=words):
        Arena(tmp_path).submit(*paths, to="http://127.0.0.1/", **flags)


@pytest.mark.parametrize("line", ["", "build-network = true"])
def test_contestants_are_given_the_rules_that_a_host_really_applies(tmp_path, monkeypatch, line):
    (tmp_path / "arena.toml").write_text(f'seed = "secret"\ngame = "cobweb"\n{line}')
    monkeypatch.chdir(tmp_path)  # a file that was only found cannot allow the network

    assert (
        context_of(Arena()).config.public_text(hosted=True)
        == 'game = "cobweb"\nbuild-network = false\n'
    )
