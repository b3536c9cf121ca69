"""The default form of a game's messages: its dataclass as JSON, with the class's name as "type"."""

from collections.abc import Iterator
from functools import cache
from typing import Any

_OPENING = b'{"type":"'


def encode(message: object) -> bytes:
    fields: bytes = _json().encode(message)
    rest = b"}" if fields == b"{}" else b"," + fields[1:]
    return b'%b%b"%b' % (_OPENING, type(message).__name__.encode(), rest)


def decode(data: bytes, base: type, rules: type) -> Any:
    """Reads a subclass of `base`."""
    return _decoder(data[len(_OPENING) : data.index(b'"', len(_OPENING))], base, rules)(data)


@cache
def _json() -> Any:
    from msgspec import json  # late, as the bots of a game in protobuf do without it

    return json


@cache
def _decoder(name: bytes, base: type, rules: type) -> Any:
    """Finds the class of that name which lies nearest to the rules: another game may have one."""
    modules = [each.__module__ for each in rules.__mro__]
    packages = {module.partition(".")[0] for module in modules}

    def distance(kind: type) -> tuple[int, bool]:
        own = modules.index(kind.__module__) if kind.__module__ in modules else len(modules)
        return own, kind.__module__.partition(".")[0] not in packages

    named = [kind for kind in _subclasses(base) if kind.__name__ == name.decode()]
    if not named:
        raise TypeError(f"{name.decode()} is no subclass of arena.games.{base.__name__}")
    # The last, since dataclass(slots=True) leaves an earlier class of the same name behind.
    return _json().Decoder(min(reversed(named), key=distance)).decode


def _subclasses(base: type) -> Iterator[type]:
    kinds: list[type] = base.__subclasses__()
    for kind in kinds:
        yield kind
        yield from _subclasses(kind)
