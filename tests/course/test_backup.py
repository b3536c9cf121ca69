"""Backups of a folder that is in use."""

import shutil
from contextlib import ExitStack
from dataclasses import replace

import pytest

from arena import Arena
from arena.engine.conditions import Conditions
from arena.engine.registry import find_rules
from arena.errors import ArenaError
from arena.store import backup, tournaments, uploads
from arena.store.bots import all_versions, verify_stored
from arena.store.database import open_store
from arena.store.people import holder_of
from tests.course.downloads import FIRST, RANDOM, lay_out
from tests.course.test_desk import enter, upload


@pytest.fixture
def course(contest, enrol):
    enrol("id,alias\n1,ann\n2,bo")
    enter(contest, "ann", {"a.py": RANDOM})
    upload(contest, "2")
    return contest


def whole(folder):
    """Gives the versions and the waiting uploads, after reading all their files."""
    with open_store(folder) as store:
        verify_stored(store, versions := all_versions(store))
        waiting = uploads.waiting_uploads(store)
    assert all((folder / each.path).read_text() == RANDOM for each in waiting)
    return [each.label for each in versions], [each.id for each in waiting]


def test_a_second_backup_adds_only_what_is_new(course, tmp_path):
    token = course.invite()[0].token
    course.backup(tmp_path / "copy")
    assert course.backup(tmp_path / "copy").new_files == 0
    enter(course, "ann", {"a.py": FIRST})

    assert course.backup(tmp_path / "copy").new_files == 2  # the file, and the list of files

    shutil.rmtree(course.folder)
    assert whole(tmp_path / "copy") == (["ann@1", "ann@2"], [1])
    with open_store(tmp_path / "copy") as store:
        assert holder_of(store, token) == "1"


def test_a_backup_is_renewed_while_a_finished_tournament_is_extended(course, tmp_path):
    plan = tournaments.Plan("round_robin", Conditions.of(find_rules("cobweb"), 2), 1, "s", True, 1)
    with open_store(course.folder, write=True) as store:
        tournaments.mark_finished(store, number := tournaments.create_tournament(store, plan))
        course.backup(tmp_path / "copy")
        tournaments.reopen(store, number, deals=2)

    course.backup(tmp_path / "copy")

    assert Arena(tmp_path / "copy").results(show="tournaments")[0].deals == 2


def test_an_interrupted_backup_leaves_the_one_before(course, tmp_path, monkeypatch):
    course.backup(tmp_path / "copy")
    enter(course, "ann", {"a.py": FIRST})

    def half(source, destination):
        destination.write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(shutil, "copy2", half)
        course.backup(tmp_path / "copy")

    assert whole(tmp_path / "copy") == (["ann@1"], [1])
    course.backup(tmp_path / "copy")
    assert whole(tmp_path / "copy") == (["ann@1", "ann@2"], [1])


def test_uploads_that_come_and_go_meanwhile(course, tmp_path, monkeypatch):
    copy_files, steps = backup._copy_files, []

    def meanwhile(source, destination, top):
        if source.parent == course.folder and steps.append(source) is None and len(steps) == 2:
            with open_store(course.folder, write=True) as store:  # the database has been copied
                for each in uploads.waiting_uploads(store):
                    uploads.save_status(store, replace(each, status="refused"))
                    uploads.remove_file(store, each.path)
        sizes = copy_files(source, destination, top)
        if steps == [source]:
            upload(course, "1")
        return sizes

    monkeypatch.setattr(backup, "_copy_files", meanwhile)
    course.backup(tmp_path / "copy")

    assert whole(tmp_path / "copy") == (["ann@1"], [1])


def test_nothing_else_is_overwritten(course, tmp_path):
    course.backup(tmp_path / "copy")
    enter(course, "bo", {"a.py": FIRST})

    with pytest.raises(ArenaError, match="has bots, uploads or tournaments that"):
        Arena(tmp_path / "copy").backup(course.folder)
    with pytest.raises(ArenaError, match="overlap"):
        course.backup(course.folder / "copy")
    with pytest.raises(ArenaError, match="holds something else"):
        course.backup(lay_out(tmp_path / "papers", {"thesis.txt": ""}))
    with open_store(tmp_path / "copy") as store, ExitStack() as held:
        uploads.take_lock(store, uploads.HOSTING, held)
        assert Arena(tmp_path / "copy").status().host.running
        with pytest.raises(ArenaError, match="is being hosted"):
            course.backup(tmp_path / "copy")
