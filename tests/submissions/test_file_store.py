import errno
import hashlib
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena.errors import ArenaError, HostError
from arena.submissions.contents import Contents, File
from arena.submissions.file_store import FileStore
from tests.submissions.files import names_in, overwrite

FILES = {"bot.py": b"print()\n", "lib/weights": b"\0\1", "lib/__pycache__/a.pyc": b"code"}
LINKS = {"bin/bot": "bot.py", "lib64": "lib"}


def contents(files=FILES, links=LINKS):
    return Contents(
        {name: File(len(data), lambda data=data: iter([data])) for name, data in files.items()},
        links,
    )


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def snapshot(root):
    return {path: (path.lstat().st_ino, path.lstat().st_ctime_ns) for path in root.rglob("*")}


def test_the_stored_format(file_store):
    blob = sha256(b"1")
    listing = f'{{"files":{{"a/\\u017e.py":"{blob}"}},"links":{{"b/c":"a"}}}}'.encode()
    digest = file_store.put(contents({"a/ž.py": b"1"}, {"b/c": "a"}))
    assert digest == sha256(listing)
    assert file_store.listing(digest) == listing
    assert set(names_in(file_store.root)) == {
        ".gitattributes",
        ".gitignore",
        f"blobs/{blob}",
        f"blobs/{digest}",
        f"folders/{digest}/a/ž.py",
    }
    assert (file_store.root / "folders" / digest / "b/c").readlink() == Path("../a")


def test_reading_does_not_create_the_root(file_store):
    digest = sha256(b"")
    assert not file_store.has(digest)
    assert not file_store.folder(digest).exists()
    assert file_store.recall_build(digest) is None
    with pytest.raises(ArenaError, match="missing"):
        file_store.verify(digest)
    assert not file_store.root.parent.exists()


def test_identical_files_are_stored_once_and_read_only(file_store):
    first = file_store.folder(file_store.put(contents()))
    second = file_store.folder(file_store.put(contents(FILES | {"bot.py": b"new"})))
    assert (first / "lib/weights").samefile(second / "lib/weights")
    assert stat.S_IMODE((first / "bot.py").stat().st_mode) == 0o555
    # This is what lets an owner who is not root remove it all.
    assert all(
        path.stat().st_mode & stat.S_IWUSR for path in file_store.root.rglob("*") if path.is_dir()
    )


def test_a_disk_without_hard_links(file_store, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    digest = file_store.put(contents())
    file_store.verify(digest)
    assert (file_store.folder(digest) / "bot.py").stat().st_nlink == 1


def swap_for_link(folder):
    (folder / "lib").rename(folder.parent / "moved")
    (folder / "lib").symlink_to("../moved")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "bot.py").unlink(), "'bot.py' is missing"),
        (lambda folder: overwrite(folder / "lib/weights", b"\1\0"), "'lib/weights' was altered"),
        (lambda folder: overwrite(folder / "lib/__pycache__/a.pyc", b""), "was altered"),
        (lambda folder: (folder / "lib/extra.py").touch(), "'lib/extra.py' was added"),
        (swap_for_link, "'lib' was added"),
        (shutil.rmtree, "missing"),
        (lambda folder: overwrite(folder.parents[1] / "blobs" / folder.name, b"{}"), "list"),
    ],
)
def test_damage_is_reported_left_alone_and_repaired_by_storing_again(file_store, damage, message):
    digest = file_store.put(contents())
    damage(file_store.folder(digest))
    before = snapshot(file_store.root)
    with pytest.raises(ArenaError, match=message):
        file_store.verify(digest)
    assert snapshot(file_store.root) == before
    assert file_store.put(contents()) == digest
    file_store.verify(digest)
    assert (file_store.folder(digest) / "lib64/weights").read_bytes() == b"\0\1"


def test_a_file_is_hashed_again_once_it_changes(file_store, monkeypatch):
    digest = file_store.put(contents({"weights": b"1"}, {}))
    weights = file_store.folder(digest) / "weights"
    stored = weights.stat()
    monkeypatch.setattr("time.time", lambda: stored.st_ctime + 60)
    file_store.verify(digest)
    while weights.stat().st_ctime_ns == stored.st_ctime_ns:
        overwrite(weights, b"2")
    os.utime(weights, ns=(stored.st_atime_ns, stored.st_mtime_ns))
    with pytest.raises(ArenaError, match="altered"):
        file_store.verify(digest)


def test_bytecode_may_come_and_go(file_store):
    folder = file_store.folder(digest := file_store.put(contents()))
    (folder / "lib/__pycache__/a.pyc").rename(folder / "lib/__pycache__/b.pyc")
    file_store.verify(digest)


def by_cp(source, copy):
    subprocess.run(["cp", "-R", source, copy], check=True)


def by_zip(source, copy):
    shutil.unpack_archive(shutil.make_archive(copy, "zip", source), copy)


