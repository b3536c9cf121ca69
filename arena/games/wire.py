"""Protobuf fields as bytes, for the few messages that are written at every move.

A serialized message is its fields one after another, so the parts that seldom change can be kept
and joined. That is several times faster than filling in a generated message.
"""

from typing import Any, TypeVar

T = TypeVar("T")

_ONE_BYTE = [bytes([value]) for value in range(128)]


def varint(value: int) -> bytes:
    """Encodes a number that is not negative."""
    if value < 128:
        return _ONE_BYTE[value]
    return bytes([value & 127 | 128]) + varint(value >> 7)


def number_field(number: int, value: int) -> bytes:
    """Encodes an unsigned integer, bool or enum field. Field numbers go up to 15."""
    return _ONE_BYTE[number << 3] + varint(value)


def bytes_field(number: int, payload: bytes) -> bytes:
    """Encodes a bytes, message or packed repeated field. Field numbers go up to 15."""
    size = len(payload)
    return _ONE_BYTE[number << 3 | 2] + (_ONE_BYTE[size] if size < 128 else varint(size)) + payload


class Prefixes(dict[int, bytes]):
    """What `bytes_field` puts before a payload, by its size. Looking it up saves a call."""

    def __init__(self, number: int) -> None:
        self._tag = _ONE_BYTE[number << 3 | 2]

    def __missing__(self, size: int) -> bytes:
        prefix = self._tag + varint(size)
        if size < 1 << 12:
            self[size] = prefix
        return prefix


def filled(kind: type[T], fields: dict[str, Any]) -> T:
    """Makes a frozen dataclass of a new dict of all its fields, far faster than its `__init__`."""
    value = object.__new__(kind)
    object.__setattr__(value, "__dict__", fields)
    return value


def by_fields(value: Any) -> tuple[type, tuple[object, ...]]:
    """Serves as `__reduce__` for a dataclass with slots, whose own pickling is twice as slow."""
    return type(value), tuple([getattr(value, name) for name in value.__match_args__])
