"""Games are found through their entry points."""

import pytest

from arena.errors import ArenaError
from arena.games.registry import find_rules, installed_games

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
        ("from arena.games import Rules\nclass Game(Rules): pass", "abstract"),
        (A_GAME.replace("extra", "other"), "its rules call it 'other'"),
    ],
)
def test_a_broken_plug_in_is_named_and_the_other_games_work(install_game, caplog, source, cause):
    install_game("extra", source)
    assert "extra" not in installed_games()
    assert {"cobweb", "hovnival"} <= set(installed_games())
    [warning] = caplog.messages
    assert "'extra' of the package plugin-extra" in warning
    assert cause in warning
