import os
import stat
import zipfile

import pytest

from arena.errors import ArenaError
from arena.submissions.build import take_in
from tests.submissions.files import names_in, write, write_zip, zip_entry

BOT = {"bot.py": "print()", "data/váhy.bin": "123"}
LITTER = {
    ".git/HEAD": "",
    ".gitignore": "*.bin",
    ".DS_Store": "",
    "._bot.py": "",
    "bot.py~": "",
    "data/Thumbs.db": "",
    "__pycache__/bot.cpython-311.pyc": "",
    ".mypy_cache/x": "",
    "my-env/pyvenv.cfg": "",
    "my-env/lib/six.py": "",
    "old-results/arena.db": "",
    "old-results/output/1.txt": "",
}
LINK = stat.S_IFLNK | 0o777


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def test_a_file_is_the_same_wherever_and_whenever_it_was_saved(tmp_path, file_store):
    first = write(tmp_path / "a", {"coin.py": "1", "neighbour.txt": ""}) / "coin.py"
    second = write(tmp_path / "b", {"coin.py": "1"}) / "coin.py"
    os.utime(second, (0, 0))
    second.chmod(0o700)
    program = take_in(first, file_store)
    assert program == take_in(second, file_store) == take_in(second.parent, file_store)
    assert names_in(file_store.folder(program.files)) == ["coin.py"]
    second.write_text("2")
    assert take_in(second, file_store).source != program.source


@pytest.mark.parametrize(
    "files",
    [
        BOT,
        BOT | LITTER,
        under("top/", BOT | LITTER) | {"top/": "", "__MACOSX/top/._bot.py": ""},
        under("./twice/wrapped/", BOT),
        {"top\\bot.py": "print()", "top\\data\\": "", "top\\data\\váhy.bin": "123"},
        {"bot.py": "print()", "data/va\u0301hy.bin": "123"},
    ],
)
def test_a_zip_is_the_same_as_its_folder(tmp_path, file_store, files):
    program = take_in(write_zip(tmp_path / "entry.ZIP", files), file_store)
    assert program == take_in(write(tmp_path / "entry", BOT | LITTER), file_store)
    assert names_in(file_store.folder(program.files)) == sorted(BOT)


def test_a_zip_with_undeclared_utf8_names(tmp_path, file_store):
    path = write_zip(tmp_path / "entry.zip", {"XXofie.py": ""})
    path.write_bytes(path.read_bytes().replace(b"XX", "Ž".encode()))
    assert take_in(path, file_store).manifest.script == "Žofie.py"


def test_a_folder_that_only_wraps_a_zip(tmp_path, file_store):
    archive = write_zip(write(tmp_path / "ann", {".DS_Store": ""}) / "homework.zip", BOT)
    assert take_in(archive.parent, file_store) == take_in(archive, file_store)


def test_the_path_of_bot_toml_stands_for_its_folder(tmp_path, file_store):
    folder = write(tmp_path / "entry", BOT | {"bot.toml": ""})
    assert take_in(folder / "bot.toml", file_store) == take_in(folder, file_store)


def test_the_shelf_is_no_part_of_a_bot_around_it(tmp_path, file_store):
    write(tmp_path, BOT)
    assert take_in(tmp_path, file_store) == take_in(tmp_path, file_store)


@pytest.mark.parametrize("pack", [write, write_zip])
@pytest.mark.parametrize(("build", "kept"), [("", True), ('build = "make"', False)])
def test_what_a_build_makes_is_kept_only_without_one(tmp_path, file_store, pack, build, kept):
    made = {"node_modules/a/index.js": "", "target/CACHEDIR.TAG": "", "target/bot": ""}
    path = pack(tmp_path / "entry.zip", {"bot.toml": f'command = "x"\n{build}', **made})
    stored = names_in(file_store.folder(take_in(path, file_store).source))
    assert stored == ["bot.toml", *(made if kept else [])]


