import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from arena.cli.new import new
from arena.engine.registry import game_entry_points
from arena.errors import ArenaError
from arena.sdk import load_bot, play_game
from arena.shipped import house_bots, shipped
from arena.submissions.build import take_in
from arena.submissions.file_store import FileStore
from tests.examples.plug_ins import entry_points_of
from tests.submissions.files import names_in


@pytest.fixture
def arena_new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(new, words, catch_exceptions=False).output


@pytest.mark.parametrize("game", game_entry_points())
def test_the_python_starter_plays(arena_new, game):
    arena_new("mine", "--game", game.upper())
    bot = load_bot("mine.py")
    assert bot.games == [game]
    assert 1 in play_game(game, [bot, bot]).places


def test_without_a_game_the_starter_plays_any(arena_new):
    arena_new("bots/mine.py")
    assert not load_bot("bots/mine.py").games


@pytest.mark.parametrize(
    ("lang", "path"), [("python", "Žofie's bot.py"), ("node", "./Žofie's bot")]
)
def test_the_next_commands_can_be_pasted(arena_new, lang, path):
    lines = arena_new("Žofie's bot", "--lang", lang).splitlines()
    assert [shlex.split(line) for line in lines[-3:]] == [
        ["arena", "check", path],
        ["arena", "submit", path],
        ["arena", "tournament"],
    ]


@pytest.mark.parametrize(
    ("lang", "command"), [("node", ("node", "server.js")), ("other", ("./bot",))]
)
def test_a_folder_starter_is_a_submission(arena_new, tmp_path, lang, command):
    arena_new("mine", "--lang", lang, "--game", "cobweb")
    manifest = take_in(tmp_path / "mine", FileStore(tmp_path / "store")).manifest
    assert (manifest.command, manifest.games) == (command, ("cobweb",))
    protos = [name for name in names_in(shipped("proto")) if name.endswith(".proto")]
    assert names_in(tmp_path / "mine/proto") == protos


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["taken"], "exists already"),
        (["taken.py", "--lang", "node"], "exists already"),
        (["taken.py/inner"], "cannot be written"),
        (["Random"], "house bot"),
        (["a@1"], "holds '@'"),
        (["."], "empty"),
        (["mine", "--game", "cobwbe"], "did you mean 'cobweb'"),
        (["taken.py", "--rules"], "exists already"),
        ([".", "--rules"], "exists already"),
        (["taken.py/inner", "--rules"], "cannot be written"),
        (["Cobweb", "--rules"], "installed already"),
        *(([name, "--rules"], "start with a letter") for name in ("2048", "a b", "žába", "a-")),
        (["a" * 65, "--rules"], "up to 64"),
        *(([name, "--rules"], "use in Python") for name in ("pass", "random", "click", "tests")),
    ],
)
def test_a_refusal_writes_nothing(arena_new, tmp_path, words, message):
    (tmp_path / "taken.py").write_text("mine")
    with pytest.raises(ArenaError, match=message):
        arena_new(*words)
    assert names_in(tmp_path) == ["taken.py"]
    assert (tmp_path / "taken.py").read_text() == "mine"


def test_new_rules_pass_their_tests_and_play(arena_new, arena):
    arena_new("games/Last-Stone", "--rules")
    folder = arena.folder / "games" / "Last-Stone"
    environment = arena.install_games(entry_points_of(folder), folder)
    tests = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]

    tested = subprocess.run(tests, env=environment, cwd=folder, capture_output=True, text=True)
    screen = arena("play", "random", "--game", "last-stone", input="take 1\n" * 21).stdout

    assert tested.returncode == 0, tested.stdout
    assert "Human takes 1" in screen and "Place" in screen
    assert (folder / "last_stone" / "rules.md").read_text("utf-8").startswith("# Last stone\n")


def test_the_next_commands_for_rules_can_be_pasted(arena_new):
    lines = arena_new("Žofie's games/Nim", "--rules").splitlines()
    assert [shlex.split(line) for line in lines[-3:]] == [
        ["pip", "install", "pytest", "-e", "./Žofie's games/Nim"],
        ["pytest", "./Žofie's games/Nim"],
        ["arena", "play", "random", "--game", "nim"],
    ]


@pytest.mark.parametrize("flag", [("--game", "cobweb"), ("--lang", "python")])
def test_a_bots_flags_do_not_go_with_rules(arena_new, tmp_path, flag):
    assert "are for a bot" in arena_new("nim", "--rules", *flag)
    assert names_in(tmp_path) == []


def test_no_template_is_a_house_bot():
    assert not [file for file in house_bots().values() if "starters" in file.parts]
