"""A Python file becomes a bot however it was saved, and a mistake in it is named with its line."""

import textwrap

import pytest

from arena.errors import ArenaError
from arena.sdk import load_bot, play_game
from arena.sdk.loading import games_at_once

FIRST = """\
# Žofie's bot
from arena.sdk import Bot

class First(Bot):
    def act(self, turn):
        return turn.legal[0]
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "only to have the path restored")

    def load(source, name="mine.py"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return load_bot(tmp_path / name)

    return load


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (FIRST.encode("utf-8-sig"), "mine.py"),
        (FIRST.encode("utf-16"), "mine.py"),
        (FIRST.replace("\n", "\r\n"), "Můj Bot.PY"),
        (FIRST.replace("\n", "\r"), "mine.py"),
        (f"import random\nassert random.Random\n{FIRST}", "random.py"),
        (f"{FIRST}\nclass _Helper(Bot): pass", "mine.py"),
        (f"{FIRST}\nclass Heir(First): pass", "mine.py"),
        (f"{FIRST}    games = 'Cobweb'", "mine.py"),
    ],
)
def test_these_all_play_like_the_clean_file(load, source, name):
    clean, saved = load(FIRST, "clean.py"), load(source, name)
    assert play_game("cobweb", [saved] * 2, seed=1) == play_game("cobweb", [clean] * 2, seed=1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (FIRST.replace("turn):", "turn)"), r"mine\.py, line 5: expected ':'; correct the syntax"),
        (f"\nimport torchh\n{FIRST}", r"mine\.py, line 2: there is no module 'torchh'.*bot\.toml"),
        (f"{FIRST}1 / 0", r"mine\.py, line 7: ZeroDivisionError"),
        (f"{FIRST}\0", r"mine\.py: .*null bytes"),
        ("x = 1", r"mine\.py has no Bot class; write"),
        (FIRST + FIRST.replace("First", "Other"), r"First \(line 4\) and Other \(line 10\); keep"),
        (FIRST.replace("act", "play"), r"mine\.py: the class First \(line 4\) has no method act"),
        (FIRST.replace("return ", ""), r"mine\.py, line 5: act returned nothing; end every path"),
        (f"{FIRST}    games = ['cobwbe']", "did you mean 'cobweb'"),
        (FIRST.encode("cp1250"), r"mine\.py is not UTF-8 text"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_cure(load, source, message):
    with pytest.raises(ArenaError, match=message):
        play_game("cobweb", [load(source)] * 2)


@pytest.mark.parametrize(
    "own",
    [
        "games_at_once = 0",
        "games_at_once = []",
        "games_at_once = -1",
        "games_at_once = 1.5",
        "games_at_once = 'many'",
        "games_at_once = 2**40",
        "act_many = classmethod(lambda cls, x, y: x + y)",
        "act_many = classmethod(lambda cls, *numbers: sum(numbers))",
        "def games_at_once(self): return 1",
        "def act_many(self, turns): pass",
        "act_many = classmethod(lambda cls, turns: None)",
    ],
)
def test_a_bot_may_use_the_optional_names_for_things_of_its_own(load, own):
    clean, mine = load(FIRST, "clean.py"), load(f"{FIRST}    {own}")
    assert games_at_once(mine) == 0
    assert play_game("cobweb", [mine] * 2, seed=1) == play_game("cobweb", [clean] * 2, seed=1)


@pytest.mark.parametrize("bases", ["Bot, Tools", "Tools, Bot"])
def test_a_mixin_may_use_those_names_too(load, bases):
    source = f"""
    from arena.sdk import Bot

    class Tools:
        games_at_once = -2

        @classmethod
        def act_many(cls, start, turns):
            return start + turns

    class Mine({bases}):
        def act(self, turn):
            return turn.legal[self.act_many(self.games_at_once, 2)]
    """
    clean, mine = load(FIRST, "clean.py"), load(textwrap.dedent(source))
    assert play_game("cobweb", [mine] * 2, seed=1) == play_game("cobweb", [clean] * 2, seed=1)


@pytest.mark.parametrize(
    "line",
    [
        "!pip install numpy",
        "%time x = 1",
        "%%capture",
        "files = !ls",
        "get_ipython().system('pip install numpy')",
        "from google.colab import drive",
    ],
)
def test_a_notebooks_command_is_named(load, line):
    with pytest.raises(ArenaError, match=r"mine\.py, line 2: this works only in a notebook"):
        load(f"import os\n{line}\n{FIRST}".encode("utf-16"))


def test_a_subclass_with_its_own_act_is_asked_in_place_of_its_parents_act_many(load):
    parent = """
    from arena.sdk import Bot

    class Batched(Bot):
        @classmethod
        def act_many(cls, bots, turns):
            return [turn.legal[-1] for turn in turns]

    class Mine(Batched):
        def act(self, turn):
            return turn.legal[0]
    """
    mine = load(textwrap.dedent(parent))
    assert play_game("cobweb", [mine, "random"]).moves[0][1].slot == 0


@pytest.mark.parametrize(
    ("files", "bot", "words"),
    [
        ({"mine.zip": "PK"}, "mine.zip", "load_bot cannot run mine.zip"),
        ({"mine.ipynb": "{}"}, "mine.ipynb", "load_bot cannot run mine.ipynb"),
        ({"bot.toml": 'command = "./bot"'}, ".", "which has a command or an address"),
    ],
)
def test_what_only_submit_takes_is_refused_with_the_reason(tmp_path, files, bot, words):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(ArenaError, match=words):
        load_bot(tmp_path / bot)
