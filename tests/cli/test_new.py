import shlex

import pytest
from click.testing import CliRunner

from arena.cli.new import new
from arena.engine.registry import game_entry_points
from arena.errors import ArenaError
from arena.sdk import load_bot, play_game
from arena.shipped import shipped
from arena.submissions.build import take_in
from arena.submissions.file_store import FileStore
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
    ],
)
def test_a_refusal_writes_nothing(arena_new, tmp_path, words, message):
    (tmp_path / "taken.py").write_text("mine")
    with pytest.raises(ArenaError, match=message):
        arena_new(*words)
    assert names_in(tmp_path) == ["taken.py"]
    assert (tmp_path / "taken.py").read_text() == "mine"
