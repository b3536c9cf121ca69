import json
from dataclasses import asdict, dataclass, make_dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games import Action, Event, Rules, View


@dataclass(frozen=True)
class Square:
    file: str
    rank: int


@dataclass(frozen=True)
class Wait(Action):
    def __str__(self):
        return "wait"


@dataclass(frozen=True, slots=True)
class Jump(Action):
    to: Square

    def __str__(self):
        return f"jump {self.to}"


@dataclass(frozen=True)
class LongJump(Jump):
    pass


@dataclass(frozen=True)
class Said(Event):
    seat: int
    words: str | None

    def tell(self, names):
        return "Somebody speaks."


@dataclass(frozen=True)
class Field(View):
    rows: tuple[tuple[Square | None, ...], ...]
    odds: float
    over: bool

    def describe(self, names):
        return "A field"


class Jumping(Rules):
    pass


def tuples_of(items):
    return st.lists(items, max_size=3).map(tuple)


RULES = Jumping()
squares = st.builds(Square, st.text(max_size=8), st.integers(-(2**63), 2**63))
finite = st.floats(allow_nan=False, allow_infinity=False)
messages = st.one_of(
    st.builds(Wait),
    st.builds(Jump, squares),
    st.builds(LongJump, squares),
    st.builds(Said, st.integers(0, 9), st.none() | st.text(max_size=8)),
    st.builds(Field, tuples_of(tuples_of(st.none() | squares)), finite, st.booleans()),
)
seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(messages)
def test_a_message_comes_back_as_it_was(message):
    decode = {Said: RULES.decode_event, Field: RULES.decode_view}.get(type(message))
    assert (decode or RULES.decode_action)(message.encode()) == message


@seeded
@given(messages)
def test_any_json_parser_finds_the_type_and_the_fields(message):
    expected = {"type": type(message).__name__, **json.loads(json.dumps(asdict(message)))}
    assert json.loads(message.encode()) == expected


def test_the_bytes_never_change():
    """Bots in other languages read them."""
    assert Wait().encode() == b'{"type":"Wait"}'
    assert Jump(Square("a", 1)).encode() == b'{"type":"Jump","to":{"file":"a","rank":1}}'
    assert Said(0, "ž\n").encode() == '{"type":"Said","seat":0,"words":"ž\\n"}'.encode()


def test_games_may_use_the_same_name():
    def game(rules_module, action_module):
        methods = {"__str__": lambda self: "stay"}
        action = make_dataclass("Stay", [], bases=(Action,), namespace=methods, frozen=True)
        action.__module__ = action_module
        return type("Game", (Rules,), {"__module__": rules_module})(), action

    games = [game("a.game", "a.messages"), game("b.one", "b.one"), game("b.two", "b.two")]
    for rules, action in games:
        assert type(rules.decode_action(b'{"type":"Stay"}')) is action


def test_a_message_of_another_kind_is_refused():
    with pytest.raises(TypeError, match=r"Said is no subclass of arena\.games\.Action"):
        RULES.decode_action(Said(0, None).encode())


def test_a_field_that_belies_its_annotation_is_named():
    with pytest.raises(Exception, match=r"Expected `int`, got `str` - at `\$\.seat`"):
        RULES.decode_event(Said("north", None).encode())
