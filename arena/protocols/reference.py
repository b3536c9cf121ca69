"""Describes one game's lines, from its dataclasses and a few random games."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import is_dataclass
from enum import Enum
from random import Random
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from arena.engine.conditions import Conditions
from arena.engine.driver import Game, table_message
from arena.games.contract import Event, Rules
from arena.protocols.words import NONE, field_names, name_of, words
from arena.protocols.writer import writer_for
from arena.v1 import bot_pb2

_GAMES, _MOST_MOVES = 3, 100
_TURNS_SHOWN, _LEGAL_SHOWN, _WIDTH = 2, 4, 100
_PLAIN = {bool: "bool", int: "int", float: "float", str: "text", bytes: "[int]", NoneType: NONE}

_PAGE = """\
## Lines

A bot with `protocol = "lines"` reads these, and `arena new NAME --lang cpp` (or `java`, or `js`)
writes one. `[x]` is a list: its length, then its items. `{{k v}}` is a mapping: its length, then
each key and value. `a|b` is either, `-` is none, and a `bool` is 0 or 1. `text` is one word, with
`%20` for a space and `""` if it is empty. A `<part>` is its name, then its fields.

```text
{forms}
```

A game may begin like this. The bot answers each `go` with a move's index from 0, or its spelling.

```text
{sample}
```
"""
_NUMBERS = (
    "{game} spells moves as numbers, but a number that a bot prints is always read as an index "
    "among the `legal` lines, from 0. So answer with the index, or another move is played."
)


def lines_page(rules: Rules) -> str:
    """Gives a section in Markdown: the form of every view and event line, and a sample."""
    conditions = Conditions.of(rules, rules.players[0])
    games = [list(_random_turns(conditions, seed)) for seed in range(_GAMES)]
    turns = [turn for game in games for turn in game]
    views = dict.fromkeys(type(rules.decode_view(turn.view)) for turn in turns)
    seen = {type(rules.decode_event(event)) for turn in turns for event in turn.events}
    # A rare event is missing from those games, but it is defined beside the others.
    modules = {kind.__module__ for kind in [*views, *seen]}
    events = {name_of(kind): kind for kind in _final_events(Event) if kind.__module__ in modules}
    forms = _Forms()
    lines = [f"view {name} {form}" for view in views for name, form in forms.fields(view)]
    lines += [f"event {forms.record(kind)}" for kind in (events | _by_name(seen)).values()]
    for part in forms.parts:  # which grows meanwhile
        lines.append(f"<{name_of(part)}> is: {forms.record(part)}")
    sample = _sample(conditions, max(games, key=len))
    page = _PAGE.format(forms="\n".join(dict.fromkeys(lines)), sample="\n".join(sample))
    warning = numbers_warning(conditions)
    return f"{page}\n**Warning:** {warning}\n" if warning else page


def numbers_warning(conditions: Conditions) -> str | None:
    """Warns if a few random games hold a move whose spelling would be taken for another's index."""
    rules = conditions.rules()
    spellings = (
        (index, str(rules.decode_action(action)).strip())
        for seed in range(_GAMES)
        for turn in _random_turns(conditions, seed)
        for index, action in enumerate(turn.legal)
    )
    misread = any(text.removeprefix("-").isdecimal() and text != str(i) for i, text in spellings)
    return _NUMBERS.format(game=conditions.game) if misread else None


class _Forms:
    """Spells annotations, and notes the dataclasses that they name."""

    def __init__(self) -> None:
        self.parts: list[type] = []

    def record(self, kind: type) -> str:
        return " ".join([name_of(kind), *[f"{name}:{form}" for name, form in self.fields(kind)]])

    def fields(self, kind: type) -> list[tuple[str, str]]:
        try:
            hints = get_type_hints(kind)
        except NameError:  # a name that is imported only for type checkers
            hints = {}
        return [(name, self.form(hints.get(name))) for name in field_names(kind)]

    def form(self, hint: Any) -> str:
        kind, arguments = get_origin(hint) or hint, get_args(hint)
        if kind is Literal:
            return "|".join(map(words, arguments))
        if kind in (Union, UnionType):
            return "|".join(map(self.form, arguments))
        if inner := getattr(kind, "__supertype__", None):  # a NewType
            return self.form(inner)
        if not isinstance(kind, type):
            return "any"
        if issubclass(kind, Enum):
            return "|".join(map(words, kind))
        if is_dataclass(kind):
            self.parts += [] if kind in self.parts else [kind]
            return f"<{name_of(kind)}>"
        items = [self.form(each) for each in arguments if each is not Ellipsis]
        if issubclass(kind, Mapping):
            return f"{{{' '.join(items) or 'any any'}}}"
        if kind not in _PLAIN and issubclass(kind, Sequence | Set):
            return f"[{' '.join(items if len(set(items)) > 1 else items[:1]) or 'any'}]"
        return _PLAIN.get(kind, "any")


def _by_name(kinds: Set[type]) -> dict[str, type]:
    return {name_of(kind): kind for kind in sorted(kinds, key=name_of)}


def _final_events(base: type) -> Iterator[type]:
    """Lists the dataclasses below a class that no other extends, in the order of their source."""
    kinds: list[type] = base.__subclasses__()
    for kind in kinds:
        yield from list(_final_events(kind)) or ([kind] if is_dataclass(kind) else [])


def _random_turns(conditions: Conditions, seed: int) -> Iterator[bot_pb2.Turn]:
    rng = Random(seed)
    game = Game.under(conditions, rng.randbytes(16))
    while game.seat is not None and len(game.moves) < _MOST_MOVES:
        yield bot_pb2.Turn.FromString(game.turn())
        game.play(rng.randrange(len(game.legal)))


def _sample(conditions: Conditions, turns: Sequence[bot_pb2.Turn]) -> Iterator[str]:
    """Shows the first turns of the seat that moves last among these, with long parts cut."""
    writer, table = writer_for(conditions.game), table_message(conditions, table_id=551)
    own = [turn for turn in turns if turn.seat == turns[-1].seat][:_TURNS_SHOWN]
    yield from writer.start(table, own[0]).splitlines()
    for turn in own:
        *lines, go = writer.turn(table, turn).splitlines()
        hidden = max(0, len(turn.legal) - _LEGAL_SHOWN)
        for line in lines[: len(lines) - hidden]:
            yield line if len(line) <= _WIDTH else f"{line[:_WIDTH]}..."
        yield from [f"... and {hidden:,} more legal lines", go] if hidden else [go]
