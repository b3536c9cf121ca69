"""Table sizes and options, as users give them."""

from dataclasses import replace
from types import MappingProxyType

import pytest

from arena.engine.conditions import Conditions
from arena.errors import ArenaError
from arena.games import Option
from arena.games.hovnival import Hovnival


def test_options_are_read_from_text_and_filled_with_defaults():
    conditions = Conditions.of(Hovnival(), 3, {"four_again": " Yes", "max_turns": "70"})
    assert conditions.options == {
        "four_again": True,
        "voluntary_pickup": False,
        "face_up_sets": False,
        "max_turns": 70,
    }


@pytest.mark.parametrize(
    ("players", "options", "sentence"),
    [
        (1, {}, "cannot be played by 1; choose a table of 2 to 5 players"),
        (6, {}, "cannot be played by 6"),
        (2, {"for_again": True}, "no option 'for_again'; did you mean 'four_again'"),
        (2, {"four_again": "maybe"}, "cannot be 'maybe'; give true or false"),
        *[
            (2, {"max_turns": value}, "give a whole number of at least 1")
            for value in (0, "-1", "1.5", "", True, 2**63)
        ],
    ],
)
def test_a_wrong_choice_gets_its_cause_and_cure(players, options, sentence):
    with pytest.raises(ArenaError, match=sentence):
        Conditions.of(Hovnival(), players, options)


def test_stored_conditions_find_their_rules_or_say_why_not():
    conditions = Conditions.of(Hovnival())
    assert isinstance(conditions.rules(), Hovnival)
    with pytest.raises(ArenaError, match="version 0 of the rules of hovnival, but version 1"):
        replace(conditions, rules_version=0).rules()
    with pytest.raises(ArenaError, match="'gone', which is no longer installed"):
        replace(conditions, game="gone").rules()


@pytest.mark.parametrize("spelling", ["maxDepth", "MAXDEPTH", "maxdepth"])
def test_an_option_with_a_capital_letter_can_be_set(spelling):
    class Deep(Hovnival):
        options = MappingProxyType({"maxDepth": Option(1, "")})

    assert Conditions.of(Deep(), 2, {spelling: "3"}).options == {"maxDepth": 3}
