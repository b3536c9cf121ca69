import json
import pickle
from pathlib import Path

import pytest

from arena.errors import ArenaError
from arena.runtime.program import Manifest, Program
from arena.submissions.build import default_name, take_in
from arena.submissions.names import bot_name
from tests.submissions.files import write

FULL = """\
name = "Žofie Nová"
author = "Žofie"
games = ["hovnival", "cobweb"]
command = "node 'my bot.js' --fast"
build = ["npm", "install"]
requirements = ["NumPy >= 2"]
"""
FULL_MANIFEST = Manifest(
    name="žofie-nová",
    author="Žofie",
    games=("cobweb", "hovnival"),
    command=("node", "my bot.js", "--fast"),
    build=("npm", "install"),
    requirements=("numpy>=2",),
)


@pytest.fixture
def read(tmp_path, file_store):
    return lambda files: take_in(write(tmp_path / "entry", files), file_store).manifest


@pytest.mark.parametrize(
    "files",
    [
        {"bot.toml": FULL},
        {"Bot.TOML": FULL},
        {"bot.toml": FULL.encode("utf-8-sig")},
        {"bot.toml": FULL.encode("utf-16")},
        {"bot.toml": FULL.encode("utf-16-be")},
        {"bot.toml": FULL.replace("\n", "\r\n")},
        {"bot.toml": FULL.replace("\n", "\r")},
        {"bot.toml": FULL.replace("Ž", "Z\u030c")},
        {"bot.toml": FULL.replace("games", "Games").replace("cobweb", "CobWeb")},
        {"bot.toml": FULL.replace('["hovnival", "cobweb"]', '"cobweb, hovnival"')},
        {"bot.toml": FULL.replace('"hovnival"', '"Hovnivál"')},
        {"bot.toml": FULL + 'address = ""'},
    ],
)
def test_bot_toml_reads_the_same_however_it_is_saved(read, files):
    assert read(files) == FULL_MANIFEST


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\ncomand = "x"', "bot.toml, line 2: there is no key 'comand'; did you mean 'command'"),
        ('games = ["cobwbe"]', "line 1: no game 'cobwbe' is installed; did you mean 'cobweb'"),
        ('script = "bto.py"', "did you mean 'bot.py'"),
        ('script = "../bot.py"', "has no file '../bot.py'"),
        ('script = "bot.js"', "no Python file"),
        ('name = "a"\nauthor = Ann', "bot.toml, line 2: this is not TOML"),
        ('name = "a"\ngames = [\n', "bot.toml, line 2: this is not TOML"),
        ("name = \u201ca\u201d", "straight quotes"),
        ('name = "a"\nName = "b"', "line 2: name is given twice"),
        ('[bot]\nname = "a"', "line 1: there are no sections"),
        ("name = 7", "in quotes"),
        ('name = "a@2"', "line 1: The bot name 'a@2' holds '@'"),
        ('author = "\\u001b[2J"', "printable"),
        ('command = "a"\naddress = "h:1"', "both command and address"),
        ('command = "a \'b"', "quote"),
        ('command = " "', "empty"),
        ('command = ["a\\u0000"]', "null"),
        ('build = "make && make install"', "no shell"),
        ('build = "make; make install"', "no shell"),
        ('command = "DEBUG=1 ./bot"', "no shell"),
        ('address = "http://h:1"', "host:port"),
        ('address = "h:70000"', "host:port"),
        ('address = "unix:relative"', "host:port"),
        ('address = "h:1"\nbuild = "make"', "remove build"),
        ('requirements = "needs.txt"', "no file 'needs.txt'"),
        ("name = " + "[" * 5000, "too large"),
        ("#" * 70_000, "over 64 kB"),
        ('\nauthor = "José"'.encode("cp1252"), "line 2: this is not UTF-8"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_mistake_in_bot_toml_is_named_and_nothing_is_stored(read, file_store, text, message):
    with pytest.raises(ArenaError) as error:
        read({"bot.py": "", "bot.toml": text})
    assert message in str(error.value)
    assert not file_store.root.exists()


def test_quoted_shell_characters_are_plain_arguments(read):
    manifest = read({"bot.toml": """command = "sh -c 'a && b' '|' #1" """})
    assert manifest.command == ("sh", "-c", "a && b", "|", "#1")


@pytest.mark.parametrize("address", ["localhost:50051", "[::1]:9", "unix:/run/my bot.sock"])
def test_a_remote_bot(read, address):
    files = {"bot.toml": f'address = "{address}"', "bot.py": "", "requirements.txt": "numpy"}
    assert read(files) == Manifest(address=address)


@pytest.mark.parametrize(
    ("files", "script"),
    [
        ({"Coin.PY": "", "lib/helper.py": ""}, "Coin.PY"),
        ({"helper.py": "", "main.py": "", "Bot.py": ""}, "Bot.py"),
        ({"helper.py": "", "main.py": "", "bot.toml": 'name = "x"'}, "main.py"),
        ({"bot.py": "", "src/a.py": "", "bot.toml": r"script = '.\src\A.py'"}, "src/a.py"),
    ],
)
def test_which_file_is_the_script(read, files, script):
    assert read(files).script == script


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.py": "", "b.py": ""}, "several Python files"),
        ({"bot.rb": ""}, "no Python file"),
        ({}, "no Python file"),
        ({"a.py": "", "bot.toml.txt": ""}, "rename it to bot.toml"),
    ],
)
def test_a_folder_that_does_not_say_what_to_run(read, files, message):
    with pytest.raises(ArenaError, match=message):
        read(files)


