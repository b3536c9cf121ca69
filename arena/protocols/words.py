"""Writes any value of a game's messages as words, separated by single spaces.

It goes by the value and never by an annotation, so it serves any game.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote

from arena.engine.driver import IdentityCache

NONE, EMPTY = "-", '""'

# The sign itself, and all that some language takes for a space, a line end or a control.
_IN_A_WORD = re.compile(r"[%\s\x00-\x1f\x7f-\x9f\ufeff]")
_IN_A_PHRASE = re.compile(rf"^ | $|(?! ){_IN_A_WORD.pattern}")
_RESERVED = {"": EMPTY, NONE: "%2D", EMPTY: "%22%22"}


def words(value: object) -> str:
    return _WRITERS[type(value)](value)


def phrase(text: str) -> str:
    """Writes text that fills the rest of a line, and so keeps the spaces within it."""
    return _text(text) if text in ("", EMPTY) else _IN_A_PHRASE.sub(_escape, text)


def name_of(kind: type) -> str:
    """Gives the word for a class, such as picked_up for PickedUp."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()


@cache
def field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


class _Writers(dict[type, Callable[[Any], str]]):
    """Finds each type's writer once. It is asked for every value, so singledispatch is too slow."""

    def __missing__(self, kind: type) -> Callable[[Any], str]:
        if is_dataclass(kind) and not issubclass(kind, Enum):
            return self.setdefault(kind, _record_writer(kind))
        found = (writer for base, writer in _BY_BASE.items() if issubclass(kind, base))
        return self.setdefault(kind, next(found))


def _record_writer(kind: type) -> Callable[[Any], str]:
    name, names = name_of(kind), field_names(kind)
    known = IdentityCache[str]()  # a game may decode its views from parts that it keeps

    def write(record: object) -> str:
        return " ".join([name, *[words(getattr(record, each)) for each in names]])

    if not getattr(kind, "__dataclass_params__").frozen:  # noqa: B009  (mypy does not know it)
        return write
    return lambda record: known.get(id(record)) or known.add(record, write(record))


@lru_cache(maxsize=1 << 10)
def _text(text: str) -> str:
    return _RESERVED.get(text) or _IN_A_WORD.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    return quote(found[0])


def _list(items: Collection[object]) -> str:
    return " ".join([str(len(items)), *[_WRITERS[type(item)](item) for item in items]])


def _set(items: Set[object]) -> str:
    """Sorts a set, numbers first, as its own order would differ from process to process."""
    numbers = [item for item in items if isinstance(item, int | float)]
    return _list([*sorted(numbers), *sorted(items - set(numbers), key=words)])


def _mapping(items: Mapping[object, object]) -> str:
    pairs = [f"{words(key)} {words(value)}" for key, value in items.items()]
    return " ".join([str(len(items)), *pairs])


# The first that fits is taken: an enum may be a number or text too.
_BY_BASE: dict[type, Callable[[Any], str]] = {
    type(None): lambda _: NONE,
    Enum: lambda member: words(member.name),
    bool: lambda flag: "1" if flag else "0",
    int: int.__repr__,
    float: lambda number: float.__repr__(number).removesuffix(".0"),
    str: _text,
    Mapping: _mapping,
    Set: _set,
    Sequence: _list,
    object: lambda other: _text(str(other)),
}
_WRITERS = _Writers()
