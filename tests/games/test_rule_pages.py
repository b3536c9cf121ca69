"""A game's rule page names all that a bot's author meets."""

import dataclasses
from importlib import import_module
from importlib.resources import files

import pytest

from arena.engine.registry import find_rules


@pytest.mark.parametrize("game", ["cobweb", "hovnival"])
def test_the_page_has_every_option_type_and_field(game):
    package, rules = import_module(f"arena.games.{game}"), find_rules(game)
    page = (files(package) / "rules.md").read_text(encoding="utf-8")
    names = {*rules.options, *package.__all__} - {type(rules).__name__}
    for value in map(vars(package).get, package.__all__):
        if dataclasses.is_dataclass(value):
            names |= {field.name for field in dataclasses.fields(value)}
    assert [name for name in names if f"`{name}`" not in page and f"`{name}(" not in page] == []