def test_requirements_have_one_spelling(read):
    frozen = """\
# from pip freeze
Typing_Extensions >= 4, <5  # for old Pythons
arena-referee @ file:///home/ann/arena
-e git+https://example.org/arena@1a2b#egg=arena_referee
-e git+https://example.org/arena.git#egg=arena
numpy (>=1.26)
grpcio==1.71.0
grpcio-tools
--extra-index-url https://example.org/cpu
torch[B, a]==2.1+CPU ;  sys_platform == "linux"
grpcio-tools
"""
    assert read({"bot.py": "", "requirements.txt": frozen.encode("utf-16")}).requirements == (
        "--extra-index-url=https://example.org/cpu",
        "grpcio-tools",
        "numpy>=1.26",
        'torch[a,b]==2.1+cpu; sys_platform == "linux"',
        "typing-extensions<5,>=4",
    )


@pytest.mark.parametrize(
    ("setting", "requirements"), [("[]", ()), ('"six"', ("six",)), ('"play.txt"', ("numpy",))]
)
def test_bot_toml_overrides_requirements_txt(read, setting, requirements):
    files = {"bot.py": "", "requirements.txt": "torch", "play.txt": "numpy"}
    assert read({**files, "bot.toml": f"requirements = {setting}"}).requirements == requirements


@pytest.mark.parametrize(
    "line",
    [
        "-e .",
        "-r other.txt",
        "--target=elsewhere",
        "--index-url file:///wheels",
        "--index-url https://example.org/${TOKEN}",
        "../package",
        "package.whl",
        "package @ https://example.org/package.zip",
        "numpy --hash=sha256:00",
        "numpy=2",
        "numpy>=1;bogus",
    ],
)
def test_options_and_paths_are_no_requirements(read, line):
    with pytest.raises(ArenaError, match=r"requirements\.txt, line 2"):
        read({"bot.py": "", "requirements.txt": f"six\n{line}\n"})


def test_the_stored_form_of_a_manifest():
    stored = (
        '{"address": null, "author": "\\u017dofie", "build": ["npm", "install"], '
        '"command": ["node", "my bot.js", "--fast"], "games": ["cobweb", "hovnival"], '
        '"name": "\\u017eofie-nov\\u00e1", "requirements": ["numpy>=2"], "script": null}'
    )
    assert json.loads(FULL_MANIFEST.to_json()).items() >= json.loads(stored).items()
    assert Manifest.from_json(stored) == FULL_MANIFEST


def test_a_program_travels_between_processes():
    program = Program(FULL_MANIFEST, "a", "b", None)
    assert pickle.loads(pickle.dumps(program)) in {program}


@pytest.mark.parametrize(
    ("text", "name"),
    [(" Ann  LEE ", "ann-lee"), ("Jose\u0301", "josé"), ("bot_2.1", "bot_2.1"), ("小明", "小明")],
)
def test_names(text, name):
    assert bot_name(text) == name


@pytest.mark.parametrize(
    "text", ["", " ", "a@1", "a/b", "a\\b", "a\nb", "a\x1b", "a\u202e", *"-=+.", " =1", "a" * 65]
)
def test_bad_names(text):
    with pytest.raises(ArenaError):
        bot_name(text)


@pytest.mark.parametrize("text", ["İpek", "STRAẞE", "ΐ", "ᾼ\u0301", "A\u00a0B"])
def test_a_name_is_its_own_spelling(text):
    assert bot_name(bot_name(text)) == bot_name(text.lower()) == bot_name(text)


def test_default_names(tmp_path, monkeypatch):
    folder = write(tmp_path / "Ann v1.2", {"bot.toml": "", "My Coin.py": "", "b.zip": ""})
    monkeypatch.chdir(folder)
    paths = [".", "bot.toml", "My Coin.py", "b.zip"]
    names = [default_name(Path(path)) for path in paths]
    assert names == ["ann-v1.2", "ann-v1.2", "my-coin", "b"]
