import gzip
import random
import tarfile
from contextlib import suppress

import pytest

from arena.errors import ArenaError
from arena.submissions import tar
from arena.submissions.build import default_name, take_in
from arena.submissions.contents import Limits
from tests.submissions.files import names_in, write, write_tar

FILES = {"bot.py": "print()", "data/váhy.bin": "123", "copy": "123", "alias": "123"}


def member(name, kind=tarfile.REGTYPE, **fields):
    info = tarfile.TarInfo(name)
    for key, value in {"type": kind, **fields}.items():
        setattr(info, key, value)
    return info


@pytest.mark.parametrize("name", ["ann.tar.gz", "ann.TGZ", "ann.tar"])
def test_a_tar_is_the_same_as_its_folder(tmp_path, file_store, name):
    files = {
        member("./top", tarfile.DIRTYPE): "",
        "./top/data/váhy.bin": "123",
        "./top/bot.py": "print()",
        member("./top/copy", tarfile.LNKTYPE, linkname="./top/data/váhy.bin"): "",
        member("./top/alias", tarfile.SYMTYPE, linkname="data/váhy.bin"): "",
        "./._top": "",
        "./top/env/pyvenv.cfg": "",
        member("./top/env/bin/python", tarfile.SYMTYPE, linkname="/usr/bin/python3"): "",
    }
    path = write_tar(tmp_path / name, files)
    assert take_in(path, file_store) == take_in(write(tmp_path / "plain", FILES), file_store)
    assert default_name(path) == "ann"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../escaped.py": ""}, "outside"),
        ({"/escaped.py": ""}, "outside"),
        ({member("out", tarfile.SYMTYPE, linkname="../secret"): ""}, "outside"),
        ({member("out", tarfile.LNKTYPE, linkname="/secret"): ""}, "outside"),
        ({member("in", tarfile.SYMTYPE, linkname="."): "", "in/x": ""}, "both a file and a folder"),
        ({member("pipe", tarfile.FIFOTYPE): ""}, "pipe, socket or device"),
        ({member("disk", tarfile.BLKTYPE): ""}, "pipe, socket or device"),
        ({"./bot.py": "another"}, "twice"),
        ({"x/" * 500 + "x": ""}, "too long"),
        ({member("x", pax_headers={"comment": "a" * 100_000}): ""}, "damaged"),
    ],
)
def test_a_bad_tar_is_refused(tmp_path, file_store, files, message):
    with pytest.raises(ArenaError, match=message):
        take_in(write_tar(tmp_path / "e.tgz", {"bot.py": ""} | files), file_store)
    assert names_in(tmp_path) == ["e.tgz"]


def test_the_limits_hold_before_anything_is_unpacked(tmp_path, file_store, monkeypatch):
    monkeypatch.setattr(tar, "WHOLE_TAR", Limits(files=5, megabytes=3))
    monkeypatch.setattr("arena.submissions.intake.SUBMISSION_LIMITS", Limits(3, megabytes=1))
    monkeypatch.delattr("arena.submissions.contents.Spool.add")
    for files, message in [
        ({"big": bytes(2 << 20)}, "over 1 MB"),
        (dict.fromkeys("abcd", ""), "over 3 files"),
        (dict.fromkeys([".git/a", ".git/b"], bytes(2 << 20)), "over 3 MB"),
        ({f".git/{number}": "" for number in range(6)}, "over 5 files"),
    ]:
        with pytest.raises(ArenaError, match=message):
            take_in(write_tar(tmp_path / "e.tgz", files), file_store)


def test_a_damaged_tar_is_refused_or_read_whole(tmp_path, file_store):
    path, rng = tmp_path / "e.tar", random.Random(1)
    whole = take_in(write_tar(path, FILES), file_store)
    plain = path.read_bytes()
    packed = gzip.compress(plain)
    for cut in (b"", plain[:1024], plain[:1500], packed[:-4], plain[:1024] + b"?" + plain[1025:]):
        path.write_bytes(cut)
        with pytest.raises(ArenaError, match="damaged"):
            take_in(path, file_store)
    for _ in range(100):
        data = bytearray(packed)
        data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        with suppress(ArenaError):
            assert take_in(path, file_store) == whole
