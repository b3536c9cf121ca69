import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.engine.records import pack_moves, unpack_moves
from arena.errors import ArenaError
from tests.support.command import round_trip


@given(st.lists(st.integers(0, 100_000)))
def test_moves_unpack_to_what_was_packed(moves):
    assert list(unpack_moves(pack_moves(moves))) == moves


@pytest.fixture(scope="module")
def exported(played):
    return played.export(1)[0]


def test_a_replay_survives_its_export(exported):
    assert round_trip(exported) == exported


def test_a_number_that_became_text_is_still_read(exported):
    assert round_trip(exported | {"id": "1", "rules_version": "1"}) == exported


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"deal": ["fly"]}, "not the deck"),
        ({"moves": [{"seat": 0, "action": "cheat"}]}, "move 0, 'cheat', is not legal"),
        ({"moves": [{"seat": 0}]}, "missing required field `action`"),
        ({"places": [1]}, "not one for each of 2 seats"),
        ({"forfeits": [{"seat": 7, "move": 0, "kind": "crash", "detail": ""}]}, "no forfeit has"),
        ({"rules_version": 99}, "version 99 of the rules"),
        ({"game": 5}, r"Expected `str`, got `int` - at `\$.game`"),
        ({"move_indexes": [0, -1]}, r">= 0 - at `\$.move_indexes\[1\]`"),
        ({"moves": None}, "lacks its deal or its moves"),
    ],
)
def test_a_damaged_export_says_what_is_wrong(exported, change, words):
    with pytest.raises(ArenaError, match=words):
        round_trip(exported | change)