def test_links_inside_the_folder_are_kept(tmp_path, file_store):
    folder = write(tmp_path / "entry", BOT)
    links = {"latest.bin": "data/váhy.bin", "data/top": "..", "alias": "data", "loop": "loop"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    program = take_in(folder, file_store)
    assert (file_store.folder(program.files) / "alias/top/latest.bin").read_text() == "123"
    zipped = under("top/", BOT) | {zip_entry(f"top/{n}", LINK): to for n, to in links.items()}
    assert take_in(write_zip(tmp_path / "entry.zip", zipped), file_store) == program


@pytest.mark.parametrize("target", ["../secret", "{tmp}/secret", "here/..", "../missing"])
def test_a_link_out_of_a_folder_is_refused(tmp_path, file_store, target):
    write(tmp_path, {"secret": "x"})
    folder = write(tmp_path / "entry", BOT)
    (folder / "here").symlink_to(".")
    (folder / "out").symlink_to(target.format(tmp=tmp_path))
    with pytest.raises(ArenaError, match="'out', which leads outside"):
        take_in(folder, file_store)
    assert not file_store.root.exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../escaped.py": ""}, "outside"),
        ({"a\\..\\..\\escaped.py": ""}, "outside"),
        ({"/escaped.py": ""}, "outside"),
        ({"C:\\escaped.py": ""}, "outside"),
        ({zip_entry("top/out", LINK): "../../secret"}, "outside"),
        ({zip_entry("top/out", LINK): ".."}, "outside"),
        ({zip_entry("top/out", LINK): "/secret"}, "outside"),
        ({zip_entry("top/in", LINK): ".", "top/in/x": ""}, "both a file and a folder"),
        ({zip_entry("top/pipe", stat.S_IFIFO): ""}, "pipe, socket or device"),
        ({"top/bot.py/x": ""}, "both a file and a folder"),
        ({"top/./bot.py": "another"}, "twice"),
        ({"top/é": "1", "top/e\u0301": "2"}, "look the same"),
        ({"top/" + "x" * 256: ""}, "too long"),
        ({"x/" * 500 + "x": ""}, "too long"),
        ({f"top/{number}": "" for number in range(10_000)}, "over 10,000 files"),
    ],
)
def test_a_bad_zip_is_refused(tmp_path, file_store, files, message):
    with pytest.raises(ArenaError, match=message):
        take_in(write_zip(tmp_path / "e.zip", {"top/bot.py": ""} | files, 0), file_store)
    assert names_in(tmp_path) == ["e.zip"]


def zip_with_index_field(path, offset, value):
    """A zip whose index tells a lie about its one file."""
    data = bytearray(write_zip(path, {"bot.py": bytes(100_000)}).read_bytes())
    start = data.index(b"PK\1\2") + offset
    data[start : start + len(value)] = value
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("offset", "value", "message"),
    [
        (24, (501 << 20).to_bytes(4, "little"), "over 500 MB"),
        (24, (10).to_bytes(4, "little"), "damaged"),
        (16, b"\0\0\0\0", "damaged"),
        (0, b"??", "damaged"),
        (8, b"\1", "password"),
        (10, bytes([zipfile.ZIP_BZIP2]), "Deflate"),
    ],
)
def test_bombs_and_unreadable_zips(tmp_path, file_store, offset, value, message):
    with pytest.raises(ArenaError, match=message):
        take_in(zip_with_index_field(tmp_path / "e.zip", offset, value), file_store)
    assert names_in(tmp_path) == ["e.zip"]


def test_a_zip_with_a_huge_index_is_not_parsed(tmp_path, file_store):
    entries = [zipfile.ZipInfo(str(number)) for number in range(300)]
    for entry in entries:
        entry.comment = bytes(60_000)
    with pytest.raises(ArenaError, match="far too many"):
        take_in(write_zip(tmp_path / "e.zip", dict.fromkeys(entries, "")), file_store)


@pytest.mark.parametrize(("megabytes", "links"), [(501, 0), (200, 2)])
def test_a_folder_past_the_size_limit(tmp_path, file_store, megabytes, links):
    folder = write(tmp_path / "entry", {"bot.py": "", "weights": ""})
    os.truncate(folder / "weights", megabytes << 20)
    for number in range(links):
        (folder / str(number)).symlink_to("weights")
    with pytest.raises(ArenaError, match="over 500 MB"):
        take_in(folder, file_store)


def test_a_pipe_is_refused_without_being_opened(tmp_path, file_store):
    folder = write(tmp_path / "entry", BOT)
    os.mkfifo(folder / "pipe.py")
    for path in (folder, folder / "pipe.py"):
        with pytest.raises(ArenaError, match="pipe, socket or device"):
            take_in(path, file_store)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cion.py", "did you mean 'coin.py'"),
        ("nowhere/coin.py", "check the path"),
        ("bot.rb", "folder with a bot.toml"),
        ("x" * 300, "cannot be read|There is no file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_path_that_is_no_bot(tmp_path, file_store, name, message):
    write(tmp_path, {"coin.py": "", "bot.rb": ""})
    with pytest.raises(ArenaError, match=message):
        take_in(tmp_path / name, file_store)
