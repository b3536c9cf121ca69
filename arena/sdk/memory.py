"""What a bot's process keeps between messages: about a table, and about a game."""

from collections.abc import Callable
from functools import cache, lru_cache
from random import Random
from types import MappingProxyType

from arena.engine.params import Values
from arena.engine.registry import find_rules
from arena.games.contract import Action, Event, Options
from arena.v1 import bot_pb2


@cache
def _decoders(game: str) -> tuple[Callable[[bytes], Event], Callable[[bytes], Action]]:
    """Gives a game's decoders with caches, as the same few events and actions keep coming."""
    rules, remembering = find_rules(game), lru_cache(maxsize=1 << 13)
    return remembering(rules.decode_event), remembering(rules.decode_action)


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
