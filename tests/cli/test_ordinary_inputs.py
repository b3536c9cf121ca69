"""What people really type or save either works, or gets a message that names the cause."""

import click

from arena.cli import SUMMARIES
from arena.cli import arena as group
from arena.runtime.program import Manifest
from arena.submissions.remarks import remarks_on

TUNABLE = """
from arena.sdk import Bot, Param

class Mine(Bot):
    k = Param(0, low=0, high=1)

    def act(self, turn):
        print("k is", self.k)
        return turn.legal[0]
"""


def test_submit_names_the_cause_of_a_path_with_values_or_an_extra_ending(arena):
    arena.write("mine.py", TUNABLE)
    arena.write("coin.py.txt", TUNABLE)
    with_values, saved_as_text = arena.json("submit", "mine.py:k=1", "coin.py.txt", code=1)
    assert "write the values into mine.py" in with_values["remark"]
    assert "rename it to coin.py." in saved_as_text["remark"]


def test_a_bots_output_includes_its_games_with_other_values(arena):
    arena.write("mine.py", TUNABLE)
    arena("tournament", "mine.py:k=1", "random", "--game", "cobweb", "--deals", 1, "--jobs", 1)
    assert "k is 1" in arena("output", "mine").stdout


def test_csv_is_utf_8_under_any_locale(arena):
    arena.write("class.csv", "id,name\n1,Zoë Example\n")
    in_ascii = arena.within("env", "LC_ALL=C", "PYTHONIOENCODING=ascii")
    assert "Zoë" in in_ascii("roster", "class.csv", "--csv").stdout


def test_every_command_that_reads_settings_takes_a_config():
    for name in SUMMARIES.keys() - {"rules"}:
        command = group.get_command(click.Context(group), name)
        flags = {flag for each in command.params for flag in each.opts}
        assert "--config" in flags, name


def test_a_starter_is_for_the_game_of_the_settings_that_are_named(arena):
    arena.write("other.toml", 'game = "hovnival"')
    arena("new", "mine", "--config", "other.toml")
    assert 'games = ["hovnival"]' in (arena.folder / "mine.py").read_text()


def test_a_package_that_is_only_installed_here_gets_a_remark(tmp_path):
    (tmp_path / "bot.py").write_text("import json, numpy, helper, not_installed")
    (tmp_path / "helper.py").write_text("def f():\n    from yaml.cyaml import CLoader")
    (remark,) = remarks_on(Manifest(script="bot.py"), tmp_path)
    assert "imports yaml" in remark and "list pyyaml in a requirements.txt" in remark.lower()
    assert remarks_on(Manifest(script="bot.py", requirements=("pyyaml>=6",)), tmp_path) == []
