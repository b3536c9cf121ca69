"""How values are written, and that a reader who knows their form gets them back."""

import enum
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import unquote

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.protocols.words import phrase, words


class Suit(enum.StrEnum):
    HEARTS = "red hearts"


class Level(enum.IntEnum):
    HIGH = 3


@dataclass(frozen=True)
class PlayingCard:
    rank: int | None
    suit: Suit


@dataclass(frozen=True)
class Nothing:
    pass


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (None, "-"),
        (True, "1"),
        (False, "0"),
        (-1, "-1"),
        (2.0, "2"),
        (0.25, "0.25"),
        (1e-7, "1e-07"),
        (numpy.float64(0.5), "0.5"),
        ("fly", "fly"),
        ("Hovnivál+", "Hovnivál+"),
        ("a b\nc\xa0100%", "a%20b%0Ac%C2%A0100%25"),
        ("", '""'),
        ('""', "%22%22"),
        ("-", "%2D"),
        (Suit.HEARTS, "HEARTS"),
        (Level.HIGH, "HIGH"),
        ((), "0"),
        ((3, 3, 9), "3 3 3 9"),
        ([(1,), (), None], "3 1 1 0 -"),
        (b"\x01\xff", "2 1 255"),
        (frozenset({10, 2, "b", "a"}), "4 2 10 a b"),
        ({"a b": (1, 2), "": None}, '2 a%20b 2 1 2 "" -'),
        ((PlayingCard(None, Suit.HEARTS), None), "2 playing_card - HEARTS -"),
        (Nothing(), "nothing"),
        (Decimal("1.50"), "1.50"),
    ],
)
def test_a_value_is_written_as_documented(value, written):
    assert words(value) == written


TEXTS = st.text(' \t\n\r%-"20a\x00\x1c\x85\xa0\u2028\ufeffž', max_size=4) | st.text(max_size=8)


def read_text(word):
    return None if word == "-" else "" if word == '""' else unquote(word)


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(TEXTS, st.lists(st.none() | TEXTS, max_size=3), max_size=3))
def test_any_text_in_any_nesting_can_be_read_back(value):
    written = words(value)
    assert written.split() == written.split(" ") and written.splitlines() == [written]
    take = iter(written.split(" ")).__next__
    read = {
        read_text(take()): [read_text(take()) for _ in range(int(take()))]
        for _ in range(int(take()))
    }
    assert read == value


@settings(derandomize=True, database=None, deadline=None)
@given(TEXTS)
def test_a_spelling_stays_one_line_and_loses_nothing(text):
    written = phrase(text)
    assert written.splitlines() == [written.strip()]
    assert ("" if written == '""' else unquote(written)) == text


def test_a_spelling_keeps_its_inner_spaces():
    assert phrase("play 9 9") == "play 9 9"