def by_following_links(source, copy):
    shutil.copytree(source, copy, copy_function=shutil.copyfile)


def by_git(source, copy):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    (source / ".gitignore").write_text("lib\n")
    git = ["git", "-C", source, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    git += ["-c", "commit.gpgsign=false"]
    clone = ["clone", "-c", "core.autocrlf=true", "-c", "core.symlinks=false", ".", copy]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Results"], clone):
        subprocess.run(git + arguments, check=True, capture_output=True)


@pytest.mark.parametrize("carry", [by_cp, by_zip, by_following_links, by_git])
def test_a_copy_of_the_results_folder_works(tmp_path, file_store, carry):
    digest, empty = file_store.put(contents()), file_store.put(contents({}, {}))
    carry(file_store.root.parent, tmp_path / "copy")
    shutil.rmtree(file_store.root)
    copy = FileStore(tmp_path / "copy" / file_store.root.name)
    copy.verify(digest)
    copy.verify(empty)
    assert copy.folder(empty).is_dir()
    folder = copy.folder(digest)
    assert (folder / "bin/bot").resolve() == folder / "bot.py"
    assert (folder / "lib64").resolve() == folder / "lib"
    assert (folder / "bot.py").stat().st_mode & stat.S_IXUSR
    copy.verify(digest)


def test_a_worker_fetches_only_what_it_lacks(tmp_path, file_store):
    worker = FileStore(tmp_path / "worker")
    for files, lacking in ((FILES, FILES.values()), (FILES | {"bot.py": b"new"}, [b"new"])):
        listing = file_store.listing(digest := file_store.put(contents(files)))
        assert worker.missing_blobs(listing) == sorted(map(sha256, lacking))
        with pytest.raises(ArenaError, match="missing"):
            worker.assemble(listing)
        assert not worker.has(digest)
        for blob in worker.missing_blobs(listing):
            worker.add_blob(file_store.blob_path(blob).read_bytes())
        assert worker.assemble(listing) == digest
        assert worker.has(digest)
        worker.verify(digest)


@pytest.mark.parametrize(
    "listing",
    [
        {"files": {"../out": sha256(b"")}, "links": {}},
        {"files": {"/out": sha256(b"")}, "links": {}},
        {"files": {"a": "../../out"}, "links": {}},
        {"files": {}, "links": {"a": ".."}},
        {"files": {}, "links": {"a": ".", "a/b": "."}},
        {"files": {}, "links": {"a": 1}},
        [],
    ],
)
def test_a_listing_cannot_reach_outside(file_store, listing):
    file_store.add_blob(b"")
    with pytest.raises(ArenaError, match="not valid"):
        file_store.assemble(json.dumps(listing).encode())


def test_writers_at_once(file_store):
    def store(number):
        digest = file_store.put(contents(FILES | {"version": bytes([number % 3])}))
        file_store.verify(digest)
        return digest

    with ThreadPoolExecutor(8) as pool:
        digests = set(pool.map(store, range(24)))
    assert digests == {folder.name for folder in (file_store.root / "folders").iterdir()}
    assert len(digests) == 3


KILLED_AT_A_STEP = """
import itertools, os, pathlib, signal, sys
from arena.submissions.contents import Contents
from arena.submissions.contents import File
from arena.submissions.file_store import FileStore

steps = itertools.count(1)

def count_step(event, _):
    if event in ("os.rename", "os.link", "os.chmod") and next(steps) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count_step)
FileStore(pathlib.Path(sys.argv[1])).put(Contents({"a": File(1, lambda: iter([b"1"]))}))
"""


def test_a_kill_at_any_step_leaves_nothing_half_done(tmp_path):
    digest = FileStore(tmp_path / "whole").put(contents({"a": b"1"}, {}))
    for step in range(1, 20):
        file_store = FileStore(tmp_path / str(step))
        writer = subprocess.run(
            [sys.executable, "-c", KILLED_AT_A_STEP, file_store.root, str(step)]
        )
        if writer.returncode == 0:
            break
        assert writer.returncode == -signal.SIGKILL
        assert all(
            sha256(blob.read_bytes()) == blob.name for blob in file_store.root.glob("blobs/*")
        )
        if file_store.has(digest):
            file_store.verify(digest)
        file_store.verify(file_store.put(contents({"a": b"1"}, {})))
        assert not list((file_store.root / "tmp").iterdir())
    assert step > 5
    file_store.verify(digest)


def test_a_file_that_changes_while_it_is_stored(file_store):
    versions = iter([b"1", b"2"])
    with pytest.raises(ArenaError, match="changed"):
        file_store.put(Contents({"a": File(1, lambda: iter([next(versions)]))}))
    assert not list(file_store.root.glob("blobs/*"))


def test_trouble_in_writing_is_the_hosts(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HostError, match="cannot be written"):
        FileStore(tmp_path / "file" / "file_store").put(contents())
