"""Games are found through their entry points."""

import pytest

from arena.engine.registry import find_rules, installed_games
from arena.errors import ArenaError
from arena.games.cobweb import Cobweb

A_GAME = "from arena.games.cobweb import Cobweb\nclass Game(Cobweb): name = 'extra'"


def test_names_are_found_in_any_letter_case():
    assert find_rules("CobWeb") is find_rules("cobweb")


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(ArenaError, match="did you mean 'hovnival'"):
        find_rules("hovnivál")


def test_another_package_adds_a_game(install_game):
    install_game("extra", A_GAME)
    assert installed_games()["extra"].name == "extra"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("class Game: pass", "no subclass of arena.games.Rules"),
        ("from arena.games import Rules\nclass Game(Rules): pass", "no attribute 'name'"),
        (f"{A_GAME}; rated_by = 'scores'", "needs a method `forfeit_scores`"),
        (f"{A_GAME}; rated_by = 'points'", "`rated_by` must be"),
        (A_GAME.replace("extra", "other"), "its rules call it 'other'"),
        (f"{A_GAME}; players = 2", "`players` must be of type range"),
        (f"{A_GAME}; players = range(2, 2)", "`players` must count up from 2"),
        (f"{A_GAME}; players = range(1, 5)", "`players` must count up from 2"),
        (f"{A_GAME}; version = '1.0'", "`version` must be of type int"),
        (f"{A_GAME}; deck = (1, 2, 3)", "`deck` must hold text"),
        (f"{A_GAME}; options = {{'fast': True}}", "`options` must hold arena.games.Option"),
    ],
)
def test_a_broken_plug_in_is_named_and_the_other_games_work(install_game, caplog, source, cause):
    install_game("extra", source)
    assert "extra" not in installed_games()
    assert {"cobweb", "hovnival"} <= set(installed_games())
    [warning] = caplog.messages
    assert "'extra' of the package plugin-extra" in warning
    assert cause in warning


@pytest.mark.parametrize("name", ["cobweb", "Cobweb"])
def test_a_plug_in_cannot_take_the_name_of_a_built_in_game(install_game, caplog, name):
    install_game(name, A_GAME.replace("extra", name))
    assert type(installed_games()["cobweb"]) is type(find_rules(name)) is Cobweb
    [warning] = caplog.messages
    assert f"'{name}' of the package plugin-{name} is left out" in warning
