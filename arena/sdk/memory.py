"""What a bot's process keeps between messages: about a table, and about a game."""

from collections.abc import Callable
from functools import cache
from random import Random
from types import MappingProxyType
from typing import Generic, TypeVar

from arena.engine.params import Values
from arena.engine.registry import find_rules
from arena.games.contract import Action, Event, Options
from arena.v1 import bot_pb2

T = TypeVar("T")


class _Decoded(dict[bytes, T], Generic[T]):
    """Remembers messages, as the same few keep coming. A look-up is cheaper than `lru_cache`'s."""

    def __init__(self, decode: Callable[[bytes], T]) -> None:
        self._decode = decode

    def __missing__(self, data: bytes) -> T:
        if len(self) >= 1 << 13:
            self.clear()
        self[data] = message = self._decode(data)
        return message


@cache
def _decoders(game: str) -> tuple[Callable[[bytes], Event], Callable[[bytes], Action]]:
    rules = find_rules(game)
    return _Decoded(rules.decode_event).__getitem__, _Decoded(rules.decode_action).__getitem__


class TableMemory:
    """The conditions at a table."""

    def __init__(self, message: bot_pb2.Table) -> None:
        self.rules = find_rules(message.game)
        self.decode_event, self.decode_action = _decoders(message.game)
        self.id = message.id
        self.players = message.players
        self.move_time = message.move_time_ms / 1000
        self.params: Values = tuple(sorted([*message.params.items(), *message.text_params.items()]))
        self.options: Options = MappingProxyType(
            {
                name: getattr(value, value.WhichOneof("value") or "flag")
                for name, value in sorted(message.options.items())
            }
        )


class SeatMemory:
    """What one seat has been told in one game."""

    __slots__ = ("_decoded", "events", "rng", "table")

    def __init__(self, table: TableMemory, seed: int) -> None:
        self.table = table
        self.rng = Random(seed)
        self.events: list[bytes] = []
        self._decoded: list[Event] = []

    def history(self, count: int) -> tuple[Event, ...]:
        """The first so many events."""
        self._decoded += map(self.table.decode_event, self.events[len(self._decoded) : count])
        return tuple(self._decoded[:count])
