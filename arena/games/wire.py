"""Protobuf fields as bytes, for the few messages that are written at every move.

A serialized message is its fields one after another, so the parts that seldom change can be kept
and joined. That is several times faster than filling in a generated message.
"""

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


def short_prefixes(number: int) -> list[bytes]:
    """What `bytes_field` puts before a payload of under 128 bytes, by its size. Saves a call."""
    return [bytes([number << 3 | 2, size]) for size in range(128)]
