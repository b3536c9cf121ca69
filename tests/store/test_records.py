import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import ArenaError
from arena.games.records import pack_moves, unpack_moves
from arena.games.replay import Replay


@given(st.lists(st.integers(0, 100_000)))
def test_moves_unpack_to_what_was_packed(moves):
    assert list(unpack_moves(pack_moves(moves))) == moves


@pytest.fixture(scope="module")
def exported(played):
    return played.export(1)[0]


def test_a_replay_survives_its_export(exported):
    assert Replay.from_json(exported).to_json() == exported


def test_a_number_that_became_text_is_still_read(exported):
    assert Replay.from_json(exported | {"id": "1", "rules_version": "1"}).to_json() == exported


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"deal": ["fly"]}, "not the deck"),
        ({"moves": [{"seat": 0, "action": "cheat"}]}, "move 0, 'cheat', is not legal"),
        ({"moves": [{"seat": 0}]}, "lacks the key 'action'"),
        ({"places": [1]}, "not one for each of 2 seats"),
        ({"forfeits": [{"seat": 7, "move": 0, "kind": "crash", "detail": ""}]}, "no forfeit has"),
        ({"rules_version": 99}, "version 99 of the rules"),
        ({"game": 5}, "wrong value"),
    ],
)
def test_a_damaged_export_says_what_is_wrong(exported, change, words):
    with pytest.raises(ArenaError, match=words):
        Replay.from_json(exported | change)
