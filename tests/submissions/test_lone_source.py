"""One C++, Java or JavaScript file is a bot."""

import pytest

from arena.entries.new import write_starter
from arena.errors import ArenaError
from arena.submissions.build import take_in
from tests.submissions.files import names_in, write, write_zip


@pytest.mark.parametrize(
    ("lang", "source", "saved_as"),
    [
        ("cpp", "bot.cpp", "Mine (1).CC"),
        ("java", "Bot.java", "Bot-1.java"),
        ("js", "bot.mjs", "a.js"),
    ],
)
def test_it_is_the_starter_however_it_is_named_or_packed(
    tmp_path, file_store, lang, source, saved_as
):
    starter = write_starter(str(tmp_path / "starter"), None, lang)
    files = {saved_as: (starter / source).read_text(), "report.pdf": ""}
    folder = write(tmp_path / "hand-in", files)
    forms = folder / saved_as, folder, write_zip(tmp_path / "hand-in.zip", files)
    assert {take_in(each, file_store) for each in forms} == {take_in(starter, file_store)}


@pytest.mark.parametrize(
    ("name", "text", "stored", "runs"),
    [
        ("a.java", "\ufeffpublic class Spider {}\r\nclass Web {}", "Spider.java", "Spider"),
        ("a.java", "class Web {}\nclass Main { void main() {} }\nclass Z {}", "Main.java", "Main"),
        ("a.js", 'const readline = require("readline");', "bot.cjs", "bot.cjs"),
    ],
)
def test_it_gets_the_name_that_its_tools_need(tmp_path, file_store, name, text, stored, runs):
    program = take_in(write(tmp_path, {name: text}) / name, file_store)
    assert set(names_in(file_store.folder(program.files))) == {stored, "bot.toml"}
    assert program.manifest.command[-1] == runs
    assert not program.manifest.build or program.manifest.build[-1] == stored


def test_several_sources_need_a_manifest(tmp_path, file_store):
    with pytest.raises(ArenaError, match=r"bot\.toml"):
        take_in(write(tmp_path / "two", {"a.cpp": "", "b.cpp": ""}), file_store)
